"""The label that holds on a page of a pile."""

from collections.abc import Sequence
from dataclasses import replace

from genrebench.core.label_origins import MODEL, PERSON, SOURCE
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.ledger.annotations import NO_GENRE, Label, Verdict, in_order
from genrebench.ledger.repairs import repaired
from genrebench.ledger.settling import Settlement, settle
from genrebench.ledger.verdicts import final_verdicts


def final_label(labels: Sequence[Label], verdicts: Sequence[Verdict], palette: Palette) -> Label | None:
    """People overrule a source, and that a model. None while people are evenly split."""
    if len(labels) == 1 and not verdicts:  # as for nearly all pages
        return None if labels[0].is_skip else labels[0]
    audited = _audited_labels(labels, verdicts, palette)
    people = settle(label for label in audited if label.origin == PERSON)
    if people.winner or people.votes:
        return people.winner
    for origin in (SOURCE, MODEL):
        if given := [label for label in audited if label.origin == origin and not label.is_skip]:
            return given[-1]
    return None


def settle_people(
    labels: Sequence[Label], verdicts: Sequence[Verdict], palette: Palette
) -> Settlement[Label]:
    return settle(label for label in _audited_labels(labels, verdicts, palette) if label.origin == PERSON)


def is_overtaken(verdict: Verdict, labelled_at: str | None) -> bool:
    """Whether a person gave the label again after it was judged."""
    return bool(verdict.at and labelled_at and verdict.at < labelled_at)


def _audited_labels(labels: Sequence[Label], verdicts: Sequence[Verdict], palette: Palette) -> list[Label]:
    if not verdicts:
        return list(labels)
    latest = {(label.origin, label.annotator, label.is_ruling): label for label in labels}
    return in_order(_audited(label, verdicts, palette) for label in labels if label in latest.values())


def _audited(label: Label, verdicts: Sequence[Verdict], palette: Palette) -> Label:
    """In a pile, each labeller stands for a palette. A label that is only judged wrong becomes a skip."""
    labelled_at = label.at if label.origin == PERSON else None
    own = [
        verdict.on_label(name)
        for verdict in verdicts
        if verdict.palette in (None, label.labeller) and not is_overtaken(verdict, labelled_at)
        for name in ([verdict.label] if verdict.label else label.names)
    ]
    if label.is_skip or not own:
        return label
    after = repaired(Page(label.id, labels=label.names), own, palette)
    genres = after.labels - {NO_GENRE} if after else frozenset()
    if after and not after.label_origin:  # nothing was corrected
        return replace(label, genres=genres)
    finals = final_verdicts(own)
    corrections = in_order(finals[name] for name in label.names if name in finals and finals[name].correction)
    if not corrections:
        return replace(label, genres=genres, is_skip=True)
    label = replace(label, genres=genres, choices=None)
    if label.origin == PERSON:
        return label
    auditor = corrections[-1]
    return replace(label, origin=PERSON, annotator=auditor.annotator, at=auditor.at)
