"""The section on how well the genres are told apart, and how far the confidence can be trusted."""

from collections.abc import Sequence

from matplotlib.ticker import PercentFormatter

from genrebench.benchmark.evaluation.calibration import CalibrationBin, calibration_error
from genrebench.benchmark.evaluation.precision import percent_range
from genrebench.benchmark.evaluation.result import Evaluation
from genrebench.benchmark.evaluation.scores import Scores
from genrebench.core.label_origins import WORDING, gold_labels_sentence
from genrebench.models.precision import PrecisionCurve
from genrebench.report.blocks import Block, Figure, Notice, Paragraph, Section, Stat, Table
from genrebench.report.confusion import Confusion
from genrebench.report.figures import COLOURS, FAINT, MUTED, bar_figure, finish, new_figure
from genrebench.report.stored_pages import StoredPages

_F1 = "The harmonic mean of precision and recall."
_SEVERAL_GENRES = (
    "Main genres. Beside the diagonal, the row's genre was missed and the column's was wrongly given."
)


def accuracy_stat(label: str, scores: Scores) -> Stat:
    return Stat(label, f"{scores.accuracy:.1%}", f"95% interval {percent_range(scores.accuracy_interval)}")


def evaluation_stat(evaluation: Evaluation) -> Stat:
    if not evaluation.multi_label:
        return accuracy_stat("Accuracy, unseen sites", evaluation)
    interval = decimal_range(evaluation.micro_f1_interval)
    return Stat("Micro-F1, unseen sites", f"{evaluation.micro_f1:.3f}", f"95% interval {interval}")


def decimal_range(interval: tuple[float, float]) -> str:
    return "{:.3f} to {:.3f}".format(*interval)


def confusion_of(evaluation: Evaluation) -> Confusion:
    return Confusion(evaluation, evaluation.main_genres)


def accuracy_section(
    evaluation: Evaluation, pages: StoredPages, other_accuracies: Sequence[Block] = ()
) -> Section:
    confusion = confusion_of(evaluation).figure(pages, caption=_SEVERAL_GENRES * evaluation.multi_label)
    if not evaluation.has_enough_pages:
        return Section("Accuracy", [Notice(evaluation.caveat), confusion])
    by_genre = sorted(evaluation.measured_genres.items(), key=lambda item: -item[1].f1)
    blocks: list[Block] = [
        Paragraph(f"{_summary(evaluation)} {gold_labels_sentence(evaluation.label_origins)}"),
        *_by_origin(evaluation),
        *other_accuracies,
        confusion,
    ]
    if by_genre:
        blocks.append(
            bar_figure({genre: score.f1 for genre, score in by_genre}, "F1 by genre", _F1, "{:.2f}")
        )
    if evaluation.precision_curve:
        blocks.append(_coverage_figure(evaluation.precision_curve))
    if evaluation.calibration:
        blocks.append(_calibration_figure(evaluation.calibration))
    if evaluation.caveat:
        blocks.append(Notice(evaluation.caveat))
    rows = evaluation.genre_rows()
    blocks.append(
        Table(["Genre", "Pages", "Precision", "Recall", "F1"], rows, "Scores by genre", folded=True)
    )
    return Section("Accuracy", blocks)


def _summary(evaluation: Evaluation) -> str:
    baselines = evaluation.baselines.items()
    if evaluation.multi_label:
        rivals = ", ".join(f"{name} {rival.micro_f1:.3f}" for name, rival in baselines)
        finding = (
            f"gave {evaluation.accuracy:.1%} of {evaluation.pages:,} pages exactly their genres, for a "
            f"micro-F1 of {evaluation.micro_f1:.3f} "
            f"(95% interval {decimal_range(evaluation.micro_f1_interval)})"
        )
    else:
        rivals = ", ".join(f"{name} {rival.accuracy:.1%}" for name, rival in baselines)
        finding = (
            f"gave {evaluation.accuracy:.1%} of {evaluation.pages:,} pages their label "
            f"(95% interval {percent_range(evaluation.accuracy_interval)})"
        )
    return f"In {evaluation.protocol.description}, the {evaluation.protocol.method} method {finding}." + (
        f" Baselines on the same folds: {rivals}." if rivals else ""
    )


def _by_origin(evaluation: Evaluation) -> list[Table]:
    rows = [
        [WORDING[origin], s.pages, s.micro_f1 if evaluation.multi_label else f"{s.accuracy:.1%}", s.macro_f1]
        for origin, s in evaluation.by_origin.items()
    ]
    headers = ["Gold labels", "Pages", "Micro-F1" if evaluation.multi_label else "Accuracy", "Macro-F1"]
    return [Table(headers, rows, "By the labels' origin")] if rows else []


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
