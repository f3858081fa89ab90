"""The two ways of showing a page: as it looked, and as text."""

from genrebench.core.errors import UnreadablePage
from genrebench.core.page import Page
from genrebench.labelling.browser.sanitising import sanitised_html
from genrebench.labelling.browser.task import render
from genrebench.labelling.reading_text import reading_text, without_frames


def page_html(page: Page, as_text: bool) -> str:
    try:
        if page.html and not as_text and not page.known_problem():
            return sanitised_html(without_frames(page))
        text = reading_text(page)
    except UnreadablePage as error:
        return render("message.html", heading="This page cannot be shown", message=f"Reason: {error.reason}.")
    return render("text.html", text=text)
