"""Verdicts on labels: the file that `audit` saves, or a plain table of `id` and `verdict`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath
from genrebench.io.readers.cells import as_name, number_in, text_in
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.source import web_address
from genrebench.io.tables import Row, write_rows

FORMAT_VERSION = 1
BENCHMARK_VERDICTS = "verdicts.jsonl"  # where `audit` saves inside a benchmark folder

Answer = Literal["right", "wrong", "unsure"]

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

    def covers(self, palette: str | None, label: str | None) -> bool:
        """Whether this verdict on a page speaks of that label of it.

        The palette decides only for a verdict without a label: its name changes with its input file's.
        """
        if self.label is not None:
            return self.label == label
        return self.palette is None or palette in (None, self.palette)


def read_verdicts(path: StrPath) -> list[Verdict]:
    """Each verdict once. Rows with an empty verdict have not been judged yet, and are left out."""
    found: dict[tuple[str | None, ...], Verdict] = {}
    for number, row in enumerate(read_rows(path, needs=["verdict"]), 1):
        place = f"{path}, row {number}"
        _check_version(row, place)
        if text_in(row, "verdict") is None:
            continue
        verdict = _parse(row, place)
        page = (verdict.id, verdict.url, verdict.content_sha256)
        earlier = found.setdefault((*page, verdict.palette, verdict.label), verdict)
        if earlier.verdict != verdict.verdict:
            raise InputError(
                f"{place}: page '{verdict.id}' is judged both {earlier.verdict} and {verdict.verdict}; "
                "remove one row, or add a 'palette' column if they judge different labels."
            )
    return list(found.values())


def write_verdicts(path: StrPath, verdicts: Iterable[Verdict]) -> None:
    write_rows(path, ({"format_version": FORMAT_VERSION, **asdict(verdict)} for verdict in verdicts))


def sampling_weights(verdicts: Sequence[Verdict]) -> list[float]:
    """How many pages each verdict stands for, as a sample takes rare labels as often as common ones."""
    judged = Counter((v.palette, v.label, v.sampled) for v in verdicts)

    def weight(verdict: Verdict) -> float:
        sampled, others = (judged[verdict.palette, verdict.label, kind] for kind in (True, False))
        if not verdict.population or (sampled and not verdict.sampled):
            return 1.0  # pages on which two models agree are easy, and stand only for themselves
        return (verdict.population - others) / sampled if sampled else verdict.population / others

    return [weight(verdict) for verdict in verdicts]


def _check_version(row: Row, place: str) -> None:
    if (number_in(row, "format_version", place) or FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f"{place} was written by a newer genrebench; upgrade genrebench to read it.")


def _parse(row: Row, place: str) -> Verdict:
    page, answer = text_in(row, "id"), str(text_in(row, "verdict"))
    if page is None:
        raise InputError(f"{place} has no 'id'; give each verdict the id of its page.")
    if answer.lower() not in _MEANINGS:
        raise InputError(f"{place}: '{answer[:40]}' is no verdict; write right, wrong or unsure.")
    confidence, population = number_in(row, "confidence", place), number_in(row, "population", place)
    if confidence is not None and confidence > 1:
        raise InputError(f"{place}: the confidence {confidence:g} is above 1; give it as a fraction.")
    return Verdict(
        id=page,
        verdict=_MEANINGS[answer.lower()],
        palette=as_name(row.get("palette")),
        label=as_name(row.get("label")),
        confidence=confidence,
        model=text_in(row, "model"),
        population=int(population) if population else None,
        url=web_address(text_in(row, "url")),
        content_sha256=text_in(row, "content_sha256"),
        sampled=(text_in(row, "sampled") or "").lower() not in _SPELLINGS["wrong"],
    )
