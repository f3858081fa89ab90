"""A page: its bytes, and where they came from."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from w3lib.encoding import html_encoding, html_to_unicode, to_unicode

from genrebench.core.limits import MAX_PAGE_BYTES

UTF8_HTML = "text/html; charset=utf-8"

_NOT_GIVEN: Any = object()


class FirstLabels(NamedTuple):
    """A page's labels as they were collected, with what they rested on."""

    labels: frozenset[str]
    label_origin: str | None
    source: str | None
    evidence: str | None


@dataclass(frozen=True, init=False)
class Page:
    """One page of any input. It has `html`, or else `text`, or else a `problem`."""

    id: str
    html: bytes | None
    text: str | None
    content_type: str | None
    url: str | None
    site: str | None  # as the input gave it; `sites.site_of` also derives it
    labels: frozenset[str]
    label_origin: str | None  # one of `label_origins.ORIGINS`, if the input says
    source: str | None
    evidence: str | None
    fetched_at: str | None  # ISO 8601, UTC
    split: str | None
    file: str | None  # with `offset` and `record_id`, the place in an archive
    offset: int | None
    record_id: str | None
    problem: str | None  # why the content could not be read, as a reason such as "too_large"
    columns: Mapping[str, Any] = field(hash=False)  # the others of its row
    input: str | None = field(compare=False)  # the file, folder or address that it was read from
    row: Mapping[str, Any] | None = field(compare=False, repr=False)  # as written, if the reader was asked
    # Only where the content no longer gives it, as when a benchmark has masked it. See `fingerprint_of`.
    fingerprint: str | None = field(compare=False, repr=False)
    before_repair: FirstLabels | None = field(compare=False, repr=False)  # if an audit changed its labels

    def __init__(
        self,
        id: str,
        html: bytes | None = None,
        text: str | None = None,
        content_type: str | None = None,
        url: str | None = None,
        site: str | None = None,
        label: str | None = _NOT_GIVEN,
        source: str | None = None,
        evidence: str | None = None,
        fetched_at: str | None = None,
        split: str | None = None,
        file: str | None = None,
        offset: int | None = None,
        record_id: str | None = None,
        problem: str | None = None,
        labels: Iterable[str] = (),
        columns: Mapping[str, Any] | None = None,
        label_origin: str | None = None,
        input: str | None = None,
        row: Mapping[str, Any] | None = None,
        fingerprint: str | None = None,
        before_repair: FirstLabels | None = None,
    ) -> None:
        """`label` is short for `labels` with that one, and wins over them."""
        if label is not _NOT_GIVEN:
            labels = () if label is None else (label,)
        vars(self).update(
            id=id, html=html, text=text, content_type=content_type, url=url, site=site,
            labels=frozenset(labels), source=source, evidence=evidence, fetched_at=fetched_at, split=split,
            file=file, offset=offset, record_id=record_id, problem=problem, columns=columns or {},
            label_origin=label_origin, input=input, row=row, fingerprint=fingerprint,
            before_repair=before_repair,
        )  # fmt: skip

    @property
    def label(self) -> str | None:
        """The page's one genre. For several, a key by which sets compare; their names are in `labels`."""
        return "+".join(sorted(self.labels)) if len(self.labels) > 1 else next(iter(self.labels), None)

    @property
    def size(self) -> int:
        return len(self.html or self.text or "")

    def known_problem(self) -> str | None:
        """Why the page cannot be read, as far as that shows without parsing it."""
        return self.problem or ("too_large" if self.size > MAX_PAGE_BYTES else None)

    def with_label(self, label: str | None) -> "Page":
        return Page(**vars(self), label=label)

    def without_content(self) -> "Page":
        return replace(self, html=None, text=None, columns={}, row=None)

    def markup(self) -> str:
        """The HTML as a browser decodes it."""
        return html_to_unicode(self.content_type, self.html or b"")[1]


def utf8_markup(html: bytes, content_type: str | None) -> bytes:
    """The HTML as a browser decodes it, in UTF-8. Most pages already are, and recoding costs half a parse."""
    encoding = html_encoding(content_type, html)
    if encoding == "utf-8":
        return html.removeprefix(BOM_UTF8)
    # Naming the encoding spares a second guess, which costs as much as several parses.
    return to_unicode(html, encoding).removeprefix("\ufeff").encode("utf-8", "replace")


def page_from_html(html: Any, id: str = "", url: str | None = None) -> Page:
    """Wrap HTML given as `str`, `bytes`, a BeautifulSoup object or an lxml tree."""
    if isinstance(html, bytes):
        return Page(id, html, url=url)
    if type(html).__module__.startswith("lxml"):
        from lxml.html import tostring

        html = tostring(html, encoding="unicode")
    elif type(html).__module__.startswith("bs4"):
        html = str(html)
    if not isinstance(html, str):
        raise TypeError(f"Give HTML as str, bytes, BeautifulSoup or lxml, not {type(html).__name__}.")
    return Page(id, html.encode("utf-8", "replace"), content_type=UTF8_HTML, url=url)
