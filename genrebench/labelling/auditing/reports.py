"""Where an audit's results are written."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from genrebench.benchmark.evaluation.precision import PaletteAudit
from genrebench.io.files import StrPath
from genrebench.io.outputs.kinds import REPORT_FILE
from genrebench.labelling.auditing.judged import AuditedLabels
from genrebench.labelling.auditing.labels import BenchmarkLabels, Labels
from genrebench.labelling.auditing.result import Audit, summarise
from genrebench.labelling.auditing.sample import draw_sample
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.ledger.annotations import Verdict
from genrebench.report.labels import audit_section, palettes_section
from genrebench.report.overview import write_benchmark_report
from genrebench.report.page import write_report


def write_audit_report(path: StrPath, audit: Audit, labels: Labels) -> None:
    sections = [audit_section(audit.palettes, audit.remarks())]
    if labels.are_predictions:
        sections.append(palettes_section(audit.comparison))
    write_report(path, f"Audit of {labels.path.resolve().name}", sections, kind="audit")


def audit_of_benchmark(folder: Path, verdicts: Sequence[Verdict] | None = None) -> list[PaletteAudit]:
    """What the verdicts show, by default those saved in the folder. Empty if none is from its sample."""
    labels = BenchmarkLabels(folder)
    verdicts = VerdictStore(labels.verdict_file).read() if verdicts is None else verdicts
    if not any(verdict.population for verdict in verdicts):
        return []
    # Those that were not drawn still have their say on a label that was.
    verdicts = [v if v.population or v.is_ruling else replace(v, queue="suspects") for v in verdicts]
    sample = draw_sample(labels.read(verdicts=verdicts), verdicts, per_genre=0)
    audit = summarise(AuditedLabels(sample, labels.dropped(verdicts), labels.palette), verdicts)
    return [palette for palette in audit.palettes if palette.total.judged]


def add_audit_to_report(benchmark: Path) -> None:
    if (benchmark / REPORT_FILE).is_file():
        write_benchmark_report(benchmark, audit_of_benchmark(benchmark))
