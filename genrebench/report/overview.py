"""The report of a run or a benchmark. Each section appears when its data exists."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from genrebench.benchmark.evaluation.palettes import PaletteComparison
from genrebench.benchmark.evaluation.precision import PaletteAudit
from genrebench.benchmark.evaluation.result import Evaluation
from genrebench.benchmark.health.result import stored_health
from genrebench.core.label_origins import describe_origins
from genrebench.core.page import Page
from genrebench.io.crawlstore.info import CrawlInfo
from genrebench.io.outputs.kinds import REPORT_FILE
from genrebench.io.readers.benchmark_folder import BenchmarkInfo, benchmark_info, read_benchmark
from genrebench.report.accuracy import accuracy_section, confusion_of, evaluation_stat
from genrebench.report.blocks import Block, Notice, Paragraph, Section, Stat, Stats, Table
from genrebench.report.collection import benchmark_section, crawl_section
from genrebench.report.examples import labelled_examples
from genrebench.report.health import health_section, shown_suspects
from genrebench.report.labels import audit_section, palettes_section
from genrebench.report.page import write_report
from genrebench.report.protocols import accuracies_compared
from genrebench.report.shares import shares_section
from genrebench.report.stored_pages import StoredPages
from genrebench.shares.result import Comparison


@dataclass(frozen=True)
class Overview:
    title: str
    notices: Sequence[str] = ()
    crawl: CrawlInfo | None = None
    benchmark: BenchmarkInfo | None = None
    pages: Iterable[Page] = ()  # of the benchmark
    evaluation: Evaluation | None = None
    training: str = ""  # how the model that made the predictions was trained
    comparison: PaletteComparison | None = None
    shares: Comparison | None = None  # of the unlabelled pages
    audits: Sequence[PaletteAudit] = ()  # of the predictions
    label_audits: Sequence[PaletteAudit] = ()  # of the benchmark
    examples: Sequence[Table] = ()


def write_overview(path: Path, overview: Overview, kind: str) -> Path:
    return write_report(path, overview.title, _sections(overview), kind=kind, subtitle=_subtitle(overview))


def write_benchmark_report(folder: Path, audits: Sequence[PaletteAudit] = ()) -> Path:
    """Write the report of a benchmark that has its pages. It quotes some titles, so it is not published."""
    info = benchmark_info(folder)
    overview = Overview(
        info.palette.name,
        benchmark=info,
        pages=read_benchmark(folder),
        label_audits=audits,
        examples=[labelled_examples(read_benchmark(folder))],
    )
    return write_overview(folder / REPORT_FILE, overview, "benchmark")


def _sections(overview: Overview) -> Iterator[Section]:
    opening: list[Block] = [Notice(text, tone="warning") for text in overview.notices]
    if stats := list(_headlines(overview)):
        opening.append(Stats(stats))
    if info := overview.benchmark:
        several = " A page may have several genres, and counts for each." * info.palette.multi_label
        opening.append(Paragraph(f"The labels are {describe_origins(info.label_origins)}.{several}"))
        if info.pages_without_site:
            opening.append(Paragraph(info.unknown_sites_sentence))
    yield Section("", opening)
    health = stored_health(overview.benchmark) if overview.benchmark else None
    multi_label = bool(overview.benchmark and overview.benchmark.palette.multi_label)
    # Those accuracies are of whole sets and of top genres, which do not compare.
    accuracies = [] if multi_label else accuracies_compared(overview.evaluation, health)
    suspects = {suspect.id for suspect in shown_suspects(health)} if health else set()
    confused = confusion_of(overview.evaluation).page_ids if overview.evaluation else set()
    pages = StoredPages(overview.pages, suspects | confused)
    if overview.evaluation:
        yield accuracy_section(overview.evaluation, pages, accuracies)
    if overview.crawl:
        yield crawl_section(overview.crawl, overview.benchmark)
    if overview.benchmark:
        yield benchmark_section(overview.benchmark, health)
    if health:
        has_sites = bool(overview.benchmark and overview.benchmark.known_sites)
        yield health_section(health, pages, [] if overview.evaluation else accuracies, multi_label, has_sites)
    yield audit_section(overview.label_audits, title="Audit of the benchmark's labels")
    if overview.shares:
        yield shares_section(overview.shares)
    if overview.comparison:
        yield palettes_section(overview.comparison, overview.training)
    yield audit_section(overview.audits)
    yield Section("Example pages", [table for table in overview.examples if table.rows])


def _headlines(overview: Overview) -> Iterator[Stat]:
    if info := overview.benchmark:
        sites = info.known_sites
        spread = f"{len(info.palette.genres)} genres, " + (f"{sites:,} sites" if sites else "sites unknown")
        yield Stat("Labelled pages", f"{info.size:,}", spread)
    if (evaluation := overview.evaluation) and evaluation.has_enough_pages:
        yield evaluation_stat(evaluation)
        yield Stat("Macro-F1", f"{evaluation.macro_f1:.3f}", evaluation.protocol.description)
    if overview.comparison and overview.comparison.palettes:
        first = overview.comparison.palettes[0]
        yield Stat(
            f"Coverage by {first.palette}", f"{first.coverage:.0%}", f"of {first.pages:,} unlabelled pages"
        )
    if info and (health := stored_health(info)):
        yield Stat(
            "Health findings", str(len(health.findings)), "to read before citing" if health.findings else ""
        )


def _subtitle(overview: Overview) -> str:
    if not (info := overview.benchmark):
        return ""
    days = " to ".join(dict.fromkeys(date[:10] for date in info.dates))
    parts = [f"{info.palette.level.capitalize()}-level genres", days and f"pages fetched {days}"]
    return " · ".join(filter(None, [*parts, f"benchmark digest {info.digest[:12]}"]))
