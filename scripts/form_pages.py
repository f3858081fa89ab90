"""Pages of no genre: an invented log-in or contact form, in the menus and footer of a real page.

A crawl is full of such pages, and a genre corpus has none. Without them a shop's log-in page is a shop.
"""

import random
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from genrebench.core.page import UTF8_HTML, Page
from genrebench.core.sites import site_of

_FORMS = list(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).values())
_HOW_OFTEN = (6, 6, 3, 5, 1, 1)
_ABOUT_THE_CONTENT = "title, script, style, meta[property], meta[name=description], meta[name=keywords], h1"
_LAYOUTS = (
    ("<table>{}</table>", "<tr><td>{label}</td><td>{control}</td></tr>"),
    ("<div>{}</div>", '<div class="form-group"><label>{label}</label>{control}</div>'),
    ("<fieldset>{}</fieldset>", "<p><label>{label}</label><br>{control}</p>"),
)
_CONTROLS = {
    "textarea": '<textarea name="{name}"></textarea>',
    "select": '<select name="{name}"><option>Please select<option>Canada<option>United States</select>',
}


def form_pages(pages: Iterable[Page], share: float) -> Iterator[Page]:
    """One for about that share of the pages, on the same site."""
    for page in pages:
        chance = random.Random(page.id)
        if page.html and page.url and chance.random() < share:
            yield _with_form(page, chance)


def _with_form(page: Page, chance: random.Random) -> Page:
    form = chance.choices(_FORMS, _HOW_OFTEN)[0]
    title, path, address = (
        chance.choice(form["titles"]),
        chance.choice(form["paths"]),
        urlsplit(page.url or ""),
    )
    tree = LexborHTMLParser(page.markup())
    for node in reversed(tree.css(_ABOUT_THE_CONTENT)):
        node.decompose()
    if tree.body is not None:
        tree.body.attrs["class"] = ""
        _content_of(tree.body).inner_html = f"<h1>{escape(title)}</h1>{_form_markup(form, path, chance)}"
    site_name = site_of(page).partition(".")[0].capitalize()
    whole_title = chance.choice((f"{title} - {site_name}", f"{site_name} | {title}", title, site_name))
    return replace(
        page.with_label(None),
        id=f"form:{page.id}",
        html=(tree.html or "").replace("<head>", f"<head><title>{escape(whole_title)}</title>", 1).encode(),
        content_type=UTF8_HTML,
        url=f"{address.scheme}://{address.netloc}/{path}",
    )


def _content_of(node: LexborNode) -> LexborNode:
    """The innermost element that holds most of the text outside links."""
    most = 0.6 * _unlinked_size(node)
    while child := next((child for child in node.iter() if _unlinked_size(child) > most), None):
        node = child
    return node


def _unlinked_size(node: LexborNode) -> int:
    return len(node.text(strip=True)) - sum(len(link.text(strip=True)) for link in node.css("a"))


def _form_markup(form: dict[str, Any], path: str, chance: random.Random) -> str:
    frame, line = chance.choice(_LAYOUTS)
    lines = []
    for kind, name, label in (field.split(":") for field in form["fields"]):
        if kind in ("password", "textarea") or chance.random() < 0.7:
            control = _CONTROLS.get(kind, '<input type="{kind}" name="{name}">').format(kind=kind, name=name)
            lines.append(line.format(label=escape(label), control=control))
    sentences = "".join(f"<p>{escape(text)}</p>" for text in form["sentences"] if chance.random() < 0.5)
    button = f'<input type="submit" value="{chance.choice(form["buttons"])}">'
    return f'{sentences}<form method="post" action="/{path}">{frame.format("".join(lines))}{button}</form>'
