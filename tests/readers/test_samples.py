"""`--sample`: the same pages for a seed, from all over the input, without reading all of a large one."""

import gzip
import io
import json
import random
import re
from collections import Counter
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd
from pyarrow import csv as arrow_csv

from genrebench import InputError, features, predict, read
from genrebench.io.readers import archives, download_requests, kept_bytes, page_guesses, sample_parts, samples
from genrebench.io.readers.source import Source
from tests.readers.file_server import serving
from tests.readers.warcs import packed, response


def records(name, count, size=100):
    noise = random.Random(name)
    pages = (f"<p>{noise.randbytes(size).hex()}".encode() for _ in range(count))
    return [response(page, f"https://{name}.example/{number}") for number, page in enumerate(pages)]


def sampled(inputs, size, seed=0):
    return [page.url for page in read(inputs, sample=size, seed=seed)]


def by_file(urls):
    return Counter(url.split("/")[2] for url in urls)


@pytest.fixture
def all_is_large(monkeypatch):
    monkeypatch.setattr(samples, "MOST_BYTES_READ_WHOLE", 0)
    monkeypatch.setattr(sample_parts, "LEAST_BYTES_TO_SEEK_IN", 2000)
    monkeypatch.setattr(sample_parts, "BYTES_WORTH_A_REQUEST", 8000)
    monkeypatch.setattr(sample_parts, "_MOST_BYTES_KEPT_WHOLE", 8000)
    monkeypatch.setattr(sample_parts, "_LEAST_BYTES_OF_A_REMOTE_RUN", 1000)
    monkeypatch.setattr(download_requests, "SECONDS_BETWEEN_REQUESTS", 0)


def test_in_a_small_input_each_page_has_the_same_chance(tmp_path):
    for name, count in {"a": 450, "b": 50}.items():
        (tmp_path / f"{name}.warc").write_bytes(b"".join(records(name, count)))
    every, chosen = sampled(tmp_path, 10**6), sampled(tmp_path, 100)
    assert len(every) == 500 and 3 < by_file(chosen)["b.example"] < 20
    assert chosen == [url for url in every if url in chosen] == sampled(tmp_path, 100)
    assert set(sampled(tmp_path, 30)) < set(chosen) != set(sampled(tmp_path, 100, seed=1))


def test_a_list_is_sampled_without_asking_for_most_of_its_files(monkeypatch):
    monkeypatch.setattr(download_requests, "SECONDS_BETWEEN_REQUESTS", 0)
    files = {f"/{number}.warc.gz": packed(records(number, 3)) for number in range(200)}
    with serving(files | {"/warc.paths": "\n".join(files).encode()}) as server:
        chosen = sampled(f"{server.url}/warc.paths", 6)
        assert len(chosen) == 6 == len(set(server.paths) - {"/warc.paths"})
        assert chosen == sampled(f"{server.url}/warc.paths", 6) != sampled(f"{server.url}/warc.paths", 6, 1)


