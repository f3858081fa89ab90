import pytest

from genrebench.core.errors import UnreadablePage
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.document.main_text import parse_text, text_of

MENU = "<header><nav><a href=/>Home</a> <a href=/a>About us</a></nav></header>"
OLD_MENU = "<div id=menu><a href=/>Home</a> <a href=/a>About us</a></div>"
FOOTER = "<footer>All rights reserved. <a href=/p>Privacy</a></footer>"
ITEMS = {
    "links": "<li><a href=/p>Teapot {}</a> $9.99",
    "teasers": "<article><h2><a href=/p>Teapot {}</a></h2><p>Holds a litre, and keeps it warm.</p></article>",
    "cards": "<div class=card><a href=/p><h3>Teapot {}</h3><p>Holds a litre of tea.</p></a></div>",
    "posts": "<article class='message post'><b>ann</b><div>Teapot {} is mine.</div></article>",
    "comments": "<div class=comment><b>bob</b><p>Teapot {} is the one that I like, as it keeps warm.</div>",
}


@pytest.mark.parametrize("menu", [MENU, OLD_MENU])
@pytest.mark.parametrize("item", ITEMS.values(), ids=ITEMS)
def test_lists_keep_their_items_and_threads_their_posts(menu, item):
    items = "".join(map(item.format, range(12)))
    html = f"{menu}<div><h1>Our pots</h1><p>These are in stock this week.</p><ul>{items}</ul></div>{FOOTER}"
    text, kind = text_of(Page("", html.encode()))
    assert (text.count("Teapot"), kind) == (12, "main")
    assert text.startswith("Our pots") and "rights" not in text


def test_a_page_of_menus_alone_falls_back_to_its_visible_text():
    assert text_of(Page("", MENU.encode())) == ("Home About us", "visible")


def test_the_page_is_decoded_and_mended_as_for_the_models():
    html = "<script src=a.js /><p>Un café, s'il vous plaît.".encode("latin-1")
    page = Page("", html, content_type="text/html; charset=iso-8859-1")
    assert text_of(page).text == "Un café, s'il vous plaît."
    with pytest.raises(UnreadablePage, match="too_deep"):
        text_of(Page("", b"<div>" * 20_000))


def test_a_document_of_the_main_text_is_masked_and_stays_text():
    page = Page("", f"{MENU}<h1>My blog post</h1><p>Write &lt;b&gt; for bold.{FOOTER}".encode())
    assert parse_text(page, "main", Mask(("blog",)))[0].text == "My post\nWrite <b> for bold."
    assert parse_text(page, "all", Mask())[0].text.startswith("Home")
