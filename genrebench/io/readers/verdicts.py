"""Verdicts on labels: the file that `audit` saves, or a plain table of `id` and `verdict`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, TypeVar, cast, get_args

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath
from genrebench.io.journal import read_journal
from genrebench.io.readers.cells import as_name, number_in, text_in
from genrebench.io.readers.source import web_address
from genrebench.io.tables import Row, write_rows

T = TypeVar("T")

FORMAT_VERSION = 2  # a journal, in which a later row overrules an earlier one
BENCHMARK_VERDICTS = "verdicts.jsonl"  # where `audit` saves inside a benchmark folder

Answer = Literal["right", "wrong", "unsure"]
# Why a page was shown. Only the random sample can estimate precision.
Queue = Literal["sample", "suspects", "disagreements"]

NO_GENRE = "none"  # how a person writes that no genre fits
_WITHDRAWN = "withdrawn"

_SPELLINGS: dict[Answer, tuple[str, ...]] = {
    "right": ("right", "r", "correct", "yes", "y", "true", "ok", "1", "1.0"),
    "wrong": ("wrong", "w", "incorrect", "no", "n", "false", "0", "0.0"),
    "unsure": ("unsure", "u", "uncertain", "maybe", "?"),
}
ANSWERS = tuple(_SPELLINGS)
_MEANINGS = {spelling: answer for answer, spellings in _SPELLINGS.items() for spelling in spellings}


@dataclass(frozen=True)
class Verdict:
    """What someone thought of one page's label. A plain table may give only the first two fields."""

    id: str
    verdict: Answer
    palette: str | None = None
    label: str | None = None
    confidence: float | None = None
    model: str | None = None  # the digest of the model that gave the label
    population: int | None = None  # the pages with this label that the sample was drawn from
    url: str | None = None
    content_sha256: str | None = None
    sampled: bool = True  # false if the page was drawn from the labels of another model, and shares this one
    correct_label: str | None = None  # for a wrong label, the genre that the page has instead
    annotator: str | None = None
    queue: Queue = "sample"

    @property
    def subject(self) -> tuple[str | None, ...]:
        """What a later row of a journal must share with this one to overrule it."""
        return self.id, self.url, self.content_sha256, self.palette, self.label, self.annotator, self.queue

    @property
    def opinion(self) -> tuple[Answer, str | None]:
        return self.verdict, self.correct_label

    def covers(self, palette: str | None, label: str | None) -> bool:
        """Whether this verdict on a page speaks of that label of it.

        The palette decides only for a verdict without a label: its name changes with its input file's.
        """
        if self.label is not None:
            return self.label == label
        return self.palette is None or palette in (None, self.palette)


def read_verdicts(path: StrPath) -> list[Verdict]:
    """Each annotator's standing verdicts, the latest last. Rows that are not judged yet are left out."""
    found: dict[tuple[str | None, ...], Verdict] = {}
    for number, row in enumerate(read_journal(path, needs=["verdict", "correct_label"]), 1):
        place = f"{path}, row {number}"
        is_journal = _version_of(row, place) > 1
        if is_journal and text_in(row, "verdict") == _WITHDRAWN:
            found.pop(_parse(row | {"verdict": "wrong"}, place).subject, None)
        elif text_in(row, "verdict") or text_in(row, "correct_label"):
            verdict = _parse(row, place)
            if is_journal:
                found.pop(verdict.subject, None)
            if (earlier := found.setdefault(verdict.subject, verdict)).opinion != verdict.opinion:
                first, second = (" as ".join(filter(None, each.opinion)) for each in (earlier, verdict))
                raise InputError(
                    f"{place}: page '{verdict.id}' is judged both {first} and {second}; remove one row, "
                    "or add a 'palette' or 'annotator' column if the labels or the people differ."
                )
    return list(found.values())


def write_verdicts(path: StrPath, verdicts: Iterable[Verdict]) -> None:
    write_rows(path, map(verdict_row, verdicts))


def verdict_row(verdict: Verdict) -> Row:
    return {"format_version": FORMAT_VERSION, **asdict(verdict)}


def withdrawal_row(verdict: Verdict) -> Row:
    return verdict_row(verdict) | {"verdict": _WITHDRAWN}


