"""Turn what the user typed into sources, refusing what is missing before any work begins."""

import glob
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePath
from urllib.parse import unquote

from genrebench.core.errors import InputError, suggest
from genrebench.io.outputs.claims import kind_of_folder
from genrebench.io.readers.address_lists import refuse_address_list
from genrebench.io.readers.addresses import Address, full_url, is_http, without_login
from genrebench.io.readers.columns import predictions_are_no_pages
from genrebench.io.readers.documents import SNIFFED_BYTES, looks_like_html
from genrebench.io.readers.file_systems import file_system, remote_failure
from genrebench.io.readers.folders import clean_name, is_litter
from genrebench.io.readers.formats import DATA_SUFFIXES, SUFFIXES, format_of
from genrebench.io.readers.hub_dataset import is_hub_dataset
from genrebench.io.readers.path_lists import is_path_list, listed_files, looks_like_path_list
from genrebench.io.readers.source import Source, web_address
from genrebench.io.readers.split_names import FORMATS_WITH_SPLITS, splits_by_name, splits_of_files
from genrebench.io.readers.stored import is_output_folder, stored_format
from genrebench.io.readers.streams import is_compressed_by_name, is_remote, open_raw, suffix_of
from genrebench.io.readers.unpacking import DamagedFile

FOLDER, WEB = "folder", "web"  # the sources that are not read by a format's reader

_WILDCARD = re.compile(r"[*?\[]")


def resolve(typed: Sequence[str]) -> list[list[Source]]:
    """The sources behind each path, pattern or URL."""
    matches = [_expand(location) for location in typed]
    lists = {at: listed_files(at) for found in matches for at in found if _is_list(at, len(found) == 1)}
    expanded = [[file for at in found for file in lists.get(at, [at])] for found in matches]
    # A list can name a hundred thousand files, so they are known by their names alone.
    listed = {file: str(format_of(file)) for files in lists.values() for file in files}
    formats = {at: listed.get(at) or _format(at) for found in expanded for at in found}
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
        version = str(location) if location in listed and is_remote(location) else None
        return Source(
            location,
            name,
            format=formats[location],
            split=splits.get(location),
            version=version,
            input=clean_name(without_login(str(location))),
        )

    return [[source(location) for location in found] for found in expanded]


def _is_list(location: str, is_only_match: bool) -> bool:
    if is_http(location) and not isinstance(location, Address):  # a page
        return False
    return is_path_list(location) or (is_only_match and looks_like_path_list(location))


def _splits(formats: dict[str, str]) -> dict[str, str]:
    folders = {at: PurePath(at).name for at, format in formats.items() if format == FOLDER}
    by_name = splits_by_name(folders.values())
    files = splits_of_files(at for at, format in formats.items() if format in FORMATS_WITH_SPLITS)
    return files | {at: by_name[name] for at, name in folders.items() if name in by_name}


def _expand(location: str) -> list[str]:
    if is_hub_dataset(location):
        return [location]
    if is_http(location):
        address = Address(location, typed=location)
        return [_reachable(address) if _names_data_file(address) else location]
    if is_remote(location):
        location = _safe_to_print(location)
        system, pattern = file_system(location)
        chained = "".join(full_url(location).partition("::")[1:])
        try:
            if system.exists(pattern):
                return [location]
            found = [_safe_to_print(system.unstrip_protocol(path) + chained) for path in system.glob(pattern)]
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


def _safe_to_print(url: str) -> str:
    return url if without_login(url) == url else Address(url)


def _names_data_file(address: Address) -> bool:
    """Any other address is a page's."""
    path = "/" + address.partition("://")[2].partition("/")[2]
    is_file = suffix_of(path) in DATA_SUFFIXES or is_path_list(path) or is_compressed_by_name(path)
    return is_file and not path.endswith("/")


def _reachable(address: Address) -> Address:
    try:
        with open_raw(address) as raw:
            start = raw.peek(SNIFFED_BYTES)
    except DamagedFile as error:
        raise InputError(str(error)) from None
    if looks_like_html(start) and suffix_of(address) not in SUFFIXES["html"]:
        raise InputError(
            f"{address} gives a web page, not the file; give the address of the download itself."
        )
    return address


def _is_wanted(match: str, pattern: str) -> bool:
    typed = PurePath(pattern).parts
    if any(is_litter(part) and part not in typed for part in PurePath(match).parts):
        return False
    if _is_folder(match):
        return "**" not in pattern  # that pattern matches the folder's files too
    return is_path_list(pattern) or format_of(match) is not None


def _remedy(location: str) -> str:
    path = Path(location)
    if location and not is_remote(location) and os.path.isdir(path.parent):  # noqa: PTH112
        nearest = suggest(path.name, (entry.name for entry in path.parent.iterdir()))
        if nearest.endswith("?"):
            return nearest
    return "check the path" + (", or put https:// before a web address." if web_address(location) else ".")


def _is_folder(location: str) -> bool:
    if is_http(location):
        return False
    if is_remote(location):
        system, path = file_system(location)
        return system.isdir(path)
    return Path(location).is_dir()


def _format(location: str) -> str:
    if is_http(location) and not isinstance(location, Address):
        return WEB
    if is_hub_dataset(location):
        return "hub"
    if _is_folder(location):
        if format := stored_format(location):
            return format
        if not is_remote(location) and kind_of_folder(Path(location)) == "predictions":
            raise InputError(predictions_are_no_pages(location))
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
    absolute = {at: _whole_path(at) for at in locations}
    names: dict[str, str] = {}
    unnamed, depth = {path: PurePath(path).parts for path in absolute.values()}, 1
    while unnamed:
        counts = Counter(parts[-depth:] for parts in unnamed.values())
        for path, parts in list(unnamed.items()):
            if counts[parts[-depth:]] == 1 or depth >= len(parts):
                names[path] = clean_name("/".join(unnamed.pop(path)[-depth:]))
        depth += 1
    by_location, uses = {}, Counter[str]()
    for location, path in absolute.items():
        uses[path] += is_http(location)  # two addresses may differ only in their query, which is never shown
        by_location[location] = names[path] + (f"#{uses[path]}" if uses[path] > 1 else "")
    return by_location


def _whole_path(location: str) -> str:
    if is_http(location):
        return unquote(location)
    if is_hub_dataset(location):
        return location.partition("?")[0]
    return location.partition("::")[0] if is_remote(location) else os.path.abspath(location)  # noqa: PTH100
