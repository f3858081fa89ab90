"""Find the content of the pages that predictions speak of."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from genrebench.core.errors import GenrebenchError
from genrebench.core.fingerprints import key_of, quick_key_of
from genrebench.core.matching import Match, PageIndex, PageKey, match
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.io.readers.archives import page_at
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.reading import Reading
from genrebench.ledger.annotations import Verdict


def keys_of_judged(pages: Iterable[Page], verdicts: Sequence[Verdict]) -> PageIndex[PageKey]:
    """With the hashes that predictions may lack. Pages are read only for a verdict without an address."""
    index = PageIndex[PageKey]()
    names = {name for verdict in verdicts for name in (verdict.id, *verdict.key.hashes)}
    if any(verdict.key.hashes and not verdict.url for verdict in verdicts):
        for key in map(key_of, track(pages, "Finding the judged pages")):
            if not names.isdisjoint((key.id, *key.hashes)):
                index.add(key, key)
    return index


def pages_among(rows: Sequence[Prediction], pages: Iterable[Page]) -> dict[Prediction, Page]:
    index, awaited = PageIndex[Page](row.key for row in rows), {(row.id, row.fingerprint) for row in rows}
    for page in track(pages, "Finding the sampled pages") if rows else ():
        if page.html or page.text:
            index.add(key := quick_key_of(page), page)
            awaited -= {(page.id, fingerprint) for fingerprint in key.fingerprints}
        if not awaited:
            break
    return {row: found[0] for row in rows if (found := index.find(row.key).items)}


def pages_in_files(rows: Sequence[Prediction]) -> dict[Prediction, Page]:
    """Pages that say where they are: a record of an archive, or a file whose path is the id."""
    found = {}
    for row in track(rows, "Finding the sampled pages"):
        with suppress(GenrebenchError, OSError):  # moved or changed since
            if row.file is not None and row.offset is not None:
                page: Page | None = page_at(row.file, row.offset)
            else:
                page = next(iter(Reading(Path(row.id))), None) if Path(row.id).is_file() else None
            if page and (page.html or page.text) and _is_same(row, page):
                found[row] = page
    return found


def _is_same(row: Prediction, page: Page) -> bool:
    """Read by itself, the page may have another id and input than in the predictions."""
    return match(row.key, quick_key_of(page)._replace(id=row.id, input=None)) >= Match.ID
