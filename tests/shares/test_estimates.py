"""On a simulated model, whose errors are known."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit, softmax

from genrebench.core.palette import Genre, Palette
from genrebench.ledger.annotations import Verdict
from genrebench.models.held_out import HeldOutPages
from genrebench.shares.auditing import audited
from genrebench.shares.differences import real_differences
from genrebench.shares.estimate import Estimator
from genrebench.shares.opinions import Opinions
from genrebench.shares.result import Corpus

PALETTE = Palette("abc", tuple(map(Genre, "abc")))


def opinions_on(sizes, seed=0, form=0, clarity=1.6):
    """Of so many pages of a, b, c and no genre. It gives even a page that fits only 70% of fitting."""
    random = np.random.default_rng(seed)
    truth = np.eye(4, 3, dtype=bool)[random.permutation(np.repeat(range(len(sizes)), sizes))]
    probabilities = softmax(clarity * (clarity * truth + random.standard_normal(truth.shape)), axis=1)
    fit = expit(2 * (2 * truth.any(axis=1) - 1 + random.standard_normal(len(truth))) - 1)
    confidence, best = probabilities.max(axis=1) * fit, np.eye(3, dtype=bool)[probabilities.argmax(axis=1)]
    nowhere, forms = np.zeros(len(truth), bool), np.full(len(truth), form)
    labels = best & (confidence > 0.55)[:, None]
    return Opinions(probabilities, confidence, best, labels, forms, nowhere, nowhere), truth


def estimator(*held_out, palette=PALETTE):
    opinions = Opinions.join([each for each, _ in held_out]) if held_out else None
    pages = opinions and HeldOutPages(
        np.vstack([truth for _, truth in held_out]),
        opinions.probabilities,
        opinions.confidence,
        opinions.forms,
    )
    return Estimator(SimpleNamespace(palette=palette, scorer=SimpleNamespace(held_out=pages)))


def estimated(estimator, opinions, same_site=0):
    random = np.random.default_rng(0)
    estimate = estimator.estimate(opinions, same_site, random).among(opinions.pages)
    return estimate, *estimate.intervals(random).T


@pytest.fixture(scope="module")
def even():
    return estimator(opinions_on([500, 500, 500], seed=9))


@pytest.mark.parametrize("sizes", [[1600, 400, 0, 0], [1000, 200, 0, 800]])
def test_shares_are_recovered_although_no_held_out_page_is_of_no_genre(even, sizes):
    opinions, truth = opinions_on(sizes)[0], np.array(sizes) / 2000
    estimate, low, high = estimated(even, opinions)
    assert np.abs(opinions.labels.mean(axis=0) - truth[:3]).max() > 0.15
    assert estimate.shares == pytest.approx(truth, abs=0.06) and estimate.shares.sum() == pytest.approx(1)
    assert (low <= truth).all() and (truth <= high).all() and (high - low).max() < 0.25 + truth[3]


def test_intervals_widen_with_few_pages_few_held_out_pages_and_one_site(even):
    def width(*arguments):
        _, low, high = estimated(*arguments)
        return (high - low)[0]

    many = opinions_on([1000, 1000])[0]
    narrow = 1.2 * width(even, many)
    assert narrow < width(even, opinions_on([5, 5])[0])
    assert narrow < width(estimator(opinions_on([10, 10, 10])), many)
    assert narrow < width(even, many, 1)


def test_each_form_of_page_is_corrected_by_its_own_errors():
    both = estimator(opinions_on([400] * 3, clarity=3), opinions_on([400] * 3, form=1, clarity=1))
    estimate, *_ = estimated(both, opinions_on([2700, 300], seed=1, form=3, clarity=1)[0])
    assert estimate.shares[0] == pytest.approx(0.9, abs=0.07)


def test_error_pages_have_no_genre_and_unjudged_pages_may_have_any(even):
    opinions, is_half = opinions_on([1000])[0], np.arange(1000) < 500
    estimate, low, high = estimated(even, opinions._replace(is_contentless=is_half))
    assert low[3] > 0.45 and high[1] < 0.1
    estimate, low, high = estimated(even, opinions._replace(is_unjudged=is_half))
    assert estimate.shares.sum() == pytest.approx(0.5) and low[3] == 0 and (high > 0.5).all()


def test_pages_unlike_the_held_out_ones_are_not_corrected_by_them(even):
    assert estimated(even, opinions_on([1600, 400])[0])[0].uncorrected == 0
    estimate, low, high = estimated(even, opinions_on([1600, 400], clarity=0.8)[0])
    assert estimate.uncorrected == 1 and low[0] < 0.8 < high[0]


def test_a_model_without_held_out_pages_gets_intervals_that_hold():
    _, low, high = estimated(estimator(), opinions_on([1600, 400])[0])
    assert (low <= [0.8, 0.2, 0, 0]).all() and (high >= [0.8, 0.2, 0, 0]).all()


def test_several_labels_add_up_to_more_than_one():
    def pages(chances, seed):
        random = np.random.default_rng(seed)
        truth = random.random((2000, 3)) < chances
        truth = truth[truth.any(axis=1)]
        probabilities = expit(2 * (2 * truth - 1 + random.standard_normal(truth.shape)))
        labels, nowhere = probabilities > 0.5, np.zeros(len(truth), bool)
        confidence = probabilities.max(axis=1)
        return Opinions(
            probabilities, confidence, labels, labels, nowhere.astype(int), nowhere, nowhere
        ), truth

    opinions, truth = pages([0.9, 0.7, 0.05], seed=1)
    estimate, *_ = estimated(estimator(pages(0.5, 0), palette=replace(PALETTE, multi_label=True)), opinions)
    assert estimate.shares == pytest.approx([*truth.mean(axis=0), 0], abs=0.04)


def test_a_set_of_genres_that_one_held_out_page_has_draws_no_others():
    opinions, truth = opinions_on([300, 300, 300])
    truth[opinions.probabilities.max(axis=1).argmin()] = True
    multi = estimator((opinions, truth), palette=replace(PALETTE, multi_label=True))
    vague = opinions._replace(probabilities=np.full((900, 3), 0.9), confidence=np.full(900, 0.6))
    assert estimated(multi, vague)[0].shares.sum() < 1.1


def test_an_audit_exposes_pages_that_only_look_like_a_genre(even):
    opinions = opinions_on([1600, 400])[0]
    verdicts = [Verdict("", "right", label="a")] * 50 + [
        Verdict("", "wrong", label="a", correct_label="c")
    ] * 50
    estimate, random = estimated(even, opinions)[0], np.random.default_rng(0)
    mended = audited(estimate, opinions.labels.mean(axis=0), verdicts, palette=PALETTE, random=random)
    assert mended.shares == pytest.approx([0.4, 0.2, 0.4, 0], abs=0.06)


def test_only_real_differences_are_called_so(even):
    def differing(*sizes):
        estimates = {
            Corpus(str(seed), None, sum(each)): estimated(even, opinions_on(each, seed)[0])[0]
            for seed, each in enumerate(sizes)
        }
        return {(found.genre, found.higher.input) for found in real_differences(estimates, "abc", PALETTE)}

    assert differing([600, 100, 300], [100, 600, 300]) == {("a", "0"), ("b", "1")}
    assert not differing(*[[500, 300, 200]] * 8)
    assert not differing([3, 0], [0, 3])
