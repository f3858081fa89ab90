import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

from genrebench import GenrebenchError, InputError, predict
from genrebench.api.predict import IncompletePredictions
from genrebench.io.readers.rows import read_rows
from tests.predict.pages import PAGES


def shards_in(folder):
    return {file.name: file.stat().st_mtime_ns for file in folder.glob("*.parquet")}


def work_of(result):
    return result.shards_written, result.shards_reused


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_shards_hold_what_one_file_holds_and_a_rerun_skips_them(model, inputs, out, tmp_path):
    whole = predict(inputs, tmp_path / "whole.parquet", models=model)
    first = predict(inputs, out, models=model, jobs=2)
    assert list(first) == list(whole) and (first.palettes, first.skipped) == (whole.palettes, whole.skipped)
    assert work_of(first) == (6, 0) and len(pd.read_parquet(out)) == 40
    written = shards_in(out)
    again = predict(inputs, out, models=model)
    assert work_of(again) == (0, 6) and again.palettes == whole.palettes and shards_in(out) == written


def test_what_changed_is_done_again_and_no_finished_work_is_lost(model, inputs, out):
    predict(inputs, out, models=model)
    os.utime(inputs / "a.warc.gz", (0, 0))
    assert work_of(predict(inputs, out, models=model)) == (1, 5)
    assert work_of(predict(inputs, out, models=model, precision=0.9)) == (6, 0)
    assert work_of(predict(inputs, out, models="ki04")) == (6, 0)
    assert pd.read_parquet(out)["palette"].tolist() == ["ki04"] * 40
    (inputs / "d.parquet").unlink()
    assert work_of(predict(inputs, out, models=model)) == (0, 3)
    assert pd.read_parquet(out)["palette"].tolist() == ["modern"] * 25


def test_a_stopped_run_leaves_whole_shards_and_resumes(model, inputs, out):
    (inputs / "e.jsonl").write_text('{"text": "fine"}\n{"text": broken}\n')
    with pytest.raises(InputError, match="line 2"):
        predict(inputs, out, models=model)
    assert len(list(read_rows(out))) == 40
    (out / ".123..draft.parquet").write_bytes(b"left by a kill")
    (inputs / "e.jsonl").write_text('{"text": "fine"}\n{"text": "mended"}\n')
    assert work_of(predict(inputs, out, models=model)) == (1, 6)
    assert not list(out.glob(".*.parquet"))


def test_a_cut_file_is_never_taken_as_finished(model, inputs, out):
    archive = inputs / "a.warc.gz"
    archive.write_bytes(archive.read_bytes()[:-100])
    for work in ((6, 0), (1, 5)):
        with pytest.raises(IncompletePredictions, match=r"a\.warc\.gz is cut off") as raised:
            predict(inputs, out, models=model)
        assert work_of(raised.value.predictions) == work and len(pd.read_parquet(out)) == 39


def test_a_folder_in_use_a_damaged_shard_and_pages_in_memory_are_refused(model, inputs, out):
    predict(inputs, out, models=model)
    with FileLock(out / ".lock"), pytest.raises(GenrebenchError, match="Another genrebench is writing"):
        predict(inputs, out, models=model)
    next(out.glob("a.*")).write_bytes(b"PAR1")
    with pytest.raises(GenrebenchError, match="is damaged; delete it"):
        predict(inputs, out, models=model)
    with pytest.raises(InputError, match="Only files and folders"):
        predict(PAGES, out, models=model)


def test_a_running_crawls_new_pages_are_predicted_and_an_unchanged_one_is_not(model, out, tmp_path):
    crawl = shutil.copytree(Path(__file__).parents[1] / "stored/v1/crawl", tmp_path / "crawl")
    with closing(sqlite3.connect(crawl / "crawl.sqlite", isolation_level=None)) as crawler:
        crawler.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TEMP TABLE later AS SELECT * FROM pages LIMIT 2;
            DELETE FROM pages WHERE id IN (SELECT id FROM later);
        """)
        earlier = predict(crawl, out, models=model).pages
        assert work_of(predict(crawl, out, models=model)) == (0, 1)
        crawler.execute("INSERT INTO pages SELECT * FROM later")
        assert predict(crawl, out, models=model).pages == earlier + 2
    predict(crawl, out, models=model)
    assert work_of(predict(crawl, out, models=model)) == (0, 1)
