"""The report and the tables of `analyze core`."""

from dataclasses import asdict

import numpy as np

from genrebench.analyses.core.figures import boundary_figure, length_figure, name_of, pairs_figure
from genrebench.analyses.core.finding import beats_guessing, finding, separates
from genrebench.analyses.core.measures import MEASURES, WINDOWS
from genrebench.analyses.core.outliers import FAR
from genrebench.analyses.core.result import CoreResult
from genrebench.analyses.core.study import Study
from genrebench.analyses.core.texts import MeasuredTexts
from genrebench.analyses.output import AnalysisFolder, confusion_figure, corpus_blocks, table_of
from genrebench.io.tables import Row
from genrebench.report.accuracy import accuracy_stat
from genrebench.report.blocks import Block, Notice, Paragraph, Section, Stat, Stats, Table
from genrebench.report.stored_pages import StoredPages

_OUTLIERS_SHOWN = 15
_METHOD = (
    "The method is Lijffijt and Nevalainen's, from “A simple model for recognizing core genres in the BNC”. "
    "The tree may split on either measure, or on their sum or difference once both span the same range."
)


def write_core(folder: AnalysisFolder, study: Study, result: CoreResult) -> None:
    folder.write_tables(
        {
            "pairs": [asdict(scored) | {"pair": "+".join(scored.pair)} for scored in result.pairs],
            "rules": map(asdict, result.rules),
            "outliers": map(asdict, result.outliers),
            "sample_length": [
                asdict(scored) | {"pair": "+".join(scored.pair)} for scored in result.by_length
            ],
            "measures": _measure_rows(study.texts),
            "test_measures": _measure_rows(study.test) if study.test else None,
        }
    )
    folder.write_result(result)
    sections = [
        Section("", _summary(study, result)),
        Section("Boundaries", _boundaries(study, result)),
        Section("Rules", _rules(result)),
        Section("Pairs and sample length", _pairs(study, result)),
        Section("Outliers", _outliers(study, result)),
        Section("Transfer", _transfer(study, result)),
        Section("Corpus and method", _method(study.texts, result)),
    ]
    folder.write_report(f"Core genres of {result.corpus}", sections, "A decision tree on two simple measures")


def _summary(study: Study, result: CoreResult) -> list[Block]:
    stats = [
        accuracy_stat("Held-out accuracy", result.scores),
        Stat("Best pair", " + ".join(result.best_pair), name_of(result.best_pair)),
        Stat("Commonest genre", f"{result.majority_accuracy:.1%}", f"of {result.texts:,} texts"),
    ]
    if result.transfer:
        stats.append(accuracy_stat(f"Transfer to {result.transfer.corpus}", result.transfer.scores))
    blocks: list[Block] = [
        Notice(finding(result), tone="good" if separates(result) else "warning"),
        Stats(stats),
    ]
    if len(study.texts.measures) < len(MEASURES):
        blocks.append(
            Notice("Most texts are neither English nor Chinese, so nouns and pronouns are not counted.")
        )
    if not separates(result):
        worth = "show tendencies at most" if beats_guessing(result) else "may be chance"
        blocks.append(Paragraph(f"The rules below {worth}; “analyze explain” looks at many more features."))
    if result.window != WINDOWS[0]:
        blocks.append(Notice(f"The window is {result.window} words wide, where the paper's is {WINDOWS[0]}."))
    return blocks


def _boundaries(study: Study, result: CoreResult) -> list[Block]:
    accuracies = {scored.pair: scored.accuracy for scored in result.pairs}
    suspects = [outlier for outlier in result.outliers if outlier.likely_error]
    figures: list[Block] = []
    for pair in study.pairs_to_show(result.best_pair):
        kind = "The best pair" if pair == result.best_pair else "One of the paper's pairs"
        caption = f"{kind}: {accuracies[pair]:.1%} held out." + " Rings mark likely label errors." * bool(
            suspects
        )
        figures.append(boundary_figure(study.tree(pair), pair, study.texts, caption, suspects))
    return figures


def _rules(result: CoreResult) -> list[Block]:
    rows = [(rule.genre, rule.when, rule.texts, f"{rule.right / rule.texts:.0%}") for rule in result.rules]
    caption = "The best pair's tree, trained on all texts"
    return [Table(("A text is", "when", "Texts", "Of that genre"), rows, caption)]


