"""Open a local or remote file, plain or compressed, as bytes or as text."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePath
from typing import Any, TextIO

from w3lib.encoding import html_encoding

from genrebench.core.errors import InputError
from genrebench.core.limits import MAX_PAGE_BYTES, MAX_ROW_BYTES
from genrebench.io.files import StrPath
from genrebench.io.readers.addresses import Address, full_url, is_http
from genrebench.io.readers.file_systems import RemoteFile
from genrebench.io.readers.unpacking import DamagedFile, Unpacked, compression_of, decompressor_for

_COMPRESSED_SUFFIX = re.compile(r"\.(gz|bz2|xz|zst|zstd)$", re.IGNORECASE)
_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+]+(://|::)")
_DROPPING_BOM = {"utf-8": "utf-8-sig", "utf-16-le": "utf-16", "utf-16-be": "utf-16"}
_SAMPLE_BYTES, _BUFFER_BYTES = 2**20, 2**16


class Reopenable(str):
    """A location that opens its file in a way of its own."""

    def open(self) -> io.RawIOBase:
        raise NotImplementedError


def is_remote(location: StrPath) -> bool:
    return isinstance(location, str) and _URL.match(location) is not None


def plain_name(location: StrPath) -> str:
    """The file's name without the suffix of its compression."""
    return _COMPRESSED_SUFFIX.sub("", PurePath(os.fspath(location).partition("::")[0]).name)


def is_compressed_by_name(location: str) -> bool:
    return _COMPRESSED_SUFFIX.search(location) is not None


def suffix_of(location: StrPath) -> str:
    return PurePath(plain_name(location)).suffix.lower()


def inside(folder: str, name: str) -> str:
    """The location of a folder's entry. In fsspec's "zip://a::b.zip", the path is the first part."""
    path, mark, container = full_url(folder).partition("::") if is_remote(folder) else (folder, "", "")
    location = f"{path if path.endswith('/') else path + '/'}{name}{mark}{container}"
    return Address(location) if isinstance(folder, Address) else location


def open_raw(location: StrPath) -> io.BufferedReader:
    """The bytes as they are stored."""
    try:
        if isinstance(location, Reopenable):
            return io.BufferedReader(location.open(), _BUFFER_BYTES)
        if isinstance(location, str) and is_remote(location):
            return io.BufferedReader(open_remote(location), _BUFFER_BYTES)
        return io.BufferedReader(io.FileIO(location), _BUFFER_BYTES)
    except FileNotFoundError:
        raise InputError(f"{location} does not exist; check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{location} is a folder; give a file.") from None


def open_remote(
    url: str, start: int = 0, end: int | None = None, version: tuple[object, ...] = ()
) -> io.RawIOBase:
    """It stands at `start`. `end` and `version` are for a `Download`."""
    if not is_http(url):
        file = RemoteFile(url)
        if file.seekable():
            file.seek(start)
        else:
            while start and (passed := file.read(min(start, _BUFFER_BYTES))):
                start -= len(passed)
        return file
    from genrebench.io.readers.download import Download

    return Download(url if isinstance(url, Address) else Address(url), start, end, version)


@contextmanager
def open_bytes(
    location: StrPath, allowance: int = 2 * MAX_PAGE_BYTES, start_at: int = 0
) -> Iterator[io.BufferedReader]:
    """The unpacked bytes. Reading raises `DamagedFile` at a cut and at a decompression bomb.

    `start_at` is an offset as `Unpacked.stored_offset` gives it.
    """
    with open_raw(location) as raw:
        new, unwanted = decompressor_for(raw, str(location)), 0
        if start_at:
            first_member = raw.tell()
            raw.seek(start_at)
            if new and not compression_of(raw.read(16)):  # it was compressed as a whole
                unwanted = start_at
            raw.seek(first_member if unwanted else start_at)
        if not new:
            yield raw
            return
        stream: Any = io.BufferedReader(Unpacked(raw, new, str(location), allowance), _BUFFER_BYTES)
        while unwanted and (passed := stream.read(min(unwanted, _BUFFER_BYTES))):
            unwanted -= len(passed)
        yield stream


def first_bytes(location: StrPath, size: int) -> bytes:
    """The start of the unpacked content. Any damage shows when the file is really read."""
    start = b""
    with suppress(DamagedFile), open_bytes(location) as stream:
        while len(start) < size and (more := stream.read1(size - len(start))):
            start += more
    return start


def decode_text(content: bytes) -> str:
    return content.decode(_encoding_of(content), "replace")


@contextmanager
def open_text(location: StrPath) -> Iterator[TextIO]:
    """The unpacked text, in whatever encoding it was saved, with its line ends as they are."""
    encoding = _encoding_of(first_bytes(location, _SAMPLE_BYTES))
    with open_bytes(location) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding, newline="")
        except UnicodeDecodeError as error:
            near = error.object[max(error.start - 20, 0) : error.end + 20].decode(encoding, "replace")
            raise InputError(f"{location} changes its encoding near {near!r}; save it as UTF-8.") from None


def bounded_lines(text: TextIO, path: StrPath) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_BYTES), ""), 1):
        if len(line) == MAX_ROW_BYTES:
            raise InputError(f"{path}, line {number} is longer than {MAX_ROW_BYTES >> 20} MiB; remove it.")
        yield line


def _encoding_of(content: bytes) -> str:
    # Without the tags, so that the charset of a page quoted in a text does not pass for the text's.
    encoding = html_encoding(None, content.replace(b"<", b" "))
    return _DROPPING_BOM.get(encoding, encoding)
