from pathlib import Path

import pytest

from genrebench.core.errors import InputError
from genrebench.io.readers.verdicts import read_verdicts, write_verdicts
from genrebench.ledger.annotations import Verdict

STORED = Path(__file__).parents[1] / "stored" / "v1" / "verdicts.jsonl"


def test_the_stored_file_of_version_1_opens():
    first, second, third = read_verdicts(STORED)
    assert first == Verdict(
        "a1", "right", "shops", "blog", 0.93, "5d41402a", 120, url="https://a.example/", sheet="unrecorded"
    )
    assert (second.verdict, third.verdict, third.confidence) == ("wrong", "unsure", None)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_verdicts_survive_each_format(tmp_path, suffix):
    verdicts = [*read_verdicts(STORED), Verdict("=1+1", "wrong", "p", "NA")]
    write_verdicts(tmp_path / f"v{suffix}", verdicts)
    assert read_verdicts(tmp_path / f"v{suffix}") == verdicts


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.csv", b"id,verdict\n7,right\nNA,wrong\n9,\n"),
        ("v.CSV", "My audit\r\n\r\nID;Verdict;Note\r\n7; Yes ;café\r\nNA;NO;\r\n".encode("cp1252")),
        ("v.tsv", "id\tverdict\n7\tTRUE\nNA\tincorrect\n7\tcorrect\n".encode("utf-16")),
        ("v.jsonl", b'\xef\xbb\xbf{"id": 7, "verdict": true}\r\n\r\n{"ID": "NA", "Verdict": 0}'),
    ],
)
def test_plain_tables_are_read_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_verdicts(tmp_path / name) == [Verdict("7", "right"), Verdict("NA", "wrong")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,verdict\na,rihgt\n", "row 1: 'rihgt' is no verdict"),
        ("id,verdict\na,right\na,wrong\n", "both right and wrong"),
        ("page,verdict\na,right\n", "no 'id'"),
        ("id,answer\na,right\n", "no column 'verdict'"),
        ("id,verdict,confidence\na,right,93\n", "above 1"),
        ("id,verdict,confidence\na,right,high\n", "no valid confidence"),
        ("format_version,id,verdict\n4,a,right\n", "newer genrebench"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "v.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_verdicts(tmp_path / "v.csv")


def test_labels_are_spelt_as_in_a_table_of_pages(tmp_path):
    (tmp_path / "v.csv").write_text("id,label,verdict\na,cafe\u0301,right\nb,2.0,wrong\n", "utf-8")
    assert [verdict.label for verdict in read_verdicts(tmp_path / "v.csv")] == ["caf\u00e9", "2"]
