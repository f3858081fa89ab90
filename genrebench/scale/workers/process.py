"""A worker: a process that applies one function to batches of pages, and may die without harm.

`multiprocessing` does not fit. It reruns an unguarded script, refuses to start inside the workers of Dask
and `datasets`, and a pool cannot say which page took a process down.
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
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from genrebench.core.errors import GenrebenchError, UnreadablePage
from genrebench.core.kernels import expect_work
from genrebench.core.page import Page

CAN_FORK = sys.platform == "linux"  # a fork shares the loaded model and code, but is unsafe on macOS

_MOST_GROWTH_BYTES = 4 * 2**30
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_SAMPLE_TEXT = "This is a page of the kind that people write, and it has a few words in it. " * 8
_SAMPLE_PAGES = (
    Page("", f"<title>A page</title><p class=a>{_SAMPLE_TEXT}</p>".encode(), url="https://example.org/a"),
    Page("", text=_SAMPLE_TEXT),
)
# A fork must not copy the pipes of a worker that another thread is starting, or a half-loaded library.
_starting = threading.Lock()


@dataclass(frozen=True)
class Task:
    function: Callable[[Page], Any]
    seconds: float  # allowed for one page

    def apply(self, page: Page) -> Any:
        """The function's result, or the error that stands for it."""
        try:
            return self.function(page)
        except GenrebenchError as error:
            return error.with_traceback(None)
        except MemoryError:
            return UnreadablePage("too_large")
        except ImportError as error:
            return GenrebenchError(f"A library cannot be loaded ({error}); install genrebench again.")
        except Exception as error:
            failure = UnreadablePage("error")
            failure.add_note(f"{type(error).__name__}: {error}")
            return failure

    def warm_up(self) -> None:
        """Load and compile what the function needs, so that no page's clock runs meanwhile."""
        expect_work()
        with _starting:
            for page in _SAMPLE_PAGES:
                self.apply(page)


class Worker:
    def __init__(self, task: Task, fork: bool = CAN_FORK) -> None:
        self._task, self._fork = task, fork
        self._closed = False
        self._process: _Forked | subprocess.Popen[bytes] | None = None
        self._start()

    def run(self, pages: list[Page]) -> list[Any]:
        """A result for each page. After a death, each page is tried alone to find the one to blame."""
        results = self._exchange(pages)
        if isinstance(results, list):
            return results
        if len(pages) == 1 and results.reason == "timeout":
            return [results]
        alone = (self._exchange([page]) for page in pages)
        return [result[0] if isinstance(result, list) else result for result in alone]

    def close(self) -> None:
        """Stop at once. Another thread may be in `run`."""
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

    def _start(self) -> None:
        with _starting:
            if self._closed:
                raise GenrebenchError("The work was stopped.")
            self._process = _Forked(self._task) if self._fork else _spawn()
        assert self._process.stdin and self._process.stdout
        self._batches, self._results = self._process.stdin, self._process.stdout
        self._ready = self._fork

    def _exchange(self, pages: list[Page]) -> list[Any] | UnreadablePage:
        if not self._process:
            self._start()
        if not self._ready:
            self._hand_over_task()
        started = time.monotonic()
        try:
            pickle.dump(pages, self._batches, pickle.HIGHEST_PROTOCOL)  # large pages go out uncopied
            self._batches.flush()
            return pickle.load(self._results)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.release()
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

    def __init__(self, task: Task) -> None:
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
                _serve(task, os.fdopen(batches_in, "rb"), os.fdopen(results_out, "wb"))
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


def _spawn() -> "subprocess.Popen[bytes]":
    environment = os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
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
        if sys.platform == "linux":
            _cap_memory()
        _send(results, True)
        _serve(task, sys.stdin.buffer, results)


def _serve(task: Task, batches: IO[bytes], results: IO[bytes]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork inherits the parent's handlers
    faulthandler.disable()
    gc.freeze()
    die_after = _new_watchdog()
    while True:
        done = []
        for page in pickle.load(batches):
            die_after(task.seconds)
            done.append(task.apply(page))
        die_after(0)
        try:
            _send(results, done)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            _send(results, [GenrebenchError(f"A result cannot leave its worker: {error}.")] * len(done))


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
