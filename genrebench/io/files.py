"""Write a file under a hidden name, so that it appears whole or not at all."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from genrebench.core.errors import InputError

StrPath = str | os.PathLike[str]

DRAFT_NAME = re.compile(r"\.genrebench-[0-9]+\.(?P<target>.+)", re.DOTALL)


def refuse_overlap(output: StrPath, inputs: Iterable[object]) -> None:
    """Refuse an output that is an input, or a folder that holds one."""
    target = Path(output).resolve()
    for source in inputs:
        if not isinstance(source, str | os.PathLike) or not os.path.exists(source):  # noqa: PTH110
            continue
        if Path(source).resolve().is_relative_to(target):
            raise InputError(f"{output} would replace the input {source}; choose another output.")


def names_folder(output: StrPath) -> bool:
    name = os.fspath(output)
    return name.endswith(("/", os.sep)) or not Path(name).suffix or Path(name).is_dir()


def check_place(output: StrPath) -> None:
    """Refuse a path where nothing can be written, before the work and not after it."""
    above = next(folder for folder in Path(output).absolute().parents if folder.exists())
    if not above.is_dir():
        raise InputError(f"{output} cannot be written, as {above} is a file; choose another output.")
    if not os.access(above, os.W_OK):
        raise InputError(f"{output} cannot be written, as {above} is read-only; choose another output.")


@contextmanager
def replacing_file(target: StrPath) -> Iterator[Path]:
    """Yield a draft path, which becomes the target only if the block ends well.

    The caller has claimed the target, or the folder that it is in: see `outputs`.
    """
    path = Path(target)
    if path.is_dir():
        raise InputError(f"{target} is a folder; give a file name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".genrebench-{os.getpid()}.{path.name}")  # the suffix still picks the format
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
