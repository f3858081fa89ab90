"""What the person judging sees, one page at a time, and where their verdicts go."""

from collections.abc import Mapping
from dataclasses import dataclass

from genrebench.core.errors import UnreadablePage
from genrebench.core.page import Page
from genrebench.document.document import parse
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import Answer
from genrebench.labelling.inert import inert_html
from genrebench.labelling.ledger import Ledger
from genrebench.labelling.sample import Survey, key_of
from genrebench.report.examples import title_of
from genrebench.report.page import templates


@dataclass(frozen=True)
class Desk:
    """Places count from 0 through the sample. The place after the last is the closing screen."""

    survey: Survey
    pages: Mapping[Prediction, Page]
    ledger: Ledger
    descriptions: Mapping[tuple[str, str], str]  # by palette and genre

    def answers(self) -> list[Answer | None]:
        saved = self.ledger.read()
        return [saved[key].verdict if key in saved else None for key in map(key_of, self.survey.sample)]

    def next_open(self, start: int = 0) -> int:
        """The first place without a verdict from `start` on, and failing that before it."""
        answers = self.answers()
        places = [*range(start, len(answers)), *range(start)]
        return next((place for place in places if answers[place] is None), len(answers))

    def judge(self, place: int, answer: Answer) -> None:
        self.ledger.record([self.survey.verdict_on(self.survey.sample[place], answer)])

    def screen(self, place: int | None) -> str:
        """The controls around a page, or without a place the last word. The confidence would sway."""
        answers = self.answers()
        shown = {}
        if place is not None and place < len(answers):
            row = self.survey.sample[place]
            shown = {
                "row": row,
                "title": title_of(self.pages[row]),
                "description": self.descriptions.get((row.palette, str(row.label)), ""),
                "answer": answers[place],
            }
        judged = sum(answer is not None for answer in answers)
        template = templates().get_template("audit.html")
        return template.render(shown, place=place, judged=judged, total=len(answers), file=self.ledger.path)

    def exhibit(self, place: int, as_text: bool) -> str:
        page = self.pages[self.survey.sample[place]]
        try:
            text = parse(page).text  # which also enforces the limits
        except UnreadablePage as error:
            text = f"This page cannot be shown: {error.reason}."
        else:
            if page.html and not as_text:
                return inert_html(page)
        return templates().get_template("audit-text.html").render(text=text)
