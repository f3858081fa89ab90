"""The section on how well the genres are told apart, and how far the confidence can be trusted."""

from collections.abc import Sequence

from matplotlib.ticker import PercentFormatter

from genrebench.benchmark.evaluation.calibration import CalibrationBin, calibration_error
from genrebench.benchmark.evaluation.precision import percent_range
from genrebench.benchmark.evaluation.result import Evaluation
from genrebench.benchmark.evaluation.scores import Scores
from genrebench.models.precision import PrecisionCurve
from genrebench.report.blocks import Block, Figure, Paragraph, Section, Stat, Table
from genrebench.report.figures import COLOURS, FAINT, MUTED, bar_figure, confusion_figure, finish, new_figure

_F1 = "The harmonic mean of precision and recall."


def accuracy_stat(label: str, scores: Scores) -> Stat:
    return Stat(label, f"{scores.accuracy:.1%}", f"95% interval {percent_range(scores.accuracy_interval)}")


def accuracy_section(evaluation: Evaluation, other_accuracies: Sequence[Block] = ()) -> Section:
    by_genre = sorted(evaluation.per_genre.items(), key=lambda item: -item[1].f1)
    blocks: list[Block] = [
        Paragraph(_summary(evaluation)),
        *other_accuracies,
        confusion_figure(evaluation.confusion, evaluation.genres),
        bar_figure({genre: score.f1 for genre, score in by_genre}, "F1 by genre", _F1, "{:.2f}"),
    ]
    if evaluation.precision_curve:
        blocks.append(_coverage_figure(evaluation.precision_curve))
    if evaluation.calibration:
        blocks.append(_calibration_figure(evaluation.calibration))
    rows = [[genre, s.pages, s.precision, s.recall, s.f1] for genre, s in evaluation.per_genre.items()]
    blocks.append(
        Table(["Genre", "Pages", "Precision", "Recall", "F1"], rows, "Scores by genre", folded=True)
    )
    return Section("Accuracy", blocks)


def _summary(evaluation: Evaluation) -> str:
    rivals = ", ".join(f"{name} {rival.accuracy:.1%}" for name, rival in evaluation.baselines.items())
    return (
        f"In {evaluation.protocol.description}, the {evaluation.protocol.method} method gave "
        f"{evaluation.accuracy:.1%} of {evaluation.pages:,} pages their label "
        f"(95% interval {percent_range(evaluation.accuracy_interval)})."
    ) + (f" Baselines on the same folds: {rivals}." if rivals else "")


def _coverage_figure(curve: PrecisionCurve) -> Figure:
    with new_figure(height=3.5) as (canvas, axes):
        axes.plot(curve.coverages, curve.precisions, marker="o", markevery=[-1], clip_on=False)
        floor = max(min(curve.precisions) - 0.05, 0)
        axes.fill_between(curve.coverages, curve.precisions, floor, alpha=0.08, color=COLOURS[0], linewidth=0)
        axes.set(xlim=(0, 1), ylim=(floor, 1))
        axes.set(xlabel="Pages labelled, most confident first", ylabel="Labels that are right")
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
        axes.grid()
        scope = "Every page here fits a genre. On a crawl many fit none, so audit its predictions."
        return finish(canvas, scope if curve.within_palette else "", "Precision against coverage")


def _calibration_figure(bins: Sequence[CalibrationBin]) -> Figure:
    most = max(each.pages for each in bins)
    with new_figure(height=3.5) as (canvas, axes):
        axes.plot((0, 1), (0, 1), color=FAINT, linestyle="--", linewidth=1.2)
        points = [each.confidence for each in bins], [each.accuracy for each in bins]
        axes.scatter(*points, s=[12 + 260 * each.pages / most for each in bins], zorder=3, clip_on=False)
        axes.text(
            0.98, 0.04, f"calibration error {calibration_error(list(bins)):.3f}", ha="right", color=MUTED
        )
        axes.set(xlim=(0, 1), ylim=(0, 1))
        axes.set(xlabel="Confidence", ylabel="Labels that are right")
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.grid()
        return finish(
            canvas, "Below the diagonal the model is too sure. A larger dot holds more pages.", "Calibration"
        )
