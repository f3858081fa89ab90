"""The sections on how pages were collected: the crawl and the benchmark."""

from collections import Counter
from collections.abc import Iterable, Mapping

from genrebench.benchmark.cleaning import REASONS
from genrebench.benchmark.health.result import Health
from genrebench.benchmark.lengths import lengths_table
from genrebench.benchmark.versions import versions_table
from genrebench.io.crawlstore.info import UNLABELLED, CrawlInfo
from genrebench.io.readers.benchmark_folder import SPLITS, BenchmarkInfo
from genrebench.report.blocks import Block, Figure, Section, Table
from genrebench.report.figures import bar_figure, stacked_figure


def crawl_section(crawl: CrawlInfo, benchmark: BenchmarkInfo | None) -> Section:
    genres = [
        g for g in dict.fromkeys([*crawl.palette.names, *crawl.kept, *crawl.rejected]) if _seen(crawl, g)
    ]
    reasons = sum((Counter(counts) for counts in crawl.rejected.values()), Counter[str]())
    blocks: list[Block] = [_funnel(crawl, reasons.total(), benchmark)]
    by_reason = {
        spaced(reason): [crawl.rejected.get(genre, {}).get(reason, 0) for genre in genres]
        for reason, _ in reasons.most_common()
    }
    if by_reason:
        caption = "A reason that falls mostly on one genre, such as robots.txt, can bias that genre."
        blocks.append(stacked_figure(genres, by_reason, "Rejected pages", caption))
    if short := [[g, crawl.kept.get(g, 0), crawl.quotas.get(g), why] for g, why in crawl.shortfalls.items()]:
        caption = f"Quotas left unfilled: {len(short)} of {len(crawl.quotas)}"
        blocks.append(Table(["Genre", "Kept", "Quota", "Why"], short, caption, folded=True))
    rows: list[list[object]] = [
        [s.name, s.kind, s.genre or s.rule, s.listed, s.kept, s.note] for s in crawl.sources
    ]
    blocks.append(Table(["Source", "Kind", "Genre or rule", "Listed", "Kept", "Note"], rows, "Sources", True))
    if by_reason:
        rows = [[reason, *counts] for reason, counts in by_reason.items()]
        blocks.append(Table(["Reason", *genres], rows, "Every rejection, by reason and genre", folded=True))
    return Section("Crawl", blocks)


def benchmark_section(info: BenchmarkInfo, health: Health | None) -> Section:
    splits = {split: info.pages[split] for split in SPLITS if info.pages.get(split)}
    genres = sorted(info.palette.names, key=lambda genre: -_size(splits.values(), genre))
    parts = {split: [pages.get(genre, 0) for genre in genres] for split, pages in splits.items()}
    is_apart = health and all(finding.kind != "crossing_sites" for finding in health.findings)
    # Given splits may share sites, and so may pages whose site is unknown.
    caption = "No site is in two splits." if is_apart and not info.pages_without_site else ""
    blocks: list[Block] = [stacked_figure(genres, parts, "Pages by genre", caption)]
    if dropped := {reason: n for reason, n in Counter(info.dropped).most_common() if reason != "unlabelled"}:
        meanings = " ".join(
            f"{spaced(r).capitalize()}: {REASONS[r].lower()}" for r in dropped if r in REASONS
        )
        bars = {spaced(reason): pages for reason, pages in dropped.items()}
        blocks.append(bar_figure(bars, "Dropped in cleaning", f"{meanings} dropped.csv lists each page."))
    if info.lengths:
        blocks.append(Table(*lengths_table(info.lengths)))
    if info.rebuilds:
        blocks.append(Table(*versions_table(info.rebuilds), folded=True))
    if described := [[genre.name, genre.description] for genre in info.palette.genres if genre.description]:
        blocks.append(Table(["Genre", "Description"], described, "The palette", folded=True))
    return Section("Benchmark", blocks)


def spaced(reason: str) -> str:
    return reason.replace("_", " ")


def _funnel(crawl: CrawlInfo, rejected: int, benchmark: BenchmarkInfo | None) -> Figure:
    kept = crawl.labelled + crawl.kept.get(UNLABELLED, 0)
    listed = sum(source.listed for source in crawl.sources)
    # A crawl that follows links examines more pages than its sources list.
    steps = {"Listed by the sources": listed} if listed >= kept + rejected else {}
    steps |= {
        "Examined": kept + rejected,
        "Kept": kept,
        "With a label": crawl.labelled,
    }
    if benchmark:
        steps["In the benchmark"] = benchmark.size
    return bar_figure(
        steps,
        "From sources to benchmark",
        "Each label of the crawl rests on public evidence, never on a model.",
    )


def _seen(crawl: CrawlInfo, genre: str) -> bool:
    return genre in crawl.palette.names or bool(crawl.rejected.get(genre))


def _size(splits: Iterable[Mapping[str, int]], genre: str) -> int:
    return sum(pages.get(genre, 0) for pages in splits)
