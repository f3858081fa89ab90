"""Charts in the house style, as SVG with real text, so that the browser's fonts draw any script."""

import html
import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from matplotlib import style
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle
from matplotlib.rcsetup import cycler
from numpy.typing import ArrayLike

from genrebench.core.progress import printable
from genrebench.report.blocks import Figure, Panel

# Okabe and Ito's colours, which readers with any kind of colour blindness tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b5b95", "#7a7a2e")
INK, MUTED, FAINT = "#1c2733", "#5b6775", "#c9d1da"
SHADES = LinearSegmentedColormap.from_list("shades", ["#f6f9fc", "#7db8dd", "#0072b2", "#06426b"])

HALF_WIDTH, FULL_WIDTH = 5.2, 10.4  # inches
_LONGEST_LABEL = 34  # in small letters
_MOST_PARTS = 6

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "genrebench",
    "text.parse_math": False,
    "font.size": 10.5,
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "axes.titlepad": 10,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "grid.color": "#e8ecf0",
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "lines.linewidth": 2,
}


@contextmanager
def new_figure(width: float = HALF_WIDTH, height: float = 3.8, **grid: Any) -> Iterator[tuple[Canvas, Any]]:
    """Yield a canvas and its axes, as `subplots(**grid)` gives them. Call `finish` inside the block.

    The style holds only in the block, which leaves a user's own plots alone. Mathtext is off, so a
    logarithmic axis needs a `ScalarFormatter`.
    """
    with style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        # Matplotlib only measures the text, so it can do without the glyphs.
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not support")
        canvas = Canvas((width, height), layout="constrained")
        yield canvas, canvas.subplots(**grid)


def finish(canvas: Canvas, caption: str, title: str = "") -> Figure:
    """The title starts at the left edge, where long labels beside the axes cannot push it out of view."""
    if title:
        canvas.suptitle(printable(title), x=0.005, ha="left", size=12, weight="bold")
    drawing = io.StringIO()
    canvas.savefig(
        drawing, format="svg", dpi=160, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    svg = drawing.getvalue()
    return Figure(svg[svg.index("<svg") :], caption, wide=canvas.get_figwidth() > 1.3 * HALF_WIDTH)


def short(label: object) -> str:
    """A label on one line, cut to leave room for the chart."""
    text = " ".join(printable(str(label)).split())
    fitting = sum(width <= _LONGEST_LABEL for width in accumulate(map(_width, text)))
    return text if fitting == len(text) else f"{text[: fitting - 1]}…"


def bar_figure(
    values: Mapping[str, float],
    title: str,
    caption: str = "",
    number: str = "{:,.0f}",
) -> Figure:
    """Horizontal bars in the given order, each with its value as `number` formats it."""
    with new_figure(height=_height_for(len(values))) as (canvas, axes):
        colours = [COLOURS[value < 0] for value in values.values()]
        axes.barh(range(len(values)), list(values.values()), 0.68, color=colours)
        for place, value in enumerate(values.values()):
            _write_beside(axes, number.format(value), max(value, 0), place)
        _name_bars(axes, list(values))
        return finish(canvas, caption, title)


def stacked_figure(
    names: Sequence[str], parts: Mapping[str, Sequence[int]], title: str, caption: str = ""
) -> Figure:
    """Bars of counts, each divided into the same parts. The parts after the fifth may be merged."""
    if len(parts) > _MOST_PARTS:
        rest = np.sum(list(parts.values())[_MOST_PARTS - 1 :], axis=0).tolist()
        parts = dict(islice(parts.items(), _MOST_PARTS - 1)) | {"other": rest}
    with new_figure(height=_height_for(len(names)) + 0.25 * -(-len(parts) // 3)) as (canvas, axes):
        ends = np.zeros(len(names), int)
        bars = []
        for counts in parts.values():
            bars.append(axes.barh(range(len(names)), counts, 0.68, left=ends))
            ends = ends + counts
        for place, total in enumerate(ends):
            _write_beside(axes, f"{total:,}", total, place)
        _name_bars(axes, names)
        axes.set_xlim(0, max(ends.max(initial=0), 1) * 1.14)
        if len(parts) > 1:
            labels = [short(part) for part in parts]
            canvas.legend(bars, labels, loc="outside lower center", ncols=3, handlelength=1)
        return finish(canvas, caption, title)


def matrix_figure(
    counts: ArrayLike,
    rows: tuple[str, Sequence[str]],
    columns: tuple[str, Sequence[str]],
    title: str,
    caption: str = "",
    *,
    panels: Mapping[tuple[int, int], Panel] | None = None,
    shades: ArrayLike | None = None,
) -> Figure:
    """A table of counts, shaded by share of the row. Each side is given as its title and its names.

    A click on a cell opens its panel. `shades`, from 0 to 1, replace the shares.
    """
    panels = panels or {}
    cells = np.asarray(counts)
    shares = cells / cells.sum(axis=1, keepdims=True).clip(1e-9) if shades is None else np.asarray(shades)
    width = HALF_WIDTH if cells.shape[1] <= 9 else min(FULL_WIDTH, 2.5 + 0.5 * cells.shape[1])
    slant = 0.048 * max(sum(map(_width, short(name))) for name in columns[1])
    with new_figure(width, 1.1 + slant + 0.32 * min(len(cells), 40)) as (canvas, axes):
        axes.pcolormesh(shares, cmap=SHADES, vmin=0, vmax=1, edgecolors="white", linewidth=1)
        size = min(9.5, 200 / max(cells.shape))
        for row, column in np.argwhere(cells):
            colour = "white" if shares[row, column] > 0.5 else INK
            count = f"{cells[row, column]:,.0f}"
            axes.text(column + 0.5, row + 0.5, count, ha="center", va="center", color=colour, size=size)
        for (top, left), panel in panels.items():
            axes.add_artist(Rectangle((left, top), 1, 1, alpha=0, zorder=5, url=f"#{panel.anchor}"))
        slanted = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(np.arange(cells.shape[1]) + 0.5, [short(name) for name in columns[1]], **slanted)
        axes.set_yticks(np.arange(len(cells)) + 0.5, [short(name) for name in rows[1]])
        axes.set(xlabel=short(columns[0]), ylabel=short(rows[0]))
        axes.invert_yaxis()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        return _with_panels(finish(canvas, caption, title), list(panels.values()))


def _with_panels(figure: Figure, panels: Sequence[Panel]) -> Figure:
    """Matplotlib's links have no name for a screen reader, and would open another tab."""
    titles = {panel.anchor: html.escape(printable(panel.title)) for panel in panels}
    svg = re.sub(
        r'<a xlink:href="#([\w-]+)"[^>]*>',
        lambda link: f'<a href="#{link[1]}" aria-label="{titles[link[1]]}">',
        figure.svg,
    )
    return replace(figure, svg=svg, panels=panels)


def _width(character: str) -> float:
    return 2.2 if east_asian_width(character) in "WF" else 1.5 if character.isupper() else 1


def _height_for(bars: int) -> float:
    return 0.7 + 0.31 * max(bars, 2)


def _write_beside(axes: Any, text: str, end: float, place: int) -> None:
    axes.annotate(text, (end, place), xytext=(5, 0), textcoords="offset points", va="center", color=MUTED)


def _name_bars(axes: Any, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [short(name) for name in names])
    axes.set(xticks=[], ylim=(max(len(names), 1) - 0.4, -0.6))
    axes.margins(x=0.14)
    axes.tick_params(length=0)
    axes.spines["bottom"].set_visible(False)
