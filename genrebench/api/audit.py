"""Judge a sample of labels, and estimate how many of them all are right."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from genrebench.api.inputs import Inputs, as_list, read
from genrebench.core.errors import InputError
from genrebench.core.palette import Genre
from genrebench.core.progress import say
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import FileKind, report_kind
from genrebench.io.readers.corrections import check_corrections
from genrebench.io.readers.judged_pages import content_sha256
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import Queue, Verdict
from genrebench.io.tables import check_output, write_rows
from genrebench.labelling.auditing.agreement import is_disputed
from genrebench.labelling.auditing.benchmark_verdicts import read_with_hashes
from genrebench.labelling.auditing.finding_pages import hashes_of_judged
from genrebench.labelling.auditing.labels import BenchmarkLabels, Labels, open_labels
from genrebench.labelling.auditing.result import Audit, summarise, verdicts_by_row
from genrebench.labelling.auditing.sample import Sample, draw_sample
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.labelling.auditing.task import AuditTask
from genrebench.labelling.browser.server import serve
from genrebench.report.examples import title_of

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
    suspects: bool = False,
    disagreements: bool = False,
    annotator: str | None = None,
    per_genre: int = 20,
    seed: int = 0,
    port: int = 0,
    browser: bool = True,
) -> Audit:
    """Audit a predictions file, a run folder, a benchmark or a label folder.

    This serves the sample and returns when the person judging finishes. It serves nothing if it is given
    a file of `verdicts`, or a table to `export` the sample to. In place of the sample it can show a
    benchmark's `suspects`, or the `disagreements` between annotators.
    """
    if per_genre < 1:
        raise InputError("A sample needs at least one page of each genre; raise per_genre.")
    if verdicts is not None and export is not None:
        raise InputError("--export writes a sample to judge and --verdicts reads one back; give one of them.")
    if suspects and disagreements:
        raise InputError("--suspects and --disagreements are two queues; give one of them.")
    queue: Queue = "suspects" if suspects else "disagreements" if disagreements else "sample"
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
        given = store.read() if verdicts is None else _signed(read_with_hashes(verdicts), annotator, queue)
        hashes = {} if pages is None else hashes_of_judged(read(pages), given)
        doubted = labels.suspects() if suspects else ()
        sample = draw_sample(
            labels.read(hashes, given), given, per_genre=per_genre, seed=seed, suspects=doubted
        )
        if not sample.rows:
            raise InputError(f"No page in {labels.path} has a label, so there is nothing to judge.")
        genres = _genres_by_palette(labels, sample)
        if verdicts is not None:
            result = summarise(sample, given, Path(verdicts), labels.dropped())
            for verdict in result.verdicts:
                check_corrections([verdict], [genre.name for genre in genres[str(verdict.palette)]])
            result = _accept(result, labels, store if output else None)
        else:
            rows = _rows_to_judge(sample, given, queue)
            task = AuditTask(
                sample=sample,
                rows=rows,
                queue=queue,
                annotator=annotator,
                pages=labels.find_pages(rows, None if pages is None else read(pages)),
                store=store,
                genres=genres,
                shows_evidence=not labels.are_predictions,
                summarise=lambda: summarise(sample, store.read(), store.path, labels.dropped()),
            )
            if export is not None:
                _export(export, task)
            elif rows:
                left = task.own_verdicts().count(None)
                say(f"{left} of {len(rows)} pages to judge. Each verdict is saved in {store.path}.")
                serve(task, port, browser)
                task.save_for_these_labels()
            else:
                say(f"There are no {queue} to judge.")
            result = task.summarise()
        _write_reports(result, labels, report, is_saved=export is None)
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
        if result.corrections and result.verdict_file != labels.verdict_file:
            say(f"Nothing is saved. To keep the corrections, add -o {labels.verdict_file}.")
        return result
    store.record(result.verdicts, revising=True)
    return replace(result, verdict_file=store.path)


def _signed(verdicts: Iterable[Verdict], annotator: str | None, queue: Queue) -> list[Verdict]:
    """What the options say holds for the rows that do not say it themselves."""
    return [
        replace(v, annotator=v.annotator or annotator, queue=queue if v.queue == "sample" else v.queue)
        for v in verdicts
    ]


def _rows_to_judge(sample: Sample, verdicts: Sequence[Verdict], queue: Queue) -> list[Prediction]:
    if queue == "disagreements":
        return [row for row, on_row in verdicts_by_row(sample, verdicts).items() if is_disputed(on_row)]
    return sample.suspects if queue == "suspects" else sample.rows


def _genres_by_palette(labels: Labels, sample: Sample) -> dict[str, list[Genre]]:
    genres = {}
    for coverage in sample.comparison.palettes:
        known = {genre.name: genre for genre in labels.genres(coverage.palette)}
        genres[coverage.palette] = [*known.values(), *map(Genre, sorted(coverage.genres.keys() - known))]
    return genres


def _export(path: StrPath, task: AuditTask) -> None:
    rows = (
        {
            "id": row.id,
            "url": task.pages[row].url or row.url,
            "title": title_of(task.pages[row]),
            "palette": row.palette,
            "label": row.label,
            "verdict": own and own.verdict,
            "correct_label": own and own.correct_label,
            "annotator": task.annotator,
            "queue": task.queue,
            "content_sha256": content_sha256(task.pages[row]),
        }
        for row, own in zip(task.rows, task.own_verdicts(), strict=True)
    )
    count = write_rows(path, rows)
    say(
        f"Wrote {count} pages to {path}. Fill in right, wrong or unsure, and for a wrong label perhaps the "
        "correct one. Then read it back with --verdicts."
    )


def _write_reports(result: Audit, labels: Labels, report: StrPath | None, is_saved: bool) -> None:
    in_folder = result.verdict_file and result.verdict_file.resolve() == labels.verdict_file.resolve()
    updates_benchmark = is_saved and in_folder and isinstance(labels, BenchmarkLabels)
    if report is None and not updates_benchmark:
        return
    from genrebench.labelling.auditing import reports  # matplotlib is slow to load

    if report is not None:
        reports.write_audit_report(report, result, labels)
    if updates_benchmark:
        reports.add_audit_to_report(labels.path)
