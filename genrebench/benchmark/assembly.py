"""From a stream of labelled pages to the pages of a benchmark folder."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryFile

import pyarrow as pa

from genrebench import __version__
from genrebench.benchmark.cleaning import Cleaner
from genrebench.benchmark.hierarchy import rolled_up_page, rolled_up_palette, with_parents
from genrebench.benchmark.lengths import lengths_by_genre
from genrebench.benchmark.other_columns import other_columns
from genrebench.benchmark.own_sites import name_own_sites
from genrebench.benchmark.replacing import DROPPED_FILE
from genrebench.benchmark.settings import Settings
from genrebench.benchmark.splits import (
    are_dealt,
    split_warnings,
    splits_by_site,
    with_known_splits,
    with_split,
)
from genrebench.benchmark.spool import FACTS, Drop, Entry, Spool
from genrebench.benchmark.storage import PAGE_COLUMNS, write_config
from genrebench.core.errors import InputError
from genrebench.core.label_origins import count_origins
from genrebench.core.label_sets import label_cell
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.progress import say, track
from genrebench.core.provenance import rule_of
from genrebench.core.sampling import RandomOrder
from genrebench.core.sites import has_site
from genrebench.io.readers.benchmark_folder import PAGES_CONFIG, SPLITS, BenchmarkInfo
from genrebench.io.readers.collected import write_collected
from genrebench.io.tables import Row, write_rows
from genrebench.ledger.tying import Audits, TiedVerdicts

_DROP_COLUMNS = ("id", "url", "site", "label", "reason", "other_id", "other_url", "other_site", "other_label")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Plan:
    palette: Palette
    mask: Mask
    settings: Settings
    audits: Audits = field(default_factory=Audits)
    earlier: Sequence[Path] = ()  # the benchmarks that this one replaces or is made from
    earlier_masks: Sequence[Mask] = ()  # of those, and of any others that verdicts were given on
    resplit: bool = False
    replaced_seeds: Sequence[int] = ()  # splits that one of these dealt are dealt again


@dataclass(frozen=True)
class Assembly:
    info: BenchmarkInfo
    pages: list[Page]  # without content, in the order stored
    drops: list[Drop]
    thin_genres: list[str]  # a sentence for each genre that is missing from a split
    other_warnings: list[str]
    verdicts: TiedVerdicts


def assemble(pages: Iterable[Page], plan: Plan, folder: Path, jobs: int | None = None) -> Assembly:
    seed = plan.settings.seed
    if not plan.resplit:
        pages = with_known_splits(pages, "build with --resplit")
    # Beside the output, since the system's temporary folder is often small or held in memory.
    with TemporaryFile(dir=folder) as file:
        spool = Spool(file)
        entries, unreadable = spool.fill(pages, plan.mask, jobs, plan.earlier_masks)
        name_own_sites(entries, plan.earlier)
        given = _given_splits(entries, plan)
        palette = _palette_of(entries, plan)
        final_palette = rolled_up_palette(palette) if plan.settings.roll_up else palette
        cleaner = Cleaner(plan.settings, plan.audits, palette)
        kept = cleaner.clean(entries, spool)
        if plan.settings.roll_up:
            unreadable = [replace(drop, page=rolled_up_page(drop.page, palette)) for drop in unreadable]
        drops = sorted(unreadable + cleaner.drops, key=lambda drop: (drop.reason, drop.page.id, repr(drop)))
        if not kept:
            raise _nothing_left(drops)
        palette = final_palette.for_label_sets(entry.page.labels for entry in kept)
        for entry in kept:
            entry.page = with_split(with_parents(entry.page, palette), given, seed)
        # Shuffled, so that a reader that streams meets all genres from the start.
        order = RandomOrder(seed, "order")
        kept.sort(key=lambda entry: (SPLITS.index(str(entry.page.split)), order.rank(entry.lasting_name)))
        info = _describe(kept, drops, replace(plan, palette=palette))
        info = replace(info, other_columns=_write_pages(folder, kept, spool, palette))
    _list_drops(folder / DROPPED_FILE, drops, palette)
    write_collected(folder, map(_with_lost_fingerprint, kept))
    stored = [entry.page for entry in kept]
    warnings = _lost_genres(info, drops) + cleaner.verdicts.remarks
    return Assembly(
        info=info,
        pages=stored,
        drops=drops,
        thin_genres=split_warnings(stored, seed),
        other_warnings=warnings,
        verdicts=cleaner.verdicts,
    )


def _write_pages(folder: Path, entries: list[Entry], spool: Spool, palette: Palette) -> list[str]:
    """Returns the names of the input's other columns."""
    others = other_columns([entry.page for entry in entries])
    rows = (
        _facts(entry.page, palette)
        | spool.content(entry).columns()
        | {name: cells[place].as_py() for name, cells in others.items()}
        for place, entry in enumerate(track(entries, "Writing pages"))
    )
    columns = PAGE_COLUMNS | {name: cells.type for name, cells in others.items()}
    write_config(folder, PAGES_CONFIG, columns=columns, palette=palette, rows=rows)
    return list(others)


