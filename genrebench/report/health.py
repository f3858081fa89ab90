"""The section on whether a benchmark can be trusted."""

from collections.abc import Sequence

from genrebench.benchmark.evaluation.precision import percent_range
from genrebench.benchmark.health.result import Baseline, Finding, Health, Suspect
from genrebench.core.label_sets import in_words
from genrebench.report.accuracy import decimal_range
from genrebench.report.blocks import Block, Notice, Section, Table
from genrebench.report.figures import bar_figure
from genrebench.report.stored_pages import StoredPages

_SHOWN_SUSPECTS = 25
_SHOWN_BARE_PAGES = 100


def shown_suspects(health: Health) -> list[Suspect]:
    return health.suspects[:_SHOWN_SUSPECTS]


def health_section(
    health: Health,
    pages: StoredPages,
    accuracies: Sequence[Block] = (),
    multi_label: bool = False,
    has_sites: bool = True,
) -> Section:
    blocks = _findings(health.findings)
    if health.shortcuts:
        values = {shortcut.cue: shortcut.accuracy for shortcut in health.shortcuts}
        if health.accuracy is not None:
            values["the whole page"] = health.accuracy
        caption = (
            "The source and the evidence decide the label, and no model sees them. "
            "Any other cue near the top is a shortcut that a model may learn in place of the genre."
        )
        if health.accuracy is not None:
            caption += (
                f" The whole page is the model, on {health.sampled_pages:,} pages in this check's folds."
            )
        caption += " A guess is one genre, and is right if the page has it." * multi_label
        blocks.append(bar_figure(values, "Accuracy from one cue alone", caption, "{:.0%}"))
    sites = {spread.genre: spread.sites for spread in sorted(health.genres, key=lambda each: -each.sites)}
    if has_sites:
        caption = "Pages of one site are alike, so sites set the true size."
        blocks.append(bar_figure(sites, "Sites by genre", caption))
    if health.baselines:
        blocks.append(_baselines(health.baselines, multi_label))
    blocks += accuracies
    return Section("Health", blocks + [table for table in _tables(health, pages, has_sites) if table.rows])


def _baselines(baselines: Sequence[Baseline], multi_label: bool) -> Table:
    rows = [
        [b.method, b.micro_f1, decimal_range(b.micro_f1_interval), b.macro_f1]
        if multi_label and b.micro_f1_interval
        else [b.method, f"{b.accuracy:.1%}", percent_range(b.accuracy_interval), b.macro_f1]
        for b in baselines
    ]
    caption = f"Baselines on the test split alone ({baselines[0].test_pages:,} pages)"
    return Table(
        ["Method", "Micro-F1" if multi_label else "Accuracy", "95% interval", "Macro-F1"], rows, caption
    )


def _findings(findings: Sequence[Finding]) -> list[Block]:
    """The first of each kind in full, so that one kind cannot bury the others."""
    blocks: list[Block] = []
    for kind in dict.fromkeys(finding.kind for finding in findings):
        first, *others = (finding for finding in findings if finding.kind == kind)
        blocks.append(Notice(str(first), tone="warning"))
        if others:
            genres = ", ".join(dict.fromkeys(finding.genre for finding in others if finding.genre))
            caption = f"{len(others)} more like this{f': {genres}' if genres else ''}"
            blocks.append(Table(["Finding"], [[str(finding)] for finding in others], caption, folded=True))
    return blocks or [Notice("None of the checks found a fault.", tone="good")]


def _tables(health: Health, pages: StoredPages, has_sites: bool) -> list[Table]:
    spreads = [
        [
            g.genre,
            g.pages,
            g.sites,
            g.sources,
            f"{g.largest_site_share:.0%}",
            g.platform,
            f"{g.platform_share:.0%}",
        ]
        for g in health.genres
        if has_sites
    ]
    held_out = [
        [s.genre, s.source, s.pages, f"{s.accuracy:.0%}", f"{s.usual_accuracy:.0%}"]
        for s in health.held_out_sources
    ]
    suspects = [
        [pages.panel_of(s.id), in_words(s.label), s.likely, f"{s.probability:.0%}"]
        for s in shown_suspects(health)
    ]
    bare = [[p.url or p.id, in_words(p.label), p.reason] for p in health.bare_pages[:_SHOWN_BARE_PAGES]]
    bare_caption = f"Pages with next to no content ({len(health.bare_pages):,})"
    spread_headers = ["Genre", "Pages", "Sites", "Sources", "Largest site", "Largest platform", "Its share"]
    held_out_headers = ["Genre", "Source", "Pages", "Source unseen", "Source seen"]
    return [
        Table(spread_headers, spreads, "Sites, sources and platforms by genre", folded=True),
        Table(held_out_headers, held_out, "Accuracy when a whole source is held out", folded=True),
        Table(["Page", "Label", "Looks like", "Chance"], suspects, "Pages most likely mislabelled", True),
        Table(["Page", "Label", "Reason"], bare, bare_caption, folded=True),
    ]
