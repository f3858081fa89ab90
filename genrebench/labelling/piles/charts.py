"""The random stream's figures."""

from genrebench.labelling.piles.estimate import Estimate
from genrebench.report.blocks import Figure
from genrebench.report.figures import finish, new_figure
from genrebench.report.precision_chart import estimates_figure


def figures_of(estimate: Estimate) -> list[Figure]:
    precisions = {
        genre: (row.precision, row.interval)
        for genre, row in estimate.genres.items()
        if row.precision is not None and row.interval
    }
    caption = f"On {estimate.random_pages:,} random pages. Dots are estimates, and lines their 95% intervals."
    by_genre = [estimates_figure(precisions, "Precision by genre", caption)] if precisions else []
    return [*by_genre, _learning_curve(estimate)]


def _learning_curve(estimate: Estimate) -> Figure:
    labels, scores = zip(*((point.labels, point.macro_f1) for point in estimate.learning_curve), strict=True)
    with new_figure(height=3.2) as (canvas, axes):
        axes.plot(labels, scores, marker="o", clip_on=False)
        axes.set(xlim=(0, labels[-1] * 1.05), ylim=(0, 1), xlabel="Chosen labels", ylabel="Macro-F1")
        axes.grid(axis="y")
        return finish(canvas, "Every point is measured on the same random pages.", "Learning curve")
