import os
import socket
from unittest.mock import patch

import pytest

from genrebench import InputError, predict, read, select
from genrebench.api.inputs import open_inputs
from genrebench.scale import cluster
from genrebench.scale.jobs import Job
from tests.predict.pages import Misbehaving

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    """A real scheduler, and two workers in processes of their own."""
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0}
    with (
        patch.dict(os.environ),  # Dask sets PYTHONHASHSEED and more, which would reach every later test
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, processes=True, **options) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


def test_a_cluster_gives_the_local_rows(cli, client, model, inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # which is not where the workers are
    address = client.scheduler.address
    local = predict("in", models=model)
    remote = predict("in", models=model, cluster=address)
    assert (remote.rows, remote.palettes, remote.skipped) == (local.rows, local.palettes, local.skipped)
    cli("predict", "in", "-m", "modern", "-o", "out", "--cluster", address)
    rerun = predict("in", "out", models=model)
    assert rerun.shards_reused == 6 and list(rerun) == local.rows


def test_a_hang_and_a_crash_cost_a_row_each_and_a_killed_worker_none(client, model, inputs, tmp_path):
    class ShortLimit(distributed.WorkerPlugin):
        def setup(self, worker):
            from genrebench.core import limits

            limits.MAX_PAGE_SECONDS = 2

    client.register_plugin(ShortLimit())
    predictor = Misbehaving([model])
    predictor.mark, predictor.dask_workers = tmp_path / "killed", set(client.run(os.getpid).values())
    job = Job(predictor, open_inputs(inputs), None, client.scheduler.address)
    rows = [row for batch in job.batches() for row in batch.rows()]
    local = predict(inputs, models=model).rows
    assert predictor.mark.exists() and set(client.run(os.getpid).values()) != predictor.dask_workers
    assert [row["reason"] for row in rows[3:5]] == ["timeout", "crash"]
    assert rows[:3] + rows[5:] == local[:3] + local[5:]


@pytest.mark.parametrize("quota", [None, 3])
def test_a_cluster_selects_the_same_pages(client, model, inputs, tmp_path, quota):
    options = {"model": model, "pages_per_genre": quota, "precision": 0.3}
    local = select(inputs, tmp_path / "local.jsonl", **options)
    select(inputs, tmp_path / "remote.jsonl", cluster=client.scheduler.address, **options)
    select(inputs, tmp_path / "shards", cluster=client.scheduler.address, **options)
    assert (tmp_path / "remote.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()
    assert len(list(read(tmp_path / "shards"))) == local.kept > 0


def test_an_address_with_no_scheduler_is_refused(model, inputs, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            predict(inputs, models=model, cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_a_malformed_address_is_refused_without_a_traceback_at_exit(cli, inputs):
    assert "tcp://HOST:PORT" in cli("predict", inputs, "--cluster", "127.0.0.1:port", status=2).stderr
