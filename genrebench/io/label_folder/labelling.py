"""A label folder's genres and labels, as its ledger leaves them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from genrebench.core.errors import InputError
from genrebench.core.label_origins import MODEL, PERSON
from genrebench.core.mask import NO_MASK, Mask
from genrebench.core.matching import PageIndex, PageKey
from genrebench.core.palette import Palette
from genrebench.io.files import StrPath
from genrebench.io.journal import append_rows, read_journal
from genrebench.io.label_folder.events import FORMAT_VERSION, event_of, key_in, label_in, undoing_of
from genrebench.io.label_folder.pile import PILE_FILE, Pile
from genrebench.io.outputs.claims import kind_of_folder
from genrebench.io.readers.sheet_cells import time_in
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS, read_history
from genrebench.io.tables import Row
from genrebench.ledger.annotations import Label, Verdict, in_order, latest_time, time_after
from genrebench.ledger.labels import final_label, settle_people
from genrebench.ledger.settling import Settlement

KIND = "labelling"
LABELS_FILE = "labels.jsonl"


@dataclass
class Labelling:
    folder: Path
    palette: Palette = field(default_factory=lambda: Palette("", ()))
    mask: Mask = NO_MASK
    given: dict[str, tuple[Label, ...]] = field(default_factory=dict)  # by page, in the order of labelling
    origins: Counter[str] = field(default_factory=Counter)  # of all labels given
    verdicts: dict[str, list[Verdict]] = field(default_factory=dict)  # by page
    renamed: dict[str, str] = field(default_factory=dict)
    latest: str = latest_time(())  # the time of the last event
    _tree: Palette | None = None  # with the subgenres that the labels imply

    @classmethod
    def read(cls, folder: StrPath) -> Self:
        labelling, path = cls(Path(folder)), Path(folder) / LABELS_FILE
        events = list(read_journal(path)) if path.is_file() else []
        pages = labelling._index(key for event in events if (key := key_in(event)))
        for number, event in enumerate(events, 1):
            try:
                if not (is_newer := event["format_version"] > FORMAT_VERSION):
                    key = key_in(event)
                    labelling._apply(event | {"id": _id_in(pages, key)} if key else event)
            except (LookupError, TypeError, ValueError):
                raise InputError(f"{path}, row {number} is damaged; mend or delete that line.") from None
            if is_newer:
                raise InputError(f"{path} was written by a newer genrebench; upgrade genrebench to read it.")
        labelling.read_verdicts()
        return labelling

    def copy(self) -> Self:
        """For another thread to read at leisure."""
        return replace(self, given=self.given.copy(), origins=self.origins.copy())

    def read_verdicts(self) -> None:
        audited = self.folder / BENCHMARK_VERDICTS
        history = read_history(audited) if audited.is_file() and audited.stat().st_size else []
        self.verdicts, pages = {}, self._index(verdict.key for verdict in history)
        for verdict in history:
            self.verdicts.setdefault(_id_in(pages, verdict.key), []).append(verdict)
        if history:
            inferred = self.palette.for_label_sets(label.genres for label in self.ledger())
            self._tree = inferred if inferred.multi_label else None

    def current_name(self, genre: str) -> str:
        """For a command or a sheet from before the genre was renamed."""
        return genre if genre in self.palette.names else self.renamed.get(genre, genre)

    def record(self, labels: Iterable[Label]) -> None:
        """Those without a time are given now. The caller has claimed the folder."""
        now = time_after(self.latest)
        self._append(event_of(replace(label, at=label.at or now)) for label in labels)

    def undo(self, label: Label) -> None:
        """Of the last label that its page got."""
        self._append([undoing_of(label) | {"at": time_after(self.latest)}])

    def record_palette(self, palette: Palette, mask: Mask, renamed: dict[str, str]) -> None:
        event = {"event": "palette", "palette": palette.to_json(), "mask": mask.to_json(), "renamed": renamed}
        self._append([event | {"at": time_after(self.latest)}])

    def ledger(self) -> list[Label]:
        return [label for labels in self.given.values() for label in labels]

    def label_of(self, page: str) -> Label | None:
        if page not in self.given:
            return None
        return final_label(self.given[page], self.verdicts.get(page, ()), self._tree or self.palette)

    def labels(self) -> dict[str, Label]:
        return {page: label for page in self.given if (label := self.label_of(page))}

    def settlement_of(self, page: str) -> Settlement[Label]:
        """Of what people said."""
        return settle_people(
            self.given.get(page, ()), self.verdicts.get(page, ()), self._tree or self.palette
        )

    def settlements(self) -> dict[str, Settlement[Label]]:
        """Of the pages with more than one answer."""
        shared = (page for page, labels in self.given.items() if len(labels) > 1 or page in self.verdicts)
        return {page: self.settlement_of(page) for page in shared}

    def is_skipped(self, page: str, origin: str) -> bool:
        own = [label for label in self.given.get(page, ()) if label.origin == origin]
        return bool(own) and own[-1].is_skip

    def is_passed_over(self, page: str) -> bool:
        """Whether it has had its turn, even if that left it without a label."""
        is_skipped = self.is_skipped(page, PERSON) or self.is_skipped(page, MODEL)
        return is_skipped or (page in self.given and self.settlement_of(page).is_open)

    def needs_label(self, page: str, origin: str) -> bool:
        """A person's label can replace a model's, and any "none" that predates a genre is in doubt."""
        if page not in self.given:
            return True
        if self.is_skipped(page, origin) or self.settlement_of(page).is_open:
            return False
        if (label := self.label_of(page)) is None or (label.origin == MODEL and origin == PERSON):
            return True
        has_answered_since = self.given[page][-1].choices == len(self.palette.genres)  # under another name
        return label.origin == origin and self.is_outdated(label) and not has_answered_since

    def is_outdated(self, label: Label) -> bool:
        return not label.genres and label.choices is not None and label.choices < len(self.palette.genres)

    def _index(self, wanted: Iterable[PageKey]) -> PageIndex[str]:
        """A pile that was made anew may have other ids."""
        keys = [key for key in wanted if key.hashes]
        index = PageIndex[str](keys)
        for entry in Pile(self.folder).entries() if keys and (self.folder / PILE_FILE).is_file() else ():
            index.add(entry.key, entry.id)
        return index

    def _append(self, events: Iterable[Row]) -> None:
        rows = [{"format_version": FORMAT_VERSION, **event} for event in events]
        append_rows(self.folder / LABELS_FILE, rows)
        for row in rows:
            self._apply(row)

    def _apply(self, event: Row) -> None:
        is_first_format = event["format_version"] == 1
        self.latest = max(self.latest, time_in(event, "at") or self.latest)
        match event["event"]:
            case "palette":
                self.palette, self.mask = Palette.from_json(event["palette"]), Mask.from_json(event["mask"])
                for old, new in event.get("renamed", {}).items():
                    self._rename(old, new)
            case "label" | "skip":
                label = label_in(event, choices=len(self.palette.genres))
                # In format 1 the order of the rows decided, and a skip left a label as it was.
                label = replace(label, at=self.latest) if is_first_format else label
                earlier = self.given.get(label.id, ())
                if not (
                    is_first_format and label.is_skip and label.origin in (each.origin for each in earlier)
                ):
                    self.given[label.id] = tuple(in_order((*earlier, label)))
                    self.origins[label.origin] += not label.is_skip
            case "undo_label" | "undo_skip":
                *kept, undone = self.given[event["id"]]
                if undone.is_skip == (event["event"] == "undo_skip"):
                    self.given[event["id"]] = tuple(kept)
                    self.origins[undone.origin] -= not undone.is_skip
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


def _id_in(pages: PageIndex[str], key: PageKey) -> str:
    """A page that the pile lacks gets a name that no other has."""
    if not key.hashes:
        return key.id
    return next(iter(pages.find(key).items), key.hashes[0])
