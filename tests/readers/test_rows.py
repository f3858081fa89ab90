import bz2
import csv
import gzip
import json
import lzma

import numpy as np
import pyarrow as pa
import pytest
from backports import zstd

from genrebench.core.errors import InputError
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.unpacking import DamagedFile
from genrebench.io.tables import write_rows

CSV = 'id,label,text\n007,NA,"Café, “naïve” Müller"\n2,1,"two\nlines"\n'
ROWS = [
    {"id": "007", "label": "NA", "text": "Café, “naïve” Müller"},
    {"id": "2", "label": "1", "text": "two\nlines"},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def rows_of(tmp_path, name, content, needs=("text",)):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_rows(tmp_path / name, needs))


@pytest.mark.parametrize(
    "content",
    [
        *(CSV.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(module.compress(CSV.encode()) for module in (gzip, bz2, lzma, zstd)),
        CSV.replace('"\n', '"\r\n'),
        CSV.replace('"\n', '"\r').replace("text\n", "text\r"),
        CSV.replace(",", ";").replace("é;", "é,"),
        "sep=\t\n" + CSV.replace(",", "\t").replace("é\t", "é,"),
        "My corpus, second try,\n,,\n" + CSV + "\n,,\n  \n",
        CSV.replace("id,label,text", " ID, Label ,TEXT,"),
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    assert rows_of(tmp_path, "a.CSV", content) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        "\n" + LINES.replace("\n", "\r\n \r\n").replace('"text"', '"Text"'),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
    ],
)
def test_json_as_people_save_it(tmp_path, content):
    assert rows_of(tmp_path, "a.jsonl", content) == rows_of(tmp_path, "a.json", content) == ROWS


def test_the_charset_of_a_page_in_a_cell_is_not_the_files(tmp_path):
    html = "<meta charset=koi8-r><p>Café"
    assert rows_of(tmp_path, "a.csv", f"id,html\n1,{html}\n", ["html"]) == [{"id": "1", "html": html}]


def test_a_huge_cell_and_a_lone_column(tmp_path):
    text = "a, b; " * 100_000 + "c"
    assert rows_of(tmp_path, "a.csv", f'text\n"{text}"\nx,y\n') == [{"text": text}, {"text": "x,y"}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,a\n", r"no column 'text' \(it has: id, body\)"),
        ("a.csv", "id,text\n1,a\n2,b, and c\n", "line 3: 3 cells under 2 columns"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: unexpected end of data"),
        ("a.csv", "text,Text\na,b\n", "two columns named 'text'"),
        ("a.csv", b"id,text\n" + b"1,a\n" * 300_000 + b"2,caf\xe9 noir\n", "changes its encoding near"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": }\n', "line 3, column 10 is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n5\n', "line 2: a row must be an object"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.parquet", "PAR1 and no more", "not whole Parquet"),
        ("a.xlsx", "PK", "save it as .csv"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_with_its_place(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        rows_of(tmp_path, name, content)


def test_a_cut_table_gives_its_rows_and_then_an_error(tmp_path):
    whole = gzip.compress("".join(f'{{"id": {i}}}\n' for i in range(5000)).encode())
    (tmp_path / "a.jsonl.gz").write_bytes(whole[: len(whole) // 2])
    seen = []
    with pytest.raises(DamagedFile, match=r"a\.jsonl\.gz is cut off"):
        seen.extend(row["id"] for row in read_rows(tmp_path / "a.jsonl.gz"))
    assert seen == list(range(len(seen))) and len(seen) > 2000


def test_a_decompression_bomb_is_refused(tmp_path):
    with pytest.raises(DamagedFile, match="1,000 times its size"):
        rows_of(tmp_path, "a.csv.zst", zstd.compress(b"text\n" + b"a" * 2**26))


@pytest.mark.parametrize("name", ["a.parquet", "a.JSONL", "a.csv", "a.tsv", "a.csv.gz", "a.jsonl.gz"])
def test_written_rows_read_back(tmp_path, name):
    rows = [{"id": text, "note": None} for text in ("=1+1", "'=x", "'tis", "-5", 'a,"b"\nc', "语")] * 100
    rows.append({"id": "last", "note": "late"})
    assert write_rows(tmp_path / name, iter(rows)) == len(rows)
    assert list(read_rows(tmp_path / name)) == rows


def test_csv_is_safe_for_spreadsheets(tmp_path):
    write_rows(tmp_path / "a.csv", [{"=a": "=1+1", "b": "@x", "c": -1.5, "d": {"blog": 0.5}}])
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [["'=a", "b", "c", "d"], ["'=1+1", "'@x", "-1.5", '{"blog":0.5}']]


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl", "a.csv"])
def test_lone_surrogates_and_nul_do_not_abort_a_write(tmp_path, name):
    write_rows(tmp_path / name, [{"text": "a\ud800b\0c"}])
    assert next(read_rows(tmp_path / name))["text"].replace("\0", "") == "a?bc"


def test_json_lines_are_strict_json(tmp_path):
    write_rows(tmp_path / "a.jsonl", [{"a": float("nan"), "b": np.float32(0.5)}])
    assert (tmp_path / "a.jsonl").read_text() == '{"a":null,"b":0.5}\n'


def test_no_rows_still_give_the_columns(tmp_path):
    write_rows(tmp_path / "a.csv", [], pa.schema({"id": pa.string(), "n": pa.int64()}))
    assert (tmp_path / "a.csv").read_text().strip() == "id,n"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def failing():
        yield {"id": "new"}
        raise InputError("bad")

    write_rows(tmp_path / "a.csv", [{"id": "old"}])
    with pytest.raises(InputError):
        write_rows(tmp_path / "a.csv", failing())
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
    assert list(read_rows(tmp_path / "a.csv")) == [{"id": "old"}]
