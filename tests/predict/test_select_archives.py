"""An archive that `select` wrote gives back its rows, and replays its pages."""

import pytest
from warcio import ArchiveIterator

from genrebench import read, select
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.unpacking import DamagedFile
from tests.predict.pages import PAGES

ABOUT = {"url": "https://example.org/", "label": "faq", "licence": "cc-by", "meta": {"n": 2**70}}
ABOUT |= {"source": "portal", "evidence": "title: FAQ"}
LATIN = "<meta charset=iso-8859-1><p>Un café, s'il vous plaît."


def headers_in(archive):
    with archive.open("rb") as file:
        return [dict(record.rec_headers.headers) for record in ArchiveIterator(file)][1:]


@pytest.mark.parametrize(
    "content",
    [
        {"text": "Some words."},
        {"html": LATIN},
        {"html": LATIN, "content_type": "text/html; charset=iso-8859-1"},
        {"html": "<p>Чай".encode("koi8-r"), "content_type": "text/html; charset=koi8-r"},
    ],
)
def test_selecting_from_an_archive_gives_what_selecting_from_a_table_does(model, tmp_path, content):
    found = []
    for name in ("a.jsonl", "a.warc.gz"):
        select(ABOUT | content, tmp_path / name, model=model)
        assert not select(tmp_path / name, tmp_path / "b.jsonl").skipped.get("metadata records")
        found.append(next(read_rows(tmp_path / "b.jsonl")))
    assert found[0] == found[1]
    assert (found[1]["licence"], found[1]["input_label"]) == ("cc-by", "faq") and found[1]["confidence"]


def test_a_page_read_from_an_archive_has_its_columns_and_evidence(tmp_path):
    select(ABOUT | {"html": LATIN}, tmp_path / "a.warc")
    (page,) = read(tmp_path / "a.warc")
    assert (page.source, page.evidence, page.label) == ("portal", "title: FAQ", "faq")
    assert page.columns.items() >= {"licence": "cc-by", "meta": {"n": 2**70}}.items()


def test_a_cut_in_a_row_does_not_cost_its_page(tmp_path):
    select(PAGES[:2], archive := tmp_path / "a.warc")
    archive.write_bytes(archive.read_bytes()[:-40])
    pages = []
    with pytest.raises(DamagedFile):
        pages.extend(read(archive))
    assert [(page.id, "text_kind" in page.columns) for page in pages] == [("0", True), ("1", False)]


@pytest.mark.parametrize(
    ("given", "in_header"),
    [
        ("2020-03-04T05:06:07.123456Z", "2020-03-04T05:06:07Z"),
        ("2020-03-04T01:06:07+02:00", "2020-03-03T23:06:07Z"),
        ("2020-03-04 05:06:07", "2020-03-04T05:06:07Z"),
        ("2020-03-04 05:06:07 UTC", "2020-03-04T05:06:07Z"),
        ("20200304050607", "2020-03-04T05:06:07Z"),
        ("Wed, 04 Mar 2020 05:06:07 GMT", "2020-03-04T05:06:07Z"),
        ("1583298367", "2020-03-04T05:06:07Z"),
        ("2020-03-04", "2020-03-04T00:00:00Z"),
    ],
)
def test_a_record_has_the_date_of_the_capture(tmp_path, given, in_header):
    select({"html": "<p>Words.", "fetched_at": given}, tmp_path / "a.warc")
    assert [headers["WARC-Date"] for headers in headers_in(tmp_path / "a.warc")] == [in_header] * 2
    assert next(read(tmp_path / "a.warc")).fetched_at == given


def test_only_the_page_has_the_pages_address(tmp_path):
    """pywb indexes a `metadata` record of JSON like any other."""
    select(PAGES[0], tmp_path / "a.warc")
    page, row = headers_in(tmp_path / "a.warc")
    assert page["WARC-Target-URI"] == PAGES[0].url and row["WARC-Target-URI"].startswith("urn:")
    assert row["WARC-Concurrent-To"] == page["WARC-Record-ID"]
