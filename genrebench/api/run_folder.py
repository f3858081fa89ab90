"""The folder of a `run`, which remembers what each finished step was made from."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from genrebench import __version__
from genrebench.core.errors import InputError
from genrebench.core.progress import say
from genrebench.io.files import StrPath, replacing_file
from genrebench.io.outputs import claim_file, claim_folder
from genrebench.io.outputs.kinds import REPORT_FILE, report_kind

FORMAT_VERSION = 1

_STEPS_FILE = "run.json"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._made_from = self._read_steps()

    def make(self, name: str, ingredients: object, write: Callable[[Path], object]) -> Path:
        """Write the entry `name`, unless it is there and was made from the same ingredients."""
        target = self.path / name
        digest = hashlib.sha256(repr((__version__, ingredients)).encode(errors="replace")).hexdigest()
        if target.exists() and self._made_from.get(name) == digest:
            say(f"{target} is up to date.")
            return target
        self._note(name, None)  # a kill after the writing must not leave the old digest on a new file
        write(target)
        self._note(name, digest)
        return target

    def discard(self, names: Iterable[str]) -> None:
        """Remove files of an earlier run that this one did not make, as they would pass for this one's."""
        for name in self._made_from.keys() & names:
            (self.path / name).unlink(missing_ok=True)

    def _note(self, name: str, digest: str | None) -> None:
        self._made_from[name] = digest
        with replacing_file(self.path / _STEPS_FILE) as draft:
            draft.write_text(
                json.dumps({"format_version": FORMAT_VERSION, "steps": self._made_from}), "utf-8"
            )

    def _read_steps(self) -> dict[str, str | None]:
        try:
            stored = json.loads((self.path / _STEPS_FILE).read_bytes())
            if stored["format_version"] <= FORMAT_VERSION:
                return dict(stored["steps"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return {}  # every step after the crawl can be done again
        raise InputError(
            f"{self.path} was written by a newer genrebench; upgrade genrebench to go on with it."
        )


@contextmanager
def open_run(output: StrPath) -> Iterator[RunFolder]:
    with claim_folder(output, "run") as path, claim_file(path / REPORT_FILE, report_kind("run")):
        yield RunFolder(path)
