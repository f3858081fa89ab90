"""The files in a folder. Each subfolder at the top is a genre."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from genrebench.io.readers.formats import format_of
from genrebench.io.readers.source import Source
from genrebench.io.readers.stored import is_own_folder
from genrebench.io.readers.streams import file_system, inside, is_remote

_LITTER = re.compile(r"\.[^./\\].*|~\$.*|__MACOSX|@eaDir|Thumbs\.db|desktop\.ini|Icon\r", re.IGNORECASE)
_NOTES = re.compile(r"(readme|licen[cs]e|copying)(\.txt|\.md)?", re.IGNORECASE)
# "Save page as" puts a page's frames and pictures in a folder beside it, named in the user's language.
_PAGE_PARTS = re.compile(r"(.+)[-_.](files|dateien|fichiers|archivos|arquivos|bestanden|filer|pliki)", re.I)


def is_litter(name: str) -> bool:
    """Whether a system, an editor or a browser left this file or folder."""
    return _LITTER.fullmatch(name) is not None or name.endswith("_files")


def sources_in(folder: Source, skipped: Counter[str]) -> Iterator[Source]:
    """Walk a folder in the order of its names."""
    return _walk(folder.location, folder.name, None, skipped, frozenset())


def _walk(
    folder: str, prefix: str, label: str | None, skipped: Counter[str], above: frozenset[str]
) -> Iterator[Source]:
    real = os.path.realpath(folder)
    if real in above:  # a link that leads back up
        return
    is_folder = _entries(folder)
    for entry in sorted(is_folder):
        location = inside(folder, entry)
        name = prefix + (title := clean_name(entry))
        if _LITTER.fullmatch(entry):
            continue
        if not is_folder[entry]:
            if not (label is None and _NOTES.fullmatch(entry)) and (format := format_of(location)):
                yield Source(location, name, label, format)
            else:
                skipped["files that are no pages"] += 1
        elif _holds_page_parts(entry, is_folder):
            skipped["folders of a saved page's parts"] += 1
        elif is_own_folder(location):
            skipped["folders that genrebench wrote"] += 1
        else:
            yield from _walk(location, f"{name}/", label or title, skipped, above | {real})


def clean_name(name: str) -> str:
    """A file name that is the same on every system, and valid in any output."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))


def _entries(folder: str) -> dict[str, bool]:
    """Whether each entry is a folder. Pipes and broken links are left out."""
    if is_remote(folder):
        system, path = file_system(folder)
        listed = (item for item in system.ls(path, detail=True) if item["name"].strip("/") != path.strip("/"))
        return {Path(item["name"]).name: item["type"] == "directory" for item in listed}
    with os.scandir(folder) as entries:
        return {entry.name: entry.is_dir() for entry in entries if entry.is_dir() or entry.is_file()}


def _holds_page_parts(name: str, siblings: dict[str, bool]) -> bool:
    parts = _PAGE_PARTS.fullmatch(name)
    return is_litter(name) or bool(
        parts and (f"{parts[1]}.html" in siblings or f"{parts[1]}.htm" in siblings)
    )
