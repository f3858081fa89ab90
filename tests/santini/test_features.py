import csv
import json
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

import genrebench
from genrebench.core.errors import GenrebenchError, InputError
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.palette import Genre, Palette
from genrebench.io.readers.benchmark_folder import benchmark_info, write_info
from genrebench.views.table import VIEWS
from tests.santini.pages import make_pages

PAGES = make_pages()


@pytest.fixture
def rows_of(tmp_path):
    def rows(inputs, **options):
        genrebench.features(inputs, tmp_path / "features.parquet", VIEWS, **options)
        table = pq.read_table(tmp_path / "features.parquet").drop_columns(["label", "labels"])
        return {row.pop("id"): row for row in table.to_pylist()}

    return rows


def test_a_row_depends_on_no_order_label_job_count_or_other_page(rows_of):
    expected = rows_of(PAGES, jobs=1)
    assert list(expected) == [page.id for page in PAGES]
    assert rows_of([replace(page, label="other") for page in reversed(PAGES)], jobs=2) == expected
    assert rows_of(PAGES[5]) == {PAGES[5].id: expected[PAGES[5].id]}


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-16", "Café “naïve” 日本語 isn’t €5"),
        ("windows-1252", "Café “naïve” isn’t €5"),
        ("shift_jis", "日本語のページです。“表示” isn’t"),
        ("gbk", "这是中文网页。“价格” isn’t"),
    ],
)
def test_the_encoding_changes_no_feature(rows_of, tmp_path, encoding, text):
    (folder := tmp_path / "pages").mkdir()
    for name in ("utf-8", encoding):
        html = (
            f'<meta charset="{name}"><title>{text}</title><p>{text} what we buy.</p><a href="/a">{text}</a>'
        )
        (folder / f"{name}.html").write_bytes(html.encode(name))
    first, second = rows_of(folder).values()
    assert first == second and first["word_n't"] > 0


def test_an_unreadable_page_keeps_its_row(tmp_path):
    pages = [PAGES[0], Page("big", problem="too_large"), Page("empty", b"")]
    result = genrebench.features(pages, tmp_path / "out.jsonl", "set3")
    _, big, empty = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (result.pages, result.unreadable) == (3, {"too_large": 1})
    assert big == {"id": "big", "label": None, "labels": [], **dict.fromkeys(result.columns["set3"])}
    assert empty["facet_word_length"] == 0


def test_a_benchmarks_mask_and_palette_apply(rows_of, tmp_path):
    genrebench.build(PAGES, folder := tmp_path / "benchmark", health=False)
    palette = Palette("", (Genre("blog"), Genre("faq"), Genre("shop", words=("cart", "shipping"))))
    write_info(folder, replace(benchmark_info(folder), palette=palette, mask=Mask(words=("cart",))))
    rows = rows_of(folder).values()
    assert not any(row["genre_word_cart"] for row in rows)
    assert any(row["genre_word_shipping"] for row in rows)


def test_a_cut_archive_gives_the_pages_before_the_cut(tmp_path):
    record = b"WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: http://a.example/\r\n"
    record += b"Content-Type: text/html\r\nContent-Length: 24\r\n\r\n<p>Some words to read.  \r\n\r\n"
    (tmp_path / "cut.warc").write_bytes((record * 3)[:-20])
    with pytest.raises(GenrebenchError, match=r"cut\.warc"):
        genrebench.features(tmp_path / "cut.warc", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").num_rows == 2


def test_the_output_never_replaces_an_input(tmp_path):
    (table := tmp_path / "pages.csv").write_text("text\nSome words.\n")
    with pytest.raises(InputError):
        genrebench.features(table, table)
    assert table.read_text() == "text\nSome words.\n"


@pytest.mark.parametrize("views", ["--view set1 set3", "--view set1,set3", "--view set1 --view set3"])
def test_command(cli, tmp_path, views):
    (tmp_path / "page.html").write_bytes(PAGES[0].html)
    done = cli("features", "page.html", *views.split(), "-o", "out.csv", "--json", cwd=tmp_path)
    columns = json.loads(done.stdout)["columns"]
    header, row = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert list(columns) == ["set1", "set3"] and len(row) == len(header)
    assert header == ["id", "label", "labels", *dict.fromkeys(columns["set1"] + columns["set3"])]


@pytest.mark.parametrize("views", [["set4"], ["set1", "set4"]])
def test_command_refuses_an_unknown_view(cli, tmp_path, views):
    (tmp_path / "page.html").write_bytes(PAGES[0].html)
    done = cli("features", "page.html", "--view", *views, "-o", "out.csv", cwd=tmp_path, status=2)
    assert "set4" in done.stderr and not (tmp_path / "out.csv").exists()
