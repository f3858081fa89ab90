"""The entries of a ledger: who said what of which page, and when."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import KW_ONLY, dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal, Self, TypeVar

from genrebench.core.matching import PageKey

NO_GENRE = "none"  # how a person writes that no genre fits

Answer = Literal["right", "wrong", "unsure"]
# Why a page was shown. Only the random sample can estimate precision.
Queue = Literal["sample", "suspects", "disagreements"]


@dataclass(frozen=True)
class Annotation:
    id: str
    _: KW_ONLY
    url: str | None = None
    fingerprint: str | None = None
    content_sha256: str | None = None
    annotator: str | None = None  # a person's name, or a model's
    queue: Queue = "sample"
    at: str | None = None  # as `timestamp` writes it; None is older than any time
    sheet: str | None = None  # the table that it was read from

    @property
    def key(self) -> PageKey:
        return PageKey.of(self.id, self.url, self.fingerprint, self.content_sha256)

    @property
    def question(self) -> Hashable:
        """What it answers. Two are comparable once both are tied to their pages."""
        raise NotImplementedError

    @property
    def answer(self) -> Hashable:
        """What annotators vote on. None is no vote."""
        raise NotImplementedError

    @property
    def correction(self) -> str | None:
        return None

    @property
    def opinion(self) -> tuple[Hashable, str | None]:
        return self.answer, self.correction

    @property
    def is_ruling(self) -> bool:
        return self.queue == "disagreements"

    def in_words(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Verdict(Annotation):
    """Whether a page's label is right. A plain table may give only `id` and `verdict`."""

    verdict: Answer
    palette: str | None = None
    label: str | None = None
    confidence: float | None = None
    model: str | None = None  # the digest of the model that gave the label
    population: int | None = None  # the pages with this label that the sample was drawn from
    sampled: bool = True  # false if the page was drawn from the labels of another model, and shares this one
    correct_label: str | None = None  # for a wrong label, the genre that the page has instead
    id_in_sheet: str | None = None  # if that was a row number, and all that the sheet knew of the page

    @property
    def page(self) -> Hashable:
        """Its page under its palette."""
        return self.id, self.url, self.fingerprint, self.palette

    @property
    def question(self) -> Hashable:
        return self.page, self.label

    @property
    def answer(self) -> Answer:
        return self.verdict

    @property
    def correction(self) -> str | None:
        return self.correct_label

    def vouches_for(self, confidence: float | None) -> bool:
        """Format 2 had no fingerprint. The very same confidence shows a prediction to be of its page."""
        return self.fingerprint is None and confidence is not None and confidence == self.confidence

    def on_label(self, label: str | None) -> Self:
        """For a verdict that did not say which label it judges."""
        if label is not None and label == self.correct_label:
            return replace(self, label=label, verdict="right", correct_label=None)
        return replace(self, label=label)

    def in_words(self) -> str:
        return self.verdict + (f", it is {self.correct_label}" if self.correct_label else "")


@dataclass(frozen=True)
class Label(Annotation):
    """Which genres a page of a pile has."""

    genres: frozenset[str]  # empty if none fits
    origin: str
    is_skip: bool = False  # then it names no genres, and takes back its annotator's earlier ones
    choices: int | None = None  # how many genres the palette had then, if that is known

    @property
    def question(self) -> Hashable:
        return self.id, self.origin

    @property
    def answer(self) -> frozenset[str] | None:
        return None if self.is_skip else self.genres

    @property
    def labeller(self) -> str:
        return self.annotator or self.origin

    @property
    def names(self) -> list[str]:
        return sorted(self.genres) or [NO_GENRE]

    def in_words(self) -> str:
        return "a skip" if self.is_skip else " + ".join(self.names)


A = TypeVar("A", bound=Annotation)


def spelt_as(typed: str, genres: Collection[str]) -> str | None:
    """The genre that was typed, in its own letter case. None if there is no such one, or several."""
    if typed in genres:
        return typed
    alike = {genre for genre in genres if genre.casefold() == typed.casefold()}
    return alike.pop() if len(alike) == 1 else None


def in_order(annotations: Iterable[A]) -> list[A]:
    """The oldest first. Those of one time keep their order."""
    return sorted(annotations, key=lambda annotation: annotation.at or "")


def timestamp(time: datetime) -> str:
    """In one form, so that the texts sort as the times do."""
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).astimezone(UTC).isoformat("T", "microseconds")


def latest_time(annotations: Iterable[Annotation]) -> str:
    times = filter(None, (annotation.at for annotation in annotations))
    return max(times, default=timestamp(datetime.fromtimestamp(0, UTC)))


def time_after(latest: str) -> str:
    """Now. A new answer must be the latest even where a clock was wrong."""
    return timestamp(max(datetime.now(UTC), datetime.fromisoformat(latest) + timedelta(microseconds=1)))
