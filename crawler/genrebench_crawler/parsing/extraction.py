"""What a visit notes of a page. These functions run `isolated`."""

import re
from dataclasses import replace
from hashlib import sha256

from genrebench.core.sites import site_of_url
from genrebench.document.quality import defect_of
from genrebench.io.crawlstore.records import Capture
from genrebench.io.crawlstore.store import Visit
from genrebench_crawler.net.urls import page_key
from genrebench_crawler.parsing.markup import Markup
from genrebench_crawler.parsing.opt_outs import robots_directives

MOST_LINKS = 1000

_MOST_INNER_LINKS = 30
_LONGEST_HEADLINE = 300
_LATEST_LESSER_HEADING = 100
_TEXT_THAT_TELLS_PAGES_APART = 200


def facts_of(markup: Markup) -> Visit:
    capture, document = markup.capture, markup.document
    if defect := defect_of(document):
        return Visit(defect)
    # Mirrors differ in their markup, as each links to itself.
    text = document.outline.text.tobytes()
    content = text if len(text) >= _TEXT_THAT_TELLS_PAGES_APART else capture.html
    return Visit(
        chain=list(capture.chain),
        key=page_key(capture.url, re.sub(r"\D", "", capture.fetched_at) if capture.archived else ""),
        site=site_of_url(capture.url),
        fetched_at=capture.fetched_at,
        digest=sha256(content).hexdigest()[:32],
        title=document.title[:_LONGEST_HEADLINE],
        heading=_heading_of(markup)[:_LONGEST_HEADLINE],
        schema_types=markup.schema_types(),
        language=document.language,
    )


def _heading_of(markup: Markup) -> str:
    """Below `h1`, a heading names the page only if it opens it. Further down it names a section."""
    heading = markup.document.main_heading
    opens_page = heading in markup.document.text[: _LATEST_LESSER_HEADING + len(heading)]
    return heading if opens_page or markup.tree.css_first("h1") else ""


def facts_and_links_of(markup: Markup) -> Visit:
    """With the links that an open crawl may follow."""
    visit = facts_of(markup)
    if visit.problem or {"nofollow", "none"} & set(robots_directives(markup)):
        return visit
    inner, outer = markup.split_links("a[href]:not([rel~=nofollow], [rel~=sponsored]), area[href]")
    return replace(visit, links=inner[:_MOST_INNER_LINKS] + outer[:MOST_LINKS])


def inner_links_of(markup: Markup) -> list[str]:
    return markup.split_links()[0]


def feeds_announced_by(capture: Capture) -> list[str]:
    return Markup(capture).targets("link[rel~=alternate]:is([type*=rss], [type*=atom])")
