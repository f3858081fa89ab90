"""Check, lock and clear an output. Each is checked again under the lock, as another writer may have won."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath, check_place
from genrebench.io.outputs.kinds import FileKind
from genrebench.io.outputs.leftovers import (
    clear_drafts,
    clear_inside,
    draft_folder,
    old_folder,
    settle_replacement,
)
from genrebench.io.outputs.locks import is_held, lock_beside, locked

_KIND_FILE = ".genrebench"
_LOCK_FILE = ".lock"
DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_MADE_BY_RUN = {"benchmark", "evaluation.json", "palette.model", "predictions.parquet"}


def check_file(output: StrPath, kind: FileKind) -> None:
    """Refuse a file unless it is new, empty, or an earlier output of this kind."""
    path = Path(output)
    if path.is_dir():
        raise InputError(f"{output} is a folder; give a file name.")
    kind.check_name(output)
    _refuse_part_of_run(output)
    check_place(output)
    if path.exists() and not (path.is_file() and (not path.stat().st_size or kind.recognises(path))):
        raise InputError(f"{output} {kind.refusal}")


def check_folder(output: StrPath, kind: str) -> None:
    """Refuse a folder unless it is new, empty, or an earlier output of this kind."""
    path = Path(output)
    _refuse_part_of_run(output)
    if not path.exists():
        check_place(output)
        return
    if not path.is_dir():
        raise InputError(f"{output} is a file; give a folder for the {kind}.")
    marked = kind_of_folder(path)
    contents = {entry.name for entry in path.iterdir()} - DESKTOP_LITTER - {_KIND_FILE, _LOCK_FILE}
    if marked != kind and (marked or contents):
        raise InputError(f"{output} holds files that are no genrebench {kind}; choose a new or empty folder.")


@contextmanager
def claim_file(output: StrPath | None, kind: FileKind) -> Iterator[None]:
    """Claim a file. None, for an output that was not asked for, claims nothing."""
    if output is None:
        yield
        return
    check_file(output, kind)
    with locked(lock_beside(Path(output)), output) as is_new:
        if is_new:
            check_file(output, kind)
            clear_drafts(Path(output))
        yield


@contextmanager
def claim_folder(output: StrPath, kind: str, is_one_table: bool = False) -> Iterator[Path]:
    """Make or reopen a folder that is filled in place. Its lock is inside, as its parent may be read-only."""
    path = Path(output)
    check_folder(output, kind)
    check_place(path / _LOCK_FILE)
    with locked(path / _LOCK_FILE, output) as is_new:
        if is_new:
            check_folder(output, kind)
            (_mark_by_name if is_one_table else _mark)(path, kind)
            clear_inside(path)
        yield path


@contextmanager
def claim_for_replacing(output: StrPath, kind: str) -> Iterator[None]:
    """Claim a folder that `replacing_folder` will replace. Until then the old one can be read."""
    path = Path(output).resolve()
    check_folder(output, kind)
    check_place(path)
    with locked(lock_beside(path), output) as is_new:
        if is_new:
            settle_replacement(path)
            check_folder(output, kind)
        yield


@contextmanager
def replacing_folder(output: StrPath, kind: str) -> Iterator[Path]:
    """Claim a folder and yield a draft, which takes its place only if the block ends well.

    Entries of the old folder that the draft does not have, such as notes and verdicts, are kept.
    """
    path = Path(output).resolve()
    draft = draft_folder(path)
    with claim_for_replacing(output, kind):
        try:
            draft.mkdir()
            _mark(draft, kind)
            yield draft
            if path.exists():
                check_folder(output, kind)  # a command that fills folders in place may have begun one here
                path.rename(old_folder(path))
            draft.rename(path)
        finally:
            settle_replacement(path)


def _refuse_part_of_run(output: StrPath) -> None:
    """The next `run` would take it for its own result, or replace it."""
    path = Path(output).resolve()
    if (
        path.name in _MADE_BY_RUN
        and kind_of_folder(path.parent) == "run"
        and not is_held(path.parent / _LOCK_FILE)
    ):
        raise InputError(f"{output} belongs to a run, and only `run` writes it; choose another output.")


def kind_of_folder(folder: Path) -> str:
    """Empty if the folder is unmarked, also where a full disk left the mark unwritten."""
    mark = folder / _KIND_FILE
    if not mark.is_file():
        return ""
    named = (file.suffix.removeprefix(".") for file in folder.glob(f"{_KIND_FILE}.*"))
    return mark.read_text("utf-8", "replace").strip() or next(named, "")


def _mark_by_name(folder: Path, kind: str) -> None:
    """Polars takes every file in a folder for a part of the table, unless it is empty."""
    (folder / _KIND_FILE).touch()
    (folder / f"{_KIND_FILE}.{kind}").touch()
    (folder / _KIND_FILE).write_bytes(b"")  # last, as version 0.1 named the kind here


def _mark(folder: Path, kind: str) -> None:
    if not kind_of_folder(folder):
        (folder / _KIND_FILE).write_text(f"{kind}\n", "utf-8")
