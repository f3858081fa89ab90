"""A crawled page with nothing left that could run or make a request.

The browser's sandbox and content policy are the first guard. They do not stop a preconnect hint or the
look-up of a link's host, so every address is removed as well.
"""

from html import escape

import nh3

from genrebench.core.page import Page, utf8_markup
from genrebench.document.parser import tree_of

_TAGS = nh3.ALLOWED_TAGS - {"area", "map"} | {
    "address", "big", "button", "fieldset", "font", "input", "label", "legend", "main", "optgroup", "option",
    "section", "select", "style", "textarea", "tfoot",
}  # fmt: skip
_DROPPED_WHOLE = {"script", "title", "svg", "math", "iframe", "template", "noembed", "video", "audio"}
_LOOKS = ("class", "id", "style", "bgcolor", "text", "link", "dir", "lang")
_LAYOUT = (
    "align", "alt", "border", "cellpadding", "cellspacing", "checked", "color", "cols", "colspan", "face",
    "height", "hidden", "media", "nowrap", "open", "placeholder", "role", "rows", "rowspan", "size", "start",
    "type", "valign", "value", "width",
)  # fmt: skip
_ATTRIBUTES = {"*": {*_LOOKS, *_LAYOUT}, "img": {"src"}, "a": {"href"}}
# Many pages hide themselves until a script runs. Without their style sheets, menus would fill the screen.
_STYLE = """<style>
html, body { opacity: 1 !important; visibility: visible !important; overflow: visible !important }
body { display: block !important }
:where(html) { font: 15px/1.4 Arial, sans-serif }
:where(img) { max-width: 100% }
:where(img:not([src])) { max-height: 160px; color: gray }
:where(nav, [role=navigation], body > header, footer) { font-size: 12px }
:where(nav, [role=navigation], header, footer) :where(ul, ol, li) { display: inline; padding: 0 .3em }
:where(button:empty) { display: none }
</style>"""


def sanitised_html(page: Page) -> str:
    tree = tree_of(utf8_markup(page.html or b"", page.content_type))
    tree.unwrap_tags(["noscript"])
    body = tree.body.attributes if tree.body else {}
    looks = "".join(f' {name}="{escape(body[name] or "")}"' for name in _LOOKS if name in body)
    cleaned = nh3.clean(
        tree.html or "",
        tags=_TAGS,
        clean_content_tags=_DROPPED_WHOLE,
        attributes=_ATTRIBUTES,
        attribute_filter=_without_addresses,
        url_schemes={"data", "http", "https", "mailto"},
        link_rel=None,
    )
    return f'<!doctype html><meta charset="utf-8">{_STYLE}<body{looks}>{cleaned}'


def _without_addresses(tag: str, name: str, value: str) -> str | None:
    if name == "href":
        return "#-"  # still looks like a link
    return None if name == "src" and not value.startswith("data:image/") else value