@pytest.mark.parametrize("pack", [packed, b"".join, lambda each: b"".join(map(zstd.compress, each))])
def test_a_large_archive_is_entered_at_random_places(tmp_path, all_is_large, monkeypatch, pack):
    (tmp_path / "a.warc").write_bytes(pack(records("a", 300)))
    every = list(read(tmp_path))
    assert sorted(read(tmp_path, sample=400), key=lambda page: page.offset) == every
    decoded = []
    monkeypatch.setattr(archives, "decode_body", lambda body, *codings: decoded.append(body) or body)
    places = [every.index(page) for seed in range(20) for page in read(tmp_path, sample=2, seed=seed)]
    assert {place // 100 for place in places} == {0, 1, 2}
    assert len(decoded) < 20 * 8  # of 300 each time


def test_records_that_are_compressed_in_groups_can_all_be_drawn(tmp_path, all_is_large):
    each = records("a", 100)
    (tmp_path / "a.warc.gz").write_bytes(packed(b"".join(each[at : at + 10]) for at in range(0, 100, 10)))
    every = sorted(page.url for page in read(tmp_path))
    assert sorted(sampled(tmp_path, 200)) == every
    assert sorted({url for seed in range(100) for url in sampled(tmp_path, 10, seed)}) == every


@pytest.mark.parametrize("pack", [packed, b"".join, lambda each: gzip.compress(b"".join(each))])
def test_the_stretches_of_an_archive_hold_each_page_once(tmp_path, pack):
    (file := tmp_path / "a.warc").write_bytes(content := pack(records("a", 4, size=5)))
    source, every = Source(str(file), file.name), [page.url for page in read(file)]
    for cut in range(1, len(content)):
        halves = [archives.pages_between(source, Counter(), *ends) for ends in ((0, cut), (cut, 10**6))]
        assert [page.url for half in halves for page in half] == every


def table(format, name, count, size):
    noise, sink = random.Random(name), io.BytesIO()
    rows = [
        {"id": n, "url": f"https://{name}.example/{n}", "text": noise.randbytes(size).hex()}
        for n in range(count)
    ]
    if format == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), sink, row_group_size=max(count // 50, 10))
    elif format == "csv":
        arrow_csv.write_csv(pa.Table.from_pylist(rows), sink)
    else:
        sink.write("\n".join(map(json.dumps, rows)).encode())
    return sink.getvalue()


FORMATS = {
    "parquet": partial(table, "parquet"),
    "csv": partial(table, "csv"),
    "jsonl": partial(table, "jsonl"),
    "jsonl.gz": lambda *facts: gzip.compress(table("jsonl", *facts)),
    "warc": lambda *facts: b"".join(records(*facts)),
    "warc.gz": lambda *facts: packed(records(*facts)),
    "whole.warc.gz": lambda *facts: gzip.compress(b"".join(records(*facts))),
}


def share_of(name, inputs, size, seeds):
    samples = [sampled(inputs, size, seed) for seed in range(seeds)]
    assert {len(set(each)) for each in samples} == {size}
    return sum(f"//{name}" in url for each in samples for url in each) / size / seeds


@pytest.mark.parametrize(("many", "few"), list(zip(FORMATS, [*FORMATS][3:] + [*FORMATS][:3], strict=True)))
def test_a_file_gives_its_share_of_the_pages_whatever_its_format_and_bytes(tmp_path, all_is_large, many, few):
    (tmp_path / f"many.{many}").write_bytes(FORMATS[many]("many", 1800, 20))
    (tmp_path / f"few.{few}").write_bytes(FORMATS[few]("few", 200, 2000))
    assert share_of("few", tmp_path, 100, seeds=6) == pytest.approx(0.1, abs=0.04)


@pytest.mark.parametrize("has_ranges", [True, False])
def test_remote_files_give_their_shares(all_is_large, has_ranges):
    files = {f"/{n}.{format}": FORMATS[format](f"few{n}", 40, 20) for n, format in enumerate(FORMATS)}
    files["/many.warc.gz"] = FORMATS["warc.gz"]("many", 2520, 20)
    with serving(files | {"/all.paths": "\n".join(files).encode()}) as server:
        server.has_ranges = has_ranges
        assert share_of("few", f"{server.url}/all.paths", 500, seeds=1) == pytest.approx(0.1, abs=0.04)


@pytest.mark.parametrize("format", ["warc", "warc.gz", "parquet"])
@pytest.mark.parametrize(("copies", "most_requests"), [(1, 24), (10, 56)])
def test_a_part_of_a_remote_file_costs_one_request(all_is_large, monkeypatch, format, copies, most_requests):
    monkeypatch.setattr(sample_parts, "LEAST_BYTES_TO_SEEK_IN", 20_000)  # some records
    content = FORMATS[format]("a", 3000, 3000)
    with serving({f"/{n}.{format}": content for n in range(copies)}) as server:
        assert len(sampled([server.url + path for path in server.files], 200)) == 200
    ranges = [re.findall(r"\d+", asked.headers["Range"]) for asked in server.requests]
    assert len(ranges) <= most_requests
    # Once to see that it is there, and once for its head. Every other request names its end.
    assert [each for each in ranges if len(each) == 1] == [["0"]] * 2 * copies
    assert sum(int(each[-1]) - int(each[0]) for each in ranges) < len(content)


@pytest.mark.parametrize("format", FORMATS)
def test_a_small_remote_file_is_fetched_once(monkeypatch, format):
    monkeypatch.setattr(download_requests, "SECONDS_BETWEEN_REQUESTS", 0)
    with serving(
        {f"/a.{format}": FORMATS[format]("a", 500, 3000), "/a.paths": f"a.{format}".encode()}
    ) as server:
        assert len(sampled(f"{server.url}/a.paths", 20)) == 20
    assert server.paths.count(f"/a.{format}") == 1


@pytest.mark.parametrize("has_ranges", [True, False])
@pytest.mark.parametrize("format", FORMATS)
def test_pages_are_whole_beyond_the_bytes_that_are_kept(all_is_large, monkeypatch, format, has_ranges):
    monkeypatch.setattr(kept_bytes, "HEAD_BYTES", 500)
    monkeypatch.setattr(page_guesses, "_USUAL_FOOTER_BYTES", 100)
    monkeypatch.setattr(sample_parts, "_BYTES_AFTER_A_RUN", 0)
    with serving({f"/a.{format}": FORMATS[format]("a", 400, 400)}) as server:
        server.has_ranges, url = has_ranges, f"{server.url}/a.{format}"
        every, some = list(read(url)), list(read(url, sample=5))
        assert len(some) == 5 and some == [page for page in every if page in some]
        assert list(read(url, sample=400)) == every


def test_large_and_small_pages_of_a_remote_archive_have_the_same_chance(all_is_large, monkeypatch):
    monkeypatch.setattr(page_guesses, "_BYTES_EXAMINED", 20_000)
    with serving({"/a.warc": b"".join(records("a", 500, 300) + records("b", 500, 10))}) as server:
        assert share_of("a", f"{server.url}/a.warc", 40, seeds=10) == pytest.approx(0.5, abs=0.1)


def test_single_rows_of_a_parquet_file_are_the_pages_that_reading_it_gives(tmp_path, all_is_large):
    pq.write_table(pa.table({"Text": [f"Tea {n}" for n in range(2000)]}), tmp_path / "a.parquet", 100)
    every, some = list(read(tmp_path)), list(read(tmp_path, sample=30))
    assert len(some) == 30 and some == [page for page in every if page in some]


def test_one_large_file_among_hundreds_is_in_every_sample(tmp_path, all_is_large):
    for number in range(300):
        (tmp_path / f"{number}.jsonl").write_bytes(table("jsonl", f"few{number}", 2, 20))
    (tmp_path / "many.jsonl").write_bytes(table("jsonl", "many", 2400, 20))
    for seed in range(3):
        assert by_file(sampled(tmp_path, 300, seed))["many.example"] == pytest.approx(240, abs=25)


@pytest.mark.parametrize("sizes", [(10, 3000), (3000, 10)])
def test_large_and_small_pages_of_one_archive_have_the_same_chance(
    tmp_path, all_is_large, monkeypatch, sizes
):
    monkeypatch.setattr(page_guesses, "_BYTES_EXAMINED", 20_000)  # so that its start misleads
    (tmp_path / "a.warc.gz").write_bytes(packed(records("a", 500, sizes[0]) + records("b", 500, sizes[1])))
    assert share_of("a", tmp_path, 20, seeds=15) == pytest.approx(0.5, abs=0.1)


def test_a_parquet_file_is_sampled_from_some_of_its_unequal_row_groups(tmp_path, all_is_large, monkeypatch):
    groups = [("few", 2)] * 200 + [("many", 400)] * 4
    tables = [
        pq.read_table(io.BytesIO(table("parquet", f"{g[0]}{n}", g[1], 5))) for n, g in enumerate(groups)
    ]
    with pq.ParquetWriter(tmp_path / "a.parquet", tables[0].schema) as writer:
        for each in tables:
            writer.write_table(each)
    groups_read, read_groups = [], pq.ParquetFile.iter_batches

    def counting(file, rows, groups, *more, **options):
        groups_read.extend(groups)
        return read_groups(file, rows, groups, *more, **options)

    monkeypatch.setattr(pq.ParquetFile, "iter_batches", counting)
    assert share_of("few", tmp_path / "a.parquet", 50, seeds=6) == pytest.approx(0.2, abs=0.07)
    assert 0 < len(groups_read) < 6 * 30


@pytest.mark.parametrize("size", [3, 50, 150, 167, 500])
def test_what_short_files_lack_others_make_up(tmp_path, all_is_large, size):
    rows = {name: [{"text": "Tea", "url": f"https://{name}.example/{n}"} for n in range(40)] for name in "cd"}
    (tmp_path / "a.warc.gz").write_bytes(packed(records("a", 80)))
    (tmp_path / "b.warc.gz").write_bytes(gzip.compress(b"".join(records("b", 5))))
    pq.write_table(pa.Table.from_pylist(rows["c"]), tmp_path / "c.parquet", row_group_size=7)
    (tmp_path / "d.jsonl").write_text("\n".join(map(json.dumps, rows["d"])))
    (tmp_path / "e.html").write_text("<p>Tea")
    inputs = [tmp_path, {"text": "Coffee"}]
    every, chosen = {page.id: page for page in read(inputs)}, list(read(inputs, sample=size))
    assert len({page.id for page in chosen}) == len(chosen) == min(size, 167)
    assert all(page == every[page.id] for page in chosen)


def test_predict_and_features_take_the_same_sample(tmp_path):
    (file := tmp_path / "a.warc").write_bytes(b"".join(records("a", 30)))
    ids = [page.id for page in read(file, sample=4, seed=2)]
    assert [row["id"] for row in predict(file, models="ki04", sample=4, seed=2)] == ids
    features(file, tmp_path / "a.parquet", "counts", sample=4, seed=2)
    assert pq.read_table(tmp_path / "a.parquet")["id"].to_pylist() == ids
    for seed, reused in [(1, 0), (2, 0), (2, 1)]:
        result = predict(file, tmp_path / "labels", models="ki04", sample=4, seed=seed)
        assert (result.pages, result.shards_reused) == (4, reused)
    assert [row["id"] for row in result] == ids
    with pytest.raises(InputError, match="give 1 or more"):
        read(file, sample=0)
