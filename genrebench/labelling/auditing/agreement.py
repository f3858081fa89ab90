"""How far the annotators of an audit agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from genrebench.io.readers.verdicts import Verdict, latest_by_annotator


@dataclass(frozen=True)
class Agreement:
    annotators: list[str]
    labels: int  # those that two or more of them judged
    observed: float  # the chance that two verdicts on one label are the same
    alpha: float | None  # Krippendorff's; None if every verdict is the same
    open_disagreements: int

    def sentence(self) -> str:
        alpha = "" if self.alpha is None else f" (Krippendorff's alpha {self.alpha:.2f})"
        text = (
            f"On the {self.labels:,} labels that several of them judged, "
            f"{', '.join(self.annotators)} agree {self.observed:.0%} of the time{alpha}."
        )
        if self.open_disagreements:
            text += f" Disagreements to settle with --disagreements: {self.open_disagreements:,}."
        return text


def agreement_of(verdicts_by_label: Iterable[Sequence[Verdict]]) -> Agreement | None:
    shared = [on_label for on_label in verdicts_by_label if len(latest_by_annotator(on_label)) > 1]
    if not shared:
        return None
    votes = [Counter(v.verdict for v in latest_by_annotator(on_label).values()) for on_label in shared]
    pooled = sum(votes, Counter())
    observed = sum(each.total() * _chance_of_equal_pair(each.values()) for each in votes) / pooled.total()
    expected = _chance_of_equal_pair(pooled.values())
    return Agreement(
        annotators=sorted({name or "unnamed" for each in shared for name in latest_by_annotator(each)}),
        labels=len(shared),
        observed=observed,
        alpha=(observed - expected) / (1 - expected) if expected < 1 else None,
        open_disagreements=sum(is_disputed(each) and not _is_settled(each) for each in shared),
    )


def is_disputed(on_one_label: Sequence[Verdict]) -> bool:
    verdicts = latest_by_annotator(on_one_label).values()
    corrections = {verdict.correct_label for verdict in verdicts} - {None}
    return len({verdict.verdict for verdict in verdicts}) > 1 or len(corrections) > 1


def _is_settled(on_one_label: Sequence[Verdict]) -> bool:
    return any(verdict.queue == "disagreements" for verdict in on_one_label)


def _chance_of_equal_pair(counts: Iterable[int]) -> float:
    counts = list(counts)
    return sum(count * (count - 1) for count in counts) / (sum(counts) * (sum(counts) - 1))
