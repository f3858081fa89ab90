"""Verdicts on labels: the file that `audit` saves, or a plain table of `id` and `verdict`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath
from genrebench.io.readers.cells import as_name, number_in, text_in
from genrebench.io.readers.rows import read_rows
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

    def covers(self, palette: str | None, label: str | None) -> bool:
        """Whether this verdict on a page speaks of that label of it. What either side omits matches."""
        pairs = ((self.palette, palette), (self.label, label))
        return all(judged is None or asked is None or judged == asked for judged, asked in pairs)


def read_verdicts(path: StrPath) -> list[Verdict]:
    """Each verdict once. Rows with an empty verdict have not been judged yet, and are left out."""
    found: dict[tuple[str | None, ...], Verdict] = {}
    for number, row in enumerate(read_rows(path, needs=["verdict"]), 1):
        place = f"{path}, row {number}"
        _check_version(row, place)
        if text_in(row, "verdict") is None:
            continue
        verdict = _parse(row, place)
        earlier = found.setdefault((verdict.id, verdict.palette, verdict.label), verdict)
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
    judged = Counter((verdict.palette, verdict.label) for verdict in verdicts)
    return [v.population / judged[v.palette, v.label] if v.population else 1.0 for v in verdicts]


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
        url=text_in(row, "url"),
    )
