"""What a dry run reports. The command reads these without importing Scrapy."""

from dataclasses import dataclass

MOST_COUNTED = 10_000


@dataclass(frozen=True)
class Trial:
    tried: int  # members, or the pages of a random crawl
    kept: list[str]  # each page's address and label
    rejected: dict[str, int]  # by reason


@dataclass(frozen=True)
class Preview:
    name: str
    kind: str
    genre: str  # or UNLABELLED, or BY_RULE
    members: int  # up to MOST_COUNTED
    examples: list[str]
    skipped: dict[str, int]
    note: str | None
    pages: int | None  # the most that these members can give or, after a trial, about what they will
    trial: Trial | None  # of a source with a rule
