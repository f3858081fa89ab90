"""Clear what a killed command left: its lock, its drafts, and a folder that it had half replaced."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from genrebench.io.files import DRAFT_NAME
from genrebench.io.outputs.locks import LOCK_SUFFIX, OutputInUse, lock_beside, locked


def draft_folder(output: Path) -> Path:
    return output.with_name(f".{output.name}.draft")


def old_folder(output: Path) -> Path:
    """Where a folder waits while its draft takes its place."""
    return output.with_name(f".{output.name}.old")


def clear_drafts(file: Path) -> None:
    """The caller holds the file's lock. Version 0.1 named a draft after its process alone."""
    draft_name = re.compile(rf"\.(genrebench-)?[0-9]+\.{re.escape(file.name)}")
    with suppress(OSError):  # another user's, or in a folder that cannot be listed
        for name in filter(draft_name.fullmatch, os.listdir(file.parent)):  # noqa: PTH208
            (file.parent / name).unlink()


def clear_inside(folder: Path) -> None:
    """The caller holds the folder's lock. Another command may be at work on one file in it."""
    names = set()
    for entry in folder.glob(".*"):
        if draft := DRAFT_NAME.fullmatch(entry.name):
            names.add(draft["target"])
        elif entry.name.endswith(LOCK_SUFFIX):
            names.add(entry.name[1:].removesuffix(LOCK_SUFFIX))
    for output in (folder / name for name in names):
        with suppress(OutputInUse), locked(lock_beside(output), output, wait=False) as is_new:
            if is_new:
                clear_drafts(output)
                settle_replacement(output)


def settle_replacement(folder: Path) -> None:
    """Complete or undo the replacing of a folder. Entries that only the old one has are kept."""
    old = old_folder(folder)
    if old.is_dir() and not folder.exists():
        old.rename(folder)
    elif old.is_dir():
        for entry in old.iterdir():
            if not (folder / entry.name).exists():
                entry.rename(folder / entry.name)
        shutil.rmtree(old)
    shutil.rmtree(draft_folder(folder), ignore_errors=True)
