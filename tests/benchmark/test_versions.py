import csv
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import genrebench
from genrebench.io.readers.benchmark_folder import benchmark_info
from genrebench.io.tables import write_rows
from tests.benchmark.folders import contents, rows
from tests.benchmark.pages import collection, page, words

QUICK = {"views": [], "health": False, "jobs": 1}


def card(folder):
    return (folder / "README.md").read_text("utf-8")


def test_a_rebuild_says_what_changed(tmp_path):
    gone, relabelled, edited, *rest = collection(3)
    assert genrebench.build([gone, relabelled, edited, *rest], tmp_path, **QUICK).changes is None
    edited = replace(edited, html=edited.html.replace(b"<body>", b"<body>News."))
    pages = [page("new"), relabelled.with_label("faq"), edited, *rest]
    changes = genrebench.build(pages, tmp_path, **QUICK).changes
    assert (changes.version, changes.added, changes.dropped, changes.relabelled) == (2, 1, 1, 1)
    with (tmp_path / "changed-pages.csv").open(newline="") as file:
        listed = {row["change"]: row["id"] or row["old_id"] for row in csv.DictReader(file)}
    assert listed == {"added": "new", "dropped": gone.id, "relabelled": relabelled.id, "changed": edited.id}
    assert "| 9 | 1 | 1 | 1 | 1 | 0 |" in card(tmp_path) and "blog to faq (1)" in card(tmp_path)

    before = contents(tmp_path)
    assert genrebench.build(pages, tmp_path, **QUICK).changes is None
    assert contents(tmp_path) == before


def test_a_row_that_moved_in_its_file_is_the_same_page(tmp_path):
    table = [{"text": words(n, 30), "label": "ab"[n % 2], "site": f"s{n}"} for n in range(5)]
    for part in (table[1:], table):
        write_rows(tmp_path / "texts.csv", part)
        changes = genrebench.build(tmp_path / "texts.csv", tmp_path / "bench", **QUICK).changes
    assert (changes.added, changes.dropped, changes.relabelled, changes.changed) == (1, 0, 0, 0)


def test_a_released_benchmark_is_version_1_of_what_is_built_from_it(tmp_path):
    stored = next((Path(__file__).parents[1] / "stored/v1").rglob("dropped.csv")).parent
    old = shutil.copytree(stored, tmp_path / "old")
    changes = genrebench.build([old, page("new")], tmp_path / "new", **QUICK).changes
    assert (changes.version, changes.added, changes.relabelled, changes.changed) == (2, 1, 0, 0)


def test_a_users_file_under_the_lists_name_is_not_replaced(tmp_path):
    genrebench.build(collection(2), tmp_path, **QUICK)
    (tmp_path / "changed-pages.csv").write_text("mine\n")
    with pytest.raises(genrebench.InputError, match="would be lost"):
        genrebench.build(collection(3), tmp_path, **QUICK)


def test_saved_scores_are_ranked_in_the_card_and_stay_with_their_version(tmp_path):
    folder = genrebench.build(collection(12), tmp_path / "bench", **QUICK).folder
    files = [tmp_path / "lazy.csv", tmp_path / "oracle.csv"]
    write_rows(files[0], ({"id": name, "label": "blog"} for name in rows(folder)))
    write_rows(files[1], ({"id": name, "label": row["label"]} for name, row in rows(folder).items()))
    options = {"save": True, "baselines": False, "jobs": 1}
    first, second = genrebench.evaluate(folder, predictions=files, **options).leaderboard
    assert (first.system, first.score, first.behind, second.system) == ("oracle", 1, None, "lazy")
    assert second.behind.gain == pytest.approx(1 - second.score)
    genrebench.evaluate(folder, predictions=files[0], names="a|b", **options)
    assert [row.system for row in benchmark_info(folder).leaderboard] == ["oracle", "lazy", "a|b"]
    published = genrebench.publish(folder, "a/b", dry_run=True).card
    assert "| oracle | 1.000 |" in published and r"| a\|b |" in published and str(tmp_path) not in published

    genrebench.build(collection(13), folder, **QUICK)
    assert "| oracle | 1.000 |" in card(folder).partition("On version 1,")[2]
    with pytest.raises(genrebench.InputError, match="--split benchmark"):
        genrebench.evaluate(folder, **options)
