"""What the person judging sees, one page at a time, and where their verdicts go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from genrebench.core.errors import InputError
from genrebench.core.fingerprints import content_sha256, fingerprint_of
from genrebench.core.label_origins import WORDING
from genrebench.core.page import Page
from genrebench.core.palette import Genre
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import ANSWERS
from genrebench.labelling.auditing.judged import AuditedLabels, JudgedPage
from genrebench.labelling.auditing.result import Audit, summarise
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.labelling.browser.task import Redirect, Request, Task, render, with_keys
from genrebench.ledger.annotations import NO_GENRE, Queue, Verdict
from genrebench.ledger.settling import Settlement, settle
from genrebench.report.examples import title_of

_HEADINGS = {"sample": "Audit", "suspects": "Audit of suspects", "disagreements": "Disagreements"}


class _Given(NamedTuple):
    position: int
    title: str
    answer: str
    verdict: Verdict


@dataclass(kw_only=True)
class AuditTask(Task):
    """Positions count from 0 through `rows`. The one after the last is the screen of results."""

    labels: AuditedLabels
    rows: Sequence[Prediction]
    queue: Queue
    annotator: str | None
    pages: Mapping[Prediction, Page]
    store: VerdictStore
    shows_evidence: bool  # false for predictions, whose pages may carry the evidence for another label
    _history: list[_Given] = field(default_factory=list)
    _last_ledger: list[Verdict] | None = None
    _last_judged: dict[Prediction, JudgedPage] = field(default_factory=dict)

    def summarise(self) -> Audit:
        return summarise(self.labels, self.store.read(), self.store.path)

    def own_verdicts(self) -> list[Verdict | None]:
        """By position."""
        judged = self._judged()
        return [self._own(row, judged[row]) if row in judged else None for row in self.rows]

    def page_at(self, position: int) -> Page | None:
        return self.pages[self.rows[position]] if position < len(self.rows) else None

    def show(self, request: Request) -> str | Redirect | None:
        if not request.action:
            return self._next_unjudged(0)
        if request.action == "results":
            return self._screen(len(self.rows))
        is_screen = request.action == "judge" and request.position <= len(self.rows)
        return self._screen(request.position) if is_screen else None

    def act(self, request: Request) -> Redirect | None:
        if request.action == "undo" and self._history:
            return self._undo()
        if request.action not in ANSWERS or not (page := self.page_at(request.position)):
            return None
        row = self.rows[request.position]
        correction = request.text("genre") or None if request.action == "wrong" else None
        if request.action == "wrong" and not correction:
            correction = _the_one(self._corrections_on_screen(row))
        verdict = Verdict(
            row.id, request.action, correct_label=correction, annotator=self.annotator, queue=self.queue
        )
        verdict = replace(self.labels.on_row(verdict, row), **hashes_of(row, page))
        verdict = self.store.record(self.labels.with_known_correction(verdict))
        answer = f"{row.label}: {verdict.in_words()}"
        self._history.append(_Given(request.position, title_of(page) or row.id, answer, verdict))
        return self._next_unjudged(request.position + 1)

    def opinions_on(self, row: Prediction) -> list[str]:
        return self._settlement(row).opinions()

    def save_for_these_labels(self) -> None:
        """Verdicts given for another model get this one's confidence, and those in its sample join it."""
        shown = {(row.id, row.fingerprint, row.palette, row.label): row for row in self.pages}

        def restated(verdict: Verdict) -> Verdict:
            if not (row := shown.get((verdict.id, verdict.fingerprint, str(verdict.palette), verdict.label))):
                return verdict
            is_drawn = verdict.sampled or verdict.queue == self.queue
            return replace(verdict, sampled=is_drawn, **hashes_of(row, self.pages[row]))

        updates = self.labels.restatements(self.store.read())
        self.store.restate({old: list(map(restated, new)) for old, new in updates.items()})

    def _judged(self) -> dict[Prediction, JudgedPage]:
        """Worked out anew whenever the ledger has changed, as another audit may be adding to it."""
        if (ledger := self.store.read()) is not self._last_ledger:
            pages = self.labels.judged_pages(ledger)
            self._last_ledger = ledger
            self._last_judged = {row: page for page in pages for row in page.rows.values()}
        return self._last_judged

    def _settlement(self, row: Prediction) -> Settlement[Verdict]:
        page = self._judged().get(row)
        return page.settlements[row] if page else settle([])

    def _own(self, row: Prediction, page: JudgedPage) -> Verdict | None:
        """The latest, if this queue has been answered. A disagreement needs only one person to settle it."""
        settlement = page.settlements[row]
        if self.queue == "disagreements":
            return settlement.ruling
        queues = {v.queue for v in page.verdicts if (v.label, v.annotator) == (row.label, self.annotator)}
        return settlement.votes.get(self.annotator) if self.queue in queues else None

    def _corrections_on_screen(self, row: Prediction) -> list[str]:
        """Those that a plain "wrong" must not discard: in a ruling the annotators', and else one's own."""
        settlement = self._settlement(row)
        if self.queue != "disagreements":
            shown = [vote for name, vote in settlement.votes.items() if name == self.annotator]
        elif settlement.ruling and settlement.correction:
            shown = [settlement.ruling]
        else:
            shown = list(settlement.votes.values())
        return sorted({verdict.correct_label for verdict in shown if verdict.correct_label})

    def _undo(self) -> Redirect:
        self.store.withdraw(self._history[-1].verdict)
        return Redirect(f"judge-{self._history.pop().position}")

    def _next_unjudged(self, start: int) -> Redirect:
        """Skipped pages do not come round again unasked; the results lead back to them."""
        position = _first_gap(self.own_verdicts(), start)
        return Redirect(f"judge-{len(self.rows) if position is None else position}")

    def _screen(self, position: int) -> str:
        own = self.own_verdicts()
        return render(
            "audit.html",
            heading=_HEADINGS[self.queue] + (f" by {self.annotator}" if self.annotator else ""),
            position=position,
            next_position=_first_gap(own, position + 1),
            judged=len(own) - own.count(None),
            total=len(own),
            last=self._history[-1] if self._history else None,
            **(
                self._question(self.rows[position], own[position]) if position < len(own) else self._results()
            ),
        )

    def _question(self, row: Prediction, own: Verdict | None) -> dict[str, object]:
        """Neither the confidence nor, until they differ, the others' verdicts are shown: both would sway."""
        page, genres = self.pages[row], self.labels.genres[row.palette]
        is_ruling, ruling = self.queue == "disagreements", self._settlement(row).ruling
        if NO_GENRE not in (genre.name for genre in genres):
            genres = [*genres, Genre(NO_GENRE, "No genre fits")]
        return {
            "row": row,
            "own": own,
            "title": title_of(page),
            "description": next((genre.description for genre in genres if genre.name == row.label), ""),
            "genres": with_keys(genres),
            "evidence": _evidence_for(page) if self.shows_evidence else "",
            "opinions": self.opinions_on(row) if is_ruling else [],
            "ruling": ruling.in_words() if ruling and own and not is_ruling else "",
            "corrections": self._corrections_on_screen(row),
        }

    def _results(self) -> dict[str, object]:
        from genrebench.report.precision_chart import precision_figure  # matplotlib is slow to load

        audit = self.summarise()
        judged = [palette for palette in audit.palettes if palette.total.judged]
        return {
            "remarks": audit.remarks(),
            "figures": list(map(precision_figure, judged)),
            "tables": [palette.table() for palette in judged],
            "file": self.store.path,
        }


