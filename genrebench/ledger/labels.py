"""The label that holds on a page of a pile."""

from collections.abc import Sequence
from dataclasses import replace

from genrebench.core.label_origins import MODEL, PERSON, SOURCE
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.ledger.annotations import NO_GENRE, Label, Verdict, in_order
from genrebench.ledger.repairs import repaired
from genrebench.ledger.settling import Settlement, settle
from genrebench.ledger.sheets import UNRECORDED
from genrebench.ledger.verdicts import final_verdicts


def final_label(labels: Sequence[Label], verdicts: Sequence[Verdict], palette: Palette) -> Label | None:
    """People overrule a source, and that a model. None while people are evenly split."""
    if len(labels) == 1 and not verdicts:  # as for nearly all pages
        return None if labels[0].is_skip else labels[0]
    audited = _audited_labels(labels, verdicts, palette)
    people = _settle_people(audited)
    if people.winner or people.votes:
        return people.winner
    for origin in (SOURCE, MODEL):
        if given := [label for label in audited if label.origin == origin and not label.is_skip]:
            return given[-1]
    return None


def settle_people(
    labels: Sequence[Label], verdicts: Sequence[Verdict], palette: Palette
) -> Settlement[Label]:
    return _settle_people(_audited_labels(labels, verdicts, palette))


def is_overtaken(verdict: Verdict, labelled_at: str | None) -> bool:
    """Whether a person gave the label again after it was judged."""
    return bool(verdict.at and labelled_at and verdict.at < labelled_at)


def _settle_people(labels: Sequence[Label]) -> Settlement[Label]:
    """In format 1 the latest label held, whoever gave it. It does so until someone adds to the page."""
    settlement = settle(label for label in labels if label.origin == PERSON)
    votes = list(settlement.votes.values())
    if votes and not settlement.ruling and all(vote.sheet == UNRECORDED for vote in votes):
        return replace(settlement, winner=votes[-1])
    return settlement


def _audited_labels(labels: Sequence[Label], verdicts: Sequence[Verdict], palette: Palette) -> list[Label]:
    if not verdicts:
        return list(labels)
    latest = {(label.origin, label.annotator, label.is_ruling): label for label in labels}
    standing = [label for label in labels if label in latest.values()]
    return in_order(each for label in standing for each in _audited(label, verdicts, palette))


def _audited(label: Label, verdicts: Sequence[Verdict], palette: Palette) -> list[Label]:
    """In a pile, each labeller stands for a palette. A label that is only judged wrong becomes a skip."""
    labelled_at = label.at if label.origin == PERSON else None
    own = [
        verdict.on_label(name)
        for verdict in verdicts
        if verdict.palette in (None, label.labeller) and not is_overtaken(verdict, labelled_at)
        for name in ([verdict.label] if verdict.label else label.names)
    ]
    if label.is_skip or not own:
        return [label]
    after = repaired(Page(label.id, labels=label.names), own, palette)
    genres = after.labels - {NO_GENRE} if after else frozenset()
    if after and not after.label_origin:  # nothing was corrected
        return [replace(label, genres=genres)]
    finals = final_verdicts(own)
    corrections = in_order(finals[name] for name in label.names if name in finals and finals[name].correction)
    if not corrections:
        return [replace(label, genres=genres, is_skip=True)]
    corrected, auditor = replace(label, genres=genres, choices=None), corrections[-1]
    if label.origin == PERSON and (label.is_ruling or label.annotator == auditor.annotator):
        return [corrected]
    corrected = replace(corrected, origin=PERSON, annotator=auditor.annotator, at=auditor.at)
    # To correct another person's label is to rule on it. Their vote stays theirs.
    return [label, replace(corrected, queue="disagreements")] if label.origin == PERSON else [corrected]
