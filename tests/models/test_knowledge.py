"""What every model knows beyond its own pages: subwords in many languages, and the rest of the web."""

from dataclasses import replace

import numpy as np
import pytest

import genrebench
from benchmarks.page_forms import FORMS, in_form
from genrebench.core.page import Page
from genrebench.encoders.encoder import encode_objects
from genrebench.encoders.hashed.encoder import SUBWORD_CUES
from genrebench.encoders.meaning import MEANING
from genrebench.models.multiview.background import corpora_behind
from tests.invented import invented_pages

RECIPES = [
    "Mix the flour, butter and sugar, add two eggs, and bake the cake in the oven for thirty minutes.",
    "Смешайте муку, масло и сахар, добавьте два яйца и выпекайте пирог в духовке тридцать минут.",
    "把面粉、黄油和糖混合，加入两个鸡蛋，然后把蛋糕放进烤箱烤三十分钟。",
]
MATCHES = [
    "The team won the football match after the striker scored a goal, and the coach praised the players.",
    "Команда выиграла футбольный матч, когда нападающий забил гол, и тренер похвалил игроков.",
    "前锋进球后，球队赢得了足球比赛，教练表扬了球员。",
]


def test_a_text_is_nearer_to_its_translation_than_to_another_text():
    pages = [Page("", text=text) for text in RECIPES + MATCHES]
    vectors = encode_objects(pages, MEANING.views).dense(MEANING.views[0])
    leaning = vectors @ (vectors[0] - vectors[3])
    assert (leaning[1:3] > leaning[4:6]).all()


def test_subwords_ignore_case_and_split_an_unknown_word():
    view = SUBWORD_CUES.views[-1]
    texts = ("Garden", "GARDEN", "gardenlessness", "")
    rows = (
        encode_objects([Page("", text=text) for text in texts], [view]).sparse(view).to_scipy().tolil().rows
    )
    assert rows[0] == rows[1] and len(rows[0]) == 1
    assert rows[0][0] in rows[2] and len(rows[2]) > 1 and not rows[3]


@pytest.mark.parametrize("form", FORMS.values())
@pytest.mark.parametrize("name", ["ki04", "wcxb-dev"])
def test_a_public_corpus_is_known_again_so_that_its_labels_reach_no_feature(corpora, name, form):
    pages = [
        in_form(page, form) for page in list(genrebench.read(corpora / "pages" / f"{name}.parquet"))[::60]
    ]
    assert corpora_behind(encode_objects(pages, SUBWORD_CUES.views), np.zeros(len(pages))) == {name}


def test_one_small_genre_from_a_public_corpus_is_enough(corpora):
    shops = [page for page in genrebench.read(corpora / "pages" / "ki04.parquet") if page.label == "shop"][:4]
    model = genrebench.train(invented_pages(("forum", "blog"), 250) + shops)
    assert model.scores["held_out_corpora"] == ["ki04"]


def test_other_pages_lose_no_knowledge(corpora):
    pages = list(genrebench.read(corpora / "text" / "news-reviews-tales.parquet"))
    assert corpora_behind(encode_objects(pages, SUBWORD_CUES.views), np.zeros(len(pages))) == set()


def test_a_corpus_that_is_held_out_moves_no_score(monkeypatch):
    from genrebench.encoders import web

    models = [genrebench.train(invented_pages(), hold_out=names) for names in (["formats"], [])]
    features = encode_objects(invented_pages(count=2, first=100), models[0].scorer.views)
    noise = np.random.default_rng(0).normal(size=web.SCORES) * (web.web_weights().corpora == "formats")
    shaken = replace(
        features, matrices=features.matrices | {web.WEB_VIEW: features.dense(web.WEB_VIEW) + noise}
    )
    moves = [
        np.abs(m.scorer.judge(shaken).confidence - m.scorer.judge(features).confidence).max() for m in models
    ]
    assert moves[0] < 1e-5 < 1e-2 < moves[1]
    with pytest.raises(genrebench.InputError, match="did you mean 'formats'"):
        genrebench.train(invented_pages(), hold_out=["format"])


