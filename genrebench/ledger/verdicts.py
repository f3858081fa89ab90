"""The verdict that holds on each label of a page."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace

from genrebench.core.errors import InputError, suggest
from genrebench.ledger.annotations import NO_GENRE, Verdict, in_order, spelt_as
from genrebench.ledger.settling import Settlement, settle


def settle_page(on_one_page: Iterable[Verdict]) -> dict[str | None, Settlement[Verdict]]:
    """By label. Whoever corrects a label to some genre also calls that genre right."""
    verdicts = in_order(on_one_page)
    latest = {(verdict.label, verdict.annotator, verdict.is_ruling): verdict for verdict in verdicts}
    by_label: dict[str | None, list[Verdict]] = {verdict.label: [] for verdict in verdicts}
    for verdict in verdicts:
        by_label[verdict.label].append(verdict)
        is_latest = latest[verdict.label, verdict.annotator, verdict.is_ruling] is verdict
        if is_latest and verdict.correct_label and verdict.correct_label in by_label:
            implied = replace(verdict.on_label(verdict.correct_label), queue="suspects")
            by_label[verdict.correct_label].append(implied)
    return {label: settle(on_label) for label, on_label in by_label.items()}


def final_verdicts(on_one_page: Sequence[Verdict]) -> dict[str | None, Verdict]:
    """By label. A tie is unsure. A label that was drawn for the sample stays in it, whoever spoke last."""
    finals, verdicts = {}, in_order(on_one_page)
    for label, settlement in settle_page(verdicts).items():
        on_label = [verdict for verdict in verdicts if verdict.label == label]
        drawn = [verdict for verdict in on_label if verdict.queue == "sample"]
        last = settlement.winner or on_label[-1]
        finals[label] = replace(
            (drawn or on_label)[-1],
            verdict=last.verdict if settlement.winner else "unsure",
            correct_label=settlement.correction,
            annotator=last.annotator,
            at=last.at,
            queue="sample" if drawn else "suspects",
        )
    return finals


def settled(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """One verdict on each label of each page."""
    return [final for on_page in by_page(verdicts) for final in final_verdicts(on_page).values()]


def by_page(verdicts: Iterable[Verdict]) -> list[list[Verdict]]:
    pages = defaultdict[Hashable, list[Verdict]](list)
    for verdict in verdicts:
        pages[verdict.page].append(verdict)
    return list(pages.values())


def standing(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Each annotator's latest in each queue, the oldest first."""
    latest: dict[Hashable, Verdict] = {}
    for verdict in in_order(verdicts):
        subject = verdict.question, verdict.content_sha256, verdict.annotator, verdict.queue
        latest.pop(subject, None)
        latest[subject] = verdict
    return list(latest.values())


def with_known_correction(verdict: Verdict, genres: Collection[str]) -> Verdict:
    """In the genre's own letter case. A slip of the pen must not found a genre."""
    typed, known = verdict.correct_label, (*genres, NO_GENRE)
    if typed is None or typed in known:
        return verdict
    if (genre := spelt_as(typed, known)) is None:
        raise InputError(
            f"The correct_label of page '{verdict.id}' is '{typed}', which is no genre here; "
            + suggest(typed, genres)
        )
    return replace(verdict, correct_label=genre).on_label(verdict.label)


def sampling_weights(verdicts: Sequence[Verdict]) -> list[float]:
    """How many pages each verdict stands for, as a sample takes rare labels as often as common ones."""
    judged = Counter((v.palette, v.label, v.sampled) for v in verdicts)

    def weight(verdict: Verdict) -> float:
        sampled, others = (judged[verdict.palette, verdict.label, kind] for kind in (True, False))
        if not verdict.population or (sampled and not verdict.sampled):
            return 1.0  # pages on which two models agree are easy, and stand only for themselves
        return (verdict.population - others) / sampled if sampled else verdict.population / others

    return [weight(verdict) for verdict in verdicts]
