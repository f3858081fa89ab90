import csv
import json
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genrebench
from benchmarks.papers import texts_of
from genrebench.analyses.core.measures import MEASURES, measure_text, window_ratios
from genrebench.analyses.core.tree import PairTree, leaf_size
from genrebench.core.page import Page
from genrebench.document.document import parse
from genrebench.io.tables import write_rows
from tests.analyses.made_up_texts import styled_pages


def measures_of(text):
    found = measure_text(parse(Page("a", text=text)), windows=(4,))
    return dict(zip(MEASURES, found["measures"]["4"][0], strict=True))


def in_few_groups(pages, groups=3):
    """Few groups make few folds, and so a quick test."""
    return [replace(page, site=f"site-{i % groups}") for i, page in enumerate(pages)]


@settings(deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 6), min_size=1, max_size=40), st.integers(1, 12))
def test_window_ratios_equal_counting_every_window(words, window):
    size = min(window, len(words))
    windows = [Counter(words[i : i + size]) for i in range(len(words) - size + 1)]
    types = np.mean([len(counts) for counts in windows])
    hapaxes = np.mean([list(counts.values()).count(1) for counts in windows])
    assert window_ratios(np.array(words), window) == pytest.approx((types / size, hapaxes / size))


def test_measures_of_a_known_text():
    expected = {"NR": 2 / 8, "PR": 2 / 8, "AWL": 23 / 8, "ASL": 4, "TTR": 16 / 20, "HLR": 12 / 20}
    assert measures_of("She saw the dog. The dog saw us.") == pytest.approx(expected)


def test_chinese_is_measured_in_words():
    found = measures_of("我喜欢音乐。他喜欢电影。")
    assert [found[name] for name in ("NR", "PR", "AWL", "ASL")] == pytest.approx([1 / 3, 1 / 3, 10 / 6, 3])


def test_a_diagonal_boundary_takes_one_split_whatever_the_units():
    points = np.random.default_rng(0).random((400, 2))
    points[:2] = (0, 1), (1, 0)
    labels = (points[:, 0] > points[:, 1]).astype(int)
    tree = PairTree().fit(points * (1, 50), labels)
    assert tree.score(points * (1, 50), labels) == 1
    assert [rule.conditions[0].weights for rule in tree.rules()] == [(1, -1 / 50)] * 2


def test_the_rules_say_what_the_tree_does():
    draw = np.random.default_rng(1)
    labels = draw.integers(3, size=300)
    points = draw.normal(size=(300, 2)) + labels[:, None]
    tree = PairTree().fit(points, labels)
    covered = np.zeros(300, int)
    for rule in tree.rules():
        inside = np.all(
            [(c.low < points @ c.weights) & (points @ c.weights <= c.high) for c in rule.conditions], 0
        )
        assert set(tree.predict(points[inside])) == {rule.genre}
        assert np.bincount(labels[inside], minlength=3).tolist() == rule.counts
        covered += inside
    assert (covered == 1).all()


@pytest.mark.parametrize(
    ("counts", "leaf"), [((151, 431, 337, 505), 30), ((9000, 9000), 30), ((178, 178), 15), ((2, 2), 1)]
)
def test_leaves_hold_thirty_texts_or_fewer_in_a_small_corpus(counts, leaf):
    assert leaf_size(np.repeat(range(len(counts)), counts)) == leaf


def test_the_command_finds_a_wrong_label_and_transfers(cli, tmp_path):
    pages = in_few_groups(styled_pages())
    pages[4] = replace(pages[4], id="<b>=wrong</b>", label="report")
    for name, texts in {"train": pages, "test": styled_pages(3, seed=1)}.items():
        rows = ({"id": p.id, "label": p.label, "group": p.site or p.id, "text": p.text} for p in texts)
        write_rows(tmp_path / f"{name}.csv", rows)
    out = tmp_path / "out"
    printed = cli(
        "analyze", "core", tmp_path / "train.csv", "-o", out, "--test", tmp_path / "test.csv"
    ).stdout
    result = json.loads((out / "result.json").read_text("utf-8"))
    assert result["format_version"] == 1
    assert result["accuracy"] > 0.9
    finding = printed.partition("\n")[0]
    assert f"separate these genres best: a tree on two measures gets {result['accuracy']:.1%}" in finding
    assert finding in (out / "report.html").read_text("utf-8")
    assert result["scores"]["confusion_pages"]["report"]["chat"] == ["<b>=wrong</b>"]
    assert result["transfer"]["accuracy"] == 1
    assert [text["id"] for text in result["outliers"] if text["likely_error"]] == ["<b>=wrong</b>"]
    assert result["by_length"][0]["words"] == 50
    assert len(list(csv.DictReader((out / "pairs.csv").read_text("utf-8").splitlines()))) == 15
    assert "&lt;b&gt;=wrong" in (out / "report.html").read_text("utf-8")


def test_labels_that_only_follow_the_group_cannot_be_learnt(tmp_path):
    # Each group has its own sentence length, and its neighbours in length have the other label.
    pages = [
        Page(
            f"{group}-{i}",
            text=f"{'the cat ' * (2 + group)}sat.\n" * 30,
            label="ab"[group % 2],
            site=str(group),
        )
        for group in range(6)
        for i in range(5)
    ]
    result = genrebench.analyze_core(pages, tmp_path, window=50)
    assert result.accuracy < 0.5
    assert not any(outlier.likely_error for outlier in result.outliers)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "do not separate these genres: the tree is no better than guessing" in report


def test_subgenres_count_as_their_parents_and_hybrids_are_left_out(tmp_path):
    pages = in_few_groups(styled_pages(10))
    pages[:5] = [replace(page, labels=frozenset({"chat", "gossip"})) for page in pages[:5]]
    pages[-1] = replace(pages[-1], labels=frozenset({"chat", "report"}))
    result = genrebench.analyze_core(pages, tmp_path, window=50)
    assert (result.scores.genres, result.texts) == (["chat", "report"], 19)
    assert result.left_out == {"with several main genres": 1}


def test_short_texts_narrow_the_window_and_foreign_ones_are_not_tagged(tmp_path):
    draw = random.Random(0)
    lines = {
        "brief": ["Ich habe dich gestern nicht gesehen.", "Wir kommen morgen wieder zu euch nach Hause."],
        "amt": [
            "Die Verwaltung veröffentlicht die Ergebnisse der Untersuchung.",
            "Der Antrag wurde abgelehnt.",
        ],
    }
    pages = [
        Page(f"{g}{i}", text=" ".join(draw.choices(lines[g], k=14)), label=g) for g in lines for i in range(6)
    ]
    result = genrebench.analyze_core(in_few_groups(pages), tmp_path)
    assert result.window == 50
    assert {name for scored in result.pairs for name in scored.pair} == {"AWL", "ASL", "TTR", "HLR"}
    assert result.accuracy > 0.9


def test_accuracy_on_core_genres(corpora, tmp_path):
    result = genrebench.analyze_core(
        texts_of("core-genres", "set", "A"), tmp_path, texts_of("core-genres", "set", "B")
    )
    assert result.best_pair == ("NR", "PR")
    assert result.accuracy > 0.86
    assert result.transfer.accuracy > 0.72
