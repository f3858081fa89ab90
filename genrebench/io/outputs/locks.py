"""One writer for each output. The system frees the lock of a process that is killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from genrebench.core.errors import GenrebenchError

LOCK_SUFFIX = ".genrebench-lock"
PATIENCE_IN_SECONDS = 3.0  # the workers of a killed run need a moment to follow it


class OutputInUse(GenrebenchError):
    """Another process or thread has claimed the output."""


def lock_beside(output: Path) -> Path:
    return output.with_name(f".{output.name}{LOCK_SUFFIX}")


def is_held(lock_file: Path) -> bool:
    """Whether this thread has the lock."""
    from filelock import FileLock

    return FileLock(lock_file.resolve(), is_singleton=True).is_locked


@contextmanager
def locked(lock_file: Path, output: object, wait: bool = True) -> Iterator[bool]:
    """Yield whether the lock was newly taken, rather than held by this thread already."""
    from filelock import FileLock, Timeout  # a command without an output starts sooner

    new_folders = list(takewhile(lambda folder: not folder.exists(), lock_file.absolute().parents))
    lock = FileLock(lock_file.resolve(), is_singleton=True)
    try:
        lock.acquire(timeout=PATIENCE_IN_SECONDS if wait else 0)
    except Timeout:
        raise OutputInUse(
            f"Another genrebench is writing {output}; wait for it, or choose another output."
        ) from None
    is_new = lock.lock_counter == 1
    try:
        yield is_new
    finally:
        if is_new:
            # Removed while held: filelock makes a waiter who opened this file start again.
            with suppress(OSError):  # Windows refuses, and there filelock removes it
                lock_file.unlink()
        lock.release()
        with suppress(OSError):  # those that now hold the output stay
            for folder in new_folders:
                folder.rmdir()
