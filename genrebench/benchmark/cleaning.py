"""Decide which pages stay. Every step returns what it keeps and records why it drops the rest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from w3lib.url import canonicalize_url

from genrebench.benchmark.duplicates import group_copies
from genrebench.benchmark.hierarchy import rolled_up_page
from genrebench.benchmark.settings import Settings
from genrebench.benchmark.spool import Drop, Entry, Spool
from genrebench.core.label_origins import SOURCE
from genrebench.core.label_sets import main_genre_sizes, rarest_main_genres
from genrebench.core.palette import Palette
from genrebench.core.sampling import RandomOrder
from genrebench.io.readers.benchmark_folder import SPLITS
from genrebench.ledger.annotations import Verdict
from genrebench.ledger.repairs import repaired
from genrebench.ledger.tying import Audits, TiedVerdicts
from genrebench.ledger.verdicts import final_verdicts

REASONS = {
    "unlabelled": "It has no label.",
    "empty": "It shows no text.",
    "script_shell": "Scripts were to draw its content.",
    "duplicate": "A kept page has the same text.",
    "near_duplicate": "A kept page has nearly the same text.",
    "conflict": "The same page also has another label.",
    "judged_wrong": "An audit found its label wrong.",
    "language": "It is not in a language that was asked for.",
    "site_cap": "Its site has enough pages.",
    "balance": "Its genre has more pages than the smallest.",
}


class Cleaner:
    verdicts: TiedVerdicts  # once it has cleaned

    def __init__(self, settings: Settings, audits: Audits, palette: Palette) -> None:
        self.drops: list[Drop] = []
        self._settings, self._audits, self._palette = settings, audits, palette

    def clean(self, entries: Iterable[Entry], spool: Spool) -> list[Entry]:
        ordered = sorted(entries, key=_precedence)
        _make_ids_unique(ordered)
        copies = list(group_copies(ordered, spool.shingles))
        if self._palette.multi_label:
            _join_sources(copies)
        self.verdicts = TiedVerdicts(self._audits, ((each.key, each.page) for each in ordered), self._palette)
        groups = list(map(self._repaired, copies))
        kept = [self._original_of(group) for group in self._without_conflicts(filter(None, groups))]
        if languages := self._settings.languages:
            kept = self._keep(kept, lambda entry: entry.traits.language in languages, "language")
        if self._settings.pages_per_site:
            kept = self._cap_sites(kept, self._settings.pages_per_site)
        if self._settings.balance and kept:
            kept = self._balanced(kept)
        return kept

    def _confirmed(self, group: Sequence[Entry]) -> set[str | None]:
        """The labels of a group of copies that an audit judged right, or gave as corrections."""
        return {
            entry.page.label
            for entry in group
            for verdict in final_verdicts(self.verdicts.on([entry.key])).values()
            if entry.page.label == (verdict.label if verdict.verdict == "right" else verdict.correct_label)
        }

    def _repaired(self, group: list[Entry]) -> list[Entry]:
        verdicts = self.verdicts.on(entry.key for entry in group)
        if not self._settings.roll_up:
            return self._without_wrong_labels(group, verdicts)
        subgenres = self._palette.parents.keys()
        on_subgenres = [
            each for each in verdicts if not subgenres.isdisjoint((each.label, each.correct_label))
        ]
        kept = self._without_wrong_labels(group, on_subgenres)
        for entry in group:
            entry.page = rolled_up_page(entry.page, self._palette)
        on_parents = [verdict for verdict in verdicts if verdict not in on_subgenres]
        return self._without_wrong_labels(kept, on_parents)

    def _without_wrong_labels(self, group: list[Entry], verdicts: list[Verdict]) -> list[Entry]:
        pages = {entry: repaired(entry.page, verdicts, self._palette) for entry in group}
        for entry, page in pages.items():
            entry.page = page or entry.page
        return self._keep(group, lambda entry: pages[entry] is not None, "judged_wrong")

    def _without_conflicts(self, groups: Iterable[list[Entry]]) -> list[list[Entry]]:
        """Copies must agree on the label, and so must fetches of one address on one day."""
        groups = list(groups)
        agreed = []
        for group, rivals in zip(groups, _claims(groups), strict=True):
            if len(rivals) > 1:
                group = self._settle(group, rivals)
            if group:
                agreed.append(group)
        return agreed

    def _settle(self, group: list[Entry], rivals: dict[str | None, Entry]) -> list[Entry]:
        """Only a label that an audit confirmed survives a conflict."""
        confirmed = self._confirmed([*group, *rivals.values()])
        kept = []
        for entry in group:
            if confirmed == {entry.page.label}:
                kept.append(entry)
            else:
                rival = next(other for label, other in rivals.items() if label != entry.page.label)
                self.drops.append(Drop(entry.page, "conflict", rival.page))
        return kept

    def _original_of(self, group: list[Entry]) -> Entry:
        original, *copies = group
        for copy in copies:
            is_exact = copy.traits.exact == original.traits.exact
            self.drops.append(Drop(copy.page, "duplicate" if is_exact else "near_duplicate", original.page))
        return original

    def _cap_sites(self, entries: list[Entry], most: int) -> list[Entry]:
        taken: Counter[str | None] = Counter()

        def has_room(entry: Entry) -> bool:
            taken[entry.page.site] += 1
            return taken[entry.page.site] <= most

        return self._keep(self._shuffled(entries, "site_cap"), has_room, "site_cap")

    def _balanced(self, entries: list[Entry]) -> list[Entry]:
        """Rare main genres choose first, and their hybrids fill places in the other genres too."""
        pages = [entry.page for entry in entries]
        sizes, taken = main_genre_sizes(pages, self._palette), Counter[str]()
        rarest = dict(zip(entries, rarest_main_genres(pages, self._palette), strict=True))
        most = min(sizes.values())

        def has_room(entry: Entry) -> bool:
            if taken[rarest[entry]] >= most:
                return False
            taken.update(entry.page.labels)
            return True

        in_turn = sorted(self._shuffled(entries, "balance"), key=lambda e: (sizes[rarest[e]], rarest[e]))
        return self._keep(in_turn, has_room, "balance")

    def _shuffled(self, entries: list[Entry], reason: str) -> list[Entry]:
        return RandomOrder(self._settings.seed, reason).shuffled(
            entries, key=lambda entry: entry.lasting_name
        )

    def _keep(self, entries: list[Entry], wanted: Callable[[Entry], bool], reason: str) -> list[Entry]:
        kept = []
        for entry in entries:
            if wanted(entry):
                kept.append(entry)
            else:
                self.drops.append(Drop(entry.page, reason))
        return kept


def _claims(groups: Sequence[list[Entry]]) -> list[dict[str | None, Entry]]:
    """For each group of copies, an entry for each label that they or fetches of their addresses have."""
    claims: dict[object, dict[str | None, Entry]] = defaultdict(dict)
    keys = [[place, *filter(None, map(_address, group))] for place, group in enumerate(groups)]
    for group, its_keys in zip(groups, keys, strict=True):
        labels = {entry.page.label: entry for entry in reversed(group)}
        for key in its_keys:
            claims[key].update(labels)
    return [{label: entry for key in its_keys for label, entry in claims[key].items()} for its_keys in keys]


def _join_sources(groups: Sequence[list[Entry]]) -> None:
    """A source vouches for its genre and denies no other. A person or a model names all that fit."""
    claiming = [[entry.page for entry in rivals.values()] for rivals in _claims(groups)]
    for group, pages in zip(groups, claiming, strict=True):
        origins = {page.label_origin for page in (*pages, *(entry.page for entry in group))}
        if len(pages) > 1 and origins == {SOURCE}:
            labels = frozenset[str]().union(*(page.labels for page in pages))
            for entry in group:
                evidence = dict.fromkeys(filter(None, (page.evidence for page in (entry.page, *pages))))
                entry.page = replace(entry.page, labels=labels, evidence=" and ".join(evidence) or None)


def _precedence(entry: Entry) -> tuple[object, ...]:
    """Which of two copies stays. The input's order never counts.

    First that of the later split, so that no test page ends up in `train`. Then that of the earlier day,
    and then the shorter address.
    The site decides before the rest of the address, so that a mirror goes whole and not page by page.
    """
    page = entry.page
    names = [(len(name), name) for name in (page.site or "", page.url or "", page.id)]
    split = -SPLITS.index(page.split) if page.split else 1
    day = (page.fetched_at or "9999")[:10]
    return split, day, not page.url, names, entry.traits.stored, sorted(page.labels), repr(page)


def _make_ids_unique(entries: list[Entry]) -> None:
    """Two inputs may both number their pages from 1. The first page keeps a shared id."""
    first_content: dict[str, str] = {}
    for entry in entries:
        page, content = entry.page, entry.traits.exact
        if first_content.setdefault(page.id, content) != content:
            unique = f"{page.id}-{content[:12]}"
            is_own_site = page.site == page.id  # two pages do not become one site by sharing an id
            entry.page = replace(page, id=unique, site=unique if is_own_site else page.site)


def _address(entry: Entry) -> tuple[str, str] | None:
    if not (url := entry.page.url):
        return None
    try:
        url = canonicalize_url(url, keep_fragments="#/" in url or "#!" in url)
    except ValueError:
        return None
    return url.partition("://")[2].removeprefix("www.") or url, (entry.page.fetched_at or "")[:10]