def _pairs(study: Study, result: CoreResult) -> list[Block]:
    rows = [
        {"pair": name_of(scored.pair), "accuracy": f"{scored.accuracy:.1%}"}
        | {"folds_that_chose_it": f"{scored.times_chosen:.0%}"}
        | ({"transfer": f"{scored.transfer_accuracy:.1%}"} if result.transfer else {})
        for scored in result.pairs
    ]
    explanation = (
        f"The best of {len(rows)} pairs scores {result.pairs[0].accuracy:.1%}, but picking the top of a "
        f"table flatters it. For the held-out accuracy of {result.accuracy:.1%}, each fold chose its pair "
        "from its own training texts."
    )
    return [
        Paragraph(explanation),
        pairs_figure(result, study.texts.measures),
        length_figure(result),
        table_of(rows, "All pairs, best first", folded=True),
    ]


def _outliers(study: Study, result: CoreResult) -> list[Block]:
    if not result.outliers:
        return [Paragraph("Every held-out text was given its own genre.")]
    likely = sum(outlier.likely_error for outlier in result.outliers)
    explanation = (
        f"Texts that were given another genre when held out: {len(result.outliers):,}, all in outliers.csv. "
        f"Likely label errors among them: {likely:,}. For those, the tree recognises two thirds of the "
        f"genre, two thirds of all pairs reject the label, and the text lies over {FAR} standard deviations "
        "from the genre's centre. Read them before you relabel: an unusual text looks the same."
    )
    shown = result.outliers[:_OUTLIERS_SHOWN]
    stored = StoredPages(study.texts.corpus.pages, {text.id for text in shown})
    rows = [
        (
            text.id,
            text.label,
            text.predicted,
            text.likely_error,
            text.distance,
            stored.panel_of(text.id, [text.label]),
        )
        for text in shown
    ]
    headers = ("Text", "Labelled", "Looks like", "Likely error", "Distance", "Opening")
    return [Paragraph(explanation), Table(headers, rows)]


def _transfer(study: Study, result: CoreResult) -> list[Block]:
    transfer, pair = result.transfer, result.best_pair
    if not transfer or not study.test:
        return []
    explanation = f"The tree from {result.corpus} gets {transfer.accuracy:.1%} of {transfer.corpus} right."
    if transfer.own_accuracy is not None:
        explanation += (
            f" Cross-validated within {transfer.corpus}, the same pair gets {transfer.own_accuracy:.1%}."
        )
    return [
        Paragraph(explanation),
        boundary_figure(study.tree(pair), pair, study.test, f"The boundaries are those of {result.corpus}."),
        confusion_figure(transfer.scores, study.test.corpus, "Confusion on transfer"),
        *corpus_blocks(study.test.corpus),
    ]


def _method(texts: MeasuredTexts, result: CoreResult) -> list[Block]:
    names, values, labels = texts.measures, texts.points(texts.measures), texts.corpus.labels
    medians = [
        (genre, *np.median(values[labels == i], axis=0)) for i, genre in enumerate(texts.corpus.genres)
    ]
    with np.errstate(invalid="ignore"):  # a constant measure has no correlation
        correlations = [
            (name, *row) for name, row in zip(names, np.atleast_2d(np.corrcoef(values.T)), strict=True)
        ]
    protocol = (
        f" A leaf holds at least {result.min_leaf} texts. Accuracy is cross-validated in {result.folds} "
        f"folds, drawn {result.repeats} times, with each site or group on one side."
    )
    caption = "Held out; the mean of the draws, rounded up. A cell lists the texts of any draw."
    return [
        Paragraph(_METHOD + protocol),
        *corpus_blocks(texts.corpus),
        Table(("Genre", *names), medians, "Median of each measure"),
        Table(("Measure", *names), correlations, "Correlations between the measures", folded=True),
        confusion_figure(result.scores, texts.corpus, caption=caption, repeats=result.repeats),
    ]


def _measure_rows(texts: MeasuredTexts) -> list[Row]:
    corpus = texts.corpus
    rows = zip(
        corpus.pages, corpus.groups.tolist(), corpus.features, texts.points(texts.measures), strict=True
    )
    return [
        {"id": page.id, "label": page.label, "group": group, "words": text["words"]}
        | dict(zip(texts.measures, values.tolist(), strict=True))
        for page, group, text, values in rows
    ]
