"""A list of data files, such as Common Crawl's warc.paths.gz and wet.paths.gz."""

import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

from genrebench.core.errors import InputError
from genrebench.io.readers.addresses import Address, full_url, is_http
from genrebench.io.readers.formats import DATA_SUFFIXES, SUFFIXES
from genrebench.io.readers.streams import (
    bounded_lines,
    decode_text,
    first_bytes,
    is_remote,
    open_text,
    suffix_of,
)

MIRROR_VARIABLE = "GENREBENCH_COMMONCRAWL"

_COMMON_CRAWL, _COMMON_CRAWL_FOLDER = "https://data.commoncrawl.org/", "crawl-data"
_MOST_FILES = 2_000_000  # twenty snapshots
_SNIFFED_BYTES = 2**12


def is_path_list(location: str) -> bool:
    return suffix_of(location) == ".paths"


def looks_like_path_list(location: str) -> bool:
    """For a part of a list that was saved under another name, which must not pass for a page of text."""
    if is_remote(location) or suffix_of(location) in DATA_SUFFIXES or not Path(location).is_file():
        return False
    start = first_bytes(location, _SNIFFED_BYTES)
    words = decode_text(start).split()[: -1 if len(start) == _SNIFFED_BYTES else None]
    suffixes = {suffix_of(Address(word)) for word in words}
    return bool(suffixes) and suffixes <= {*SUFFIXES["archive"], *SUFFIXES["parquet"]}


def listed_files(location: str) -> list[str]:
    """Each once. A list may come from anyone, so it cannot choose a file system or vouch for a host."""
    typed = location.typed if isinstance(location, Address) else None
    root_of = cache(lambda folder: _root(location, folder))
    files: dict[str, None] = {}
    with open_text(location) as text:
        for number, line in enumerate(bounded_lines(text, location), 1):
            if not (entry := line.strip()) or entry.startswith("#"):
                continue
            if len(files) == _MOST_FILES:
                raise InputError(f"{location} lists over {_MOST_FILES:,} files; split it.")
            place = f"{location}, line {number}"
            if suffix_of(Address(entry)) not in DATA_SUFFIXES:
                raise InputError(f"{place} names no archive or table; give a list such as warc.paths.gz.")
            if is_http(entry):
                files[Address(entry, typed)] = None
            elif is_remote(entry) or "::" in entry:
                raise InputError(
                    f"{place} is neither a path nor an http(s) address; give that file as INPUT."
                )
            else:
                files[_locate(entry, root_of, place)] = None
    if not files:
        raise InputError(f"{location} lists no files; check that it was downloaded properly.")
    return list(files)


def _root(location: str, top_folder: str) -> str:
    """Where the paths start: above their top folder if the list lies in it too, and else beside the list."""
    if not is_remote(location):
        above = Path(location).absolute().parents
        folder = next((at for at in above if top_folder and (at / top_folder).exists()), above[0])
        return str(Path(location).parent if folder == above[0] else folder)
    url = re.split(r"[?#]", full_url(location))[0]
    before = url.rpartition(f"/{top_folder}/")[0]
    root = before if "://" in before else url.rpartition("/")[0]
    return Address(f"{root}/", full_url(location))


def _locate(entry: str, root_of: Callable[[str], str], place: str) -> str:
    top_folder = entry.partition("/")[0]
    root = root_of(top_folder)
    if not is_remote(root):
        if (path := Path(root, entry)).is_file():
            return str(path)
        if top_folder != _COMMON_CRAWL_FOLDER:
            raise InputError(f"{place} names {entry[:200]}, which does not exist; check the path.")
        mirror = (os.environ.get(MIRROR_VARIABLE) or _COMMON_CRAWL).rstrip("/") + "/"
        if not is_remote(mirror):
            return mirror + entry
        root = Address(mirror, mirror if mirror != _COMMON_CRAWL else None)
    assert isinstance(root, Address)
    is_from_top = is_http(root) and entry.startswith("/")
    return Address(urljoin(root.full, entry) if is_from_top else root.full + entry, root.typed)
