"""Files that an encoder reads. A model's weights fit their content alone, so a model records its hash."""

from dataclasses import dataclass
from functools import cache
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_128

from genrebench.core.errors import InputError

# Git gives these other line ends on Windows.
_TEXT_SUFFIXES = (".json", ".toml", ".txt")


@dataclass(frozen=True)
class Knowledge:
    name: str  # as model files know it
    path: Path
    patterns: tuple[str, ...] = ()  # in a folder, of the files that count

    @property
    def content_hash(self) -> str:
        """Taken once in a process, as the content is read once. Raises `OSError` if it cannot be read."""
        return _first_look(self).content_hash

    def path_to_read(self) -> Path:
        """The path, as long as it holds what was hashed. An upgrade may replace it under a notebook."""
        try:
            first = _first_look(self)
            is_same = _stamps(self) == first.stamps or _hash_of(self) == first.content_hash
        except OSError as error:
            raise InputError(f"{self.path} cannot be read ({error.strerror}); install it again.") from None
        if not is_same:
            raise InputError(f"{self.path} changed while this program ran; start the program again.")
        return self.path

    def files(self) -> list[Path]:
        if not self.patterns:
            return [self.path]
        found = (file for file in self.path.iterdir() if any(map(file.match, self.patterns)))
        return sorted(filter(Path.is_file, found), key=lambda file: file.name)


class _Look(NamedTuple):
    stamps: list[tuple[int, int]]
    content_hash: str


@cache
def _first_look(knowledge: Knowledge) -> _Look:
    return _Look(_stamps(knowledge), _hash_of(knowledge))


def _stamps(knowledge: Knowledge) -> list[tuple[int, int]]:
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, knowledge.files())]


def _hash_of(knowledge: Knowledge) -> str:
    """Stored models rest on these hashes, so never change how one is taken."""
    if not knowledge.patterns:
        return _hash_of_file(knowledge.path)
    listing = "".join(f"{file.name} {_hash_of_file(file)}\n" for file in knowledge.files())
    return xxh3_128(listing.encode(errors="replace")).hexdigest()


def _hash_of_file(path: Path) -> str:
    if path.suffix in _TEXT_SUFFIXES:
        return xxh3_128(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    with path.open("rb") as file:
        return file_digest(file, xxh3_128).hexdigest()
