"""Run shards on a Dask cluster. Its workers need genrebench and the inputs, but not the output."""

import pickle
import warnings
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.core.progress import say
from genrebench.scale.predicting import Step, predict_batches
from genrebench.scale.shards import Shard
from genrebench.scale.workers import ReadByWorker

_SHARDS_AHEAD = 4  # for each thread of the cluster
_SECONDS_TO_CONNECT = 15


def run_on_cluster(step: Step, shards: list[Shard], address: str) -> Iterator[Any]:
    """Each shard's results and its end, in order. Dask runs the shards of a lost worker again."""
    if not shards:
        return
    with _connected(address) as client:
        # Sent as a task, since data that is scattered would be lost with the workers that hold it.
        with warnings.catch_warnings(action="ignore"):  # of the task's size
            shared = client.submit(pickle.loads, pickle.dumps(step), pure=False)
        waiting, running = iter(shards), deque[Any]()
        for _ in shards:
            room = _SHARDS_AHEAD * max(sum(client.nthreads().values()), 1) - len(running)
            for shard in islice(waiting, max(room, 0)):
                running.append(client.submit(_run_shard, shared, shard, pure=False))
            yield from running.popleft().result()


def _run_shard(step: Step, shard: Shard) -> list[Any]:
    return list(predict_batches(step, [ReadByWorker(shard)], jobs=1))


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError(
            "--cluster needs Dask; in genrebench's checkout, run: pip install '.[cluster]'"
        ) from None
    try:
        get_address_host_port(address)  # a client that is given a malformed address hangs at exit
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address}; give it as tcp://HOST:PORT.") from None
    with client:
        if not client.nthreads():
            say(f"Waiting for workers to join {address}.")
        try:
            yield client
        except InputError as error:
            raise InputError(f"On a worker: {error} Workers must see the inputs at the same paths.") from None
        except (KilledWorker, CancelledError, ImportError) as error:
            raise GenrebenchError(
                f"The cluster at {address} failed ({type(error).__name__}); check that it is up and that its "
                "workers have this version of genrebench and enough memory."
            ) from error
