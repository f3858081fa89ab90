"""Run the command in a process of its own, forked from one that has the large libraries loaded.

Importing them is most of a short command's time. genrebench itself is imported anew for each command.
"""

import gc
import json
import os
import runpy
import signal
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

SECONDS = 600

_LIBRARIES = """jinja2 matplotlib.figure numba pyarrow.parquet pydantic scipy.stats sklearn.linear_model
    sklearn.model_selection sklearn.svm sklearn.tree tldextract typer""".split()
# Variables that Python or those libraries read as they start, which a fork would be too late for.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "HOME", "TMP", "XDG_", "NUMBA_", "OMP_", "OPENBLAS_", "MPL")


def run_afresh(arguments, **options):
    command = [sys.executable, "-m", "genrebench", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=SECONDS, **options)


class ForkServer:
    def __init__(self):
        self._process = None
        self._in_use = Lock()
        self._start_settings = _start_settings()

    def can_run(self, options):
        is_as_started = options.keys() <= {"cwd"} and _start_settings() == self._start_settings
        return sys.platform == "linux" and is_as_started and not self._in_use.locked()

    def run(self, arguments, cwd="."):
        with self._in_use, TemporaryDirectory() as folder:
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            outputs = [str(Path(folder, name)) for name in ("stdout", "stderr")]
            order = {"arguments": arguments, "cwd": str(Path(cwd).resolve()), "outputs": outputs}
            print(json.dumps(order | {"environment": dict(os.environ)}), file=self._process.stdin, flush=True)
            status = int(self._process.stdout.readline())
            stdout, stderr = (Path(path).read_text("utf-8") for path in outputs)
            return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def close(self):
        if self._process:
            self._process.communicate()


def _start_settings():
    return {name: value for name, value in os.environ.items() if name.startswith(_READ_AT_START)}


def _serve():
    for name in _LIBRARIES:
        import_module(name)
    import_module("numba").njit(lambda: 0)()  # its first function sets the compiler up
    gc.freeze()
    for line in sys.stdin:
        if not (child := os.fork()):
            _become_command(**json.loads(line))
            return
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _become_command(arguments, cwd, environment, outputs):
    for number, path in enumerate([os.devnull, *outputs]):
        with Path(path).open("wb" if number else "rb") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    signal.alarm(SECONDS)
    sys.path.insert(0, cwd)  # as `python -m` does
    sys.argv[1:] = arguments
    runpy.run_module("genrebench", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve()
