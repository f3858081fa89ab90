"""The compiled outline and the HTML features equal the BeautifulSoup reference."""

from html import escape

import pyarrow.parquet as pq
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from genrebench.core.page import Page, page_from_html
from genrebench.document.document import parse
from genrebench.document.outline import ATTRIBUTES, TAGS
from genrebench.encoders.santini.markup import HTML_FACETS, HTML_TAGS, markup_rates
from tests.santini.reference import Reference

pytestmark = pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")

HTML_COLUMNS = [*(f"tag_{tag}" for tag in HTML_TAGS), *(f"html_facet_{name}" for name in HTML_FACETS)]


def differences(page, reference):
    """What differs from the reference, as (ours, the reference's) by aspect."""
    document = parse(page)
    counts = {tag: count for tag, count in zip(TAGS, document.outline.tag_counts(), strict=True) if count}
    attributes = reference.attributes()
    features = dict(zip(HTML_COLUMNS, markup_rates(document), strict=True))
    pairs = {
        "title": (document.title, reference.title()),
        "tags": (counts, reference.tag_counts()),
        "attributes": ({name: document.outline.values_of(name) for name in attributes}, attributes),
        "features": (features, pytest.approx(reference.html_features())),
        "text": (document.text, reference.text()),
    }
    return {aspect: pair for aspect, pair in pairs.items() if pair[0] != pair[1]}


texts = st.text(st.sampled_from("ab Z9.\n\t\xa0é’日😀&<>\"'"), max_size=12).map(escape)
links = st.sampled_from(
    [
        "/a",
        "#top",
        "b.html?x=1",
        "//cdn.example/x",
        "HTTP://WWW.Site.example:80/",
        "https://other.example",
        "mailto:a@b",
    ]
)
attributes = st.dictionaries(
    st.sampled_from([*ATTRIBUTES, "data-x", "HREF", "style"]), texts | links | st.just("é" * 70), max_size=3
).map(lambda chosen: "".join(f' {name}="{value}"' for name, value in chosen.items()))
tags = st.sampled_from(
    """a a p div span b i em font h1 h2 ul li dl dd table tr td form input button textarea br hr img pre title
    script style iframe noscript blockquote section my-tag""".split()
)
# Tags come in any order, so most of these pages are broken as real ones are.
pieces = st.one_of(
    texts,
    st.builds("<{}{}>".format, tags, attributes),
    st.builds("</{}>".format, tags),
    st.builds('<a href="{}">'.format, links),
    st.sampled_from(
        ["<!-- a comment -->", "&nbsp;", "&eacute", "</body></html>", "<svg><text>x</text></svg>"]
    ),
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(pieces, min_size=1, max_size=25), st.sampled_from([None, "https://site.example/page"]))
def test_generated_pages(pieces, url):
    page = page_from_html("<!doctype html>" + "".join(pieces), url=url)
    reference = Reference(page.markup(), url)
    assume(reference.parsers_agree)
    assert differences(page, reference) == {}


@pytest.mark.parametrize(("name", "step"), [("ki04", 20), ("wcxb-dev", 75), ("random-crawl", 30)])
def test_real_pages(corpora, name, step):
    table = pq.read_table(
        corpora / "pages" / f"{name}.parquet", columns=["id", "html", "url", "content_type"]
    )
    pages = [Page(**row) for row in table.take(list(range(0, len(table), step))).to_pylist() if row["html"]]
    agreed = 0
    for page in pages:
        reference = Reference(page.markup(), page.url)
        agreed += reference.parsers_agree
        found = differences(page, reference)
        assert set(found) <= (set() if reference.parsers_agree else {"tags", "attributes", "features"}), (
            page.id
        )
    assert agreed >= 0.8 * len(pages)