def rows_to_judge(labels: AuditedLabels, ledger: Sequence[Verdict], queue: Queue) -> list[Prediction]:
    if queue != "disagreements":
        return labels.sample.suspects if queue == "suspects" else labels.sample.rows
    return [
        row
        for page in labels.judged_pages(ledger)
        for row, settlement in page.settlements.items()
        if settlement.is_among_disagreements
    ]


def hashes_of(row: Prediction, page: Page) -> dict[str, Any]:
    if page.problem:  # it only stands in for one that was dropped
        return {"content_sha256": row.content_sha256, "fingerprint": row.fingerprint}
    return {"content_sha256": content_sha256(page), "fingerprint": row.fingerprint or fingerprint_of(page)}


def _first_gap(verdicts: Sequence[Verdict | None], start: int) -> int | None:
    return next((position for position in range(start, len(verdicts)) if not verdicts[position]), None)


def _the_one(corrections: Sequence[str]) -> str | None:
    if len(corrections) > 1:
        raise InputError(f"The annotators say {' and '.join(corrections)}; choose a genre, or none.")
    return corrections[0] if corrections else None


def _evidence_for(page: Page) -> str:
    parts = [
        page.label_origin and f"This label is {WORDING[page.label_origin]}.",
        page.evidence and f"Evidence: {page.evidence}",
        page.source and page.source not in (page.evidence or "") and f"Source: {page.source}",
    ]
    return " ".join(str(part) for part in parts if part)
