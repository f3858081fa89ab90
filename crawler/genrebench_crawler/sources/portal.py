"""An HTML directory of members, over one page or many."""

import re
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from genrebench.core.sites import site_of_url
from genrebench.io.crawlstore.records import Capture
from genrebench.io.crawlstore.store import Member
from genrebench_crawler.fields import Count, Selector
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.urls import is_redirector, origin_of, page_key
from genrebench_crawler.parsing.isolation import isolated
from genrebench_crawler.parsing.markup import Markup, attribute
from genrebench_crawler.sources.base import Source
from genrebench_crawler.sources.context import ListingContext, SourceFile

_FRUITLESS_PAGES = 5
_FURNITURE = (
    "a[rel~=sponsored], :is(nav, [role=navigation], [role=banner], [role=contentinfo], #nav, #menu, #header, "
    "#footer, .nav, .navbar, .menu, .footer, .pagination, .pager, .ad, .ads, .advert, .advertisement, "
    ".sponsor, .sponsored, .social, .share) a, :is(header, footer):not(:is(article, li, section, main) *) a"
)
_SOCIAL = re.compile(
    r"https?://(\w+\.)?(facebook\.com|twitter\.com|x\.com|instagram\.com|linkedin\.com|pinterest\.com|"
    r"tiktok\.com|youtube\.com|bsky\.app|t\.me|wa\.me|doubleclick\.net|googleadservices\.com)/"
)
_ABOUT_THE_PORTAL = re.compile(
    r"/((about|contact)([-_]?us)?|add([-_]?(site|url|link))?|submit|suggest|advertise|terms|privacy([-_]policy)?"
    r"|legal|imprint|impressum|log-?in|sign-?(in|up)|register|index)?(/|\.html?|\.php)?",
    re.IGNORECASE,
)


@dataclass
class _Habits:
    """Learnt from a portal's first pages, as its last may hold little but its menus."""

    hosts_members: bool | None
    has_plain_links: bool = False


class _PortalPage(NamedTuple):
    url: str
    links: list[tuple[str | None, bool]]  # each address, if it is usable, and whether it is furniture
    next_urls: list[str]
    advice: str | None  # where `links` matches nothing


class Portal(Source):
    links: Selector = "a"
    next: Selector | None = None
    max_pages: Count = 500
    hosts_members: bool | None = None

    async def members(self, context: ListingContext) -> AsyncIterator[Member]:
        file = await self.open(context)
        pages, listed, fruitless = {self.address, file.url}, set[str](), 0
        habits = _Habits(self.hosts_members)
        for number in range(1, self.max_pages + 1):
            page = await self._read(file)
            following = next((url for url in page.next_urls if url not in pages), None)
            before = len(listed)
            if number == 1:
                context.note = page.advice
            for member in self._members_on(page, pages | {following or ""}, habits, context):
                listed.add(page_key(member.url))
                yield member
            fruitless = 0 if len(listed) > before else fruitless + 1
            if context.first_page_only and self.next:
                found = (
                    f"its next page is {following}" if following else f"next = {self.next!r} finds no page"
                )
                context.note = context.note or found
            if not following or fruitless == _FRUITLESS_PAGES or context.first_page_only:
                return
            if number == self.max_pages:
                context.note = f"only its first {number} pages were read; raise max_pages for more"
                return
            file = await context.downloads.get(following)
            pages |= {following, file.url}

    async def _read(self, file: SourceFile) -> _PortalPage:
        try:
            return await isolated(_portal_page, file.capture(), self.links, self.next)
        except Refused as refusal:
            refusal.chain = (file.url or self.public_url,)
            raise

    def _members_on(
        self, page: _PortalPage, own_pages: set[str], habits: _Habits, context: ListingContext
    ) -> list[Member]:
        links = [(url, is_furniture) for url, is_furniture in page.links if url and url not in own_pages]
        urls = [url for url, is_furniture in links if not is_furniture and not _SOCIAL.match(url)]
        habits.has_plain_links |= bool(urls)
        if not habits.has_plain_links:  # what looks like furniture is then the list itself
            urls = [url for url, _ in links]
        site = site_of_url(page.url)
        inward = {url for url in urls if site_of_url(url) == site}
        if habits.hosts_members is None and urls:
            habits.hosts_members = 2 * sum(not is_redirector(url) for url in inward) > len(set(urls))
        bad = sum(url is None for url, _ in page.links)
        context.skipped.update(bad_link=bad, portal_link=len(page.links) - bad - len(urls))
        return [Member(url, page.url, must_leave=url in inward and not habits.hosts_members) for url in urls]


def _portal_page(capture: Capture, links: str, next_link: str | None) -> _PortalPage:
    markup = Markup(capture)
    furniture = {node.mem_id for node in markup.tree.css(_FURNITURE)}
    origin = origin_of(capture.url)
    found = [
        (
            url := markup.target(node),
            node.mem_id in furniture or bool(url and _ABOUT_THE_PORTAL.fullmatch(url.removeprefix(origin))),
        )
        for node in _anchors(markup, links)
    ]
    next_nodes = _anchors(markup, next_link) if next_link else []
    next_urls = [url for node in next_nodes if (url := markup.resolve(attribute(node, "href")))]
    return _PortalPage(capture.url, found, next_urls, None if found else _no_match(links, markup))


def _anchors(markup: Markup, selector: str) -> list[LexborNode]:
    """A selector may name the links, or elements that hold them."""
    return [
        anchor
        for node in markup.tree.css(selector)
        for anchor in ([node] if "href" in node.attributes else node.css("a[href]"))
    ]


def _no_match(selector: str, markup: Markup) -> str:
    """Name the place where the page has most links, as a start for a better selector."""
    places: Counter[str] = Counter()
    for node in markup.tree.css("a[href]"):
        while node.parent and not (attribute(node, "class").split() or node.id):
            node = node.parent
        name = (
            f"#{node.id}" if node.id else "".join(f".{name}" for name in attribute(node, "class").split()[:1])
        )
        places[f"a{name}" if node.tag == "a" or not name else f"{node.tag}{name} a"] += 1
    if not places:
        return "the page has no links at all; it may need JavaScript, or be no HTML"
    best, count = places.most_common(1)[0]
    return f"links = {selector!r} matches no link on the page; {best!r} would match {count}"
