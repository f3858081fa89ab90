"""Pages fetched again, compared with the hashes of the originals."""

import re
from dataclasses import dataclass

from genrebench.benchmark.content import Content, extract, sha256
from genrebench.core.errors import UnreadablePage
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.sites import site_of_url
from genrebench.document.quality import defect_of
from genrebench.io.tables import Row

SAME, CHANGED, GONE, NOT_YET = STATUSES = ("same", "changed", "gone", "not_yet")

# These say nothing about the page: the server or the network may do better another day.
_PASSING_FAILURE = re.compile(
    r"http_(?:408|425|429|5\d\d)|timeout|unreachable|connection_lost|cut_off|tls_error"
    r"|host_down|wait_too_long|robots_unavailable|error_\w+"
)


@dataclass(frozen=True)
class Fetched:
    content: Content
    doubt: str | None  # why this may be no version of the page at all


@dataclass(frozen=True)
class Outcome:
    status: str
    note: str  # where the page came from, or why there is none


def examine(mask: Mask, page: Page) -> Fetched:
    """`page.id` is the address that was asked for."""
    content, document = extract(page, mask)
    has_moved = site_of_url(page.url or page.id) != site_of_url(page.id)
    return Fetched(content, "redirected_elsewhere" if has_moved else defect_of(document))


def compare(original: Row, fetched: Fetched | UnreadablePage, origin: str) -> Outcome:
    """A page is the same if its visible text is: markup changes with every visit."""
    if isinstance(fetched, UnreadablePage):
        return Outcome(NOT_YET if _PASSING_FAILURE.fullmatch(fetched.reason) else GONE, fetched.reason)
    if sha256(fetched.content.text) == original["text_sha256"]:
        return Outcome(SAME, origin)
    return Outcome(GONE, fetched.doubt) if fetched.doubt else Outcome(CHANGED, origin)
