import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

from benchmarks.santini import HER_ACCURACY, cross_validate, examples_of
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.document.document import as_document
from genrebench.encoders.encoder import encode_objects
from genrebench.encoders.santini.encoder import PROFILE
from genrebench.models.estimator import Examples
from genrebench.models.methods import new_classifier, scorer_type
from genrebench.models.santini.pairwise import PairwiseSvm
from tests.santini.pages import make_pages

PAGES, NEW_PAGES = make_pages(30), make_pages(3, seed=1)
LABELS = [page.label for page in PAGES]


def encode(pages):
    return encode_objects(pages, [PROFILE])


@pytest.fixture(scope="module")
def classifier():
    return new_classifier("santini").fit(PAGES, LABELS)


def test_it_is_a_scikit_learn_classifier(classifier):
    assert list(classifier.predict(NEW_PAGES)) == [page.label for page in NEW_PAGES]
    assert classifier.predict_proba(NEW_PAGES).sum(axis=1) == pytest.approx(1)
    assert cross_val_score(classifier, PAGES[::3], LABELS[::3], cv=2).mean() > 0.9


def test_coupling_recovers_a_distribution_from_its_pairs():
    log_odds = np.log([0.6 / 0.3, 0.6 / 0.1, 0.3 / 0.1])
    machine = PairwiseSvm(np.array([0, 1, 3]), np.zeros(1), np.zeros((1, 3)), log_odds)
    assert machine.probabilities(np.zeros((1, 1)), 4)[0] == pytest.approx([0.6, 0.3, 0, 0.1])


@pytest.mark.parametrize(
    ("chances", "needed", "reason"),
    [
        ((0.95, 0.91, 0.99), 3, None),
        ((0.95, 0.89, 0.99), 3, "no_agreement"),
        ((0.95, 0.01, 0.99), 2, None),
        ((0.95, 0.89, 0.89), 2, "no_agreement"),
    ],
)
def test_agreement_rule(classifier, chances, needed, reason):
    machines = tuple(
        PairwiseSvm(np.arange(2), machine.centre, machine.weights[:, :1] * 0, np.log([chance / (1 - chance)]))
        for machine, chance in zip(classifier.scorer_.machines, chances, strict=True)
    )
    scorer = replace(classifier.scorer_, machines=machines, needed_votes=np.array([needed, 3, 3]))
    judgement = scorer.judge(encode(NEW_PAGES[:1]))
    assert (scorer.reason_to_abstain if judgement.abstains[0] else None, judgement.best[0]) == (reason, 0)


def test_only_genres_never_agreed_on_fall_back_to_two_votes():
    crawl = [page for page in NEW_PAGES if page.label != "faq"]
    scorer = new_classifier("santini").fit(PAGES, LABELS, unlabelled=crawl).scorer_
    assert scorer.needed_votes.tolist() == [3, 2, 3]


def test_a_stored_scorer_judges_as_before(classifier):
    settings, arrays = classifier.scorer_.state()
    assert not any(array.dtype.hasobject for array in arrays.values())
    restored = scorer_type("santini").from_state((PROFILE,), json.loads(json.dumps(settings)), arrays)
    before, after = (scorer.judge(encode(NEW_PAGES)) for scorer in (classifier.scorer_, restored))
    assert (before.probabilities == after.probabilities).all() and (
        before.confidence == after.confidence
    ).all()
    assert len(restored.judge(encode([])).confidence) == 0


def test_text_is_judged_without_the_markup_it_lacks(classifier):
    texts = [Page("", text=as_document(page).text) for page in NEW_PAGES]
    assert list(classifier.predict(texts)) == [page.label for page in NEW_PAGES]
    assert not any(
        "tags" in cue for cue in classifier.scorer_.cues(as_document(texts[-1]), encode(texts[-1:]), 0, 2)
    )


def test_cues_are_words(classifier):
    cues = classifier.scorer_.cues(as_document(NEW_PAGES[-1]), encode(NEW_PAGES[-1:]), 2, 2)
    assert len(cues) == 5 and all(cue.endswith(("(high)", "(low)")) and "_" not in cue for cue in cues)


@pytest.mark.parametrize(("rows", "sites"), [([0, -1], [0, 0]), ([0, 1, -2, -1], [0, 0, 1, 1]), ([0], [0])])
def test_tiny_folds_that_lack_genres(rows, sites):
    palette = Palette("", ()).for_labels(LABELS)
    labels = np.array([palette.names.index(LABELS[row]) for row in rows])
    examples = Examples(encode(PAGES[row] for row in rows), labels, np.array(sites), palette)
    judgement = new_classifier("santini").learn(examples).judge(examples.features)
    assert (judgement.best == labels).all() and not judgement.probabilities[:, 1].any()
    assert np.isfinite(judgement.confidence).all()


@pytest.mark.parametrize(
    ("palette", "name", "floors"),
    [("ki04", "ki04", (0.77, 0.715, 0.755)), ("santini7", "santini7-text", (0.935, 0.91, 0.93))],
)
def test_each_set_beats_the_papers(corpora, palette, name, floors):
    accuracy = cross_validate(examples_of(name), repeats=1).mean(axis=(0, 1))
    assert (accuracy >= floors).all() and (100 * accuracy > HER_ACCURACY[palette]).all()


def test_train_and_predict_commands(cli, tmp_path):
    for name, pages in (("labelled", PAGES), ("new", NEW_PAGES)):
        rows = (
            json.dumps({"html": page.html.decode(), "url": page.url, "label": page.label}) for page in pages
        )
        (tmp_path / f"{name}.jsonl").write_text("\n".join(rows))
    cli("train", "labelled.jsonl", "--method", "santini", "-o", "paper.model", cwd=tmp_path)
    cli("predict", "new.jsonl", "-m", "paper.model", "--explain", "-o", "out.jsonl", cwd=tmp_path)
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [row["best"] for row in rows] == [page.label for page in NEW_PAGES]
    assert {row["reason"] for row in rows} <= {None, "no_agreement"} and any(row["label"] for row in rows)
