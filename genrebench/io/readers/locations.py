"""Turn what the user typed into sources, refusing what is missing before any work begins."""

import glob
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePath

from genrebench.core.errors import InputError, suggest
from genrebench.io.readers.address_lists import refuse_address_list
from genrebench.io.readers.folders import clean_name, is_litter
from genrebench.io.readers.formats import SUFFIXES, format_of
from genrebench.io.readers.hub_dataset import is_hub_dataset
from genrebench.io.readers.source import Source, web_address
from genrebench.io.readers.split_names import FORMATS_WITH_SPLITS, splits_by_name, splits_of_files
from genrebench.io.readers.stored import is_output_folder, stored_format
from genrebench.io.readers.streams import file_system, is_remote, remote_failure

FOLDER, WEB = "folder", "web"  # the sources that are not read by a format's reader

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?\[]")


def resolve(typed: Sequence[str]) -> list[list[Source]]:
    """The sources behind each path, pattern or URL."""
    expanded = [_expand(location) for location in typed]
    formats = {location: _format(location) for found in expanded for location in found}
    names = _short_names([location for location, format in formats.items() if format != WEB])
    splits = _splits(formats)
    for location in map(os.path.expanduser, typed):  # among a pattern's matches, a list is only skipped
        if formats.get(location) == "text":
            refuse_address_list(location)

    def source(location: str) -> Source:
        name = names.get(location, location)
        if formats[location] == FOLDER:
            # Its name starts those of its files, if it is needed to tell them apart.
            name = f"{name}/" if len(names) > 1 else ""
        return Source(location, name, format=formats[location], split=splits.get(location))

    return [[source(location) for location in found] for found in expanded]


def _splits(formats: dict[str, str]) -> dict[str, str]:
    folders = {at: PurePath(at).name for at, format in formats.items() if format == FOLDER}
    by_name = splits_by_name(folders.values())
    files = splits_of_files(at for at, format in formats.items() if format in FORMATS_WITH_SPLITS)
    return files | {at: by_name[name] for at, name in folders.items() if name in by_name}


def _expand(location: str) -> list[str]:
    if _WEB_ADDRESS.match(location) or is_hub_dataset(location):
        return [location]
    if is_remote(location):
        system, pattern = file_system(location)
        chained = "".join(location.partition("::")[1:])
        try:
            if system.exists(pattern):
                return [location]
            found = [system.unstrip_protocol(path) + chained for path in system.glob(pattern)]
        except Exception as error:  # each file system has its own kinds, for names, log-ins and networks
            raise remote_failure(location, error) from error
    else:
        location = pattern = os.path.expanduser(location)  # noqa: PTH111
        if os.path.exists(location):  # noqa: PTH110
            return [location]
        found = glob.glob(pattern, recursive=True)  # noqa: PTH207
    if not _WILDCARD.search(pattern):
        raise InputError(f"{location[:200]!r} does not exist; {_remedy(location)}")
    if pages := [path for path in sorted(found) if _is_wanted(path, pattern)]:
        return pages
    raise InputError(f"{location[:200]} matches no file with pages; check the pattern.")


def _is_wanted(match: str, pattern: str) -> bool:
    typed = PurePath(pattern).parts
    if any(is_litter(part) and part not in typed for part in PurePath(match).parts):
        return False
    if _is_folder(match):
        return "**" not in pattern  # that pattern matches the folder's files too
    return format_of(match) is not None


def _remedy(location: str) -> str:
    path = Path(location)
    if location and not is_remote(location) and os.path.isdir(path.parent):  # noqa: PTH112
        nearest = suggest(path.name, (entry.name for entry in path.parent.iterdir()))
        if nearest.endswith("?"):
            return nearest
    return "check the path" + (", or put https:// before a web address." if web_address(location) else ".")


def _is_folder(location: str) -> bool:
    if is_remote(location):
        system, path = file_system(location)
        return system.isdir(path)
    return Path(location).is_dir()


def _format(location: str) -> str:
    if _WEB_ADDRESS.match(location):
        return WEB
    if is_hub_dataset(location):
        return "hub"
    if _is_folder(location):
        if format := stored_format(location):
            return format
        if is_output_folder(location):
            raise InputError(f"{location} holds genrebench's results; give a crawl or benchmark folder.")
        return FOLDER
    if not is_remote(location) and not Path(location).is_file():
        raise InputError(f"{location} is a pipe or a device; save its content to a file first.")
    if format := format_of(location):
        return format
    known = ", ".join(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
    raise InputError(f"{location} is in no format that genrebench reads; save it as one of {known}.")


def _short_names(locations: list[str]) -> dict[str, str]:
    """Each file's name, with as many of its folders as tell it from the others: ids hold no full paths."""
    absolute = {at: at.partition("::")[0] if is_remote(at) else os.path.abspath(at) for at in locations}  # noqa: PTH100
    names: dict[str, str] = {}
    unnamed, depth = {path: PurePath(path).parts for path in absolute.values()}, 1
    while unnamed:
        counts = Counter(parts[-depth:] for parts in unnamed.values())
        for path, parts in list(unnamed.items()):
            if counts[parts[-depth:]] == 1 or depth >= len(parts):
                names[path] = clean_name("/".join(unnamed.pop(path)[-depth:]))
        depth += 1
    return {location: names[path] for location, path in absolute.items()}