def settle(on_one_label: Sequence[Verdict]) -> Verdict:
    """The last word from the queue of disagreements, or else the annotators' majority.

    A tie is unsure, and a tie between corrections corrects nothing.
    """
    rulings = [verdict for verdict in on_one_label if verdict.queue == "disagreements"]
    votes = rulings[-1:] or list(latest_by_annotator(on_one_label).values())
    answer = _commonest([vote.verdict for vote in votes]) or "unsure"
    corrections = [vote.correct_label for vote in votes if vote.correct_label and answer == "wrong"]
    is_sampled = any(verdict.queue == "sample" for verdict in on_one_label)
    return replace(
        votes[-1],
        verdict=answer,
        correct_label=_commonest(corrections),
        queue="sample" if is_sampled else "suspects",
    )


def settled(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """One verdict on each label of each page."""
    by_label = defaultdict[tuple[str | None, ...], list[Verdict]](list)
    for verdict in verdicts:
        by_label[verdict.id, verdict.url, verdict.palette, verdict.label].append(verdict)
    return list(map(settle, by_label.values()))


def latest_by_annotator(on_one_label: Iterable[Verdict]) -> dict[str | None, Verdict]:
    """What each thought before seeing the others' verdicts."""
    return {verdict.annotator: verdict for verdict in on_one_label if verdict.queue != "disagreements"}


def sampling_weights(verdicts: Sequence[Verdict]) -> list[float]:
    """How many pages each verdict stands for, as a sample takes rare labels as often as common ones."""
    judged = Counter((v.palette, v.label, v.sampled) for v in verdicts)

    def weight(verdict: Verdict) -> float:
        sampled, others = (judged[verdict.palette, verdict.label, kind] for kind in (True, False))
        if not verdict.population or (sampled and not verdict.sampled):
            return 1.0  # pages on which two models agree are easy, and stand only for themselves
        return (verdict.population - others) / sampled if sampled else verdict.population / others

    return [weight(verdict) for verdict in verdicts]


def _commonest(values: Sequence[T]) -> T | None:
    """None for a tie."""
    ranked = Counter(values).most_common(2)
    return None if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]) else ranked[0][0]


def _version_of(row: Row, place: str) -> float:
    if (version := number_in(row, "format_version", place) or 1) > FORMAT_VERSION:
        raise InputError(f"{place} was written by a newer genrebench; upgrade genrebench to read it.")
    return version


def _parse(row: Row, place: str) -> Verdict:
    page, label = text_in(row, "id"), as_name(row.get("label"))
    correction = as_name(row.get("correct_label"))
    answer = text_in(row, "verdict") or ("right" if correction == label else "wrong")
    if page is None:
        raise InputError(f"{place} has no 'id'; give each verdict the id of its page.")
    if answer.lower() not in _MEANINGS:
        raise InputError(f"{place}: '{answer[:40]}' is no verdict; write right, wrong or unsure.")
    meaning, queue = _MEANINGS[answer.lower()], text_in(row, "queue") or "sample"
    if queue not in get_args(Queue):
        raise InputError(f"{place}: '{queue[:40]}' is no queue; leave the 'queue' column as it was written.")
    if meaning != "wrong" and label and correction not in (None, label):
        raise InputError(
            f"{place}: the label '{label}' is judged {meaning}, yet corrected to '{correction}'; "
            "write wrong, or empty the correct_label."
        )
    confidence, population = number_in(row, "confidence", place), number_in(row, "population", place)
    if confidence is not None and confidence > 1:
        raise InputError(f"{place}: the confidence {confidence:g} is above 1; give it as a fraction.")
    return Verdict(
        id=page,
        verdict=meaning,
        palette=as_name(row.get("palette")),
        label=label,
        confidence=confidence,
        model=text_in(row, "model"),
        population=int(population) if population else None,
        url=web_address(text_in(row, "url")),
        content_sha256=text_in(row, "content_sha256"),
        sampled=(text_in(row, "sampled") or "").lower() not in _SPELLINGS["wrong"],
        correct_label=correction if meaning == "wrong" and correction != label else None,
        annotator=as_name(row.get("annotator")),
        queue=cast(Queue, queue),
    )
