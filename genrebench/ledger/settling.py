"""Which answer holds. Every command that reports or applies people's answers gets them from `settle`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from genrebench.ledger.annotations import A, in_order

T = TypeVar("T")


@dataclass(frozen=True)
class Settlement(Generic[A]):
    votes: dict[str | None, A]  # by annotator: what each last said on their own
    ruling: A | None  # the last word from the queue of disagreements
    winner: A | None  # the latest with the answer that holds; None for a tie, and if no one answered
    correction: str | None

    @property
    def is_disputed(self) -> bool:
        corrections = {vote.correction for vote in self.votes.values()} - {None}
        return len({vote.answer for vote in self.votes.values()}) > 1 or len(corrections) > 1

    @property
    def is_open(self) -> bool:
        """Whether it waits for a ruling."""
        return self.is_disputed and self.ruling is None

    @property
    def is_among_disagreements(self) -> bool:
        """Also once someone has ruled, as a ruling can be changed."""
        return self.is_disputed or self.ruling is not None

    def opinions(self) -> list[str]:
        return [f"{name or 'unnamed'}: {vote.in_words()}" for name, vote in self.votes.items()]


def settle(on_one_question: Iterable[A]) -> Settlement[A]:
    """Each annotator's latest answer is their vote. The latest ruling holds, or else the commonest vote."""
    latest: dict[str | None, A] = {}
    ruling = None
    for annotation in in_order(on_one_question):
        if annotation.is_ruling:
            ruling = annotation
        else:
            latest.pop(annotation.annotator, None)
            latest[annotation.annotator] = annotation
    votes = {annotator: vote for annotator, vote in latest.items() if vote.answer is not None}
    deciding = [ruling] if ruling else list(votes.values())
    answer = _commonest(vote.answer for vote in deciding)
    winners = [vote for vote in deciding if answer is not None and vote.answer == answer]
    correction = _commonest(vote.correction for vote in winners if vote.correction)
    return Settlement(votes, ruling, winners[-1] if winners else None, correction)


def _commonest(values: Iterable[T]) -> T | None:
    """None for a tie."""
    ranked = Counter(values).most_common(2)
    is_tie = len(ranked) == 2 and ranked[0][1] == ranked[1][1]
    return None if is_tie or not ranked else ranked[0][0]
