"""What `compare` reports."""

from dataclasses import dataclass
from pathlib import Path

NO_GENRE_NAME = "(none)"


@dataclass(frozen=True)
class Corpus:
    """An input, or one group of its pages."""

    input: str
    group: str | None
    pages: int


@dataclass(frozen=True)
class Share:
    input: str
    group: str | None
    palette: str
    genre: str | None  # None for the pages of no genre
    share: float  # of all pages; those that the model cannot judge count for no share
    interval: tuple[float, float]
    labelled: float  # the share of pages that `predict` gives this label, or none


@dataclass(frozen=True)
class Basis:
    """What the shares of one corpus under one palette rest on."""

    input: str
    group: str | None
    palette: str
    contentless: float  # the share of error pages, walls and empty pages
    unjudged: float  # of pages that are unreadable, or in a language that is beyond the model
    uncorrected: float  # of those for which the model's known errors do not hold
    verdicts: int
    has_shares: bool = True  # False if the model cannot judge most of the pages
    # Two parts of `unjudged`. The rest is unreadable.
    foreign: float = 0.0  # in languages that the model was not trained on
    unsure: float = 0.0  # in those that it was trained on


@dataclass(frozen=True)
class ShareDifference:
    palette: str
    genre: str | None
    higher: Corpus
    lower: Corpus
    difference: float
    interval: tuple[float, float]
    p_value: float  # of this test alone


@dataclass(frozen=True)
class AppliedPalette:
    name: str
    model: str  # its digest
    multi_label: bool
    corrected: bool  # whether the model knows its own errors
    held_out_pages: int = 0  # on which they were measured


@dataclass(frozen=True)
class Comparison:
    by: str | None
    corpora: list[Corpus]
    palettes: list[AppliedPalette]
    shares: list[Share]
    differences: list[ShareDifference]  # the real ones, the largest first
    bases: list[Basis]
    report: Path | None = None

    def name_of(self, corpus: Corpus) -> str:
        """Without the folder that all inputs are in."""
        inputs = {each.input for each in self.corpora}
        folder = corpus.input.rstrip("/").rpartition("/")[0] + "/"
        has_one_folder = len({name.rstrip("/").rpartition("/")[0] for name in inputs}) == 1
        name = corpus.input.removeprefix(folder) if has_one_folder else corpus.input
        if corpus.group is None:
            return name
        return corpus.group if len(inputs) == 1 else f"{name}: {corpus.group}"

    def bases_under(self, palette: str) -> dict[Corpus, Basis]:
        bases = [basis for basis in self.bases if basis.palette == palette]
        return dict(zip(self.corpora, bases, strict=True))

    def with_shares(self, palette: str) -> list[Corpus]:
        """The corpora that this palette's model can judge."""
        return [corpus for corpus, basis in self.bases_under(palette).items() if basis.has_shares]

    def by_genre(self, palette: str) -> dict[str, list[Share]]:
        """A share for each corpus `with_shares`, in order. The commonest genre comes first, and none last."""
        rows: dict[str | None, list[Share]] = {}
        for share in self.shares:
            if share.palette == palette:
                rows.setdefault(share.genre, []).append(share)
        genres = sorted(rows, key=lambda genre: (genre is None, -sum(each.share for each in rows[genre])))
        return {genre or NO_GENRE_NAME: rows[genre] for genre in genres}
