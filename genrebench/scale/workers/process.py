"""A worker: a process that applies one function to batches of pages, and may die without harm.

The pools of `multiprocessing`, and those built on it such as Pebble and loky, do not fit. They rerun an
unguarded script or reload the models, and refuse to start inside the workers of Dask and `datasets`.
"""

import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from typing import IO, Any, NamedTuple

from genrebench.core.errors import GenrebenchError, UnreadablePage
from genrebench.scale.workers.task import Note, ReadByWorker, Task

CAN_FORK = sys.platform == "linux"  # a fork shares the loaded model and code, but is unsafe on macOS

_MOST_GROWTH_BYTES = 4 * 2**30
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# A fork must not copy the pipes of a worker that another thread is starting, or a half-loaded library.
_starting = threading.Lock()


class _Signal(Enum):
    NEXT = "read and handle the next batch"
    END = "there is none"


class _Inherited(NamedTuple):
    key: int


@contextmanager
def start_workers(task: Task, count: int, in_memory: Sequence[Any]) -> Iterator[list["Worker"]]:
    """`in_memory` are batches that exist already. A fork inherits them, so they need not be sent."""
    fork = CAN_FORK and not task.has_network
    if fork:
        with _starting:
            task.warm_up()
    workers: list[Worker] = []
    try:
        workers.extend(Worker(task, fork, in_memory) for _ in range(count))
        yield workers
    finally:
        for worker in workers:
            worker.release()


class Worker:
    def __init__(self, task: Task, fork: bool, in_memory: Sequence[Any] = ()) -> None:
        self._inherited = {id(batch): batch for batch in in_memory if fork}
        self._task, self._fork = task, fork
        self._closed = False
        self._process: _Forked | subprocess.Popen[bytes] | None = None
        self._start()

    def apply(self, argument: Any) -> Any:
        """As `Task.apply`. A death may be no fault of the page, so only a second one counts."""
        result = self._exchange(argument)
        is_crash = isinstance(result, UnreadablePage) and result.reason == "crash"
        return self._exchange(argument) if is_crash else result

    def read(self, work: ReadByWorker) -> Iterator[Any]:
        """The result for each batch that the worker reads. It goes on only when it is asked to."""
        result = self._exchange(work)
        while result is not _Signal.END:
            yield result
            result = self._exchange(_Signal.NEXT)

    def close(self) -> None:
        """Stop at once. Another thread may be waiting for it."""
        with _starting:
            self._closed = True
            if self._process:
                self._process.kill()

    def release(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            with suppress(OSError):  # a batch may be stuck in the buffer
                self._batches.close()
            self._results.close()

    def _check_open(self) -> None:
        if self._closed:
            raise GenrebenchError("The work was stopped.")

    def _start(self) -> None:
        with _starting:
            self._check_open()
            self._process = _Forked(self._task, self._inherited) if self._fork else _spawn(self._task)
        assert self._process.stdin and self._process.stdout
        self._batches, self._results = self._process.stdin, self._process.stdout
        self._ready = self._fork

    def _exchange(self, request: Any) -> Any:
        if not self._process:
            self._start()
        if not self._ready:
            self._hand_over_task()
        if id(request) in self._inherited:
            request = _Inherited(id(request))
        started = time.monotonic()
        try:
            pickle.dump(request, self._batches, pickle.HIGHEST_PROTOCOL)  # large pages go out uncopied
            self._batches.flush()
            return pickle.load(self._results)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.release()
            self._check_open()
            return UnreadablePage("timeout" if time.monotonic() - started >= self._task.seconds else "crash")

    def _hand_over_task(self) -> None:
        import cloudpickle  # also carries functions that a script or notebook defined

        try:
            cloudpickle.dump(self._task, self._batches)
            self._batches.flush()
            self._ready = pickle.load(self._results)
        except (EOFError, OSError):
            raise GenrebenchError("A worker process could not start; see its message above.") from None


class _Forked:
    """A forked worker, with as much of `Popen` as is needed."""

    def __init__(self, task: Task, inherited: dict[int, Any]) -> None:
        (batches_in, batches_out), (results_in, results_out) = _wide_pipe(), _wide_pipe()
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        # Python warns of any thread. Should the child inherit a held lock, its page is timed out and retried.
        with warnings.catch_warnings(action="ignore"):
            self._pid = os.fork()
        if not self._pid:
            try:
                _starting.release()
                os.close(batches_out)
                os.close(results_in)
                _use_one_thread()
                _cap_memory()
                _serve(task, inherited, os.fdopen(batches_in, "rb"), os.fdopen(results_out, "wb"))
            finally:
                os._exit(0)
        os.close(batches_in)
        os.close(results_out)
        self.stdin, self.stdout = os.fdopen(batches_out, "wb"), os.fdopen(results_in, "rb")

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> None:
        with suppress(ChildProcessError):
            os.waitpid(self._pid, 0)


def _wide_pipe() -> tuple[int, int]:
    import fcntl

    ends = os.pipe()
    with suppress(OSError):  # past the user's quota, the default size does too
        fcntl.fcntl(ends[0], fcntl.F_SETPIPE_SZ, 2**20)
    return ends


def _use_one_thread() -> None:
    from threadpoolctl import threadpool_limits

    os.environ.update(_ONE_THREAD)
    threadpool_limits(1)


def _cap_memory() -> None:
    """A page that swells in the parser must not take the machine's memory before its time is up."""
    import resource

    with suppress(OSError, ValueError):  # the user's own limit may be lower
        in_use = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (in_use + _MOST_GROWTH_BYTES,) * 2)


def _spawn(task: Task) -> "subprocess.Popen[bytes]":
    threads = {} if task.has_network else _ONE_THREAD
    environment = os.environ | threads | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve_parent; serve_parent()"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def serve_parent() -> None:
    """The life of a spawned worker."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land among the results
    with suppress(EOFError, BrokenPipeError):
        task = pickle.load(sys.stdin.buffer)
        task.warm_up()
        if sys.platform == "linux" and not task.has_network:  # a GPU's driver reserves far more
            _cap_memory()
        _send(results, True)
        _serve(task, {}, sys.stdin.buffer, results)


def _serve(task: Task, inherited: dict[int, Any], batches: IO[bytes], results: IO[bytes]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork inherits the parent's handlers
    faulthandler.disable()
    gc.freeze()
    die_after = _new_watchdog()
    items: Iterator[Any] = iter(())
    while True:
        request = pickle.load(batches)
        if isinstance(request, _Inherited):
            request = inherited[request.key]
        if isinstance(request, ReadByWorker):
            items, request = iter(request.items), _Signal.NEXT
        result = request = _read_next(items) if request is _Signal.NEXT else request
        if not isinstance(request, Note | Exception | _Signal):
            die_after(task.seconds)
            result = task.apply(request)
            die_after(0)
        try:
            _send(results, result)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            _send(results, GenrebenchError(f"A result cannot leave its worker: {error}."))


def _read_next(items: Iterator[Any]) -> Any:
    try:
        return next(items, _Signal.END)
    except Exception:  # the parent then reads from here on, and meets the error where it can be raised
        return UnreadablePage("error")


def _new_watchdog() -> Callable[[float], object]:
    """Both kinds end the process without Python's help, which a stuck parser would never give."""
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        return lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    return lambda seconds: (
        faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
        if seconds
        else faulthandler.cancel_dump_traceback_later()
    )


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()
