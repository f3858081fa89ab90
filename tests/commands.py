"""Run Python in a process of its own, forked from one that has the large libraries loaded.

Importing them is most of a short command's time. genrebench itself is imported anew each time, and so are
the libraries that read the Hub's variables as they load.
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
from types import ModuleType

SECONDS = 600

_LIBRARIES = """asyncio filelock fsspec jinja2 matplotlib.backends.backend_svg matplotlib.figure
    matplotlib.style numba pyarrow.dataset pyarrow.parquet pydantic scipy.stats sklearn.feature_extraction
    sklearn.linear_model sklearn.model_selection sklearn.naive_bayes sklearn.pipeline sklearn.svm sklearn.tree
    tldextract tqdm.auto typer yaml""".split()
# Variables that Python or those libraries read as they start, which a fork would be too late for.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "HOME", "TMP", "XDG_", "NUMBA_", "OMP_", "OPENBLAS_", "MPL")


def run_python(*arguments, **options):
    """Like `subprocess.run` on `python -m MODULE`, `python -c CODE` or `python SCRIPT`, with output kept.

    With any option but `cwd` and `env`, the interpreter is a new one.
    """
    arguments = list(map(str, arguments))
    if fork_server.can_run(options):
        return fork_server.run(arguments, **options)
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=SECONDS, **options)


def collect_garbage_rarely():
    """Each collection walks through the objects of every library, which is slow and seldom frees any."""
    gc.freeze()
    gc.set_threshold(50_000)


class _ForkServer:
    def __init__(self):
        self._process = None
        self._in_use = Lock()
        self._environment = {}

    def keep_environment(self):
        """The server starts on first use, when a test may have changed a variable."""
        self._environment = dict(os.environ)

    def can_run(self, options):
        is_as_started = _start_settings(options.get("env", os.environ)) == _start_settings(self._environment)
        is_free = sys.platform == "linux" and not self._in_use.locked()
        return is_free and is_as_started and options.keys() <= {"cwd", "env"}

    def run(self, arguments, cwd=".", env=os.environ):
        with self._in_use, TemporaryDirectory() as folder:
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", __file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                env=self._environment,
            )
            outputs = [str(Path(folder, name)) for name in ("stdout", "stderr")]
            order = {"arguments": arguments, "cwd": str(Path(cwd).resolve()), "outputs": outputs}
            print(json.dumps(order | {"environment": dict(env)}), file=self._process.stdin, flush=True)
            status = int(self._process.stdout.readline())
            stdout, stderr = (Path(path).read_text("utf-8") for path in outputs)
            return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def close(self):
        if self._process:
            self._process.communicate()


fork_server = _ForkServer()


def _start_settings(environment):
    return {name: value for name, value in environment.items() if name.startswith(_READ_AT_START)}


def _serve():
    collect_garbage_rarely()
    for name in _LIBRARIES:
        import_module(name)
    # Both set themselves up on first use.
    import_module("numba").njit(lambda: 0)()
    import_module("pydantic").TypeAdapter(int)
    assert not {"genrebench", "huggingface_hub"} & sys.modules.keys()
    gc.freeze()
    for line in sys.stdin:
        if not (child := os.fork()):
            _become_program(**json.loads(line))
            return
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _become_program(arguments, cwd, environment, outputs):
    for number, path in enumerate([os.devnull, *outputs]):
        with Path(path).open("wb" if number else "rb") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    signal.alarm(SECONDS)
    match arguments:
        case ["-m", module, *words]:
            sys.path.insert(0, cwd)
            sys.argv[1:] = words
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code, *words]:
            sys.path.insert(0, cwd)
            sys.argv[:] = ["-c", *words]
            sys.modules["__main__"] = main = ModuleType("__main__")
            exec(code, vars(main))
        case [script, *_]:
            sys.path.insert(0, str(Path(script).resolve().parent))
            sys.argv[:] = arguments
            runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    _serve()
