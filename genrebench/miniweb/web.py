"""Lay the miniature web out: its sites, its traps, and the portals and lists that lead to them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle

from genrebench.miniweb.portal import Member, add_portal, behind_click_counter
from genrebench.miniweb.server import Host, Reply, plain_text, redirect, running_hosts
from genrebench.miniweb.writer import Writer, render, write_site

_LISTED_GENRES = ("blog", "shop", "forum", "front_page", "personal_page")
GENRES = (*_LISTED_GENRES, "faq")
_SITES_PER_SOURCE = 15

_PORTAL_HOSTS, _SITE_HOSTS = 3, 6
_RING_STRANGERS = {"blog": "personal_page", "forum": "faq", "personal_page": "shop"}
# Two crawls of unlike make-up. Terms and timetables are outside the palette.
_UNLABELLED = {
    "old web": {"personal_page": 20, "forum": 4, "faq": 4, "timetable": 4},
    "new web": {"shop": 12, "blog": 10, "front_page": 4, "forum": 2, "terms": 4},
}

# A crawl stops at its quota, so the rarer traps are set in a genre that cannot fill it.
_SHORT_GENRE, _MISSING_SITES = "shop", 2
_NOTICES = (
    "<title>Page not found</title><p>Sorry, the page you are looking for does not exist.</p>",
    "<title>Database Error</title><h1>Error establishing a database connection</h1>",
    "<title>teapots.example</title><h1>teapots.example</h1><p>This domain may be for sale.</p>",
    "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>",
    "<title>Log in</title><form><input name=user><input type=password></form>",
    "<title>Before you continue</title><p>We use cookies.</p><button>Accept all</button>",
    "<title>Shop</title><div id=root></div><script src=app.js></script>",
)


class MiniWeb:
    """Sites are `/~name` folders on a few ports, since a port each would exhaust the open files."""

    def __init__(self, hosts: list[Host]) -> None:
        self.hosts = hosts
        self.genre_at: dict[str, str] = {}  # what each page was written as, by URL
        self._directory, self._webring, self._archive = hosts[:_PORTAL_HOSTS]
        self._site_hosts = cycle(hosts[_PORTAL_HOSTS:])
        self._pages: dict[str, Reply | str] = {}
        for host in hosts[_PORTAL_HOSTS:]:
            host.add("/robots.txt", plain_text("User-agent: *\nDisallow: /*/private/\n"))
        self.recipe = render(
            "recipe.toml",
            directory={genre: self._directory_of(genre) for genre in _LISTED_GENRES},
            rings={genre: self._ring_of(genre) for genre in _RING_STRANGERS},
            lists={genre: self._list(genre, self._sites(genre)) for genre in ("shop", "front_page")},
            candidates=self._title_candidates(),
            unlabelled={name: self._unlabelled(name) for name in _UNLABELLED},
        )

    def _directory_of(self, genre: str) -> str:
        is_short = genre == _SHORT_GENRE
        members = self._sites(genre, _SITES_PER_SOURCE - is_short * _MISSING_SITES)
        first = members[0]
        members += [
            self._add("A dead link", Reply(status=404)),
            self._add("Closed to robots", write_site(genre, f"private {genre}")[1], "private/"),
            Member(first.name, f"{first.url}?utm_source=directory#top"),
            *(self._rarer_traps(genre, first) if is_short else []),
        ]
        return add_portal(self._directory, f"/{genre}s/", sorted(members))

    def _rarer_traps(self, genre: str, member: Member) -> list[Member]:
        mirror = self._add("A mirror", self._pages[member.url])
        self.genre_at[mirror.url] = genre
        buyer = next(self._site_hosts).add("/", write_site("front_page", "buyer")[1])
        opted_out = Reply(write_site(genre, "opted out")[1].encode(), headers={"X-Robots-Tag": "noai"})
        return [
            mirror,
            self._add("Sold on", redirect(buyer)),
            self._add("Opted out", opted_out),
            self._add("A brochure", Reply(b"%PDF-1.4", "application/pdf")),
            *(self._add("A former member", notice) for notice in _NOTICES),
        ]

    def _ring_of(self, genre: str) -> str:
        """Each ring has let in a stranger, which no crawler can know but the health check may find."""
        members = self._sites(genre, _SITES_PER_SOURCE - 1) + self._sites(_RING_STRANGERS[genre], 1)
        return add_portal(self._webring, f"/{genre}s/", behind_click_counter(self._webring, sorted(members)))

    def _title_candidates(self) -> str:
        """Only those that name their genre in their title get a label."""
        others = [member for genre in ("blog", "terms") for member in self._sites(genre, 2)]
        return self._list("candidates", self._sites("faq", 2 * _SITES_PER_SOURCE) + others)

    def _unlabelled(self, name: str) -> str:
        sites = [site for genre, count in _UNLABELLED[name].items() for site in self._sites(genre, count)]
        return self._list(name.replace(" ", "-"), sites)

    def _list(self, name: str, members: list[Member]) -> str:
        return self._archive.add(
            f"/{name}.txt", plain_text("".join(f"{url}\n" for _, url in sorted(members)))
        )

    def _sites(self, genre: str, count: int = _SITES_PER_SOURCE) -> list[Member]:
        members = [self._add(*write_site(genre, str(len(self._pages)))) for _ in range(count)]
        self.genre_at |= {member.url: genre for member in members}
        return members

    def _add(self, name: str, page: Reply | str, subfolder: str = "") -> Member:
        """Put a page on a new site, whose address says nothing about it."""
        number = len(self._pages)
        folder = Writer(f"folder {number}").say("stem").lower() + str(number)
        url = next(self._site_hosts).add(f"/~{folder}/{subfolder}", page)
        self._pages[url] = page
        return Member(name, url)


@contextmanager
def miniature_web() -> Iterator[MiniWeb]:
    with running_hosts(_PORTAL_HOSTS + _SITE_HOSTS) as hosts:
        yield MiniWeb(hosts)
