"""Precision by genre: each estimate as a dot on its interval, along a scale from 0 to 100%."""

from collections.abc import Mapping

from matplotlib.ticker import PercentFormatter

from genrebench.benchmark.evaluation.precision import PaletteAudit
from genrebench.report.blocks import Figure
from genrebench.report.figures import COLOURS, INK, finish, new_figure, short

Estimate = tuple[float, tuple[float, float]]  # with its interval


def precision_figure(audit: PaletteAudit) -> Figure:
    total = "Judged genres, weighted" if audit.unjudged else "Total, weighted"
    rows = {**audit.genres, total: audit.judged_genres}
    estimates = {
        name: (row.precision, row.interval) for name, row in rows.items() if row.precision is not None
    }
    caption = f"From {audit.total.judged:,} verdicts. Dots are estimates, and lines their 95% intervals."
    if audit.unjudged:
        caption += f" No label of {', '.join(audit.unjudged)} is judged, so the total is not known."
    return estimates_figure(estimates, f"Precision in {audit.palette}", caption)


def estimates_figure(estimates: Mapping[str, Estimate], title: str, caption: str) -> Figure:
    with new_figure(height=1.1 + 0.42 * max(len(estimates), 2)) as (canvas, axes):
        for place, (value, interval) in enumerate(estimates.values()):
            axes.plot(interval, (place, place), color=COLOURS[4], marker="|")
            axes.plot(value, place, "o", color=COLOURS[0], clip_on=False)
            axes.annotate(
                f"{value:.0%}",
                (value, place),
                xytext=(0, 6),
                textcoords="offset points",
                ha="center",
                color=INK,
            )
        axes.set_yticks(range(len(estimates)), map(short, estimates))
        axes.set(xlim=(-0.03, 1.05), ylim=(len(estimates) - 0.5, -0.8), xlabel="Precision")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        return finish(canvas, caption, title)
