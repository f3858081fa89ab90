"""How far annotators agree, in their verdicts or in their labels."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from genrebench.ledger.annotations import A
from genrebench.ledger.settling import Settlement


@dataclass(frozen=True)
class Agreement:
    annotators: list[str]
    labels: int  # the questions that two or more of them answered
    observed: float  # the chance that two answers to one question are the same
    alpha: float | None  # Krippendorff's; None if every answer is the same
    open_disagreements: int

    def sentence(self, questions: str = "labels that several of them judged") -> str:
        alpha = "" if self.alpha is None else f" (Krippendorff's alpha {self.alpha:.2f})"
        text = (
            f"On the {self.labels:,} {questions}, "
            f"{', '.join(self.annotators)} agree {self.observed:.0%} of the time{alpha}."
        )
        if self.open_disagreements:
            text += f" Disagreements to settle with --disagreements: {self.open_disagreements:,}."
        return text


def agreement_of(settlements: Iterable[Settlement[A]]) -> Agreement | None:
    shared = [settlement for settlement in settlements if len(settlement.votes) > 1]
    if not shared:
        return None
    votes = [Counter(vote.answer for vote in settlement.votes.values()) for settlement in shared]
    pooled = Counter(answer for each in votes for answer in each.elements())
    observed = sum(each.total() * _chance_of_equal_pair(each.values()) for each in votes) / pooled.total()
    expected = _chance_of_equal_pair(pooled.values())
    return Agreement(
        annotators=sorted({name or "unnamed" for settlement in shared for name in settlement.votes}),
        labels=len(shared),
        observed=observed,
        alpha=(observed - expected) / (1 - expected) if expected < 1 else None,
        open_disagreements=sum(settlement.is_open for settlement in shared),
    )


def _chance_of_equal_pair(counts: Iterable[int]) -> float:
    counts = list(counts)
    return sum(count * (count - 1) for count in counts) / (sum(counts) * (sum(counts) - 1))
