"""A verdict on a page and a label counts wherever that page has that label."""

import random

import pytest

import genrebench
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.verdicts import read_verdicts
from genrebench.io.tables import write_rows

FIRST_RELEASE = (
    "format_version",
    "id",
    "verdict",
    "palette",
    "label",
    "confidence",
    "model",
    "population",
    "url",
)
COLUMNS = {
    "ids": lambda n: {"id": f"page-{n}"},
    "addresses": lambda n: {"url": f"https://site{n}.example/"},
    "one address": lambda n: {"url": "https://example.org/", "fetched_at": f"2020-01-{n + 1:02}"},
    "content alone": lambda n: {},
}


def as_in_first_release(row):
    return {name: row[name] for name in FIRST_RELEASE} | {"format_version": 1}


def pages(columns="content alone"):
    def text(n):
        return f"Page{n}  green tea " + " ".join(
            f"w{word}" for word in random.Random(n).sample(range(9999), 40)
        )

    return [{"text": text(n), "label": ("blog", "shop")[n % 2], **COLUMNS[columns](n)} for n in range(8)]


def build(source, folder, **options):
    genrebench.build(source, folder, views="counts", health=False, jobs=1, **options)
    return {page.text.split()[0]: page.id for page in genrebench.read(folder)}


def judged_benchmark(tmp_path, rows):
    """Every page is judged, and only Page2 is wrong."""
    write_rows(tmp_path / "first.jsonl", rows)
    folder = tmp_path / "benchmark"
    ids = build(tmp_path / "first.jsonl", folder)
    answers = ({"id": id, "verdict": name != "Page2"} for name, id in ids.items())
    write_rows(tmp_path / "plain.csv", answers)
    genrebench.audit(folder, verdicts=tmp_path / "plain.csv", output=folder / "verdicts.jsonl")
    return folder


def counts(folder, verdicts=None):
    result = genrebench.audit(folder, verdicts=verdicts or folder / "verdicts.jsonl")
    return result.palettes[0].total.right, result.palettes[0].total.wrong, result.ignored


@pytest.mark.parametrize("columns", COLUMNS)
@pytest.mark.parametrize("from_first_release", [False, True])
def test_verdicts_outlast_a_renamed_and_reordered_input(tmp_path, columns, from_first_release):
    folder = judged_benchmark(tmp_path, pages(columns))
    if from_first_release:
        saved = list(read_rows(folder / "verdicts.jsonl"))
        write_rows(folder / "verdicts.jsonl", map(as_in_first_release, saved))
    for name, rows in [("second.jsonl", pages(columns)[::-1]), ("third.jsonl", pages(columns))]:
        write_rows(tmp_path / name, rows)
        assert set(build(tmp_path / name, folder)) == {f"Page{n}" for n in range(8) if n != 2}
        assert counts(folder) == (7, 1, 0)


def test_a_page_that_the_first_release_dropped_stays_out_of_a_renamed_input(tmp_path):
    folder = judged_benchmark(tmp_path, pages())
    saved = list(read_rows(folder / "verdicts.jsonl"))
    build(tmp_path / "first.jsonl", folder)
    write_rows(folder / "verdicts.jsonl", map(as_in_first_release, saved))
    assert "Page2" not in build((tmp_path / "first.jsonl").rename(tmp_path / "second.jsonl"), folder)
    assert counts(folder) == (7, 1, 0)


def test_a_verdict_does_not_pass_to_the_row_that_takes_its_pages_place(tmp_path):
    rows = [row | {"label": "blog"} for row in pages()]
    folder = judged_benchmark(tmp_path, rows)
    write_rows(tmp_path / "first.jsonl", rows[:2] + rows[3:])
    assert len(build(tmp_path / "first.jsonl", folder)) == 7
    assert counts(folder) == (7, 1, 0)


def test_verdicts_outlast_a_new_mask_and_follow_a_benchmark_into_another(tmp_path):
    folder = judged_benchmark(tmp_path, pages())
    for mask in (["tea"], ["tea", "green"], ["green"]):
        assert len(build(tmp_path / "first.jsonl", folder, mask=mask)) == 7
        assert counts(folder) == (7, 1, 0)
    build(folder, tmp_path / "copy")
    assert counts(tmp_path / "copy") == (7, 1, 0)


def test_a_plain_verdict_on_a_dropped_page_still_counts(tmp_path):
    folder = judged_benchmark(tmp_path, pages("ids"))
    build(tmp_path / "first.jsonl", folder)
    assert counts(folder, tmp_path / "plain.csv") == (7, 1, 0)


@pytest.mark.parametrize("columns", ["addresses", "content alone"])
def test_verdicts_on_predictions_outlast_a_renamed_input_and_a_new_model(tmp_path, columns):
    def predicted(name, rows, model):
        write_rows(source := tmp_path / f"{name}.jsonl", rows)
        opinion = {"palette": name, "model": model, "confidence": len(model) / 10}
        labels = ({"id": p.id, "url": p.url, "label": p.label, **opinion} for p in genrebench.read(source))
        write_rows(tmp_path / f"{name}.csv", labels)
        return {"source": tmp_path / f"{name}.csv", "pages": source}

    genrebench.audit(**predicted("first", pages(columns), "old"), export=tmp_path / "sheet.csv")
    write_rows(tmp_path / "filled.csv", (r | {"verdict": "right"} for r in read_rows(tmp_path / "sheet.csv")))
    second = predicted("second", pages(columns)[::-1], "newer")
    result = genrebench.audit(**second, verdicts=tmp_path / "filled.csv", output=tmp_path / "saved.jsonl")
    assert (result.palettes[0].total.right, result.ignored) == (8, 0)
    assert {(v.model, v.confidence) for v in read_verdicts(tmp_path / "saved.jsonl")} == {("newer", 0.5)}
    genrebench.audit(**second, output=tmp_path / "saved.jsonl", export=tmp_path / "again.csv")
    assert [row["verdict"] for row in read_rows(tmp_path / "again.csv")] == ["right"] * 8
