"""A local web for the crawler: each site is a real server on its own port of 127.0.0.1."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field
from threading import Thread

from aiohttp import web

WORDS = """garden river window morning letter bridge market winter candle harbour meadow journey kitchen
mountain library evening pocket thunder orchard lantern village saddle compass blanket""".split()


def page(title, head="", body=""):
    """A made-up page in English, whose text depends on its title."""
    chance = random.Random(title)
    text = " ".join(
        "We walked from the {} to the {} and talked about it.".format(*chance.sample(WORDS, 2))
        for _ in range(8)
    )
    return f"<html><head><title>{title}</title>{head}</head><body><p>{text}</p>{body}</body></html>"


def portal(urls, following=None, extra=""):
    items = "".join(f'<li><a href="{url}">a member</a></li>' for url in urls)
    more = f'<a class="next" href="{following}">more</a>' if following else ""
    return f'<html><title>Portal</title><body>{extra}<ul class="members">{items}</ul>{more}</body></html>'


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = "text/html"

    async def __call__(self, request):
        body = self.body.encode() if isinstance(self.body, str) else self.body
        return web.Response(body=body, status=self.status, headers={"Content-Type": self.type} | self.headers)


def redirect(url):
    return Reply(status=302, headers={"Location": url})


def in_turn(*replies):
    """Each reply once, and the last for ever."""
    waiting = list(replies)

    async def handle(request):
        return await _as_handler(waiting.pop(0) if len(waiting) > 1 else waiting[0])(request)

    return handle


def _as_handler(reply):
    return reply if callable(reply) else Reply(reply)


@dataclass
class Hit:
    path: str
    time: float
    headers: dict


class Site:
    """`pages` maps a path, with or without its query, to HTML, a Reply or a handler. "*" is for any other."""

    def __init__(self, pages, latency):
        self.pages, self.latency, self.log, self.origin = dict(pages), latency, [], ""

    def url(self, path="/"):
        return self.origin + path

    @property
    def paths(self):
        return [hit.path for hit in self.log]

    @property
    def page_paths(self):
        return [path for path in self.paths if path not in ("/robots.txt", "/.well-known/tdmrep.json")]

    @property
    def gaps(self):
        return [after.time - before.time for before, after in zip(self.log, self.log[1:], strict=False)]

    async def handle(self, request):
        self.log.append(Hit(request.raw_path, time.monotonic(), dict(request.headers)))
        await asyncio.sleep(self.latency() if callable(self.latency) else self.latency)
        reply = next(
            (self.pages[key] for key in (request.raw_path, request.path, "*") if key in self.pages), None
        )
        return await _as_handler(Reply("gone", 404) if reply is None else reply)(request)


class LocalWeb:
    def __init__(self):
        self.sites, self._servers = [], []
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def site(self, pages=(), latency=0, tls=None, host="127.0.0.1"):
        site = Site(pages, latency)
        asyncio.run_coroutine_threadsafe(self._serve(site, host, tls), self._loop).result()
        self.sites.append(site)
        return site

    def member(self, title=None, **options):
        """A site whose home page is a good page."""
        return self.site({"/": page(title or f"Member {len(self.sites)}")}, **options)

    def clear_logs(self):
        for site in self.sites:
            site.log.clear()

    async def _serve(self, site, host, tls):
        server = await self._loop.create_server(web.Server(site.handle, access_log=None), host, 0, ssl=tls)
        self._servers.append(server)
        site.origin = f"http{'s' if tls else ''}://{host}:{server.sockets[0].getsockname()[1]}"

    async def _stop(self):
        for server in self._servers:
            server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


def write_recipe(folder, sources, genres=None, palette=(), **crawl):
    """A recipe for local servers. Genres that only the sources name are added."""
    genres = {source["genre"]: {} for source in sources if "genre" in source} | (genres or {})
    defaults = {
        "contact": "mailto:me@example.org",
        "delay": 0,
        "allow_networks": ["127.0.0.1/32"],
        "only_networks": True,
    }
    tables = [("[palette]", {"name": "local", **dict(palette)}), ("[crawl]", defaults | crawl)]
    tables += [(f"[palette.genres.{name}]", keys) for name, keys in genres.items()]
    tables += [("[[sources]]", source) for source in sources]
    lines = [
        line
        for head, keys in tables
        for line in (head, *(f"{key} = {_toml(value)}" for key, value in keys.items()))
    ]
    path = folder / "recipe.toml"
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def write_list(folder, name, urls, **keys):
    """A list file, and the source that names it."""
    (folder / name).write_text("".join(f"{url}\n" for url in urls), "utf-8")
    return {"kind": "list", "url": name} | keys


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)
