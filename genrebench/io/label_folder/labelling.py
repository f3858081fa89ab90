"""A label folder's genres and labels, as its journal leaves them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from genrebench.core.errors import InputError
from genrebench.core.label_origins import MODEL, PERSON, SOURCE
from genrebench.core.mask import NO_MASK, Mask
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.io.files import StrPath
from genrebench.io.journal import append_rows, read_journal
from genrebench.io.label_folder.pile import PILE_FILE
from genrebench.io.outputs.claims import kind_of_folder
from genrebench.io.readers.corrections import repaired
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS, NO_GENRE, Verdict, read_verdicts
from genrebench.io.tables import Row

KIND = "labelling"
LABELS_FILE = "labels.jsonl"

_FORMAT_VERSION = 1

_TRUST = {MODEL: 0, SOURCE: 1, PERSON: 2}


@dataclass(frozen=True)
class Label:
    genres: frozenset[str]  # empty if none fits
    origin: str
    annotator: str | None = None  # a person's name, or a model's
    choices: int = 0  # how many genres the palette had then

    @property
    def labeller(self) -> str:
        return self.annotator or self.origin

    @property
    def names(self) -> list[str]:
        return sorted(self.genres) or [NO_GENRE]

    def as_event(self, page: str) -> Row:
        who = {"label_origin": self.origin, "annotator": self.annotator}
        return {"event": "label", "id": page, "labels": sorted(self.genres), **who}


@dataclass
class Labelling:
    folder: Path
    palette: Palette = field(default_factory=lambda: Palette("", ()))
    mask: Mask = NO_MASK
    given: dict[str, tuple[Label, ...]] = field(default_factory=dict)  # by page, in the order of labelling
    origins: Counter[str] = field(default_factory=Counter)  # of all labels given
    skipped: set[tuple[str, str]] = field(default_factory=set)  # pages, each with the origin that passed
    verdicts: dict[str, list[Verdict]] = field(default_factory=dict)  # by page
    renamed: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: StrPath) -> Self:
        labelling, path = cls(Path(folder)), Path(folder) / LABELS_FILE
        for number, event in enumerate(read_journal(path) if path.is_file() else (), 1):
            try:
                if not (is_newer := event["format_version"] > _FORMAT_VERSION):
                    labelling._apply(event)
            except (LookupError, TypeError, ValueError):
                raise InputError(f"{path}, row {number} is damaged; mend or delete that line.") from None
            if is_newer:
                raise InputError(f"{path} was written by a newer genrebench; upgrade genrebench to read it.")
        labelling.read_verdicts()
        return labelling

    def copy(self) -> Self:
        """For another thread to read at leisure."""
        return replace(
            self, given=self.given.copy(), origins=self.origins.copy(), skipped=self.skipped.copy()
        )

    def read_verdicts(self) -> None:
        self.verdicts, audited = {}, self.folder / BENCHMARK_VERDICTS
        for verdict in read_verdicts(audited) if audited.is_file() else ():
            self.verdicts.setdefault(verdict.id, []).append(verdict)

    def current_name(self, genre: str) -> str:
        """For a command or a sheet from before the genre was renamed."""
        return genre if genre in self.palette.names else self.renamed.get(genre, genre)

    def record(self, events: Iterable[Row]) -> None:
        """The caller has claimed the folder."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        rows = [{"format_version": _FORMAT_VERSION, **event, "at": now} for event in events]
        append_rows(self.folder / LABELS_FILE, rows)
        for row in rows:
            self._apply(row)

    def label_of(self, page: str) -> Label | None:
        """The latest of the most trusted origin, as any audit has repaired it."""
        if page not in self.given:
            return None
        labels = [self._audited(page, label) for label in reversed(self.given[page])]
        return max(filter(None, labels), key=lambda label: _TRUST[label.origin], default=None)

    def needs_label(self, page: str, origin: str) -> bool:
        """A person's label can replace a model's, and any "none" that predates a genre is in doubt."""
        if (page, origin) in self.skipped:
            return False
        if (label := self.label_of(page)) is None:
            return True
        if label.origin == MODEL and origin == PERSON:
            return True
        return label.origin == origin and self.is_outdated(label)

    def is_outdated(self, label: Label) -> bool:
        return not label.genres and label.choices < len(self.palette.genres)

    def labels(self) -> dict[str, Label]:
        return {page: label for page in self.given if (label := self.label_of(page))}

    def _audited(self, page: str, label: Label) -> Label | None:
        if not (verdicts := [v for v in self.verdicts.get(page, ()) if v.palette == label.labeller]):
            return label
        after = repaired(Page(page, labels=label.names), verdicts, self.palette)
        if after and not after.label_origin:  # nothing was corrected
            return replace(label, genres=after.labels - {NO_GENRE})
        if after or any(verdict.correct_label == NO_GENRE for verdict in verdicts):
            genres = after.labels if after else frozenset()
            return Label(genres, PERSON, verdicts[-1].annotator, len(self.palette.genres))
        return None

    def _apply(self, event: Row) -> None:
        match event["event"]:
            case "palette":
                self.palette, self.mask = Palette.from_json(event["palette"]), Mask.from_json(event["mask"])
                for old, new in event.get("renamed", {}).items():
                    self._rename(old, new)
            case "label" if event["label_origin"] in _TRUST:
                genres, choices = frozenset(event["labels"]), len(self.palette.genres)
                label = Label(genres, event["label_origin"], event["annotator"], choices)
                self.given[event["id"]] = (*self.given.get(event["id"], ()), label)
                self.origins[label.origin] += 1
            case "undo_label":
                *kept, undone = self.given[event["id"]]
                self.given[event["id"]] = tuple(kept)
                self.origins[undone.origin] -= 1
            case "skip":
                self.skipped.add((event["id"], event["label_origin"]))
            case "undo_skip":
                self.skipped.discard((event["id"], event["label_origin"]))
            case _:
                raise ValueError

    def _rename(self, old: str, new: str) -> None:
        self.renamed = {was: new if now == old else now for was, now in self.renamed.items()} | {old: new}
        for page, labels in self.given.items():
            self.given[page] = tuple(
                replace(label, genres=label.genres - {old} | {new}) if old in label.genres else label
                for label in labels
            )


def is_label_folder(folder: StrPath) -> bool:
    path = Path(folder)
    return (path / LABELS_FILE).is_file() and ((path / PILE_FILE).is_file() or kind_of_folder(path) == KIND)
