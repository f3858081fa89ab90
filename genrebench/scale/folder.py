"""A folder of predictions: one Parquet file a shard, named after all that decides its content."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from genrebench import __version__
from genrebench.core.errors import GenrebenchError
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.io.outputs import claim_folder
from genrebench.io.readers.addresses import Address, is_http
from genrebench.io.readers.file_systems import file_system
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote
from genrebench.scale.shards import Shard, ShardEnd
from genrebench.scale.summary import COUNTED_COLUMNS, Tally

KIND = "predictions"

_SET_ASIDE = "_set-aside"  # Parquet's readers pass over names that start so
_SHARD_NAME = re.compile(r".+-\d{5}-[0-9a-f]{16}(-cut)?\.parquet")


class ShardFolder:
    """Holds exactly the shards of one command. Those of earlier commands are set aside, never deleted."""

    def __init__(self, path: Path, shards: list[Shard], settings: str) -> None:
        self._path, self.draft = path, path / ".draft.parquet"
        self._names = {shard: _name(shard, settings) for shard in shards}
        self._set_aside_others()
        self.unfinished = [shard for shard, name in self._names.items() if not (path / name).exists()]
        self.finished = len(self._names) - len(self.unfinished)

    def keep_draft(self, end: ShardEnd) -> None:
        """The shard of a damaged file gets a name that a rerun does not take as finished."""
        name = self._names[end.shard]
        self.draft.replace(
            self._path / (name.removesuffix(".parquet") + "-cut.parquet" if end.damage else name)
        )

    def count_into(self, tally: Tally) -> None:
        for file in self._shard_files():
            try:
                with pq.ParquetFile(file) as shard:
                    table = shard.read(list(COUNTED_COLUMNS))
            except (pa.ArrowException, OSError):
                raise GenrebenchError(f"{file} is damaged; delete it and run the command again.") from None
            for row in table.group_by(list(COUNTED_COLUMNS)).aggregate([([], "count_all")]).to_pylist():
                tally.add(row, row["count_all"])

    def _shard_files(self) -> list[Path]:
        return [file for file in self._path.iterdir() if _SHARD_NAME.fullmatch(file.name)]

    def _set_aside_others(self) -> None:
        aside, wanted = self._path / _SET_ASIDE, set(self._names.values())
        for draft in self._path.glob(".*draft.parquet"):  # of a run that was killed
            draft.unlink()
        if others := [file for file in self._shard_files() if file.name not in wanted]:
            aside.mkdir(exist_ok=True)
            for file in others:
                file.replace(aside / f"{file.name}.old")
            say(f"Shards of other inputs or models ({len(others):,}) are now in {aside}; you may delete it.")
        for file in list(aside.glob("*.old")):
            if file.stem in wanted:
                file.replace(self._path / file.stem)


@contextmanager
def open_shard_folder(folder: StrPath, shards: list[Shard], settings: str) -> Iterator[ShardFolder]:
    """`settings` stands for the models and the options."""
    with claim_folder(folder, KIND) as path:
        yield ShardFolder(path, shards, settings)


def _name(shard: Shard, settings: str) -> str:
    first = shard.sources[0]
    inputs = [
        (s.name, s.row_groups, s.label, s.split, s.input, s.column_names, _version(s)) for s in shard.sources
    ]
    digest = hashlib.sha256(repr((__version__, settings, shard.sample, inputs)).encode()).hexdigest()
    title = re.sub(r"[^A-Za-z0-9.]+", "-", first.name)[-80:].strip(".-") or "pages"
    return f"{title}-{first.row_groups.start if first.row_groups else 0:05}-{digest[:16]}.parquet"


def _version(source: Source) -> object:
    """Where a source is, and something that changes when it does."""
    if source.version:
        return source.version
    if isinstance(source.location, Address) and is_http(source.location):
        from genrebench.io.readers.download import Download

        with Download(source.location) as download:
            return source.location, download.version
    if is_remote(source.location):
        system, remote_path = file_system(source.location)
        return source.location, system.ukey(remote_path)
    path = Path(source.location).resolve()
    files = (file for file in sorted(path.rglob("*")) or [path] if file.is_file())
    # Merely reading a crawl rewrites SQLite's index and makes an empty log. A filled log holds new pages.
    stats = ((os.fspath(file), file.stat()) for file in files if not file.name.endswith("-shm"))
    return [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats if stat.st_size]
