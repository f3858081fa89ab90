"""Tie verdicts to the labelled pages that `build` or `train` has read."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from genrebench.core.matching import Found, PageIndex, PageKey, contradiction_message
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.ledger.annotations import Verdict, in_order
from genrebench.ledger.palettes import under_palette
from genrebench.ledger.repairs import as_collected
from genrebench.ledger.sheets import Sheet, news_in
from genrebench.ledger.verdicts import standing, with_known_correction

_ROW_ID = re.compile(r"(?P<file>.+):(?P<row>[0-9]+)", re.DOTALL)


@dataclass(frozen=True)
class Audits:
    """All that has been said of an input's labels."""

    saved: Sequence[Verdict] = ()  # in the benchmark that is being built again
    inherited: Sequence[Sheet[Verdict]] = ()  # from the benchmarks among the inputs
    given: Sequence[Sheet[Verdict]] = ()
    shipped_genres: Mapping[str, Collection[str]] = field(default_factory=dict)  # by palette

    @property
    def verdicts(self) -> list[Verdict]:
        sheets = (*self.inherited, *self.given)
        return [*self.saved, *(row.annotation for sheet in sheets for row in sheet.rows)]


class TiedVerdicts:
    """Each has the id and hashes that its page has now, and names its label."""

    def __init__(self, audits: Audits, pages: Iterable[tuple[PageKey, Page]], palette: Palette) -> None:
        self._pages = list(pages) if audits.verdicts else []
        labels = (page.labels | as_collected(page).labels for _, page in self._pages)
        self._labels = set[str]().union(*labels)
        self._genres = palette.with_ancestors(self._labels.union(palette.names))
        self._corrections = {verdict.correct_label for verdict in audits.verdicts}
        self._index = PageIndex[int]()
        for place, (key, _) in enumerate(self._pages):
            self._index.add(key, place)
        self._new_names = self._renamed_files(audits.verdicts)

        self.saved = {verdict: self._tied(verdict) for verdict in audits.saved}  # each as it is now
        self.ledger = [each for verdict in audits.saved for each in self.saved[verdict]]
        self.added: list[Verdict] = []  # to those saved
        self.remarks = self._remarks_on(audits)
        for sheet in audits.inherited:  # also those on dropped pages, which still count in an audit
            self._take_in(sheet.mapped(self._tied))
        for sheet in audits.given:
            self._take_in(self._on_labels(sheet, palette.for_labels(self._labels), audits))

        self.ledger = in_order(self.ledger)
        self._places = defaultdict[str, set[int]](set)  # in the ledger, by hash
        for place, verdict in enumerate(self.ledger):
            for content in verdict.key.hashes:
                self._places[content].add(place)

    def on(self, copies: Iterable[PageKey]) -> list[Verdict]:
        """The verdicts on a page, of which there may be several copies."""
        places = {place for key in copies for each in key.hashes for place in self._places.get(each, ())}
        return [self.ledger[place] for place in sorted(places)]

    def _take_in(self, sheet: Sheet[Verdict]) -> None:
        news = news_in(sheet, self.ledger)
        self.ledger += news.added
        self.added += news.added
        self.remarks += news.remarks(sheet.path)

    def _on_labels(self, sheet: Sheet[Verdict], palette: Palette, audits: Audits) -> Sheet[Verdict]:
        """The verdicts of a file that judge a label of these pages. The others are counted."""
        given = len(sheet.rows)
        sheet = under_palette(sheet, palette, self._is_on_label, audits.shipped_genres)
        sheet = sheet.mapped(lambda verdict: [verdict] if self._is_of_use(verdict) else [])
        if idle := given - len(sheet.rows):
            self.remarks.append(
                f"Verdicts in {sheet.path} that are on other pages, labels or palettes: {idle:,}."
            )

        def tie(verdict: Verdict) -> list[Verdict]:
            if verdict.model and verdict.queue == "sample":  # drawn from a model's labels, not from these
                verdict = replace(verdict, queue="suspects")
            return self._tied(verdict)

        return sheet.mapped(tie)

    def _is_of_use(self, verdict: Verdict) -> bool:
        """A label that a correction gave can be judged too."""
        if self._is_on_label(verdict):
            return True
        return bool(self._find(verdict).items) and verdict.label in self._corrections

    def _is_on_label(self, verdict: Verdict) -> bool:
        pages = (self._pages[place][1] for place in self._find(verdict).items)
        return any(
            verdict.label in (None, page.label, *page.labels, *as_collected(page).labels) for page in pages
        )

    def _tied(self, verdict: Verdict) -> list[Verdict]:
        """One that names no label judges all those of its page."""
        verdict = replace(verdict, palette=None)  # whose name changes with that of the input
        if not (places := self._find(verdict).items):
            return [verdict]
        key, page = self._pages[places[0]]
        page = as_collected(page)
        verdict = replace(
            verdict,
            id=key.id,
            url=key.url,
            fingerprint=next(iter(key.fingerprints), None),
            content_sha256=next(iter(key.sha256s), None),
        )
        if self._is_on_label(verdict):
            verdict = with_known_correction(verdict, self._genres)
        if verdict.label in (None, page.label):
            return [verdict.on_label(label) for label in sorted(page.labels)]
        return [verdict]

    def _find(self, verdict: Verdict) -> Found[int]:
        found = self._index.find(verdict.key)
        row = _ROW_ID.fullmatch(verdict.id)
        if not found.items and row and row["file"] in self._new_names:
            return self._index.find(verdict.key._replace(id=f"{self._new_names[row['file']]}:{row['row']}"))
        return found

    def _renamed_files(self, verdicts: Iterable[Verdict]) -> dict[str, str]:
        """The new name of each table whose judged pages are all in their old rows.

        Version 0.1 saved no hash, so a page that it dropped is known only as a row of a file.
        """
        names = defaultdict[str, set[str | None]](set)
        for verdict in verdicts:
            if (old := _ROW_ID.fullmatch(verdict.id)) and (places := self._index.find(verdict.key).items):
                new = _ROW_ID.fullmatch(self._pages[places[0]][0].id)
                names[old["file"]].add(new["file"] if new and new["row"] == old["row"] else None)
        return {old: name for old, new in names.items() if len(new) == 1 and (name := next(iter(new)))}

    def _remarks_on(self, audits: Audits) -> list[str]:
        verdicts = standing(audits.verdicts)
        found = [self._find(verdict) for verdict in verdicts]
        if contradicted := sum(each.is_contradicted for each in found):
            return [contradiction_message(contradicted, "verdicts")]
        if verdicts and not any(each.items for each in found):
            return [f"No verdict names a page of the input; check ids such as '{verdicts[0].id}'."]
        return []
