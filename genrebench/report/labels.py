"""The sections on predicted labels: what each palette covers, and what an audit found."""

from collections.abc import Sequence

from genrebench.benchmark.evaluation.palettes import Coverage, Overlap, PaletteComparison
from genrebench.benchmark.evaluation.precision import PaletteAudit
from genrebench.report.blocks import Block, Figure, Notice, Paragraph, Section, Table
from genrebench.report.figures import matrix_figure, stacked_figure
from genrebench.report.precision_chart import precision_figure


def palettes_section(comparison: PaletteComparison, training: str = "") -> Section:
    coverages = comparison.palettes
    if not coverages:
        return Section("Predictions", [])
    pages = max(coverage.pages for coverage in coverages)
    blocks: list[Block] = [
        Paragraph(
            f"{comparison.labelled_by_any:,} of {pages:,} pages got a label"
            f"{' from at least one palette' if len(coverages) > 1 else ''}. A model abstains when it is "
            "unsure or no genre fits, so counting its labels does not give the shares of genres."
        ),
        *([Paragraph(f"On the model of {coverages[0].palette}: {training}")] if training else []),
        _coverage_figure(coverages),
    ]
    overlaps = [overlap for overlap in comparison.overlaps if any(map(any, overlap.together))]
    if overlaps:
        first = overlaps[0].palettes[0]
        blocks.append(Paragraph("Palette overlap: a page can have a genre in each palette."))
        blocks += [_overlap_figure(overlap) for overlap in overlaps if overlap.palettes[0] == first]
        blocks.append(Table(*comparison.commonest_pairs(30), folded=True))
    return Section("Predictions", blocks)


def audit_section(
    audits: Sequence[PaletteAudit], remarks: Sequence[str] = (), title: str = "Audit"
) -> Section:
    """Without `remarks`, the audits' own caveats are given."""
    judged = [audit for audit in audits if audit.total.judged]
    notices = [Notice(text) for text in remarks or filter(None, (audit.caveat() for audit in judged))]
    if not judged:
        return Section(title, notices)
    method = Paragraph(
        "A random sample of each genre's labels was judged. An unsure verdict counts as incorrect, and the "
        "totals weight each genre by the pages that it labels."
    )
    tables = [Table(*audit.table()) for audit in judged]
    return Section(title, [method, *notices, *map(precision_figure, judged), *tables])


def _coverage_figure(coverages: Sequence[Coverage]) -> Figure:
    parts = {"labelled": [coverage.labelled for coverage in coverages]}
    for reason in dict.fromkeys(reason for coverage in coverages for reason in coverage.reasons):
        parts[reason.replace("_", " ")] = [coverage.reasons.get(reason, 0) for coverage in coverages]
    names = [f"{coverage.palette} ({coverage.coverage:.0%})" for coverage in coverages]
    return stacked_figure(
        names, parts, "Coverage by palette", "Pages with a label, and why others have none."
    )


def _overlap_figure(overlap: Overlap) -> Figure:
    rows, columns = zip(overlap.palettes, overlap.genres, strict=True)
    caption = f"The {overlap.pages:,} pages that both palettes label."
    if sum(map(sum, overlap.together)) > overlap.pages:
        caption += " A page with several labels counts for each."
    return matrix_figure(overlap.together, rows, columns, " and ".join(overlap.palettes), caption)
