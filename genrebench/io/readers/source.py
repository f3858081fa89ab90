"""One place that pages come from."""

import re
from dataclasses import dataclass, field

from genrebench.io.readers.column_names import ColumnNames

_BARE_ADDRESS = re.compile(
    r"(?:[\w-]+\.)+(?!(?:[sx]?html?|txt|php|aspx?|gz)\b)\w{2,}(?::\d+)?(?:[/?#]|$)", re.I
)


@dataclass(frozen=True, slots=True)
class Source:
    location: str  # a path or a URL
    name: str  # short, unique among the inputs, and the start of each id that the input does not give
    label: str | None = None  # the genre's subfolder that it lies in
    format: str = ""  # a key of `formats.READERS`
    row_groups: range | None = None  # to read only a part of a Parquet file,
    rows_before: int = 0  # and how many rows precede that part
    split: str | None = None  # the split that its folder or its own name stands for
    hub_file: int | None = None  # which of the files of a Hub dataset's split
    version: str | None = None  # for one of a list of remote files, of which none is asked before its turn
    input: str | None = None  # the path or URL that was given, or that a pattern or list named
    column_names: ColumnNames = field(default_factory=ColumnNames)
    keeps_rows: bool = False  # whether each page or batch carries its rows as they were written


def web_address(value: str | None) -> str | None:
    """An http(s) URL, also from one written without its scheme. A local path is never a URL."""
    address = (value or "").strip().removeprefix("<").removesuffix(">")
    if address[:8].lower().startswith(("http://", "https://")):
        return address
    address = address.removeprefix("//")
    return f"https://{address}" if _BARE_ADDRESS.match(address) else None
