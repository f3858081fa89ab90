"""As columns or as rows, and read by whichever process, pages get the same predictions."""

import time
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from genrebench import GenrebenchError, InputError, predict, read
from genrebench.api.inputs import open_inputs
from genrebench.core import limits
from genrebench.io.tables import write_rows
from genrebench.scale import jobs, shards
from genrebench.scale.jobs import Job
from genrebench.scale.workers import Note, PageList, ReadByWorker, Task, map_batches
from genrebench.scale.workers.process import CAN_FORK, Worker
from tests.predict.pages import PAGES, Misbehaving

TEXT = "The council said on Monday that it had known of the ice for {} days.\r\n\r\n  Größe: 42 "
ROWS = [
    {"ID": number or None, "Text": TEXT.format(number), "url": f"site{number}.org/a"} for number in range(70)
]
ODD_ROWS = [
    {"ID": 70, "Text": text, "url": "/home/me/a.txt"} for text in (None, "", "404 Not Found", "Cafe\u0301")
]


@pytest.fixture
def read_by_workers(monkeypatch):
    monkeypatch.setattr(shards, "FEW_BYTES", 0)
    monkeypatch.setattr(jobs, "_BYTES_WORTH_A_SHARD", 0)


@pytest.mark.parametrize("name", ["rows.parquet", "rows.jsonl.gz", "rows.csv"])
@pytest.mark.parametrize("last", ["plain", PAGES[0].html.decode()], ids=["texts", "one is HTML"])
def test_a_table_read_as_columns_gives_the_rows_of_its_pages(model, tmp_path, name, last):
    write_rows(tmp_path / name, [*ROWS, *ODD_ROWS, {"ID": 99, "Text": last, "url": None}])
    rows = predict(tmp_path / name, models=model).rows
    assert rows == predict(list(read(tmp_path / name)), models=model).rows
    assert [rows[0]["id"], rows[1]["id"], rows[1]["url"]] == [f"{name}:1", "1", "https://site1.org/a"]
    assert [row["reason"] for row in rows[70:73]] == ["empty", "empty", "not_found"]


def test_parquet_holds_the_same_rows_for_several_models(tmp_path):
    pages = [*PAGES[:3], replace(PAGES[3], html=b""), PAGES[4]]
    assert list(predict(pages, tmp_path / "out.parquet", explain=True)) == predict(pages, explain=True).rows


def test_html_as_arrow_strings_ignores_the_charset_that_it_declares(model, tmp_path):
    html = "<meta charset=koi8-r><title>Größe</title><p>Die Größe der Tür ist für uns nicht wichtig."
    pq.write_table(
        pa.table({"html": [html], "content_type": ["text/html; charset=latin1"]}), tmp_path / "a.parquet"
    )
    assert (
        predict(tmp_path / "a.parquet", models=model).rows[0] | {"id": "0", "input": None}
        == predict(html, models=model).rows[0]
    )


@pytest.mark.parametrize("count", [1, 2])
def test_workers_that_read_for_themselves_give_the_same_rows(model, inputs, count, request):
    fed = predict(inputs, models=model, jobs=count)
    request.getfixturevalue("read_by_workers")
    work = list(shards.work_for(shards.plan_shards(open_inputs(inputs)), count))
    assert any(isinstance(item, ReadByWorker) for item in work)
    assert predict(inputs, models=model, jobs=count) == fed


def test_a_hang_and_a_crash_in_a_workers_own_shard_cost_a_row_each(
    model, inputs, read_by_workers, monkeypatch
):
    expected = predict(inputs, models=model).rows
    monkeypatch.setattr(limits, "MAX_PAGE_SECONDS", 1)
    rows = [
        row
        for batch in Job(Misbehaving([model]), open_inputs(inputs), 1, None).batches()
        for row in batch.rows()
    ]
    assert [row["reason"] for row in rows[3:5]] == ["timeout", "crash"]
    assert rows[:3] + rows[5:] == expected[:3] + expected[5:]


def test_a_bad_row_in_a_workers_own_shard_is_named(model, tmp_path, read_by_workers):
    (tmp_path / "a.jsonl").write_text('{"text": "fine"}\n{"text": broken}\n')
    with pytest.raises(InputError, match=r"a\.jsonl, line 2"):
        predict(tmp_path / "a.jsonl", models=model, jobs=1)


def test_a_worker_far_ahead_of_the_first_loses_nothing(tmp_path):
    """The first shard ends only once the second is done, whose results then no longer fit in memory."""

    def ids(batch):
        if batch.ids == ["0"]:
            while not (tmp_path / "done").exists():
                time.sleep(0.01)
        elif batch.ids == ["39"]:
            (tmp_path / "done").touch()
        return batch.ids

    batches = [PageList([page]) for page in PAGES]
    work = [ReadByWorker(batches[:1]), ReadByWorker([*batches[1:], Note()])]
    *results, note = map_batches(Task(ids, 30, samples=()), work, lambda page, error: [error], jobs=2)
    assert results == [[page.id] for page in PAGES] and isinstance(note, Note)


def test_a_file_that_is_named_twice_gets_two_rows(model, inputs):
    twice = [inputs / "c20.html", inputs / "c21.html", inputs / "c20.html"]
    assert [row["id"] for row in predict(twice, models=model)] == ["c20.html", "c21.html", "c20.html"]


@pytest.mark.parametrize("name", ["odd.parquet", "odd.jsonl"])
@pytest.mark.parametrize(
    "row",
    [
        {"ID": "a", "id": "b", "Text": "One", "text": "Two"},
        {"text": 0},
        {"text": "One", "url": "", "metadata": {"url": "https://example.org/a"}},
    ],
)
def test_odd_cells_mean_the_same_in_columns_as_in_rows(model, tmp_path, name, row):
    write_rows(tmp_path / name, [row])
    assert (
        predict(tmp_path / name, models=model).rows == predict(list(read(tmp_path / name)), models=model).rows
    )


def test_a_stopped_worker_is_not_taken_for_a_crashed_one():
    worker = Worker(Task(len, 30, samples=()), CAN_FORK)
    results = worker.read(ReadByWorker([PageList(PAGES[:1])] * 2))
    assert next(results) == 1
    worker.close()
    with pytest.raises(GenrebenchError, match="stopped"):
        next(results)
