from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genrebench
from genrebench.core.errors import GenrebenchError, UnreadablePage
from genrebench.core.limits import MAX_PAGE_BYTES, MAX_UNCLOSED_TAGS
from genrebench.core.page import Page
from genrebench.core.page_batch import in_batches
from genrebench.core.strings import Strings
from genrebench.document import lexbor
from genrebench.document.batch import Documents, parse_batch
from genrebench.document.document import as_document, parse
from genrebench.document.language import language_of, main_languages
from genrebench.document.plain_text import tidied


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


@pytest.mark.parametrize(
    "head",
    [
        "<title/>",
        '<iframe title = "a>b"/>',
        "<!-- <script a=\"x --><iframe src='a'/>",
        '<title>Kiln</title><script src="a.js?x>1"/>',
        "<TITLE /><style type=text/css /><iframe src='a'/>",
    ],
)
def test_self_closed_tags_do_not_swallow_the_page(head):
    html = f"<html><head>{head}</head><body><textarea/><p>First<iframe src=b /><p>Second<script>x()</script>"
    assert as_document(html).text == "First\nSecond"


@pytest.mark.parametrize(
    "hidden",
    [
        "<script src=a.js />run()</script>",
        "<iframe src=http://example.org/>Your browser has no frames</iframe>",
        "<script>write('<script src=a />'); write('<script src=b />'); more()</script>",
        "<!-- <script/> -->",
    ],
)
def test_a_slash_that_closes_nothing_changes_nothing(hidden):
    assert as_document(f"<p>Before{hidden}<p>After").text == "Before\nAfter"


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(
        st.text(
            st.sampled_from(" \n\r\t\x1c\x85\xa0\u2028\u3000ae\u0301é語\0") | st.characters(codec="utf-8")
        )
    )
)
def test_plain_texts_are_tidied_as_python_would(texts):
    tidy = tidied(Strings.of(texts))
    lines = ([" ".join(line.split()) for line in normalize("NFC", text).splitlines()] for text in texts)
    assert [tidy.at(place) for place in range(len(texts))] == ["\n".join(filter(None, own)) for own in lines]


@pytest.mark.parametrize(
    "name",
    """NAME NEXT PARENT_NODE FIRST_CHILD TYPE STRING FIRST_ATTRIBUTE VALUE OWNER_NODE NEXT_ATTRIBUTE LENGTH
    NAME_LENGTH""".split(),
)
@pytest.mark.parametrize("shift", [-8, 8])
def test_the_probe_notices_any_moved_field_of_lexbor(monkeypatch, name, shift):
    lexbor.check_offsets()
    monkeypatch.setattr(lexbor, name, getattr(lexbor, name) + shift)
    with pytest.raises(GenrebenchError, match="not supported"):
        lexbor.check_offsets()


def test_the_shortcut_for_english_agrees_with_cld2(corpora):
    pages = list(genrebench.read(corpora / "text" / "registers.parquet"))[::3]
    documents = [document for batch in in_batches(pages) for document in parse_batch(batch)[0]]
    found = Documents.of(documents).languages
    assert found.count("en") > 800
    assert (
        sum(ours != language_of(document.text) for ours, document in zip(found, documents, strict=True)) <= 3
    )
