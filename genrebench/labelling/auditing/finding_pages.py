"""Find the content of the pages that predictions speak of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from genrebench.core.errors import GenrebenchError
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.io.readers.archives import page_at
from genrebench.io.readers.judged_pages import content_sha256
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.reading import Reading
from genrebench.io.readers.verdicts import Verdict


def hashes_of_judged(pages: Iterable[Page], verdicts: Sequence[Verdict]) -> dict[str, str]:
    """By page id. The pages are read only if some verdict has no address to know its page by."""
    ids, wanted = {v.id for v in verdicts}, {v.content_sha256 for v in verdicts}
    if not any(verdict.content_sha256 and not verdict.url for verdict in verdicts):
        return {}
    hashed = ((page.id, content_sha256(page)) for page in track(pages, "Finding the judged pages"))
    return {page: content for page, content in hashed if page in ids or content in wanted}


def pages_among(rows: Sequence[Prediction], pages: Iterable[Page]) -> dict[Prediction, Page]:
    wanted = defaultdict(list)
    for row in rows:
        wanted[row.id].append(row)
    found: dict[Prediction, Page] = {}
    for page in track(pages, "Finding the sampled pages"):
        for row in wanted.get(page.id, ()):
            if _is_same(row, page):
                found.setdefault(row, page)
        if len(found) == len(rows):
            break
    return found


def pages_in_files(rows: Sequence[Prediction]) -> dict[Prediction, Page]:
    """Pages that say where they are: a record of an archive, or a file whose path is the id."""
    found = {}
    for row in track(rows, "Finding the sampled pages"):
        with suppress(GenrebenchError, OSError):  # moved or changed since
            if row.file is not None and row.offset is not None:
                page: Page | None = page_at(row.file, row.offset)
            else:
                page = next(iter(Reading(Path(row.id))), None) if Path(row.id).is_file() else None
            if page and _is_same(row, page):
                found[row] = page
    return found


def _is_same(row: Prediction, page: Page) -> bool:
    """Ids such as row numbers recur between inputs, so the address must agree too."""
    return bool(page.html or page.text) and (None in (row.url, page.url) or row.url == page.url)
