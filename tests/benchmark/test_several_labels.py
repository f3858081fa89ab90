"""Benchmarks whose pages have several genres."""

import csv
import json
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import datasets
import pytest

import genrebench
from genrebench.io.readers.benchmark_folder import benchmark_info
from tests.benchmark.folders import assert_baseline_reruns, contents, dropped, offline, rows
from tests.benchmark.pages import copy_of, hybrid, overlapping

QUICK = {"views": [], "health": False, "jobs": 1}


def labels_in(folder):
    return {page.id: page.labels for page in genrebench.read(folder)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    pages = [*overlapping(), replace(hybrid("slip", ["IN"]), labels=frozenset({"NA", "OP"}))]
    folder = tmp_path_factory.mktemp("several") / "bench"
    return pages, genrebench.build(pages, folder, views=["set1"], export_text=True, jobs=1)


def test_each_page_keeps_its_set_and_no_file_names_a_joined_genre(built):
    pages, benchmark = built
    palette = benchmark.info.palette
    assert (palette.names, palette.parents) == (("IN", "NA", "OP", "ne"), {"ne": "NA"})
    assert labels_in(benchmark.folder) == {page.id: page.labels for page in pages}
    assert benchmark.info.size == len(pages)
    assert sum(split["NA"] for split in benchmark.info.pages.values()) == 31
    assert rows(benchmark.folder, "set1")["h2x0"]["label"] == ["NA", "OP"]
    for name, content in contents(benchmark.folder).items():
        assert b"NA+OP" not in name.encode() + content, name


def test_datasets_gives_a_list_of_class_labels(built, tmp_path):
    pages, benchmark = built
    loaded = datasets.load_dataset(str(benchmark.folder), cache_dir=tmp_path)
    assert loaded["train"].features["label"].feature.names == ["IN", "NA", "OP", "ne"]
    assert labels_in(loaded) == {page.id: page.labels for page in pages}


def test_the_cards_baselines_rerun_and_are_those_of_evaluate(built, tmp_path):
    folder = built[1].folder
    assert_baseline_reruns((folder / "README.md").read_text("utf-8"), cwd=folder, env=offline(tmp_path))
    result = genrebench.evaluate(folder, split="benchmark", jobs=1)
    stated = {baseline.method: baseline.micro_f1 for baseline in built[1].health.baselines}
    assert stated["multiview"] == result.micro_f1
    assert stated["character 4-grams"] == result.baselines["character 4-grams"].micro_f1 > 0.8
    assert stated["majority"] == result.baselines["majority"].micro_f1 < 0.6


def test_a_wrong_set_is_suspected_and_true_hybrids_are_not(built):
    health = built[1].health
    assert [(page.id, page.label, page.likely) for page in health.suspects] == [("slip", ["NA", "OP"], "IN")]
    assert {row.genre: row.pages for row in health.genres} == {"IN": 10, "NA": 31, "OP": 31, "ne": 10}


def test_a_title_word_of_a_genre_is_a_leak_although_its_hybrids_have_it_too(tmp_path):
    pages = [
        hybrid(page.id, sorted(page.labels), title="Opinion" if "OP" in page.labels else None)
        for page in overlapping(4)
    ]
    findings = genrebench.build(pages, tmp_path / "out", views=[], jobs=1).health.findings
    assert [finding.genre for finding in findings if finding.kind == "title_leak"] == ["OP"]


def test_each_text_is_exported_once_with_all_its_labels(built):
    pages, benchmark = built
    with (benchmark.folder / "texts/metadata.csv").open(encoding="utf-8") as file:
        listed = {row["id"]: set(json.loads(row["label"])) for row in csv.DictReader(file)}
    assert listed == {page.id: page.labels for page in pages}
    assert len(list(benchmark.folder.glob("texts/*/*.txt"))) == len(pages)


def test_balance_goes_by_main_genres_and_roll_up_keeps_them(tmp_path):
    genrebench.build(overlapping(), tmp_path / "even", balance=True, **QUICK)
    sizes = Counter(genre for labels in labels_in(tmp_path / "even").values() for genre in labels)
    assert [sizes[genre] for genre in ("IN", "NA", "OP")] == [10, 10, 10]
    rolled = genrebench.build(overlapping(), tmp_path / "main", roll_up=True, **QUICK)
    assert rolled.info.palette.names == ("IN", "NA", "OP")
    assert [labels_in(rolled.folder)[page] for page in ("h1x0", "h2x0")] == [{"NA"}, {"NA", "OP"}]


@pytest.mark.parametrize(
    ("origin", "labels", "reasons", "kept"),
    [
        ("person", {"NA", "OP"}, {"copy": "duplicate"}, {"NA", "OP"}),
        ("person", {"NA"}, {"a": "conflict", "copy": "conflict"}, None),
        (None, {"IN"}, {"a": "conflict", "copy": "conflict"}, None),
        ("source", {"IN"}, {"copy": "duplicate"}, {"IN", "NA", "OP"}),
    ],
)
def test_copies_must_agree_unless_sources_vouch_for_each(origin, labels, reasons, kept, tmp_path):
    first = hybrid("a", ["NA", "OP"], label_origin=origin)
    pages = [first, copy_of(first, "copy", labels=frozenset(labels)), hybrid("b", ["IN"])]
    genrebench.build(pages, tmp_path / "out", **QUICK)
    assert dropped(tmp_path / "out") == reasons
    assert labels_in(tmp_path / "out").get("a") == kept


def test_a_new_page_of_a_known_subgenre_gets_its_parent(built, tmp_path):
    genrebench.build([built[1].folder, hybrid("late", ["ne"])], tmp_path / "out", **QUICK)
    assert labels_in(tmp_path / "out")["late"] == {"NA", "ne"}


def test_a_benchmark_of_format_3_opens_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored/v3/benchmark", tmp_path / "stored")
    assert sorted((page.id, sorted(page.labels), page.label_origin) for page in genrebench.read(folder)) == [
        ("a", ["NA", "OP"], "person"),
        ("b", ["NA"], "model"),
        ("c", ["OP"], None),
    ]
    assert (benchmark_info(folder).size, benchmark_info(folder).palette.multi_label) == (3, True)
    info, first = benchmark_info(folder), min(genrebench.read(folder), key=lambda page: page.id)
    assert first.columns == {"topics": ["cats"], "year": 2020}
    assert (info.version, info.rebuilds[0].added, info.leaderboard[0].system) == (2, 1, "invented")


def test_the_card_keeps_its_words_apart(built):
    card = (built[1].folder / "README.md").read_text("utf-8")
    assert "| ne (in NA) |" in card and " pages' labels" in card
