"""The counts of a finished shard, for a rerun that skips it.

They are kept in the names of empty files, because Polars takes any other file in a folder, hidden or not, for
a part of the table.
"""

import json
import shutil
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from pathlib import Path

from genrebench.core.errors import GenrebenchError
from genrebench.scale.folder import COUNTS_FOLDER, digest_of

_CHARACTERS_PER_NAME = 120  # Windows allows 260 for the whole path


def store_counts(shard: Path, counts: Mapping[str, Mapping[str, int]]) -> None:
    folder = _folder_of(shard)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    packed = urlsafe_b64encode(zlib.compress(json.dumps(counts).encode())).decode()
    for start in range(0, len(packed), _CHARACTERS_PER_NAME):
        (folder / f".{start:09}.{packed[start : start + _CHARACTERS_PER_NAME]}").touch()


def stored_counts(shard: Path) -> dict[str, dict[str, int]]:
    pieces = sorted(file.name for file in _folder_of(shard).glob(".[0-9]*"))
    packed = "".join(piece.rpartition(".")[2] for piece in pieces)
    try:
        return json.loads(zlib.decompress(urlsafe_b64decode(packed)))
    except (ValueError, zlib.error):
        raise GenrebenchError(
            f"The counts of {shard} are lost; delete it and run the command again."
        ) from None


def _folder_of(shard: Path) -> Path:
    return shard.parent / COUNTS_FOLDER / digest_of(shard)
