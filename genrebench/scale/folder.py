"""A folder of results: one file a shard, named after all that decides its content."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from genrebench import __version__
from genrebench.io.files import StrPath
from genrebench.io.outputs import claim_folder
from genrebench.io.readers.addresses import Address, is_http
from genrebench.io.readers.file_systems import file_system
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote
from genrebench.scale.set_aside import SetAside
from genrebench.scale.shards import Shard, ShardEnd

COUNTS_FOLDER = ".counts"

_DRAFT_NAME = re.compile(r"[.\d]+draft\.")  # left by a run that was killed
_SHARD_NAME = re.compile(r"[^.].*-\d{5}-(?P<digest>[0-9a-f]{16})(-cut)?\.(parquet|jsonl|warc\.gz)")
# `datasets` would load only the shards with such a word in lower case, each as that split.
_SPLIT_WORD = re.compile(
    r"(?<![A-Za-z])(train(ing)?|val(id(ation)?)?|dev|test(ing)?|eval(uation)?)(?![A-Za-z])"
)
# Version 0.1 wrote these, and other programs take them for a part of the table.
_OLD_NOTES = (".empty.*.parquet", ".empty.*.jsonl", ".empty.*.warc.gz", f"{COUNTS_FOLDER}/*.counts")


class ShardWriter(Protocol):
    """What a command makes of each shard's results."""

    kind: str  # of the folder
    description: str  # of the work, for a progress bar
    suffix: str
    settings: str  # stands for the models and the options
    depends_on_earlier_shards: bool

    @property
    def is_full(self) -> bool:
        """Whether further shards would add nothing."""

    def write_shard(self, draft: Path, results: Iterator[Any], shard: Path, /) -> bool:
        """`shard` is what the draft will be called. False discards it, as one that holds no row."""

    def count_finished(self, shard: Path) -> None: ...

    def finish(self, folder: "ShardFolder") -> None:
        """Called once no shard is missing."""


class ShardFolder:
    """Holds exactly the shards of one command. Those of earlier commands are set aside, never deleted."""

    def __init__(self, path: Path, shards: list[Shard], writer: ShardWriter) -> None:
        self._path, self._suffix, self.draft = path, writer.suffix, path / f".draft{writer.suffix}"
        self.files: dict[Shard, Path] = {}
        name = ""
        for shard in shards:
            name = _name(shard, writer.settings + name * writer.depends_on_earlier_shards)
            self.files[shard] = path / (name + writer.suffix)
        self._clear_leftovers()
        aside, wanted = SetAside(path), {file.name for file in self.files.values()}
        others = [file for file in self.shard_files() if file.name not in wanted]
        aside.add(others, "Shards of other inputs or models")
        aside.bring_back(wanted)
        self.unfinished: list[Shard] = []
        self.finished: list[Path] = []
        for shard, file in self.files.items():
            follows_a_gap = self.unfinished and writer.depends_on_earlier_shards
            if not follows_a_gap and (file.exists() or _empty_mark(file).exists()):
                self.finished.append(file)
            else:
                self.unfinished.append(shard)
                _empty_mark(file).unlink(missing_ok=True)
        outdated = [self.files[shard] for shard in self.unfinished if self.files[shard].exists()]
        aside.add(outdated, "Shards whose quotas are counted again", may_return=False)

    def keep_draft(self, end: ShardEnd, is_shown: bool) -> None:
        """The shard of a damaged file gets a name that a rerun does not take as finished."""
        file = self.files[end.shard]
        cut = file.with_name(f"{file.name.removesuffix(self._suffix)}-cut{self._suffix}")
        file = cut if end.damage else file
        if is_shown:
            self.draft.replace(file)
        else:
            self.draft.unlink()
            _empty_mark(file).touch()

    def shard_files(self) -> list[Path]:
        return sorted(file for file in self._path.iterdir() if _SHARD_NAME.fullmatch(file.name))

    def _clear_leftovers(self) -> None:
        for draft in filter(lambda entry: _DRAFT_NAME.match(entry.name), self._path.iterdir()):
            if draft.is_dir():
                shutil.rmtree(draft)
            else:
                draft.unlink()
        for note in [note for pattern in _OLD_NOTES for note in self._path.glob(pattern)]:
            note.unlink()


@contextmanager
def open_shard_folder(folder: StrPath, shards: list[Shard], writer: ShardWriter) -> Iterator[ShardFolder]:
    with claim_folder(folder, writer.kind, is_one_table=True) as path:
        yield ShardFolder(path, shards, writer)


def digest_of(shard: Path) -> str:
    name = _SHARD_NAME.fullmatch(shard.name)
    assert name
    return name["digest"]


def _empty_mark(file: Path) -> Path:
    """Stands for a finished shard with no rows. It has no shard's suffix, since DuckDB opens hidden files."""
    return file.with_name(f".empty.{file.name}.done")


def _name(shard: Shard, settings: str) -> str:
    first = shard.sources[0]
    inputs = [
        (s.name, s.row_groups, s.label, s.split, s.input, s.column_names, _version(s)) for s in shard.sources
    ]
    digest = hashlib.sha256(repr((__version__, settings, shard.sample, inputs)).encode()).hexdigest()
    title = re.sub(r"[^A-Za-z0-9.]+", "-", first.name)[-80:].strip(".-") or "pages"
    title = _SPLIT_WORD.sub(lambda word: word[0].capitalize(), title)
    return f"{title}-{first.row_groups.start if first.row_groups else 0:05}-{digest[:16]}"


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
