"""A page's text as a person or a language model should meet it: from where its content begins."""

import re
from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple

from genrebench.core.page import UTF8_HTML, Page, utf8_markup
from genrebench.document.document import Document, parse
from genrebench.document.layout import CONTROL, FURNITURE, HEADING, LINK, zones_of_text
from genrebench.document.parser import tree_of

_FRAMES = re.compile(rb"<(?:frameset|noframes)", re.IGNORECASE)
_SHORTEST_OPENING_BYTES = 60  # of a line that is no heading


class Line(NamedTuple):
    text: str
    is_heading: bool
    is_menu: bool


@dataclass(frozen=True)
class ReadingText:
    menus: list[Line]  # what comes before the content
    lines: list[Line]

    def excerpt(self, characters: int) -> str:
        return "\n".join(line.text for line in self.lines)[:characters]


def reading_text(page: Page) -> ReadingText:
    """Raises `UnreadablePage` as `parse` does."""
    lines = _lines_of(parse(without_frames(page)))
    start = next((place for place, line in enumerate(lines) if _opens_content(line)), 0) if page.html else 0
    return ReadingText(lines[:start], lines[start:])


def without_frames(page: Page) -> Page:
    """A frameset as a browser without frames shows it, under a list of the frames, which are other pages."""
    if not page.html or not _FRAMES.search(page.html):
        return page
    tree = tree_of(utf8_markup(page.html, page.content_type))
    fallback = "".join(node.text() for node in tree.css("noframes"))  # markup, which the parser left as text
    frames = [filter(None, map(frame.attributes.get, ("name", "src"))) for frame in tree.css("frame")]
    tree.strip_tags(["noframes"])
    if tree.css_first("frameset"):
        listed = "".join(f"<li>{escape(': '.join(parts))}" for parts in frames)
        title = escape(node.text()) if (node := tree.css_first("title")) else ""
        notice = "This page is a frameset. What its frames showed is on other pages, which are not stored:"
        markup = f"<title>{title}</title><h1>{title}</h1><p>{notice}<ul>{listed}</ul><hr>"
    else:
        markup = tree.html or ""
    return replace(page, html=(markup + fallback).encode("utf-8", "replace"), content_type=UTF8_HTML)


def _lines_of(document: Document) -> list[Line]:
    start = document.body_start
    zones, lines = zones_of_text(document.outline), []
    for line in document.outline.text[start:].tobytes().split(b"\n"):
        if text := line.decode("utf-8", "replace").strip():
            own = zones[start : start + len(line)]
            is_heading = bool(own[len(own) // 2] & HEADING)
            menu_zones = FURNITURE if is_heading else FURNITURE | LINK | CONTROL
            lines.append(Line(text, is_heading, 2 * (own & menu_zones).astype(bool).sum() > len(own)))
        start += len(line) + 1
    return lines


def _opens_content(line: Line) -> bool:
    return not line.is_menu and (line.is_heading or len(line.text.encode()) >= _SHORTEST_OPENING_BYTES)
