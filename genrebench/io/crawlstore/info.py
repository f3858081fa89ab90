"""What a crawl was asked for, and how far it got."""

from dataclasses import dataclass, field
from typing import Any, Self

from genrebench.core.mask import Mask
from genrebench.core.palette import Palette

# They stand beside the genres in the counts.
UNLABELLED = "(unlabelled)"
BY_RULE = "(by rule)"  # pages that a rule looked at and gave no genre


@dataclass(frozen=True)
class SourceInfo:
    name: str  # the `source` of its pages
    kind: str
    url: str  # for a local file, only its name
    genre: str | None = None
    rule: str | None = None
    listed: int = 0  # with the links that were skipped or repeated
    kept: int = 0
    note: str | None = None  # why it yielded nothing, or less than it might
    is_damaged: bool = False  # a local archive that could be read only up to a cut


@dataclass(frozen=True)
class CrawlInfo:
    """The dictionaries go by genre, and a page counts for each of its genres."""

    palette: Palette
    mask: Mask
    sources: tuple[SourceInfo, ...]
    rules: tuple[str, ...]  # in plain words
    quotas: dict[str, int]
    kept: dict[str, int] = field(default_factory=dict)
    rejected: dict[str, dict[str, int]] = field(default_factory=dict)  # then by reason
    sites: dict[str, int] = field(default_factory=dict)
    platforms: dict[str, dict[str, int]] = field(default_factory=dict)  # pages on each hosting platform
    shortfalls: dict[str, str] = field(default_factory=dict)  # why a quota stayed unfilled
    first_fetched_at: str | None = None
    last_fetched_at: str | None = None
    shard: str | None = None
    finished: bool = False
    labelled: int = 0  # the number of pages

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        nested: dict[str, Any] = {
            "palette": Palette.from_json(stored["palette"]),
            "mask": Mask.from_json(stored["mask"]),
            "sources": tuple(SourceInfo(**source) for source in stored["sources"]),
            "rules": tuple(stored["rules"]),
        }
        if "labelled" not in stored:  # before format 3, where a page has one genre
            nested["labelled"] = sum(pages for genre, pages in stored["kept"].items() if genre != UNLABELLED)
        return cls(**stored | nested)
