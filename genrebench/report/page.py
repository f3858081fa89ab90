"""One HTML file that holds a whole report, runs no script and makes no request."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from numbers import Integral, Real
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from genrebench import __version__
from genrebench.io.files import StrPath, replacing_file
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import report_kind
from genrebench.report.blocks import Block, Figure, Link, Marked, Panel, Section, Table

_PHONE_CHARACTERS = 46  # that a table has room for on a screen 360 pixels wide
_LONG_CELL, _LONG_CELL_WIDTH = 40, 18  # in characters; such a cell breaks anywhere


def write_report(
    path: StrPath, title: str, sections: Iterable[Section], *, kind: str, subtitle: str = ""
) -> Path:
    """Write the sections that have blocks. Only an earlier report of this kind is ever replaced."""
    target = Path(path)
    filled = [section for section in sections if section.blocks]
    template = templates().get_template("report.html")
    panels: dict[str, tuple[Panel, Panel | None]] = {}
    for panel, opener in _panels_in(block for section in filled for block in section.blocks):
        panels.setdefault(panel.anchor, (panel, opener))
    html = template.render(
        title=title, subtitle=subtitle, sections=filled, panels=list(panels.values()), report_kind=kind
    )
    with claim_file(target, report_kind(kind)), replacing_file(target) as draft:
        draft.write_bytes(html.encode("utf-8", "replace"))
    return target


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("genrebench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.tests.update(long=_is_long, wider_than_a_phone=_is_wider_than_a_phone)
    environment.filters.update(
        kind=lambda block: type(block).__name__,
        runs=_runs,
        plain=_plain,
        numeric_columns=_numeric_columns,
        base64=lambda text: b64encode(text.encode("utf-8", "replace")).decode(),
    )
    return environment


def _panels_in(blocks: Iterable[Block], opener: Panel | None = None) -> Iterator[tuple[Panel, Panel | None]]:
    """Each with the panel that leads to it, if any."""
    for block in blocks:
        cells = (cell for row in block.rows for cell in row) if isinstance(block, Table) else ()
        for panel in block.panels if isinstance(block, Figure) else cells:
            if isinstance(panel, Panel):
                yield panel, opener
                yield from _panels_in(panel.blocks, panel)


def _is_wider_than_a_phone(table: Table) -> bool:
    def narrowest(cell: object) -> int:
        return _LONG_CELL_WIDTH if _is_long(cell) else max(map(len, _plain(cell).split()), default=0)

    columns = zip(table.headers, *table.rows, strict=False)
    return sum(max(map(narrowest, column)) + 2 for column in columns) > _PHONE_CHARACTERS


def _is_long(cell: object) -> bool:
    return len(_plain(cell)) > _LONG_CELL


def _runs(blocks: Iterable[Block]) -> list[tuple[bool, list[Block]]]:
    """Neighbouring figures, and the blocks between them."""
    return [(drawn, list(run)) for drawn, run in groupby(blocks, lambda block: isinstance(block, Figure))]


def _plain(value: object) -> str:
    match value:
        case Link(text) | Panel(text):
            return text
        case Marked(before, marked, after):
            return before + marked + after
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        return f"{float(value):.3f}"
    return "" if value is None else str(value)


def _is_share(cell: object) -> bool:
    return isinstance(cell, str) and cell.endswith("%")


def _numeric_columns(table: Table) -> list[bool]:
    return [
        all(row[i] is None or isinstance(row[i], Real) or _is_share(row[i]) for row in table.rows)
        for i in range(len(table.headers))
    ]
