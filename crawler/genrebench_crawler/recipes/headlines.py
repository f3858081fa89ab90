"""What a page calls itself, as against what its site is called."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from genrebench.document.notices import LOGIN_TITLE
from genrebench.io.crawlstore.store import Visit
from genrebench_crawler.net.urls import is_home

_SEPARATOR = re.compile(r"\s(?:[-–—/~<>«]+|->)\s|[|｜•·»›]|::")
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_TELLING_WORD = 4
# Pages that a site of any genre has.
_SERVICE_PAGE = re.compile(
    rf"{LOGIN_TITLE}|[ck]onta[ck]t(?:o|formular| us)?|contatti|контакты|about(?: us)?|über uns|imprint"
    r"|impressum|mentions légales|privacy(?: policy)?|datenschutz\w*|terms(?: of \w+)?"
    r"|regist(?:er|rieren|ration)",
    re.IGNORECASE,
)


def own_mentions(visit: Visit, words: re.Pattern[str]) -> Iterator[tuple[str, str, str]]:
    """Where the page applies one of the words to itself: the place, its text, and the word as written."""
    url = visit.chain[-1] if visit.chain else ""
    host = _letters(urlsplit(url).hostname or "")
    title = _parts(visit.title)
    if any(map(_SERVICE_PAGE.fullmatch, title)):
        return
    site_names = _site_names(title, visit.heading, host, words)
    for place, text in (("title", visit.title), ("main heading", visit.heading)):
        for part in _parts(text):
            for found in words.finditer(part):
                # "Acme | FAQ" has the site first, and a home page is rightly called what its site is.
                is_site_name = not words.fullmatch(part) and (
                    _letters(part) in site_names or (_spells_host(found, host) and not is_home(url))
                )
                if not is_site_name:
                    yield place, text, found[0]


def _site_names(title: list[str], heading: str, host: str, words: re.Pattern[str]) -> set[str]:
    """The end of the title that resembles the host. Without one, the last, as most sites have it."""
    if len(title) < 2:
        return set()
    first, last = title[0], title[-1]
    # A genre's word in the host proves nothing: the "FAQ" of faq.example.org may be on either end.
    for end in (last, first):
        others = _WORD.findall(words.sub(" ", end).casefold())
        telling = [word for word in (*others, "".join(others)) if len(word) >= _SHORTEST_TELLING_WORD]
        if any(word in host for word in telling):
            return {_letters(end)}
    # A heading that repeats the last part is the site's logo, or else shows that the site comes first.
    return {_letters(last), _letters(first)} if _letters(heading) == _letters(last) else {_letters(last)}


def _spells_host(found: re.Match[str], host: str) -> bool:
    """Whether the word and its neighbour are both in the host, as "Bike Forums" in bikeforums.example."""
    before, after = _WORD.findall(found.string[: found.start()]), _WORD.findall(found.string[found.end() :])
    neighbours = [_letters(word) for word in before[-1:] + after[:1] if len(word) > 2]
    return _letters(found[0]).removesuffix("s") in host and any(word in host for word in neighbours)


def _parts(headline: str) -> list[str]:
    return [part for part in map(str.strip, _SEPARATOR.split(headline)) if part]


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))
