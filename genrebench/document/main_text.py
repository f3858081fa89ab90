"""A page's text without its menus and footers, as Resiliparse extracts it."""

from functools import partial
from html import escape
from typing import Literal, NamedTuple, get_args
from unicodedata import normalize

from genrebench.core.errors import InputError, suggest
from genrebench.core.mask import Mask
from genrebench.core.page import Page, page_from_html, utf8_markup
from genrebench.document.document import Document, parse
from genrebench.document.parser import tree_of

TextChoice = Literal["main", "all"]
TEXT_KINDS = MAIN, VISIBLE, AS_GIVEN = "main", "visible", "as_given"

# Resiliparse takes a listing's items for teasers, and then keeps little of the page.
_LEAST_SHARE_KEPT = 0.5
_OLDER_NAMES = "nav navbar navigation menu sidebar footer".split()  # what stood for those tags before HTML5
_AROUND_THE_CONTENT = [
    "nav", "aside", "dialog", "header:not(main *, article *)", "footer:not(article *)",
    "[hidden]", "[aria-hidden=true]",
    *(f"[role={role}]" for role in "navigation banner contentinfo complementary dialog search".split()),
    *(f"{sign}{name}:not(body, html)" for name in _OLDER_NAMES for sign in "#."),
]  # fmt: skip


class PageText(NamedTuple):
    text: str
    kind: str


def check_text_choice(text: str, *others: str) -> None:
    if text not in (choices := (*get_args(TextChoice), *others)):
        raise InputError(f"'{text}' is no kind of text; {suggest(text, choices)}")


def text_of(page: Page, choice: TextChoice = "main") -> PageText:
    """Without any mask. Raises `UnreadablePage` as `parse` does."""
    if not page.html and not page.known_problem():
        return PageText(page.text or "", AS_GIVEN)
    if choice == "main" and not page.known_problem() and (main := _main_text(page)):
        return PageText(main, MAIN)
    return PageText(parse(page).text, VISIBLE)


def parse_text(page: Page, choice: TextChoice, mask: Mask) -> tuple[Document, str]:
    """A document that holds only the chosen text, and the kind of that text."""
    if not page.html or choice == "all":
        return parse(page, mask), VISIBLE if page.html else AS_GIVEN
    text, kind = text_of(page)
    # As markup, so that its lines count as blocks, and not as the wrapped lines of a paragraph.
    blocks = "".join(f"<p>{escape(line)}" for line in text.split("\n"))
    return parse(page_from_html(blocks, url=page.url), mask), kind


def fallback_message(pages: int) -> str:
    return (
        f"No main text was found in {pages:,} page{'s' * (pages != 1)}; all the visible text stands for it."
    )


def _main_text(page: Page) -> str:
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.html import HTMLTree

    # Our own parser first, which refuses markup that would stall and mends self-closed tags.
    checked = tree_of(utf8_markup(page.html or b"", page.content_type)).raw_html
    tree = HTMLTree.parse(checked.decode("utf-8", "replace"))
    extract = partial(extract_plain_text, tree, alt_texts=False, list_bullets=False)
    strict = _tidied(extract(main_content=True, hidden_elements=True))
    lenient = _tidied(extract(skip_elements=_AROUND_THE_CONTENT))
    return strict if len(strict) >= _LEAST_SHARE_KEPT * len(lenient) else lenient


def _tidied(text: str) -> str:
    """A line for each block. Indents stay, as code needs them."""
    return normalize("NFC", "\n".join(filter(None, map(str.rstrip, text.splitlines()))).strip())
