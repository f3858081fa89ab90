"""What the person judging sees, one page at a time, and where their verdicts go."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from genrebench.core.label_origins import WORDING
from genrebench.core.page import Page
from genrebench.core.palette import Genre
from genrebench.io.readers.corrections import check_corrections
from genrebench.io.readers.judged_pages import content_sha256
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import ANSWERS, Queue, Verdict, latest_by_annotator
from genrebench.labelling.auditing.result import Audit, verdicts_by_row
from genrebench.labelling.auditing.sample import Sample
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.labelling.browser.task import Redirect, Request, Task, render, with_keys
from genrebench.report.examples import title_of

_HEADINGS = {"sample": "Audit", "suspects": "Audit of suspects", "disagreements": "Disagreements"}


class _Given(NamedTuple):
    position: int
    title: str
    answer: str
    verdict: Verdict
    replaced: Verdict | None


@dataclass(frozen=True, kw_only=True)
class AuditTask(Task):
    """Positions count from 0 through `rows`. The one after the last is the screen of results."""

    sample: Sample
    rows: Sequence[Prediction]
    queue: Queue
    annotator: str | None
    pages: Mapping[Prediction, Page]
    store: VerdictStore
    genres: Mapping[str, Sequence[Genre]]  # by palette
    shows_evidence: bool  # false for predictions, whose pages may carry the evidence for another label
    summarise: Callable[[], Audit]
    _history: list[_Given] = field(default_factory=list)

    def own_verdicts(self) -> list[Verdict | None]:
        """By position."""
        judged = self._judged()
        return [next(filter(self._is_own, judged.get(row, ())), None) for row in self.rows]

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
        verdict = replace(
            self.sample.verdict_on(row, request.action),
            content_sha256=content_sha256(page),
            correct_label=request.text("genre") or None if request.action == "wrong" else None,
            annotator=self.annotator,
            queue=self.queue,
        )
        check_corrections([verdict], [genre.name for genre in self.genres[row.palette]])
        replaced = self.own_verdicts()[request.position]
        self.store.record([verdict], revising=True)
        answer = f"{row.label}: {_in_words(verdict)}"
        self._history.append(_Given(request.position, title_of(page) or row.id, answer, verdict, replaced))
        return self._next_unjudged(request.position + 1)

    def save_for_these_labels(self) -> None:
        """Verdicts given for another model get this one's confidence, and those in its sample join it."""
        updated = []
        for row, verdicts in self._judged().items():
            for verdict in verdicts:
                if row in self.pages and verdict.queue == self.queue:
                    verdict = replace(verdict, sampled=True, content_sha256=content_sha256(self.pages[row]))
                updated.append(verdict)
        if updated:
            self.store.record(updated)

    def _judged(self) -> dict[Prediction, list[Verdict]]:
        return verdicts_by_row(self.sample, self.store.read(), self.store.path)

    def _is_own(self, verdict: Verdict) -> bool:
        """A disagreement needs only one person to settle it."""
        return verdict.queue == self.queue and (
            verdict.annotator == self.annotator or self.queue == "disagreements"
        )

    def _undo(self) -> Redirect:
        last = self._history[-1]
        if last.replaced:
            self.store.record([replace(last.replaced, annotator=self.annotator)], revising=True)
        else:
            self.store.withdraw(last.verdict)
        self._history.pop()
        return Redirect(f"judge-{last.position}")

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
        page, genres = self.pages[row], self.genres[row.palette]
        others = latest_by_annotator(self._judged().get(row, ())) if self.queue == "disagreements" else {}
        return {
            "row": row,
            "own": own,
            "title": title_of(page),
            "description": next((genre.description for genre in genres if genre.name == row.label), ""),
            "genres": with_keys(genres),
            "evidence": _evidence_for(page) if self.shows_evidence else "",
            "opinions": [f"{name or 'unnamed'}: {_in_words(verdict)}" for name, verdict in others.items()],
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


def _first_gap(verdicts: Sequence[Verdict | None], start: int) -> int | None:
    return next((position for position in range(start, len(verdicts)) if not verdicts[position]), None)


def _in_words(verdict: Verdict) -> str:
    return verdict.verdict + (f", it is {verdict.correct_label}" if verdict.correct_label else "")


def _evidence_for(page: Page) -> str:
    parts = [
        page.label_origin and f"This label is {WORDING[page.label_origin]}.",
        page.evidence and f"Evidence: {page.evidence}",
        page.source and page.source not in (page.evidence or "") and f"Source: {page.source}",
    ]
    return " ".join(str(part) for part in parts if part)
