"""Judge a sample of labels, and estimate how many of them all are right."""

import webbrowser
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from threading import Thread

from genrebench.api.inputs import Inputs, as_list, read
from genrebench.core.errors import InputError
from genrebench.core.progress import say
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import FileKind, report_kind
from genrebench.io.readers.judged_pages import content_sha256
from genrebench.io.readers.predictions import Prediction
from genrebench.io.tables import check_output, write_rows
from genrebench.labelling.auditing.benchmark_verdicts import read_with_hashes
from genrebench.labelling.auditing.labels import Labels, hashes_of_judged, open_labels
from genrebench.labelling.auditing.result import Audit, summarise, verdicts_by_row
from genrebench.labelling.auditing.sample import draw_sample
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.labelling.auditing.task import AnnotationTask
from genrebench.labelling.browser.server import AuditServer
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
    labels = open_labels(source, palette)
    store = VerdictStore(Path(output or labels.verdict_file))
    _check_names([store.path, export, report])
    for path in filter(None, (output, export, report)):
        refuse_overlap(path, [labels.path, verdicts, *as_list(pages)])
    if output is not None or (verdicts is None and export is None):
        store.check()
    if isinstance(pages, Iterator):
        pages = list(pages)  # they are read twice
    with claim_file(export, _SHEET), claim_file(report, report_kind("audit")):
        given = store.read() if verdicts is None else read_with_hashes(verdicts)
        hashes = {} if pages is None else hashes_of_judged(read(pages), given)
        sample = draw_sample(labels.read(hashes), given, per_genre=per_genre, seed=seed)
        if not sample.rows:
            raise InputError(f"No page in {labels.path} has a label, so there is nothing to judge.")
        if verdicts is not None:
            result = summarise(sample, given, Path(verdicts), labels.dropped())
            result = _accept(result, labels, store if output else None)
        else:
            task = AnnotationTask(
                sample=sample,
                pages=labels.find_pages(sample.rows, None if pages is None else read(pages)),
                store=store,
                descriptions=_descriptions(labels, sample.rows),
            )
            if export is not None:
                _export(export, task)
            else:
                _serve(task, port, browser)
                _save_for_these_labels(task)
            result = summarise(sample, store.read(), store.path, labels.dropped())
        if report is not None:
            _write_report(report, result, labels)
    return result


def _check_names(outputs: Iterable[StrPath | None]) -> None:
    paths = [Path(path).resolve() for path in outputs if path is not None]
    if len(set(paths)) < len(paths):
        raise InputError("The verdicts, the sheet and the report each need a file; give different names.")


def _accept(result: Audit, labels: Labels, store: VerdictStore | None) -> Audit:
    if not result.verdicts:
        raise InputError(
            f"No verdict in {result.verdict_file} is on a label in {labels.path}; "
            "fill the 'verdict' column, and check that the ids are the same."
        )
    if store is None:
        return result
    store.record(result.verdicts, revising=True)
    return replace(result, verdict_file=store.path)


def _serve(task: AnnotationTask, port: int, browser: bool) -> None:
    server = AuditServer(task, port)
    left = task.answers().count(None)
    say(f"{left} of {len(task)} pages to judge. Each verdict is saved in {task.store.path}.")
    say(f"Open {server.url} and click Finish there, or press Ctrl-C here, to see the results.")
    if browser:
        Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.serve_until_finished()


def _save_for_these_labels(task: AnnotationTask) -> None:
    """Verdicts given for another model get this one's confidence, and those in its sample join it."""
    judged = verdicts_by_row(task.sample, task.store.read(), task.store.path)
    for position, row in enumerate(task.sample.rows):
        if row in judged:
            judged[row] = task.verdict_at(position, judged[row].verdict)
    if judged:
        task.store.record(judged.values())


def _descriptions(labels: Labels, sample: Iterable[Prediction]) -> dict[tuple[str, str], str]:
    shipped = {row.palette for row in sample} & set(SHIPPED)
    palettes = [*(load_model(name).palette for name in shipped), *labels.palettes()]
    return {(palette.name, genre.name): genre.description for palette in palettes for genre in palette.genres}


def _export(path: StrPath, task: AnnotationTask) -> None:
    rows = (
        {
            "id": row.id,
            "url": row.url,
            "title": title_of(task.pages[row]),
            "palette": row.palette,
            "label": row.label,
            "verdict": answer,
            "content_sha256": content_sha256(task.pages[row]),
        }
        for row, answer in zip(task.sample.rows, task.answers(), strict=True)
    )
    count = write_rows(path, rows)
    say(f"Wrote {count} pages to {path}. Fill in right, wrong or unsure, and read it back with --verdicts.")


def _write_report(path: StrPath, result: Audit, labels: Labels) -> None:
    from genrebench.report.labels import audit_section, palettes_section  # matplotlib is slow to load

    sections = [audit_section(result.palettes), palettes_section(result.comparison)]
    write_report(path, f"Audit of {labels.path.resolve().name}", sections, kind="audit")
