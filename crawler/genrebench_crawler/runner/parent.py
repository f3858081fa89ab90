"""Run a spider in a process of its own, so that any script or notebook can, as often as it likes."""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from genrebench.core.errors import GenrebenchError
from genrebench.core.progress import say

_SECONDS_TO_STOP = 2


class Notice(NamedTuple):
    """For the user, where an item is for the caller."""

    text: str


def run_spider(name: str, **arguments: Any) -> Generator[Any, None, None]:
    """Yield the spider's items. It is stopped when they are no longer read, which a crawl is made to bear."""
    command = [sys.executable, "-P", "-m", "genrebench_crawler.runner.child"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with TemporaryFile() as log:
        child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment
        )
        assert child.stdin and child.stdout
        try:
            pickle.dump((name, arguments), child.stdin)
            child.stdin.flush()
            while (item := pickle.load(child.stdout)) is not None:
                if isinstance(item, Exception):
                    raise item
                if isinstance(item, Notice):
                    say(item.text)
                else:
                    yield item
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            status = child.wait()
            log.seek(0)
            output = log.read().decode("utf-8", "replace").strip()
            cause = output.rpartition("\n")[2] or f"status {status}"
            error = GenrebenchError(
                f"The crawler stopped unexpectedly ({cause}); run the same command again."
            )
            error.add_note(output)
            raise error from None
        finally:
            _stop(child)


def _stop(child: "subprocess.Popen[bytes]") -> None:
    """The end of its input tells the child to end its parser and itself."""
    assert child.stdin
    try:
        with suppress(BrokenPipeError, subprocess.TimeoutExpired):
            child.stdin.close()
            child.wait(_SECONDS_TO_STOP)
    finally:
        child.kill()
        with suppress(BrokenPipeError), child:
            pass  # closes the pipes and waits
