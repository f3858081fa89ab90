"""What a report is made of. Every string is plain text, and is shown as such."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Notice:
    """A paragraph that must not be missed. The tone is "info", "good" or "warning"."""

    text: str
    title: str = ""
    tone: str = "info"


@dataclass(frozen=True)
class Code:
    """Lines whose spacing matters, such as a command or the rules of a tree."""

    text: str


@dataclass(frozen=True)
class Quotation:
    """The text of a stored page, or its beginning."""

    text: str
    is_cut: bool = False


@dataclass(frozen=True)
class Facts:
    """Values, as a table's cells may be, by their names."""

    items: Mapping[str, object]


@dataclass(frozen=True)
class Panel:
    """Blocks that open over the report. As a table's cell, it shows its title as the link that opens it."""

    title: str
    blocks: Sequence["Block"]

    @cached_property
    def anchor(self) -> str:
        return f"panel-{sha256(ascii(self).encode()).hexdigest()[:12]}"


@dataclass(frozen=True)
class Stat:
    label: str
    value: str
    note: str = ""


@dataclass(frozen=True)
class Stats:
    """A row of headline figures."""

    items: Sequence[Stat]


@dataclass(frozen=True)
class Link:
    """A table cell that links to an http(s) address. With any other address it is only text."""

    text: str
    url: str | None


@dataclass(frozen=True)
class Marked:
    """A table cell with a highlighted middle, such as a keyword in its context."""

    before: str
    marked: str
    after: str = ""


@dataclass(frozen=True)
class Table:
    """Cells are text, numbers, None, `Link`, `Marked` or `Panel`. A folded table opens on a click."""

    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Figure:
    """A finished chart, as `figures.finish` makes it."""

    svg: str
    caption: str
    wide: bool = False
    panels: Sequence[Panel] = ()  # that the chart links to


Block = Paragraph | Notice | Code | Quotation | Facts | Stats | Table | Figure


@dataclass(frozen=True)
class Section:
    """Neighbouring figures stand side by side where there is room. A section needs no title."""

    title: str
    blocks: Sequence[Block]
