"""`audit` without a browser: verdicts from files, and finding the pages."""

import csv
import io
import json
from itertools import islice

import pytest
from warcio.warcwriter import WARCWriter

import genrebench
from genrebench.core.errors import InputError
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.verdicts import read_verdicts
from genrebench.io.tables import write_rows


@pytest.fixture
def labels(tmp_path):
    """Ten pages. Palette "one" calls eight of them blog and one shop; "two" calls the first one article."""
    rows = [
        {"id": f"p{n}", "palette": palette, "label": label, "confidence": 0.8}
        for n in range(10)
        for palette, label in [("one", {8: "shop", 9: None}.get(n, "blog")), ("two", {0: "article"}.get(n))]
    ]
    write_rows(tmp_path / "labels.csv", rows)
    write_rows(tmp_path / "pages.jsonl", ({"id": f"p{n}", "html": "<title>=1+1</title>x"} for n in range(10)))
    return tmp_path / "labels.csv"


def beside(labels, name, content):
    labels.with_name(name).write_text(content, "utf-8")
    return labels.with_name(name)


def test_verdicts_from_a_plain_file(cli, labels):
    verdicts = beside(labels, "v.csv", "id,verdict\np1,right\np2,right\np8,wrong\np9,right\nother,wrong\n")
    done = cli("audit", labels, "--verdicts", verdicts)
    assert "Palette one: 9 of 10 pages labelled" in done.stdout
    [total, _] = [line.split() for line in done.stdout.splitlines() if line.startswith("Total")]
    assert total[2:8] == ["9", "3", "2", "1", "11.1%", "88.9%"]
    assert "article (two)" in done.stdout
    assert "2 verdicts" in done.stderr
    result = json.loads(cli("audit", labels, "--verdicts", verdicts, "--json").stdout)
    assert result["palettes"][0]["total"]["precision"] == pytest.approx(8 / 9)
    assert not labels.with_name("labels.verdicts.jsonl").exists()


def test_plain_verdicts_can_be_saved_with_what_they_judge(labels, tmp_path):
    verdicts = beside(labels, "v.csv", "id,verdict\np1,yes\n")
    genrebench.audit(labels, verdicts=verdicts, output=tmp_path / "full.jsonl", report=tmp_path / "r.html")
    [saved] = read_verdicts(tmp_path / "full.jsonl")
    assert (saved.palette, saved.label, saved.confidence, saved.population) == ("one", "blog", 0.8, 8)
    assert "Precision in one" in (tmp_path / "r.html").read_text("utf-8")


def test_a_verdict_that_could_mean_two_labels_is_refused(labels):
    verdicts = beside(labels, "v.csv", "id,verdict\np0,right\n")
    with pytest.raises(InputError, match="blog in one and article in two"):
        genrebench.audit(labels, verdicts=verdicts)
    assert genrebench.audit(labels, verdicts=verdicts, palette="two").palettes[0].total.precision == 1


def test_an_exported_sample_is_safe_in_a_spreadsheet_and_reads_back(labels, tmp_path):
    sheet = tmp_path / "sheet.csv"
    genrebench.audit(labels, pages=tmp_path / "pages.jsonl", export=sheet, per_genre=2)
    with sheet.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["title"] for row in rows] == ["'=1+1"] * 4
    write_rows(sheet, (row | {"verdict": "right"} for row in rows))
    assert len(genrebench.audit(labels, verdicts=sheet).verdicts) == 4
    with pytest.raises(InputError, match="may hold verdicts"):
        genrebench.audit(labels, pages=tmp_path / "pages.jsonl", export=sheet)


def test_pages_are_found_by_their_place_in_an_archive_or_by_their_path(tmp_path):
    with (tmp_path / "pages.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for name in ("First", "Second"):
            body = io.BytesIO(f"<title>{name}</title>text".encode())
            url = f"https://{name}.example/"
            writer.write_record(
                writer.create_warc_record(url, "resource", body, warc_content_type="text/html")
            )
    (tmp_path / "saved.html").write_text("<title>Third</title>text")
    rows = [
        {
            "id": page.id,
            "url": page.url,
            "file": page.file,
            "offset": page.offset,
            "palette": "p",
            "label": "a",
        }
        for page in genrebench.read([tmp_path / "pages.warc.gz", tmp_path / "saved.html"])
    ]
    write_rows(tmp_path / "labels.parquet", rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        genrebench.audit("labels.parquet", export="sheet.csv")
    assert {row["title"] for row in read_rows(tmp_path / "sheet.csv")} == {"First", "Second", "Third"}


def test_missing_pages_ask_for_the_input(cli, labels):
    assert "give --pages" in cli("audit", labels, "--no-browser", status=2).stderr


def test_mistakes_are_named_and_no_file_is_replaced(labels, tmp_path):
    verdicts = beside(labels, "v.csv", "id,verdict\np1,right\n")
    notes = beside(labels, "notes.csv", "id,verdict,note\np2,right,mine\n")
    mistakes = {
        "not written by `audit`": {"verdicts": verdicts, "output": notes},
        "would replace the input": {"verdicts": verdicts, "output": labels},
        "no genrebench audit report": {"verdicts": verdicts, "report": notes},
        "did you mean 'one'": {"palette": "onr"},
        "ids are the same": {"verdicts": beside(labels, "far.csv", "id,verdict\nzz,right\n")},
    }
    for message, options in mistakes.items():
        with pytest.raises(InputError, match=message):
            genrebench.audit(labels, **options)
    assert notes.read_text().endswith("mine\n")
    with pytest.raises(InputError, match="no labels to audit"):
        genrebench.audit(tmp_path)


@pytest.mark.parametrize("name", ["predictions.csv", "shards"])
def test_verdicts_on_real_predictions_set_the_threshold_of_predict(corpora, tmp_path, name):
    pages = list(islice(genrebench.read(corpora / "pages" / "ki04.parquet"), 0, 400, 10))
    write_rows(tmp_path / "pages.jsonl", ({"id": page.id, "html": page.markup()} for page in pages))
    source, options = tmp_path / "pages.jsonl", {"models": "ki04", "jobs": 1}
    rows = [row for row in genrebench.predict(source, tmp_path / name, **options) if row["label"]]
    rows.sort(key=lambda row: -float(row["confidence"]))
    sure = [row["id"] for row in rows if float(row["confidence"]) >= float(rows[9]["confidence"])]
    assert len(sure) < len(rows)
    write_rows(tmp_path / "v.csv", ({"id": row["id"], "verdict": row["id"] in sure} for row in rows))
    genrebench.audit(tmp_path / name, verdicts=tmp_path / "v.csv", output=tmp_path / "full.jsonl")
    strict = genrebench.predict(source, precision=1, verdicts=tmp_path / "full.jsonl", **options)
    assert {row["id"] for row in strict if row["label"]} == set(sure)
