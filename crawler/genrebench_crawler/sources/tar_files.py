"""Files inside a tar archive."""

import tarfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory

from genrebench.core.errors import InputError
from genrebench.io.readers.streams import first_bytes, open_bytes


def is_tar(path: Path) -> bool:
    return first_bytes(path, 262)[257:] == b"ustar"


def files_in(path: Path, pattern: str) -> Iterator[tuple[str, Path]]:
    """The name and a passing copy of each file whose path ends as the pattern says."""
    with TemporaryDirectory() as folder, open_bytes(path) as stream:
        copy = Path(folder, "entry")
        try:
            with tarfile.open(fileobj=stream, mode="r|") as archive:
                for entry in archive:
                    wanted = (
                        entry.isfile() and not entry.issparse() and fnmatch(f"/{entry.name}", f"*/{pattern}")
                    )
                    if wanted and (content := archive.extractfile(entry)):
                        with copy.open("wb") as target:
                            copyfileobj(content, target)
                        yield entry.name, copy
        except tarfile.TarError as error:
            raise InputError(f"{path} is no whole tar archive ({error}); get it again.") from None
