"""Genre shares with their intervals: the report of `compare`, and a section of a run's."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.ticker import PercentFormatter

from genrebench.report.blocks import Block, Figure, Notice, Paragraph, Section, Table
from genrebench.report.figures import COLOURS, HALF_WIDTH, MUTED, finish, matrix_figure, new_figure, short
from genrebench.report.page import write_report
from genrebench.shares import wording
from genrebench.shares.result import NO_GENRE_NAME, Comparison

_MARKERS = "osD^"  # one for each corpus that a plot of intervals has room for
_MOST_IN_A_MATRIX = 16
_DIFFERENCES_SHOWN = 200


def write_comparison(path: Path, comparison: Comparison, kind: str) -> Path:
    pages, inputs = (
        sum(c.pages for c in comparison.corpora),
        dict.fromkeys(c.input for c in comparison.corpora),
    )
    title = f"Genre shares by {comparison.by}" if comparison.by else "Genre shares"
    sections = [shares_section(comparison, title="")]
    return write_report(path, title, sections, kind=kind, subtitle=f"{pages:,} pages of {', '.join(inputs)}")


def shares_section(comparison: Comparison, title: str = "Genre shares") -> Section:
    names = [palette.name for palette in comparison.palettes]
    blocks: list[Block] = [Paragraph(wording.METHOD)]
    blocks += [_figure(comparison, name) for name in names if comparison.with_shares(name)]
    blocks += map(Notice, wording.remarks(comparison))
    if differences := len(comparison.differences):
        blocks.append(
            Table(*wording.differences_table(comparison, _DIFFERENCES_SHOWN), folded=differences > 20)
        )
    blocks += [Table(*wording.shares_table(comparison, name), folded=True) for name in names]
    blocks.append(Table(*wording.corpora_table(comparison), folded=True))
    return Section(title, blocks)


def _figure(comparison: Comparison, palette: str) -> Figure:
    draw = _intervals_figure if len(comparison.with_shares(palette)) <= len(_MARKERS) else _matrix_figure
    figure = draw(comparison, palette)
    return replace(
        figure, caption=" ".join([figure.caption, *wording.unjudged_in_brief(comparison, palette)])
    )


def _intervals_figure(comparison: Comparison, palette: str) -> Figure:
    by_genre, corpora = comparison.by_genre(palette), comparison.with_shares(palette)
    has_legend = len(comparison.corpora) > 1
    differing = {each.genre or NO_GENRE_NAME for each in comparison.differences if each.palette == palette}
    height = 0.9 + len(by_genre) * (0.14 + 0.09 * len(corpora)) + 0.22 * len(corpora) * has_legend
    with new_figure(HALF_WIDTH, height) as (canvas, axes):
        dots = []
        for place in range(len(corpora)):
            shares = [row[place] for row in by_genre.values()]
            heights = np.arange(len(shares)) + 0.7 * ((place + 0.5) / len(corpora) - 0.5)
            lows, highs = zip(*(share.interval for share in shares), strict=True)
            axes.hlines(heights, lows, highs, color=COLOURS[place], alpha=0.55)
            style = {"color": COLOURS[place], "markersize": 5, "clip_on": False}
            dots += axes.plot([share.share for share in shares], heights, _MARKERS[place], **style)
        axes.set_yticks(range(len(by_genre)), map(short, by_genre))
        for label, genre in zip(axes.get_yticklabels(), by_genre, strict=True):
            if differing:
                label.set(**({"weight": "bold"} if genre in differing else {"color": MUTED}))
        axes.set(xlim=(0, min(axes.get_xlim()[1], 1)), ylim=(len(by_genre) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="x")
        axes.tick_params(length=0, pad=7)
        if has_legend:
            names = [f"{_ending(comparison.name_of(corpus))} ({corpus.pages:,} pages)" for corpus in corpora]
            canvas.legend(dots, names, loc="outside lower left")
        caption = "Shares with 95% intervals." + " A genre in bold has a real difference." * bool(differing)
        return finish(canvas, caption, f"Genres in {short(palette)}")


def _matrix_figure(comparison: Comparison, palette: str) -> Figure:
    by_genre, corpora = comparison.by_genre(palette), comparison.with_shares(palette)
    shown = corpora[:_MOST_IN_A_MATRIX]
    percents = np.array(
        [[round(100 * share.share) for share in row[: len(shown)]] for row in by_genre.values()]
    )
    rest = f" The table has all {len(corpora):,}." * (len(shown) < len(corpora))
    return matrix_figure(
        percents,
        rows=("", list(by_genre)),
        columns=(comparison.by or "", [_ending(comparison.name_of(corpus)) for corpus in shown]),
        title=f"Genres in {short(palette)}",
        caption=f"Percent of each column's pages. The table below has the intervals.{rest}",
        shades=percents / percents.max().clip(1),
    )


def _ending(name: str) -> str:
    """Paths differ at their ends."""
    return short(name[::-1])[::-1]
