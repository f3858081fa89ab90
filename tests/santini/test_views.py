import pickle
from collections import Counter

import numpy as np
import pytest
from bs4 import BeautifulSoup
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.palette import Genre, Palette
from genrebench.encoders.santini.sets import FeatureSet
from genrebench.encoders.santini.vocabulary import fixed_vocabulary
from genrebench.views.table import VIEWS
from genrebench.views.transformer import View
from tests.santini.pages import make_pages

PAGES = make_pages()
LABELS = [page.label for page in PAGES]


def named(view, page):
    return dict(zip(view.get_feature_names_out(), view.transform([page])[0], strict=True))


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("set1", {"word": 50, "pos": 24, "punctuation": 8, "tag": 28}),
        ("set2", {"trigram": 300, "punctuation": 8, "tag": 28}),
        ("set3", {"facet": 86, "html_facet": 6}),
    ],
)
def test_sets_have_the_papers_sizes(name, sizes):
    vocabulary = fixed_vocabulary()
    families = Counter(family for family, _ in set(FeatureSet(name, vocabulary).columns))
    assert families == {**sizes, "length": 3, "genre_word": len(vocabulary.genre_words)}


def test_values_are_rates_per_thousand():
    page = "<p>The dog saw the cat, I think.</p>"  # nine tokens, and four elements with the implied ones
    expected = {"word_the": 2, "pos_NN": 2, "punctuation_comma": 1, "trigram_DT_NN_VBD": 1, "word_of": 0}
    found = named(View("set1").fit([page]), page) | named(View("set2").fit([page]), page)
    assert {name: found[name] * 9 / 1000 for name in expected} == pytest.approx(expected)
    assert (found["tag_p"], found["length_short"], found["length_long"]) == (250, 1, 0)


@pytest.mark.parametrize("name", VIEWS)
def test_a_view_works_in_a_pipeline(name):
    pipeline = make_pipeline(View(name), StandardScaler(), LogisticRegression())
    assert cross_val_score(pipeline, PAGES, LABELS, cv=3).mean() > 0.9


@pytest.mark.parametrize("name", VIEWS)
def test_every_form_of_a_page_gives_the_same_row(name):
    view = pickle.loads(pickle.dumps(View(name).fit(iter(PAGES), LABELS)))
    html = PAGES[0].html
    rows = view.transform([html, html.decode(), BeautifulSoup(html, "html5lib"), view.encode(html)])
    assert (rows == rows[0]).all()
    assert np.isfinite(view.transform(["", Page("", text="..."), Page("", text="Plain text.")])).all()
    assert view.transform([]).shape == (0, len(set(view.get_feature_names_out())))


def test_words_come_from_the_palette_or_else_from_the_training_pages():
    palette = Palette("", (Genre("shop", words=("Add to  Cart", "voucher")), Genre("faq")))
    view = View("set3", palette).fit(PAGES, LABELS)
    found = named(view, "<p>ADD TO CART, or add to list.</p>")
    assert found["genre_word_add_to_cart"] == pytest.approx(1000 / 9)
    assert "genre_word_shipping" not in found
    assert {"genre_word_rinse", "genre_word_diary"} & set(view.learnt_columns_)
    assert "genre_word_voucher" not in view.learnt_columns_
    assert View("set3", palette).fit(PAGES).learnt_columns_ == []


def test_a_word_of_one_site_is_no_genre_word():
    pages = ["<p>buy acme"] * 4 + ["<p>buy"] * 2 + ["<p>ask"] * 6
    labels, sites = [0] * 6 + [1] * 6, [0, 0, 0, 0, *range(1, 9)]
    assert "genre_word_acme" in View("set1").fit(pages, labels).get_feature_names_out()
    assert "genre_word_acme" not in View("set1").fit(pages, labels, sites).get_feature_names_out()


def test_the_vocabulary_does_not_depend_on_order():
    forward, backward = (View("set2").fit(PAGES[::step], LABELS[::step]) for step in (1, -1))
    assert list(forward.get_feature_names_out()) == list(backward.get_feature_names_out())


def test_an_unknown_view_names_the_nearest():
    with pytest.raises(InputError, match="did you mean 'counts'"):
        View("count").fit(PAGES)