def _with_lost_fingerprint(entry: Entry) -> Page:
    return replace(entry.page, fingerprint=None if entry.traits.is_stored_as_it_came else entry.fingerprint)


def _given_splits(entries: list[Entry], plan: Plan) -> dict[str, list[str]]:
    """Each site's given splits. Those that are not to be kept are taken off the entries."""
    pages = [entry.page for entry in entries]
    is_undivided = all(page.split == "train" for page in pages)  # what `datasets` calls a whole corpus
    if plan.resplit or is_undivided or any(are_dealt(pages, seed) for seed in plan.replaced_seeds):
        for entry in entries:
            entry.page = replace(entry.page, split=None)
        return {}
    if not are_dealt(pages, plan.settings.seed):
        count = sum(page.split is not None for page in pages)
        say(f"Keeping the splits that {count:,} pages came with; --resplit would split by site instead.")
    return splits_by_site(pages)


def _palette_of(entries: list[Entry], plan: Plan) -> Palette:
    """Whether pages have several genres shows only once all are read. They then get their genres' parents."""
    palette = plan.palette.for_label_sets(entry.page.labels for entry in entries)
    if not palette.multi_label:
        return plan.palette
    for entry in entries:
        entry.page = with_parents(entry.page, palette)
    return palette


def _facts(page: Page, palette: Palette) -> Row:
    label = label_cell(page.labels, palette) if page.labels else None
    return {"label": label} | {name: getattr(page, name) for name in FACTS}


def _describe(kept: list[Entry], drops: list[Drop], plan: Plan) -> BenchmarkInfo:
    pages = [entry.page for entry in kept]
    palette, labelled = plan.palette, [(genre, page) for page in pages for genre in page.labels]
    sizes = Counter((page.split, genre) for genre, page in labelled)
    sources = Counter((genre, page.source or "", rule_of(page.evidence) or "") for genre, page in labelled)
    with_site = list(filter(has_site, pages))
    days = [day[0] for page in pages if (day := _DAY.match(page.fetched_at or ""))]
    identity = [(e.page.id, label_cell(e.page.labels, palette), e.page.split, e.traits.stored) for e in kept]
    settings = {name: value for name, value in asdict(plan.settings).items() if name != "seed"}
    if not are_dealt(pages, plan.settings.seed):
        settings["given_splits"] = True
    return BenchmarkInfo(
        palette=palette,
        mask=plan.mask,
        seed=plan.settings.seed,
        digest=hashlib.sha256(json.dumps(identity).encode()).hexdigest(),
        pages={split: {genre: sizes[split, genre] for genre in palette.names} for split in SPLITS},
        sites={split: len({page.site for page in with_site if page.split == split}) for split in SPLITS},
        pages_without_site=len(pages) - len(with_site),
        sources=[
            {"genre": genre, "source": source or None, "rule": rule or None, "pages": count}
            for (genre, source, rule), count in sorted(sources.items())
        ],
        languages=dict(Counter(entry.traits.language for entry in kept).most_common()),
        dates=[min(days), max(days)] if days else [],
        dropped=dict(Counter(drop.reason for drop in drops)),
        settings=settings,
        built_by=f"genrebench {__version__}",
        split_sizes={split: sum(page.split == split for page in pages) for split in SPLITS},
        label_origins=count_origins(pages),
        lengths=lengths_by_genre(kept, palette),
    )


def _list_drops(path: Path, drops: list[Drop], palette: Palette) -> None:
    def row(drop: Drop) -> Row:
        other = _facts(drop.because_of, palette) if drop.because_of else {}
        return {
            **_facts(drop.page, palette),
            "reason": drop.reason,
            **{f"other_{k}": v for k, v in other.items()},
        }

    write_rows(path, map(row, drops), pa.schema((name, pa.string()) for name in _DROP_COLUMNS))


def _lost_genres(info: BenchmarkInfo, drops: list[Drop]) -> list[str]:
    lost = {genre for drop in drops for genre in drop.page.labels} - set(info.palette.names)
    return [f"No page of the genre '{genre}' is left; {DROPPED_FILE} says why." for genre in sorted(lost)]


def _nothing_left(drops: list[Drop]) -> InputError:
    reasons = Counter(drop.reason for drop in drops)
    if set(reasons) <= {"unlabelled"}:
        return InputError(
            "The input holds no labelled page; give a crawl of sources with genres, a table with a 'label' "
            "column, or a folder with a subfolder for each genre."
        )
    counts = ", ".join(f"{reason}: {count:,}" for reason, count in reasons.most_common())
    return InputError(f"Every page was dropped ({counts}); check the input and the options.")
