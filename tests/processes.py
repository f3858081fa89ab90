"""Make a process hang, and find those that tests or the product left running."""

import ctypes
import sys
import time
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36
# The standard library's and loky's helpers, which are meant to last as long as the program that uses them.
_HELPERS = ("resource_tracker import main", "forkserver import main")


def hang():
    """Stay in C for ever with the GIL held, as a stuck parser does. No Python signal handler gets to run."""
    if sys.platform == "linux":  # a deadlock costs no CPU time
        lock, mutex = ctypes.PyDLL(None).pthread_mutex_lock, (ctypes.c_int64 * 8)()
        lock(mutex)
        lock(mutex)
    sum(range(10**15))


def adopt_orphans():
    """On Linux, a process whose parent has ended then still counts as a child of this one."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def living_children(patience=0):
    """The command line of each descendant that does not end within so many seconds."""
    deadline = time.monotonic() + patience
    while (found := list(_command_lines())) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def _command_lines():
    me = psutil.Process()
    for child in me.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            command = " ".join(child.cmdline())
            is_helper = child.ppid() == me.pid and any(helper in command for helper in _HELPERS)
            if child.status() != psutil.STATUS_ZOMBIE and not is_helper:
                yield f"{child.pid} {command}"
