"""The rows of the tables in `benchmark.json`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lengths:
    genre: str | None  # None for all pages
    pages: int
    words: int
    quartiles: list[int]  # of a page's words, from the shortest page to the longest


@dataclass(frozen=True)
class Relabelling:
    old: str
    new: str
    pages: int


@dataclass(frozen=True)
class Rebuild:
    """How a version differs from the one before."""

    version: int
    digest: str
    previous_digest: str
    pages: int
    added: int
    dropped: int
    relabelled: int
    changed: int  # in content
    moved: int  # to another split
    relabellings: list[Relabelling]  # the commonest first


@dataclass(frozen=True)
class SavedScore:
    """Of a system on the test split."""

    system: str
    version: int  # of the benchmark
    digest: str
    scored_by: str
    pages: int
    score: float  # accuracy, or micro-F1 for a multi-label palette
    interval: tuple[float, float]
    macro_f1: float
