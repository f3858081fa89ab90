import json
import os
import subprocess
import sys

import pytest

from genrebench.core.errors import UnreadablePage
from genrebench.core.limits import MAX_PAGE_BYTES, MAX_UNCLOSED_TAGS
from genrebench.core.page import Page
from genrebench.document.document import as_document, parse
from genrebench.document.language import language_of, main_languages
from tests.invented import invented_page


def test_text_is_what_a_reader_sees():
    document = as_document(
        "<title>A  title</title><style>p{}</style><h2>One&nbsp; <b>tw</b>o</h2>"
        "<script>x()</script>3<br>4</html>after"
    )
    assert (document.title, document.main_heading, document.text) == (
        "A title",
        "One two",
        "One two\n3\n4after",
    )


def test_loose_accents_are_joined_in_html_as_in_text():
    for page in (Page("", "<meta charset=utf-8>Cafe\u0301".encode()), Page("", text="Cafe\u0301")):
        assert parse(page).text == "Caf\u00e9"


def test_schema_types_come_from_microdata_and_json_ld():
    document = as_document(
        '<script type="application/ld+json">'
        '{"@type": ["Product"], "offers": {"@type":"Offer"}, "@type"</script>'
        '<p itemtype="https://schema.org/Review">'
    )
    assert document.outline.values_of("itemtype") == ["Product", "Offer", "https://schema.org/Review"]


def test_a_tree_larger_than_its_markup_is_whole():
    # The parser reopens every <b> in every paragraph.
    opened = "".join(f"<b id={number}>" for number in range(40))
    assert as_document(f"<p>{opened}" + "<p>x" * 200).outline.tag_counts().max() == 40 * 201


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (b"<div>" * (MAX_UNCLOSED_TAGS + 1), "too_deep"),
        (b"<p>" + b"".join(b"<B a=%d>" % n for n in range(1000)) + b"<p>x" * 2000, "too_deep"),
        (b"<div><!--</div>-->" * 3 * MAX_UNCLOSED_TAGS, "too_deep"),
        (b" " * (MAX_PAGE_BYTES + 1), "too_large"),
    ],
    ids=["deep", "reopened", "closed in comments", "large"],
)
def test_pages_past_a_limit_are_refused(html, reason):
    with pytest.raises(UnreadablePage, match=reason):
        parse(Page("", html))


def test_many_tags_that_do_not_nest_are_fine():
    assert (
        len(as_document("<table>" + "<tr><td><a>x</a>" * MAX_UNCLOSED_TAGS).text.split()) == MAX_UNCLOSED_TAGS
    )


def test_tags_in_a_scripts_strings_do_not_nest():
    assert (
        as_document("<script>" + "write('<div>');" * 2 * MAX_UNCLOSED_TAGS + "</script>Text").text == "Text"
    )


def test_thousands_of_like_unclosed_fonts_are_fine():
    assert len(as_document("<p><font size=2>x" * 3000).text.split()) == 3000


def test_languages():
    assert language_of("Das ist ein kurzer deutscher Satz über das Wetter.\x00\ufffe\ud800") == "de"
    assert language_of("") == "und"
    assert main_languages(["en"] * 90 + ["de"] * 9 + ["fr"] + ["und"] * 50) == ("de", "en")


def test_interpreted_and_compiled_kernels_agree():
    code = """
import json, sys
from genrebench.core.kernels import expect_work
from genrebench.models.predictions import Predictor
from genrebench.core.page import Page
page = Page("", sys.stdin.buffer.read(), url="https://example.org/a/1?b=2")
interpreted = Predictor(explain=True).rows(page)
assert not {"numba", "scipy", "sklearn", "pyarrow"} & set(sys.modules)
expect_work()
print(json.dumps([interpreted, Predictor(explain=True).rows(page)]))
assert "numba" in sys.modules
"""
    html = invented_page("shop", 1, "Café 商店 €5 camelCase").html
    interpreted, compiled = json.loads(subprocess.check_output([sys.executable, "-c", code], input=html))
    assert interpreted == compiled
    assert interpreted[0]["best"]


def test_code_is_compiled_where_no_cache_can_be_written():
    code = """
from genrebench.core.kernels import expect_work
from genrebench.document.keys import word_keys
from genrebench.encoders.hashed.scanning import words_of
expect_work()
print(len(word_keys(["two", "words"])), len(words_of("and three more").keys))
"""
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ | nowhere).split() == [
        b"2",
        b"3",
    ]
