"""Writing outputs so that nothing the user has is ever lost."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from genrebench.core.errors import InputError

StrPath = str | os.PathLike[str]

_OWNER_FILE = ".genrebench"
_DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def refuse_overlap(output: StrPath, inputs: Iterable[object]) -> None:
    """Refuse an output that is an input, or a folder that holds one."""
    target = Path(output).resolve()
    for source in inputs:
        if not isinstance(source, str | os.PathLike) or not os.path.exists(source):  # noqa: PTH110
            continue
        if Path(source).resolve().is_relative_to(target):
            raise InputError(f"{output} would replace the input {source}; choose another output.")


def check_place(output: StrPath) -> None:
    """Refuse a path where nothing can be written, before the work and not after it."""
    above = next(folder for folder in Path(output).absolute().parents if folder.exists())
    if not above.is_dir():
        raise InputError(f"{output} cannot be written, as {above} is a file; choose another output.")
    if not os.access(above, os.W_OK):
        raise InputError(f"{output} cannot be written, as {above} is read-only; choose another output.")


def check_folder(folder: StrPath, kind: str) -> None:
    """Refuse a folder unless it is new, empty, or an earlier output of this kind."""
    path = Path(folder)
    if not path.exists():
        check_place(folder)
        return
    if not path.is_dir():
        raise InputError(f"{folder} is a file; give a folder for the {kind}.")
    owner = path / _OWNER_FILE
    if owner.is_file() and owner.read_text("utf-8").strip() == kind:
        return
    unwritten = (
        {_OWNER_FILE} if owner.is_file() and not owner.stat().st_size else set()
    )  # as a full disk leaves it
    if any(entry.name not in _DESKTOP_LITTER | unwritten for entry in path.iterdir()):
        raise InputError(f"{folder} holds files that are no genrebench {kind}; choose a new or empty folder.")


def claim_folder(folder: StrPath, kind: str) -> Path:
    """Make or reopen an output folder that is filled in place."""
    check_folder(folder, kind)
    path = Path(folder)
    path.mkdir(parents=True, exist_ok=True)
    owner = path / _OWNER_FILE
    if not owner.exists() or not owner.stat().st_size:
        owner.write_text(f"{kind}\n", "utf-8")
    return path


@contextmanager
def replacing_file(target: StrPath) -> Iterator[Path]:
    """Yield a draft path, which becomes the target only if the block ends well."""
    path = Path(target)
    if path.is_dir():
        raise InputError(f"{target} is a folder; give a file name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing_folder(target: StrPath, kind: str) -> Iterator[Path]:
    """Yield a draft folder, which becomes the target only if the block ends well.

    Entries of the old folder that the draft does not have, such as notes and verdicts, are kept.
    """
    path = Path(target).resolve()
    draft, old = (path.with_name(f".{path.name}.{stage}") for stage in ("draft", "old"))
    _finish_swap(path, old)
    check_folder(target, kind)
    shutil.rmtree(draft, ignore_errors=True)
    try:
        yield claim_folder(draft, kind)
        if path.exists():
            path.rename(old)
        draft.rename(path)
    finally:
        _finish_swap(path, old)
        shutil.rmtree(draft, ignore_errors=True)


def _finish_swap(path: Path, old: Path) -> None:
    """Complete or undo a swap, also one that a killed process left halfway."""
    if not old.exists():
        return
    if not path.exists():
        old.rename(path)
        return
    for entry in old.iterdir():
        if not (path / entry.name).exists():
            entry.rename(path / entry.name)
    shutil.rmtree(old)
