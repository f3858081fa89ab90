"""What the person judging sees, one page at a time, and where their verdicts go."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from genrebench.core.errors import UnreadablePage
from genrebench.core.page import Page
from genrebench.document.document import parse
from genrebench.io.readers.judged_pages import content_sha256
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import Answer, Verdict
from genrebench.labelling.auditing.result import verdicts_by_row
from genrebench.labelling.auditing.sample import Sample
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.labelling.browser.sanitising import sanitised_html
from genrebench.report.examples import title_of
from genrebench.report.page import templates


@dataclass(frozen=True, kw_only=True)
class AnnotationTask:
    """Positions count from 0 through the sample. The one after the last is the closing screen."""

    sample: Sample
    pages: Mapping[Prediction, Page]
    store: VerdictStore
    descriptions: Mapping[tuple[str, str], str]  # by palette and genre

    def __len__(self) -> int:
        return len(self.sample.rows)

    def answers(self) -> list[Answer | None]:
        judged = verdicts_by_row(self.sample, self.store.read(), self.store.path)
        return [judged[row].verdict if row in judged else None for row in self.sample.rows]

    def next_unjudged(self, start: int = 0) -> int:
        """The first position without a verdict from `start` on, and failing that before it."""
        answers = self.answers()
        positions = [*range(start, len(self)), *range(start)]
        return next((position for position in positions if answers[position] is None), len(self))

    def judge(self, position: int, answer: Answer) -> None:
        self.store.record([self.verdict_at(position, answer)], revising=True)

    def verdict_at(self, position: int, answer: Answer) -> Verdict:
        row = self.sample.rows[position]
        return replace(self.sample.verdict_on(row, answer), content_sha256=content_sha256(self.pages[row]))

    def form_html(self, position: int | None) -> str:
        """The controls around a page, or with no position the farewell. The confidence would sway."""
        answers = self.answers()
        shown = {}
        if position is not None and position < len(self):
            row = self.sample.rows[position]
            shown = {
                "row": row,
                "title": title_of(self.pages[row]),
                "description": self.descriptions.get((row.palette, str(row.label)), ""),
                "answer": answers[position],
            }
        judged = len(self) - answers.count(None)
        template = templates().get_template("audit.html")
        return template.render(shown, position=position, judged=judged, total=len(self), file=self.store.path)

    def page_html(self, position: int, as_text: bool) -> str:
        page = self.pages[self.sample.rows[position]]
        try:
            text = parse(page).text  # which also enforces the limits
        except UnreadablePage as error:
            text = f"This page cannot be shown: {error.reason}."
        else:
            if page.html and not as_text:
                return sanitised_html(page)
        return templates().get_template("audit-text.html").render(text=text)
