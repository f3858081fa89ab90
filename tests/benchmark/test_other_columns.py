from dataclasses import replace
from datetime import date

import pytest

import genrebench
from tests.benchmark.folders import contents, load_everything, offline, rows
from tests.benchmark.pages import collection, page

QUICK = {"views": [], "health": False, "jobs": 1}


def with_columns(number, original):
    columns = {
        "year": 2000 + number,
        "language": "tlh",
        "coder": "ann@secret.example",
        "details": {"topics": [original.label], "stars": 1.5} if number % 2 else None,
        "mixed": number if number % 2 else "none",
        "nothing": {},
    }
    return replace(original, columns=columns)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pages = [with_columns(*numbered) for numbered in enumerate(collection(4))]
    return genrebench.build(pages, tmp_path_factory.mktemp("columns"), **QUICK).folder


def test_other_columns_keep_their_types_and_load_without_genrebench(folder, tmp_path):
    loaded = load_everything(folder, offline(tmp_path))["default"]
    row = next(row for split in loaded.values() for row in split if row["id"] == "p0-1-0")
    assert (row["year"], row["details"], row["mixed"]) == (2001, {"stars": 1.5, "topics": ["blog"]}, "1")
    assert row["input_language"] == "tlh" != row["language"]


def test_they_survive_a_second_build_and_reach_no_feature(folder, tmp_path):
    assert rows(genrebench.build(folder, tmp_path / "again", **QUICK).folder) == rows(folder)
    plain = genrebench.build(collection(4), tmp_path / "plain", **QUICK).folder
    assert rows(plain, "counts") == rows(folder, "counts")


def test_dates_and_unencodable_text_are_kept(tmp_path):
    odd = page("a", columns={"day": date(2020, 1, 2), "note": "x\ud800", "huge": 2**70})
    row = rows(genrebench.build([odd, page("b")], tmp_path, **QUICK).folder)["a"]
    assert (row["day"], row["note"], row["huge"]) == (date(2020, 1, 2), "x?", str(2**70))


@pytest.mark.parametrize("with_content", [False, True])
def test_only_named_columns_are_published(folder, tmp_path, with_content):
    done = genrebench.publish(
        folder, "a/b", with_content=with_content, columns="Year", dry_run=True, output=tmp_path / "out"
    )
    row = rows(tmp_path / "out")["p0-1-0"]
    assert row["year"] == 2001 and "coder" in done.withheld_columns
    assert row.keys().isdisjoint(done.withheld_columns)
    assert not any(b"coder" in content for content in contents(tmp_path / "out").values())
    with pytest.raises(genrebench.InputError, match="year"):
        genrebench.publish(folder, "a/b", columns="yeer", dry_run=True)


def test_words_are_counted_by_genre(tmp_path):
    texts = {"One, two; three.": "a", "Four five six seven eight!": "a", "Nine": "b"}
    built = genrebench.build([{"text": t, "label": genre} for t, genre in texts.items()], tmp_path, **QUICK)
    table = [(row.genre, row.pages, row.words, row.quartiles[::2]) for row in built.info.lengths]
    assert table == [("a", 2, 8, [3, 4, 5]), ("b", 1, 1, [1, 1, 1]), (None, 3, 9, [1, 3, 5])]
    assert "--:|\n| a | 2 | 8 | 4 | 3 |" in (tmp_path / "README.md").read_text("utf-8")
