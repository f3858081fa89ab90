"""Open a page as a browser would, through meta refreshes and with its frames."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from genrebench.core.sites import site_of_url
from genrebench.io.crawlstore.records import Capture
from genrebench.io.readers.documents import looks_like_html
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.urls import is_redirector
from genrebench_crawler.parsing.isolation import isolated
from genrebench_crawler.parsing.markup import Markup
from genrebench_crawler.parsing.opt_outs import stated_opt_outs, stated_reservation

T = TypeVar("T")
Getter = Callable[[str], Awaitable[Capture]]

_MOST_REFRESHES, _MOST_FRAMES = 3, 8


@dataclass(frozen=True)
class Parsed(Generic[T]):
    """All that is needed of a page's tree, which stays in the parser's process."""

    found: T  # by the caller's `inspect`
    refresh: str | None
    frames: list[str] | None  # None if the page is no frameset
    opt_outs: list[str]  # those that it states
    undecided: list[str]  # the URLs for which the site's TDMRep file speaks


def find_nothing(markup: Markup) -> None:
    """The `inspect` of a caller that wants only the bytes."""


async def open_page(url: str, get: Getter, inspect: Callable[[Markup], T]) -> tuple[Capture, Parsed[T]]:
    """A frameset is inspected as one page with its frames, and has their opt-outs too. Raises `Refused`."""
    capture, page = await follow_refreshes(url, get, inspect)
    if page.frames is None:
        return capture, page
    frames = await _frames(capture.url, page.frames, get)
    capture = replace(capture, frames=tuple(frame for frame, _ in frames))
    capture = replace(capture, with_frames=await isolated(_join_frames, capture))
    parts: list[Parsed[Any]] = [page, *(frame for _, frame in frames)]
    return capture, replace(
        await isolated(_parse, capture, inspect),
        opt_outs=[opt_out for part in parts for opt_out in part.opt_outs],
        undecided=[url for part in parts for url in part.undecided],
    )


async def follow_refreshes(
    url: str, get: Getter, inspect: Callable[[Markup], T]
) -> tuple[Capture, Parsed[T]]:
    chain: tuple[str, ...] = ()
    for _ in range(_MOST_REFRESHES + 1):
        capture = await get(url)
        if not capture.content_type and not looks_like_html(capture.body):
            raise Refused("not_html")
        capture = replace(capture, chain=(chain := chain + capture.chain))
        page = await isolated(_parse, capture, inspect)
        if page.refresh is None or page.refresh in chain:
            return capture, page
        if site_of_url(page.refresh) != site_of_url(capture.url) and not is_redirector(capture.url):
            raise Refused("redirected_elsewhere")
        url = page.refresh
    raise Refused("too_many_redirects")


async def _frames(frameset: str, urls: list[str], get: Getter) -> list[tuple[Capture, Parsed[None]]]:
    """Those of the same site, also where framesets are nested."""
    site, waiting, asked = site_of_url(frameset), list(urls), {frameset}
    frames = []
    while waiting and len(asked) <= _MOST_FRAMES:
        if (url := waiting.pop(0)) in asked or site_of_url(url) != site:
            continue
        asked.add(url)
        with suppress(Refused):
            capture = await get(url)
            if site_of_url(capture.url) == site:
                frame = await isolated(_parse, capture, find_nothing)
                frames.append((capture, frame))
                waiting += frame.frames or []
    return frames


def _parse(capture: Capture, inspect: Callable[[Markup], T]) -> Parsed[T]:
    markup = Markup(capture)
    return Parsed(
        found=inspect(markup),
        refresh=markup.refresh(),
        frames=markup.targets("frame", "src") if markup.tree.css_first("frameset") else None,
        opt_outs=stated_opt_outs(markup),
        undecided=[capture.url] if stated_reservation(markup) is None else [],
    )


def _join_frames(capture: Capture) -> bytes:
    return Markup(capture).joined_with(map(Markup, capture.frames))
