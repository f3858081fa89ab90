"""The files in a folder. Each subfolder at the top is a genre, or a split that holds the genres."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from genrebench.io.readers.cells import as_split
from genrebench.io.readers.file_systems import file_system
from genrebench.io.readers.formats import format_of
from genrebench.io.readers.source import Source
from genrebench.io.readers.split_names import FORMATS_WITH_SPLITS, is_split, splits_by_name, splits_of_files
from genrebench.io.readers.stored import is_own_folder
from genrebench.io.readers.streams import inside, is_remote

_LITTER = re.compile(
    r"\.[^./\\].*|~\$.*|__MACOSX|.*_set-aside|@eaDir|Thumbs\.db|desktop\.ini|Icon\r", re.IGNORECASE
)
_NOTES = re.compile(r"(readme|licen[cs]e|copying)(\.txt|\.md)?", re.IGNORECASE)
# "Save page as" puts a page's frames and pictures in a folder beside it, named in the user's language.
_PAGE_PARTS = re.compile(r"(.+)[-_.](files|dateien|fichiers|archivos|arquivos|bestanden|filer|pliki)", re.I)
_SPLIT_LEVELS = 2  # train/blog/ and blog/train/; anything deeper is a site's own folder


def is_litter(name: str) -> bool:
    """Whether a system, an editor or a browser left this file or folder."""
    return _LITTER.fullmatch(name) is not None or name.endswith("_files")


def sources_in(folder: Source, skipped: Counter[str]) -> Iterator[Source]:
    """Walk a folder in the order of its names."""
    return _walk(folder, skipped, above=())


def _walk(folder: Source, skipped: Counter[str], above: tuple[str, ...]) -> Iterator[Source]:
    """The folder's `name` starts those of its files, and its `label` and `split` pass down to them."""
    real = os.path.realpath(folder.location)
    if real in above:  # a link that leads back up
        return
    formats, subfolders = _contents(folder, skipped)
    splits: dict[str, str] = {}
    if folder.split is None and len(above) < _SPLIT_LEVELS:
        splits = splits_of_files(name for name, format in formats.items() if format in FORMATS_WITH_SPLITS)
        has_pages = any(format not in FORMATS_WITH_SPLITS for format in formats.values())
        splits |= _split_folders(folder.location, subfolders, has_pages)
    for entry in sorted([*formats, *subfolders]):
        title = clean_name(entry)
        found = replace(
            folder,
            location=inside(folder.location, entry),
            name=folder.name + title,
            split=splits.get(entry, folder.split),
        )
        if entry in formats:
            yield replace(found, format=formats[entry])
        else:
            label = folder.label or (None if entry in splits else title)
            yield from _walk(replace(found, name=f"{found.name}/", label=label), skipped, (*above, real))


def _contents(folder: Source, skipped: Counter[str]) -> tuple[dict[str, str], list[str]]:
    """The format of each file that may hold pages, and the subfolders that may."""
    formats, subfolders = {}, []
    is_folder = _entries(folder.location)
    for entry in is_folder:
        location = inside(folder.location, entry)
        if _LITTER.fullmatch(entry):
            continue
        if not is_folder[entry]:
            if not (folder.label is None and _NOTES.fullmatch(entry)) and (format := format_of(location)):
                formats[entry] = format
            else:
                skipped["files that are no pages"] += 1
        elif _holds_page_parts(entry, is_folder):
            skipped["folders of a saved page's parts"] += 1
        elif is_own_folder(location):
            skipped["folders that genrebench wrote"] += 1
        else:
            subfolders.append(entry)
    return formats, subfolders


def _split_folders(folder: str, subfolders: list[str], beside_pages: bool) -> dict[str, str]:
    """The split of each subfolder, if they are splits. `training` and `test` beside `blog` are genres."""
    splits = splits_by_name(subfolders)
    if not splits:
        is_lone_split = len(subfolders) == 1 and is_split(subfolders[0]) and not beside_pages
        return {name: str(as_split(name)) for name in subfolders if is_lone_split}
    if len(splits) < len(subfolders):
        genres = (_subfolders_of(inside(folder, name)) for name in splits)
        if "train" not in splits.values() or not set.intersection(*genres):
            return {}
    return {name: splits.get(name, clean_name(name)) for name in subfolders}


def _subfolders_of(folder: str) -> set[str]:
    return {name for name, is_folder in _entries(folder).items() if is_folder and not is_litter(name)}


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
