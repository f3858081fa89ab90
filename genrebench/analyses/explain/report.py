"""The sections of report.html: the answer first, then the evidence for it."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from genrebench.analyses.corpus import Corpus
from genrebench.analyses.explain import figures
from genrebench.analyses.explain.catalogue import FEATURES
from genrebench.analyses.explain.extraction import count_foreign
from genrebench.analyses.explain.rankings import METHODS
from genrebench.analyses.explain.result import Explanation
from genrebench.analyses.explain.selection import STABLE_DEVIATION, WINDOW
from genrebench.analyses.explain.tables import typology_rows
from genrebench.analyses.output import confusion_figure, corpus_blocks, table_of
from genrebench.report.accuracy import accuracy_stat
from genrebench.report.blocks import Block, Notice, Paragraph, Section, Stat, Stats, Table
from genrebench.report.figures import bar_figure

CREDIT = "After Vicente, Miró Maestre, Lloret and Suárez Cueto (2021)"

_SHARES = ("accuracy", "f1", "precision", "recall")


def sections(found: Explanation, corpus: Corpus, test: Corpus | None) -> list[Section]:
    return [
        Section("", _headline(found, corpus, test)),
        Section("What marks each genre", _genres(found)),
        Section("How much is length?", _length(found, corpus)),
        Section("Classifiers", _classifiers(found, corpus, test)),
        Section("Groups of features", [figures.groups_figure(found)]),
        Section("Feature selection", _selection(found)),
        Section("Texts and features", _data(corpus, test)),
    ]


def _headline(found: Explanation, corpus: Corpus, test: Corpus | None) -> list[Block]:
    selected = f"{len(found.selected)} of {len(FEATURES)} features"
    stats = [
        accuracy_stat("Held-out accuracy", found.scores),
        Stat("Selected features alone", f"{found.selected_accuracy:.1%}", selected),
        Stat("Length alone", f"{found.length_accuracy:.1%}", "from the number of words"),
    ]
    if test and found.transfer:
        stats.append(accuracy_stat("Transfer", found.transfer))
    blocks: list[Block] = [
        Stats(stats),
        Paragraph(
            f"Accuracy is measured in {found.protocol['folds']} folds that keep each site or group together. "
            "Each fold chooses its classifier, settings and features from its own training texts."
        ),
    ]
    for texts in filter(None, (corpus, test)):
        if foreign := count_foreign(texts):
            text = f"{foreign:,} texts of {texts.name} are not in English, so their features mean little."
            blocks.append(Notice(text, tone="warning"))
    return blocks


def _genres(found: Explanation) -> list[Block]:
    return [
        Paragraph(
            "Bars are the weights of a linear model on the selected features: more of a feature speaks for "
            "the genre (right) or against it (left), other features being equal. A grey bar changes sign "
            "in some fold. Dots are the weights with counts taken per 1,000 words, so a dot near zero "
            "warns that the bar may reflect length."
        ),
        *(figures.weights_figure(found, genre) for genre in found.scores.genres),
        _table(found.weights, "All weights, with each feature's mean in the genre and outside it", True),
    ]


def _length(found: Explanation, corpus: Corpus) -> list[Block]:
    accuracies = {row.model: row.accuracy for row in found.models}
    return [
        Paragraph(
            "Most of the features are counts, which grow with the text. A logistic regression on the number "
            "of words shows what length gives away, and counts per 1,000 words take most of it out."
        ),
        bar_figure(accuracies, "Held-out accuracy", number="{:.1%}"),
        figures.length_figure(corpus),
        _table(found.models),
    ]


def _classifiers(found: Explanation, corpus: Corpus, test: Corpus | None) -> list[Block]:
    blocks: list[Block] = [confusion_figure(found.scores, corpus, "Held out")]
    if test and found.transfer:
        caption = f"{found.classifier}, trained on all texts and applied to {test.name}."
        blocks.append(confusion_figure(found.transfer, test, "Transfer", caption))
    return [
        *blocks,
        _table(found.tuned, "The best seven, tuned in nested cross-validation"),
        _table(found.classifiers, "All classifiers, untuned (blank: could not be fitted)"),
    ]


def _selection(found: Explanation) -> list[Block]:
    return [
        Paragraph(
            f"Each of {len(METHODS)} methods ranks the features, and keeps them up to the point where the "
            f"standard deviation of the last {WINDOW} accuracies falls below {STABLE_DEVIATION}. "
            f"Together they keep {len(found.selected)}."
        ),
        figures.importance_figure(found),
        figures.curves_figure(found),
        figures.stability_figure(found),
        figures.composition_figure(found),
        _table(found.selected, "All selected features", True),
    ]


def _data(corpus: Corpus, test: Corpus | None) -> list[Block]:
    return [
        *corpus_blocks(corpus),
        *(corpus_blocks(test) if test else []),
        Paragraph(
            "Tags, syntax and names come from spaCy. Events, time links and coreference come from simple "
            "rules, which are often wrong: time links most of all."
        ),
        table_of(list(typology_rows()), f"The {len(FEATURES)} features", folded=True),
    ]


def _table(rows: Iterable[Any], caption: str = "", folded: bool = False) -> Table:
    """Columns without any value, such as transfer without a test input, are left out."""
    cells = [asdict(row) for row in rows]
    filled = [name for name in cells[0] if any(row[name] is not None for row in cells)]
    return table_of([{name: _shown(name, row[name]) for name in filled} for row in cells], caption, folded)


def _shown(column: str, value: Any) -> Any:
    if isinstance(value, dict):
        return ", ".join(f"{name} = {setting}" for name, setting in value.items())
    return f"{value:.1%}" if value is not None and column.endswith(_SHARES) else value
