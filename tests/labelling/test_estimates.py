"""The sample, the estimate and its interval, and the comparison of palettes."""

import random
import re

import numpy as np
import pytest
from scipy.stats import binomtest

from genrebench.benchmark.evaluation.palettes import Coverage, compare_palettes
from genrebench.benchmark.evaluation.precision import audit_palette
from genrebench.core.palette import Palette
from genrebench.io.readers.predictions import Prediction
from genrebench.labelling.auditing.judged import AuditedLabels
from genrebench.labelling.auditing.result import summarise
from genrebench.labelling.auditing.sample import draw_sample
from genrebench.ledger.annotations import Verdict
from genrebench.ledger.verdicts import sampling_weights
from genrebench.report.precision_chart import precision_figure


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


def test_with_genres_unjudged_no_share_of_all_pages_is_stated():
    audit = estimate({"judged": (20, 10, 10), "open": (30, 0, 0), "unseen": (30, 0, 0)})
    assert audit.table()[1][3:] == [
        ["Judged genres, weighted", 20, 20, 10, 10, "50.0%", "50.0%", "50.0% to 50.0%"],
        ["Total", 80, 20, 10, 10, None, None, "12.5% to 87.5%"],
    ]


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
    sample = draw_sample(rows, per_genre=5).rows
    assert sorted(row.label for row in sample) == [*"aaaaabbbbbcc"]
    assert {row.label for row in sample[:3]} == {"a", "b", "c"}
    assert draw_sample(random.Random(0).sample(rows * 2, 2 * len(rows)), per_genre=5).rows == sample
    assert draw_sample(rows, per_genre=9).rows[:12] == sample
    assert set(draw_sample(rows, per_genre=5, seed=1).rows) != set(sample)


def test_saved_verdicts_carry_their_weight():
    drawn = draw_sample(labels(a=200, b=10), per_genre=2)
    verdicts = [AuditedLabels(drawn).on_row(Verdict(row.id, "right"), row) for row in drawn.rows]
    assert sorted(sampling_weights(verdicts)) == [5, 5, 100, 100]


def test_pages_that_build_dropped_still_count_against_a_benchmark():
    verdicts = [Verdict("a0", "right", "p", "a"), Verdict("gone", "wrong", "p", "a")]
    drawn = draw_sample(labels(a=9), verdicts, per_genre=2)
    of_benchmark = AuditedLabels(drawn, [Prediction("gone", "p", "a")], Palette("p", ()))
    total = summarise(of_benchmark, verdicts).palettes[0].total
    assert (total.labelled, total.precision) == (10, 0.5)
    assert summarise(AuditedLabels(drawn), verdicts).ignored == 1


@pytest.mark.parametrize("per_genre", [0, 4, 30])
def test_verdicts_from_another_models_sample_count_whatever_the_sample(per_genre):
    rows = [Prediction(str(n), "p", "a" if n else "b", model="new") for n in range(30)]
    verdicts = [Verdict(row.id, "right", "p", "a", model="old") for row in rows]
    result = summarise(AuditedLabels(draw_sample(rows, verdicts, per_genre=per_genre)), verdicts)
    assert (result.palettes[0].total.judged, result.ignored) == (29, 1)
    assert result.palettes[0].borrowed == ["a"]


def test_easy_pages_from_an_earlier_models_sample_count_without_flattering():
    """The model is right on half of 1,000 pages, and a careful earlier one labelled only 20 of those."""
    rows = [Prediction(str(n), "bold", "blog", model="b") for n in range(1000)]
    verdicts = [Verdict(str(n), "right", "bold", "blog", model="c") for n in range(20)]
    verdicts += [Verdict(str(n), "right" if n < 500 else "wrong", "bold", "blog") for n in range(490, 510)]
    result = summarise(AuditedLabels(draw_sample(rows, verdicts, per_genre=0)), verdicts)
    assert (result.palettes[0].total.judged, result.palettes[0].total.precision) == (40, pytest.approx(0.51))
    assert sampling_weights(result.verdicts) == [1] * 20 + [49] * 20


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


def test_the_precision_chart_has_an_axis_and_prints_each_estimate_at_its_dot():
    svg = precision_figure(estimate({"a": (1000, 5, 5)})).svg
    places = [(text, float(x)) for x, text in re.findall(r'<text[^>]* x="([\d.]+)"[^>]*>(\d+%)<', svg)]
    ticks = dict(places)
    assert {x for text, x in places if text == "50%"} == {ticks["50%"]}
    assert ticks["50%"] == pytest.approx((ticks["0%"] + ticks["100%"]) / 2)
