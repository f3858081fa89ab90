"""Ask a teacher about the pages most worth its budget."""

from collections.abc import Iterator

from genrebench.core.errors import GenrebenchError
from genrebench.core.label_origins import MODEL
from genrebench.core.page import Page
from genrebench.core.progress import quietly, say, track
from genrebench.labelling.piles.choosing.chooser import Chooser
from genrebench.labelling.piles.teacher import Teacher
from genrebench.labelling.piles.workbench import Workbench
from genrebench.ledger.annotations import Label

_MOST_FAILURES_IN_A_ROW = 5
_FEWEST_PAGES_IN_A_ROUND, _ROUNDS_TO_DOUBLE = 10, 5


def teach(teacher: Teacher, workbench: Workbench, chooser: Chooser, count: int) -> None:
    """Until this model has been asked about `count` pages in the folder, so that a rerun resumes."""
    labelling = workbench.labelling
    labelled = sum(
        any(label.annotator == teacher.model and not label.is_skip for label in labels)
        for labels in labelling.given.values()
    )
    done = labelled + sum(labelling.is_skipped(page, MODEL) for page in labelling.given)
    if done >= count:
        say(f"{teacher.model} has been asked about {done:,} pages already; raise --count for more.")
        return
    unanswered: list[str] = []  # in a row; they are given up on only if the fault is not the teacher's
    given_up = 0
    for page in track(
        _pages_to_ask(workbench, chooser, done, count, unanswered), "Asking the teacher", count - done
    ):
        genres = teacher.genres_of(page, workbench.entries[page.id].title, labelling.palette)
        if genres is None:
            unanswered.append(page.id)
            if len(unanswered) == _MOST_FAILURES_IN_A_ROW:
                break
            continue
        skips = [Label(id, frozenset(), MODEL, is_skip=True) for id in unanswered]
        workbench.record([*skips, Label(page.id, genres, MODEL, annotator=teacher.model)])
        labelled, given_up = labelled + 1, given_up + len(unanswered)
        unanswered.clear()
    if unanswered and (len(unanswered) == _MOST_FAILURES_IN_A_ROW or not labelled):
        raise GenrebenchError(
            f"The teacher gave no genre of the palette for {len(unanswered)} pages in a row"
            f"{teacher.last_refusal and f' ({teacher.last_refusal})'}; "
            "use a server and a model that can answer in a JSON schema."
        )
    say(
        f"{teacher.model} has labelled {labelled:,} pages. This run took {teacher.requests:,} requests and "
        f"{teacher.tokens:,} tokens, and left {given_up + len(unanswered):,} pages without an answer. "
        f"To check its labels: genrebench audit {labelling.folder}"
    )


def _pages_to_ask(
    workbench: Workbench, chooser: Chooser, done: int, count: int, unanswered: list[str]
) -> Iterator[Page]:
    """The model is retrained between rounds."""
    while done < count:
        size = min(max(_FEWEST_PAGES_IN_A_ROUND, done // _ROUNDS_TO_DOUBLE), count - done)
        with quietly():
            chosen = chooser.choose(workbench.snapshot(MODEL), size + len(unanswered))
        pages = workbench.with_random_stream(chosen, size + len(unanswered), MODEL)
        if not (pages := [page for page in pages if page not in unanswered][:size]):
            return
        yield from workbench.pile.pages(pages)
        done += len(pages)
