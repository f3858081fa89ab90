"""Apply an audit's verdicts to the labels of pages."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from genrebench.core.errors import InputError, suggest
from genrebench.core.label_origins import PERSON
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.io.readers.judged_pages import PageKeys, content_sha256
from genrebench.io.readers.verdicts import NO_GENRE, Verdict, settle, settled

_CORRECTED = "audit: corrected from"


def repaired(page: Page, verdicts: Iterable[Verdict], palette: Palette) -> Page | None:
    """The page without the labels judged wrong, and with their corrections. None if no label is left."""
    if not (wrong := _wrong_labels(page, verdicts)):
        return page
    # A subgenre falls with its parent.
    kept = frozenset(name for name in page.labels if wrong.keys().isdisjoint(palette.with_ancestors([name])))
    corrections = {label for label in wrong.values() if label and label != NO_GENRE}
    if not corrections:
        return replace(page, labels=kept) if kept else None
    evidence = f"{_CORRECTED} {', '.join(sorted(wrong))}"
    return replace(page, labels=kept | corrections, label_origin=PERSON, source=None, evidence=evidence)


def labels_before_repair(page: Page, verdicts: Iterable[Verdict], palette: Palette) -> frozenset[str]:
    removed = [
        v for v in settled(verdicts) if v.verdict == "wrong" and v.label and v.label not in page.labels
    ]
    was_corrected = (page.evidence or "").startswith(_CORRECTED)
    if not removed or not (was_corrected or palette.multi_label):
        return page.labels
    kept = (
        page.labels - {verdict.correct_label for verdict in removed} if palette.multi_label else frozenset()
    )
    return kept | {str(verdict.label) for verdict in removed}


def with_their_verdicts(
    pages: Iterable[Page], verdicts: Sequence[Verdict]
) -> Iterator[tuple[Page, list[Verdict]]]:
    """For a stream, which cannot wait to see all pages as `JudgedPages` does."""
    positions = defaultdict[str | None, set[int]](set)
    for position, verdict in enumerate(verdicts):
        for key in filter(None, (verdict.id, verdict.content_sha256)):
            positions[key].add(position)
    for page in pages:
        if not verdicts or not page.labels or page.problem:
            yield page, []
            continue
        content = content_sha256(page)
        keys = PageKeys(page.id, page.url, [content])
        near = sorted(set[int]().union(*(positions.get(key, ()) for key in (page.id, content))))
        candidates = (verdicts[position] for position in near)
        yield page, [v for v in candidates if keys.has_content_of(v) or keys.has_id_of(v)]


def check_corrections(verdicts: Iterable[Verdict], genres: Collection[str]) -> None:
    """A slip of the pen must not found a genre."""
    for verdict in verdicts:
        if (correction := verdict.correct_label) and correction not in (*genres, NO_GENRE):
            raise InputError(
                f"The correct_label of page '{verdict.id}' is '{correction}', which is no genre here; "
                + suggest(correction, genres)
            )


def _wrong_labels(page: Page, verdicts: Iterable[Verdict]) -> dict[str, str | None]:
    """Each with its correction. A verdict that names no label judges them all."""
    verdicts, wrong = list(verdicts), {}
    for label in page.labels:
        on_label = [verdict for verdict in verdicts if verdict.label in (None, label, page.label)]
        if on_label and (final := settle(on_label)).verdict == "wrong":
            wrong[label] = final.correct_label
    return wrong
