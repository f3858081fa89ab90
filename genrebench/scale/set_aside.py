"""Where the shards of earlier commands wait, in case a later one needs them."""

import filecmp
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path

from genrebench.core.progress import say

_NAME = "_set-aside"


class SetAside:
    """Beside the folder, as Polars and `datasets` would take them for a part of it. Inside, if it must be."""

    def __init__(self, folder: Path) -> None:
        real = folder.resolve()
        self._folder, inside = folder, folder / _NAME
        can_leave = os.access(real.parent, os.W_OK) and not os.path.ismount(real)
        self._path = real.with_name(real.name + _NAME) if can_leave else inside
        if can_leave and inside.is_dir():  # where version 0.1 kept them
            for file in list(inside.glob("*.old")):
                self._move_in(file, file.stem)
            _remove_if_empty(inside)

    def add(self, shards: Collection[Path], description: str, may_return: bool = True) -> None:
        for shard in shards:
            self._move_in(shard, shard.name if may_return else f"{shard.name}.outdated")
        if shards:
            say(f"{description} ({len(shards):,}) are now in {self._path}; you may delete it.")

    def bring_back(self, names: Collection[str]) -> None:
        for file in list(self._path.glob("*.old")):
            if file.stem in names and not (self._folder / file.stem).exists():
                shutil.move(file, self._folder / file.stem)
        _remove_if_empty(self._path)

    def _move_in(self, file: Path, name: str) -> None:
        """One of that name with other content stays, as the user may have added to it."""
        self._path.mkdir(exist_ok=True)
        target, numbers = self._path / f"{name}.old", count(2)
        while target.exists() and not filecmp.cmp(file, target, shallow=False):
            target = self._path / f"{name}.{next(numbers)}.old"
        shutil.move(file, target)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
