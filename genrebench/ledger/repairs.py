"""The labels that a page has after the verdicts on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from genrebench.core.label_origins import PERSON
from genrebench.core.page import FirstLabels, Page
from genrebench.core.palette import Palette
from genrebench.ledger.annotations import NO_GENRE, Verdict
from genrebench.ledger.verdicts import final_verdicts

_CORRECTED = "audit: corrected from"


def repaired(page: Page, verdicts: Sequence[Verdict], palette: Palette) -> Page | None:
    """Without the labels judged wrong, and with their corrections. None if no label is left.

    It starts from the labels as collected, so a repair goes when its verdict changes.
    """
    if not verdicts:
        return page
    page, finals = as_collected(page), final_verdicts(verdicts)
    outcomes = {label: _outcome(label, finals) for label in page.labels}
    if not (wrong := {label: outcome for label, outcome in outcomes.items() if outcome != label}):
        return page
    corrections = {outcome for outcome in wrong.values() if outcome and outcome != NO_GENRE}
    labels = frozenset(_kept(page.labels, wrong, finals, palette) | corrections)
    if not labels:
        return None
    first = FirstLabels(page.labels, page.label_origin, page.source, page.evidence)
    page = replace(page, labels=palette.with_ancestors(labels) if palette.multi_label else labels)
    if corrections:
        evidence = f"{_CORRECTED} {', '.join(sorted(wrong))}"
        page = replace(page, label_origin=PERSON, source=None, evidence=evidence)
    return replace(page, before_repair=first)


def as_collected(page: Page) -> Page:
    if (first := page.before_repair) is None:
        return page
    return replace(page, before_repair=None, **first._asdict())


def with_inferred_first_labels(page: Page, verdicts: Sequence[Verdict], palette: Palette) -> Page:
    """Before format 4, a benchmark kept no record of what it repaired."""
    if page.before_repair:
        return page
    finals, absent = final_verdicts(verdicts).values(), set(palette.names) - page.labels
    removed = [each for each in finals if each.verdict == "wrong" and each.label in absent]
    was_corrected = (page.evidence or "").startswith(_CORRECTED)
    if not removed or not (was_corrected or palette.multi_label):
        return page
    kept = (
        page.labels - {verdict.correct_label for verdict in removed} if palette.multi_label else frozenset()
    )
    labels = kept | {str(verdict.label) for verdict in removed}
    if was_corrected:
        return replace(page, before_repair=FirstLabels(labels, None, None, None))
    return replace(page, before_repair=FirstLabels(labels, page.label_origin, page.source, page.evidence))


def _outcome(label: str | None, finals: Mapping[str | None, Verdict]) -> str | None:
    """A correction may itself have been judged since."""
    passed = set()
    while label and label not in passed and (final := finals.get(label)) and final.verdict == "wrong":
        passed.add(label)
        label = final.correct_label
    return label


def _kept(
    labels: frozenset[str],
    wrong: Mapping[str, str | None],
    finals: Mapping[str | None, Verdict],
    palette: Palette,
) -> set[str]:
    """A subgenre falls with its parent. A parent falls with a corrected subgenre that was its only ground."""
    kept = {label for label in labels if wrong.keys().isdisjoint(palette.with_ancestors([label]))}
    corrected = [label for label, outcome in wrong.items() if outcome not in (None, NO_GENRE)]
    former_parents = {parent for label in corrected for parent in palette.ancestors(label)}
    confirmed = {label for label, final in finals.items() if final.verdict == "right"}
    return kept - (former_parents - confirmed)  # any that a kept subgenre needs come back with it
