"""The sample, the estimate and its interval, and the comparison of palettes."""

import random

import numpy as np
import pytest
from scipy.stats import binomtest

from genrebench.benchmark.evaluation.palettes import Coverage, compare_palettes
from genrebench.benchmark.evaluation.precision import audit_palette
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import Verdict, sampling_weights
from genrebench.labelling.result import summarise
from genrebench.labelling.sample import survey


def estimate(strata, pages=1000):
    """Each genre is given as its labelled pages, right verdicts and wrong verdicts."""
    sizes = {genre: size for genre, (size, _, _) in strata.items()}
    labelled = sum(sizes.values())
    verdicts = [
        Verdict("", answer, "p", genre)
        for genre, (_, right, wrong) in strata.items()
        for answer in ["right"] * right + ["wrong"] * wrong
    ]
    return audit_palette(Coverage("p", pages, labelled, labelled / pages, sizes, {}), verdicts)


def labels(**sizes):
    return [Prediction(f"{genre}{n}", "p", genre) for genre, size in sizes.items() for n in range(size)]


def test_santinis_table_5_comes_out_as_printed():
    printed = {"blog": (17, 1), "eshop": (11, 3), "faq": (8, 1), "front": (7, 0), "listing": (18, 7)}
    printed |= {"php": (44, 10), "search": (12, 6)}
    audit = estimate({genre: (size, right, size - right) for genre, (size, right) in printed.items()})
    _, rows, _ = audit.table()
    assert rows[0][:6] == ["blog", 17, 17, 1, 16, "94.1%"]
    assert rows[-2][1:5] == [117, 117, 28, 89]
    assert rows[-1][1:5] == ["11.7%", None, "2.8%", "8.9%"]
    assert audit.total.interval == pytest.approx((28 / 117, 28 / 117))  # nothing was left unjudged


def test_the_total_weights_genres_by_their_pages():
    assert estimate({"big": (900, 10, 0), "small": (100, 0, 10)}).total.precision == pytest.approx(0.9)


def test_one_large_genre_gets_wilsons_interval():
    expected = binomtest(17, 20).proportion_ci(method="wilson")
    assert estimate({"a": (10**9, 17, 3)}).total.interval == pytest.approx(tuple(expected), abs=1e-6)


def test_a_genre_without_verdicts_widens_the_interval():
    audit = estimate({"judged": (20, 10, 10), "open": (60, 0, 0)})
    assert audit.genres["open"].precision is None
    assert audit.total.interval == pytest.approx((0.125, 0.875))


@pytest.mark.parametrize(
    "truth",
    [
        [(5000, 0.9), (300, 0.6), (40, 0.3), (12, 0.5)],
        [(500, 0.98), (500, 0.97), (500, 0.99)],
        [(9000, 0.5), (100, 1.0), (100, 1.0), (100, 1.0)],
    ],
)
def test_intervals_hold_the_truth(truth):
    draws = np.random.default_rng(0)
    strata = [(size, round(size * precision), min(size, 20)) for size, precision in truth]
    real = sum(right for _, right, _ in strata) / sum(size for size, _, _ in strata)
    held = 0
    for _ in range(1000):
        found = [(size, draws.hypergeometric(right, size - right, n), n) for size, right, n in strata]
        audit = estimate({str(i): (size, right, n - right) for i, (size, right, n) in enumerate(found)})
        held += audit.total.interval[0] <= real <= audit.total.interval[1]
    assert 925 <= held < 1000


def test_the_sample_is_seeded_stratified_and_free_of_row_order():
    rows = labels(a=200, b=50, c=2)
    sample = survey(rows, 5, seed=0).sample
    assert sorted(row.label for row in sample) == [*"aaaaabbbbbcc"]
    assert {row.label for row in sample[:3]} == {"a", "b", "c"}
    assert survey(random.Random(0).sample(rows * 2, 2 * len(rows)), 5, seed=0).sample == sample
    assert survey(rows, 9, seed=0).sample[:12] == sample
    assert set(survey(rows, 5, seed=1).sample) != set(sample)


def test_saved_verdicts_carry_their_weight():
    drawn = survey(labels(a=200, b=10), 2, seed=0)
    verdicts = [drawn.verdict_on(row, "right") for row in drawn.sample]
    assert sorted(sampling_weights(verdicts)) == [5, 5, 100, 100]


def test_pages_that_build_dropped_still_count_against_a_benchmark():
    verdicts = [Verdict("a0", "right", "p", "a"), Verdict("gone", "wrong", "p", "a")]
    drawn = survey(labels(a=9), 2, 0, ["a0", "gone"])
    total = summarise(drawn, verdicts, None, benchmark=True).palettes[0].total
    assert (total.labelled, total.precision) == (10, 0.5)
    assert summarise(drawn, verdicts, None, benchmark=False).ignored == 1


def test_verdicts_from_another_models_sample_count_only_where_the_samples_meet():
    rows = [Prediction(str(n), "p", "a", model="new") for n in range(30)]
    verdicts = [Verdict(row.id, "right", "p", "a", model="old") for row in rows]
    result = summarise(survey(rows, 4, 0, [row.id for row in rows]), verdicts, None, benchmark=False)
    assert (len(result.verdicts), result.ignored) == (4, 26)


def test_palettes_are_compared_in_any_row_order():
    pairs = [("blog", "article")] * 3 + [("shop", "product"), ("shop", None), (None, None)]
    rows = [
        Prediction(str(page), palette, label, reason=None if label else "unsure")
        for page, pair in enumerate(pairs)
        for palette, label in zip(("mine", "modern"), pair, strict=True)
    ]
    comparison = compare_palettes(iter(rows))
    assert comparison.palettes[0] == Coverage("mine", 6, 5, 5 / 6, {"blog": 3, "shop": 2}, {"unsure": 1})
    assert comparison.overlaps[0].together == [[3, 0], [0, 1]]
    assert comparison.labelled_by_any == 5
    assert comparison.commonest_pairs()[1][0] == ["blog (mine)", "article (modern)", 3]
    assert compare_palettes(sorted(rows, key=lambda row: row.palette)) == comparison
