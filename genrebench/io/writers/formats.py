"""The formats that pages are written in.

Each is a module with `pack`, which a worker applies to an `OutputBatch`, and `write` for the results.
"""

from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from genrebench.core.errors import InputError, suggest
from genrebench.io.files import StrPath
from genrebench.io.outputs.kinds import FileKind, refusal, table_kind
from genrebench.io.tables import format_of
from genrebench.io.writers.output_batch import LAST_COLUMN

TEXT_FILES = "txt"


class OutputFormat(NamedTuple):
    name: str
    module_name: str
    shard_suffix: str

    @property
    def module(self) -> Any:
        return import_module(f"{__package__}.{self.module_name}")

    @property
    def file_kind(self) -> FileKind:
        if self.name == "warc":
            return FileKind(refusal("selection"), self.module.is_own_archive)
        return table_kind("selection", lambda columns: list(columns)[-1:] == [LAST_COLUMN])


FORMATS = {
    format.name: format
    for format in (
        OutputFormat("parquet", "parquet", ".parquet"),
        OutputFormat("jsonl", "json_lines", ".jsonl"),
        OutputFormat("warc", "warc", ".warc.gz"),
        OutputFormat(TEXT_FILES, "text_files", ""),
    )
}


def output_format(output: StrPath, is_folder: bool, asked: str | None) -> OutputFormat:
    if asked is not None and asked not in FORMATS:
        raise InputError(f"'{asked}' is no output format; {suggest(asked, FORMATS)}")
    if is_folder:
        return FORMATS[asked or "parquet"]
    name = format_of(output).lstrip(".")
    if name not in FORMATS or name == TEXT_FILES:
        raise InputError(
            f"{output} names no format for pages; end it in .parquet, .jsonl or .warc.gz. "
            "For a text file a page, name a folder and add --format txt."
        )
    if asked not in (None, name):
        raise InputError(f"{Path(output).name} is no name for {asked}; leave out --format, or name a folder.")
    return FORMATS[name]
