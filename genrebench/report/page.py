"""One HTML file that holds a whole report, runs no script and makes no request."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from numbers import Integral, Real
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from genrebench import __version__
from genrebench.io.files import StrPath, replacing_file
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import report_kind
from genrebench.report.blocks import Block, Figure, Section, Table


def write_report(
    path: StrPath, title: str, sections: Iterable[Section], *, kind: str, subtitle: str = ""
) -> Path:
    """Write the sections that have blocks. Only an earlier report of this kind is ever replaced."""
    target = Path(path)
    filled = [section for section in sections if section.blocks]
    template = templates().get_template("report.html")
    html = template.render(title=title, subtitle=subtitle, sections=filled, report_kind=kind)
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
    environment.filters.update(
        kind=lambda block: type(block).__name__,
        runs=_runs,
        plain=_plain,
        numeric_columns=_numeric_columns,
        base64=lambda text: b64encode(text.encode("utf-8", "replace")).decode(),
    )
    return environment


def _runs(blocks: Iterable[Block]) -> list[tuple[bool, list[Block]]]:
    """Neighbouring figures, and the blocks between them."""
    return [(drawn, list(run)) for drawn, run in groupby(blocks, lambda block: isinstance(block, Figure))]


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        return f"{float(value):.3f}"
    return "" if value is None else str(value)


def _numeric_columns(table: Table) -> list[bool]:
    return [
        all(row[i] is None or isinstance(row[i], Real) or str(row[i]).endswith("%") for row in table.rows)
        for i in range(len(table.headers))
    ]
