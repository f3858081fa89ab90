"""Judge a sample of labels, and estimate how many of them all are right."""

import webbrowser
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from threading import Thread

from genrebench.api.inputs import Inputs, as_list, read
from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import FileKind, report_kind
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import read_verdicts
from genrebench.io.tables import check_output, write_rows
from genrebench.labelling.desk import Desk
from genrebench.labelling.ledger import Ledger
from genrebench.labelling.result import Audit, summarise
from genrebench.labelling.sample import Survey, survey
from genrebench.labelling.server import AuditServer
from genrebench.labelling.subject import Subject, open_subject
from genrebench.models.model import SHIPPED, load_model
from genrebench.report.examples import title_of
from genrebench.report.page import write_report

_SHEET = FileKind("exists, and may hold verdicts; export to a new file.", check_name=check_output)


def audit(
    source: StrPath,
    *,
    pages: Inputs = None,
    verdicts: StrPath | None = None,
    output: StrPath | None = None,
    export: StrPath | None = None,
    report: StrPath | None = None,
    palette: str | None = None,
    per_genre: int = 20,
    seed: int = 0,
    port: int = 0,
    browser: bool = True,
) -> Audit:
    """Audit a predictions file, a run folder or a benchmark.

    This serves the sample and returns when the person judging finishes. It serves nothing if it is given
    a file of `verdicts`, or a table to `export` the sample to.
    """
    if per_genre < 1:
        raise InputError("A sample needs at least one page of each genre; raise per_genre.")
    if verdicts is not None and export is not None:
        raise InputError("--export writes a sample to judge and --verdicts reads one back; give one of them.")
    subject = open_subject(source, palette)
    ledger = Ledger(Path(output or subject.verdict_file))
    outputs = [Path(path).resolve() for path in (ledger.path, export, report) if path is not None]
    if len(set(outputs)) < len(outputs):
        raise InputError("The verdicts, the sheet and the report each need a file; give different names.")
    for path in filter(None, (output, export, report)):
        refuse_overlap(path, [subject.path, verdicts, *as_list(pages)])
    if output is not None or (verdicts is None and export is None):
        ledger.check()
    with claim_file(export, _SHEET), claim_file(report, report_kind("audit")):
        given = list(ledger.read().values()) if verdicts is None else read_verdicts(verdicts)
        drawn = survey(subject.labels(), per_genre, seed, (verdict.id for verdict in given))
        if not drawn.sample:
            raise InputError(f"No page in {subject.path} has a label, so there is nothing to judge.")
        if verdicts is not None:
            result = summarise(drawn, given, Path(verdicts), subject.is_benchmark)
            result = _accept(result, subject, ledger if output else None)
        else:
            content = subject.find_pages(drawn.sample, read(pages) if pages else None)
            if export is not None:
                _export(export, drawn, content)
            else:
                _serve(Desk(drawn, content, ledger, _descriptions(subject, drawn.sample)), port, browser)
            result = summarise(drawn, list(ledger.read().values()), ledger.path, subject.is_benchmark)
            if export is None and result.verdicts:
                ledger.record(
                    result.verdicts
                )  # those kept from an earlier model now carry this one's confidence
        if report is not None:
            _write_report(report, result, subject)
    return result


def _accept(result: Audit, subject: Subject, ledger: Ledger | None) -> Audit:
    if not result.verdicts:
        raise InputError(
            f"No verdict in {result.verdict_file} is on a label in {subject.path}; "
            "fill the 'verdict' column, and check that the ids are the same."
        )
    if ledger is None:
        return result
    ledger.record(result.verdicts)
    return replace(result, verdict_file=ledger.path)


def _serve(desk: Desk, port: int, browser: bool) -> None:
    server = AuditServer(desk, port)
    left = desk.answers().count(None)
    say(f"{left} of {len(desk.survey.sample)} pages to judge. Each verdict is saved in {desk.ledger.path}.")
    say(f"Open {server.url} and click Finish there, or press Ctrl-C here, to see the results.")
    if browser:
        Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.serve_until_finished()


def _descriptions(subject: Subject, sample: Iterable[Prediction]) -> dict[tuple[str, str], str]:
    shipped = {row.palette for row in sample} & set(SHIPPED)
    palettes = [*(load_model(name).palette for name in shipped), *subject.palettes()]
    return {(palette.name, genre.name): genre.description for palette in palettes for genre in palette.genres}


def _export(path: StrPath, drawn: Survey, content: Mapping[Prediction, Page]) -> None:
    rows = (
        {"id": row.id, "url": row.url, "title": title_of(content[row])}
        | {"palette": row.palette, "label": row.label, "verdict": None}
        for row in drawn.sample
    )
    count = write_rows(path, rows)
    say(f"Wrote {count} pages to {path}. Fill in right, wrong or unsure, and read it back with --verdicts.")


def _write_report(path: StrPath, result: Audit, subject: Subject) -> None:
    from genrebench.report.labels import audit_section, palettes_section  # matplotlib is slow to load

    sections = [audit_section(result.palettes), palettes_section(result.comparison)]
    write_report(path, f"Audit of {subject.path.resolve().name}", sections, kind="audit")