def test_unlabelled_pages_of_which_many_fit_no_genre_change_nothing():
    pages, pool = invented_pages(("shop", "forum")), invented_pages(("shop", "recipe", "blog"), first=100)
    model = genrebench.train(pages, unlabelled=pool)
    assert "fit no genre" in model.note
    alone, together = (genrebench.predict(pool, models=each) for each in (genrebench.train(pages), model))
    assert [row["confidence"] for row in alone] == [row["confidence"] for row in together]


def test_a_genre_that_cannot_be_learnt_is_named(cli, tmp_path, capsys):
    muddled = [page.with_label("other") for page in invented_pages(count=2, first=50)]
    model = genrebench.train(invented_pages() + muddled)
    assert model.scores["unlearnt_genres"] == ["other"] and "Not learnt: other." in capsys.readouterr().err
    assert model.scores["held_out_genres"]["shop"]["recall"] > 0.7


def test_a_genre_that_came_as_bare_text_is_found_in_html(tmp_path):
    shops = invented_pages(["shop"])
    pages = (
        invented_pages(["forum", "blog"])
        + shops[:1]
        + [in_form(page, FORMS["text alone"]) for page in shops[1:]]
    )
    genrebench.train(pages, tmp_path / "m")
    assert {"address", "markup"} <= set(genrebench.load_model(tmp_path / "m").mask.parts)
    fresh = invented_pages(count=5, first=100)
    rows = list(genrebench.predict(fresh, models=tmp_path / "m"))
    assert [row["best"] for row in rows] == [page.label for page in fresh]
    assert [row["label"] for row in rows[:5]] == ["shop"] * 5
    assert not genrebench.train(iter(pages)).mask.parts  # an iterator cannot be read again


@pytest.mark.parametrize("form", ["text alone", "html without a URL"])
def test_outside_pages_in_another_form_are_known_again_in_html(form):
    outside = invented_pages(["blog"])
    if form in FORMS:
        outside = [in_form(page, FORMS[form]) for page in outside]
    outside = (replace(page, url=None) for page in outside)
    model = genrebench.train(invented_pages(("shop", "forum")), outside=outside)
    assert not model.scorer.curve.within_palette
    rows = genrebench.predict(invented_pages(count=5, first=100), models=model)
    assert [row["label"] for row in rows] == ["shop"] * 5 + ["forum"] * 5 + [None] * 5


def test_the_form_of_a_page_earns_no_score(tmp_path):
    """Two halves of one genre, of which one came as text without its menu."""
    menu = b"<nav><a href=/a>Sign in</a> <a href=/b>Contact us</a> <a href=/c>Our other sites</a></nav>"
    shops = invented_pages(["shop"], 60)
    as_html = [replace(page, html=menu + page.html).with_label("first") for page in shops[:30]]
    as_text = [in_form(page, FORMS["text alone"]).with_label("second") for page in shops[30:]]
    evaluation = genrebench.evaluate(as_html + as_text, folds=3, baselines=False, jobs=1)
    assert evaluation.accuracy < 0.75


def test_figures_from_one_site_do_not_pass_for_those_of_new_sites(capsys):
    shops = [replace(page, url=f"https://shop.example/{page.id}") for page in invented_pages(["shop"], 6)]
    genrebench.train(shops + invented_pages(["blog"], 6))
    assert "hold all pages of shop. Single pages" in capsys.readouterr().err


def test_a_few_unlabelled_pages_of_no_genre_are_not_taught_as_one():
    strays = invented_pages(["recipe"], count=5, first=300)
    model = genrebench.train(invented_pages(), unlabelled=invented_pages(count=30, first=100) + strays)
    assert model.note.startswith("Co-trained")
    assert not any(row["label"] for row in genrebench.predict(strays, models=model))
