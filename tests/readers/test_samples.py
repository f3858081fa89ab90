"""`--sample`: the same pages for a seed, from all over the input, without reading all of a large one."""

import gzip
import json
import random
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd

from genrebench import InputError, features, predict, read
from genrebench.io.readers import archives, download_requests, samples
from tests.readers.file_server import serving
from tests.readers.warcs import packed, response


def records(name, count):
    noise = random.Random(name)
    pages = (f"<p>{noise.randbytes(100).hex()}".encode() for _ in range(count))
    return [response(page, f"https://{name}.example/{number}") for number, page in enumerate(pages)]


def sampled(inputs, size, seed=0):
    return [page.url for page in read(inputs, sample=size, seed=seed)]


def by_file(urls):
    return Counter(url.split("/")[2] for url in urls)


@pytest.fixture
def all_is_large(monkeypatch):
    monkeypatch.setattr(samples, "MOST_BYTES_READ_WHOLE", 0)
    monkeypatch.setattr(samples, "LEAST_BYTES_TO_SEEK_IN", 5000)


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
        assert len(by_file(chosen)) == 6 == len(set(server.paths) - {"/warc.paths"})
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
    assert len(decoded) == 40


def test_records_that_are_compressed_in_groups_can_all_be_drawn(tmp_path, all_is_large):
    each = records("a", 100)
    (tmp_path / "a.warc.gz").write_bytes(packed(b"".join(each[at : at + 10]) for at in range(0, 100, 10)))
    for seed in range(5):
        assert sorted(sampled(tmp_path, 200, seed)) == sorted(page.url for page in read(tmp_path))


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
