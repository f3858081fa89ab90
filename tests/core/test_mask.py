import numpy as np
import pytest

from genrebench.core.mask import Mask, spelling_variants
from genrebench.core.page import page_from_html
from genrebench.document.document import parse
from genrebench.encoders.encoder import encode_objects
from genrebench.encoders.hashed.encoder import UNICODE_CUES


def columns_of(document):
    return np.concatenate(
        [rows.columns for rows in encode_objects([document], UNICODE_CUES.views).matrices.values()]
    )


@pytest.mark.parametrize(
    "title", ["Insects Hotlist", "hot list", "HOT-LISTS", "Our FAQ", "FAQs", "F.A.Q.", "常见问题解答"]
)
def test_spelling_variants_match(title):
    assert spelling_variants(["hot list", "FAQs", "常见问题"]).search(title)


@pytest.mark.parametrize("title", ["Shotlist", "hot listener", "Faqir"])
def test_parts_of_other_words_do_not_match(title):
    assert not spelling_variants(["hot list", "faq"]).search(title)


def test_a_masked_page_encodes_like_one_that_never_showed_the_evidence():
    def bags(word, markup=""):
        html = f"<title>Insects {word}</title><h1 class='top {word}' {markup}>Bees</h1><p>A page on bees.</p>"
        page = page_from_html(html, url=f"https://example.org/insects/{word}")
        return columns_of(parse(page, Mask(words=("hotlist",), schema_types=("Product",))))

    shown, plain = bags("Hot-List", "itemtype='https://schema.org/Product'"), bags("")
    assert np.array_equal(shown, plain)
    assert not np.array_equal(bags("Wasps"), plain)


def test_url_patterns_are_hidden_in_the_address_and_in_links():
    page = page_from_html("<a href='/thread/12'>next</a>", url="https://example.org/thread/11")
    document = parse(page, Mask(url_patterns=(r"/thread/\d+",)))
    assert "thread" not in document.url + document.outline.values_of("href")[0]


def test_masks_merge_and_survive_json():
    merged = Mask(words=("faq",)) | Mask(words=("blog",), schema_types=("Product",))
    assert Mask.from_json(merged.to_json()) == Mask(("blog", "faq"), ("Product",))


@pytest.mark.parametrize("gap", ["<br>", " <br>\n ", "\u2003 "])
def test_a_heading_that_the_title_rule_accepts_is_hidden_however_it_is_broken(gap):
    page = page_from_html(f"<h1>Bees: Frequently Asked{gap}Questions</h1><p>Why honey?")
    words = ("frequently asked questions",)
    assert spelling_variants(words).search(parse(page).main_heading)
    assert parse(page, Mask(words)).text == "Bees:\nWhy honey?"


@pytest.mark.parametrize(
    ("patterns", "url", "left"),
    [
        (["/docs/"], "https://example.org/docs/intro", "https://example.org/intro"),
        (["/docs/", "/docs/api/"], "https://example.org/docs/api/intro", "https://example.org/intro"),
        (["/caf%C3%A9/"], "https://example.org/caf%C3%A9/intro", "https://example.org/intro"),
        ([r"-p\d+$"], "https://example.org/mug-p12", "https://example.org/mug"),
        ([], "https://blog.example.org/blog/intro", "https://example.org/intro"),
    ],
)
def test_a_masked_address_encodes_like_one_that_never_showed_the_evidence(patterns, url, left):
    def bags(address):
        page = page_from_html(f"<a href='{address}'>Here</a><p class='note'>Text", url=address)
        return columns_of(parse(page, Mask(("blog",), url_patterns=tuple(patterns))))

    assert np.array_equal(bags(url), bags(left))


def test_a_url_pattern_does_not_run_on_into_other_attributes():
    page = page_from_html("<a href='/blog/one'>One</a><p class='note'>Text")
    assert parse(page, Mask(url_patterns=("/blog/[^/]+",))).outline.values_of("class") == ["note"]
