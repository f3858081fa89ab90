"""Judge a sample of labels, and estimate how many of them all are right."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from genrebench.api.inputs import Inputs, as_list, read
from genrebench.core.errors import InputError
from genrebench.core.palette import Genre
from genrebench.core.progress import say
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import FileKind, report_kind
from genrebench.io.tables import check_output
from genrebench.labelling.auditing.benchmark_verdicts import read_with_hashes
from genrebench.labelling.auditing.finding_pages import keys_of_judged
from genrebench.labelling.auditing.judged import AuditedLabels
from genrebench.labelling.auditing.labels import BenchmarkLabels, Labels, PileLabels, open_labels
from genrebench.labelling.auditing.result import Audit, summarise
from genrebench.labelling.auditing.sample import Sample, draw_sample
from genrebench.labelling.auditing.sheets import export_sheet, take_in
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.labelling.auditing.task import AuditTask, rows_to_judge
from genrebench.labelling.browser.server import serve
from genrebench.ledger.annotations import Queue, Verdict
from genrebench.ledger.sheets import Sheet, signed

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

    `verdicts` join those saved in a benchmark or a label folder, or else in `output`.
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
    reads_sheet = verdicts is not None and not (store.path.is_file() and _is_same_file(verdicts, store.path))
    # A folder keeps every verdict on it, as `build` and `train` look there.
    uses_store = not reads_sheet or output is not None or (not labels.are_predictions and store.is_writable())
    if output is not None or (verdicts is None and export is None):
        store.check()
    if isinstance(pages, Iterator):
        pages = list(pages)  # they are read twice
    with claim_file(export, _SHEET), claim_file(report, report_kind("audit")):
        ledger, sheet = store.read() if uses_store else [], None
        if reads_sheet and verdicts:
            sheet = signed(read_with_hashes(verdicts, queue, ledger), annotator)
        known = [*ledger, *(row.annotation for row in sheet.rows)] if sheet else ledger
        keys = None if pages is None else keys_of_judged(read(pages), known)
        doubted = labels.suspects() if suspects and verdicts is None else ()
        sample = draw_sample(
            labels.read(keys, known), known, per_genre=per_genre, seed=seed, suspects=doubted
        )
        _check_sample(sample, labels)
        dropped = labels.dropped(_own_ledger(labels, store, ledger))
        audited = AuditedLabels(sample, dropped, labels.palette, _genres_by_palette(labels, sample))
        if sheet:
            result = _read_back(_in_queue(sheet, queue), ledger, audited, store if uses_store else None)
        elif verdicts is not None:
            result = summarise(audited, ledger, store.path)
        else:
            rows = rows_to_judge(audited, ledger, queue)
            task = AuditTask(
                labels=audited,
                rows=rows,
                queue=queue,
                annotator=annotator,
                pages=labels.find_pages(rows, None if pages is None else read(pages)),
                store=store,
                shows_evidence=not labels.are_predictions,
            )
            if export is None:
                _serve(task, port, browser)
            else:
                export_sheet(export, task)
            result = task.summarise()
        if sheet and not uses_store:
            place = store.path if store.is_writable() else "NEW_FILE"
            say(f"Nothing is saved. To keep these verdicts, add -o {place}.")
        if disagreements and isinstance(labels, PileLabels):
            say(f"Where people gave different labels, use `genrebench label -o {source} --disagreements`.")
        _write_reports(result, labels, report, is_saved=export is None)
    return result


def _check_names(outputs: Iterable[StrPath | None]) -> None:
    paths = [Path(path).resolve() for path in outputs if path is not None]
    if len(set(paths)) < len(paths):
        raise InputError("The verdicts, the sheet and the report each need a file; give different names.")


def _check_sample(sample: Sample, labels: Labels) -> None:
    if sample.rows:
        return
    if sample.training_pages:
        raise InputError(
            f"The model was trained on the labelled pages in {labels.path}, so they cannot measure it; "
            "predict pages that it has not seen."
        )
    raise InputError(f"No page in {labels.path} has a label, so there is nothing to judge.")


def _own_ledger(labels: Labels, store: VerdictStore, ledger: list[Verdict]) -> list[Verdict]:
    """A benchmark's own verdicts tell which pages it has dropped, wherever this audit's are saved."""
    if labels.palette is None or _is_same_file(store.path, labels.verdict_file):
        return ledger
    return [*VerdictStore(labels.verdict_file).read(), *ledger]


def _is_same_file(first: StrPath, second: StrPath) -> bool:
    return Path(first).resolve() == Path(second).resolve()


def _read_back(
    sheet: Sheet[Verdict], ledger: list[Verdict], labels: AuditedLabels, store: VerdictStore | None
) -> Audit:
    news, strays = take_in(sheet, ledger, labels)
    for remark in news.remarks(sheet.path):
        say(remark)
    if store:
        store.restate(labels.restatements(ledger))
        store.extend(news.added)
        say(f"New verdicts saved in {store.path}: {len(news.added):,}.")
    return summarise(labels, [*ledger, *news.added, *strays], store.path if store else Path(sheet.path))


def _serve(task: AuditTask, port: int, browser: bool) -> None:
    if not task.rows:
        say(f"There are no {task.queue} to judge.")
        return
    task.save_for_these_labels()
    left = task.own_verdicts().count(None)
    say(f"{left} of {len(task.rows)} pages to judge. Each verdict is saved in {task.store.path}.")
    serve(task, port, browser)


def _in_queue(sheet: Sheet[Verdict], queue: Queue) -> Sheet[Verdict]:
    """The option also holds for a sheet that was exported as a sample."""
    return sheet.mapped(lambda each: [replace(each, queue=queue) if each.queue == "sample" else each])


def _genres_by_palette(labels: Labels, sample: Sample) -> dict[str, list[Genre]]:
    genres = {}
    for coverage in sample.comparison.palettes:
        known = {genre.name: genre for genre in labels.genres(coverage.palette)}
        genres[coverage.palette] = [*known.values(), *map(Genre, sorted(coverage.genres.keys() - known))]
    return genres


def _write_reports(result: Audit, labels: Labels, report: StrPath | None, is_saved: bool) -> None:
    in_folder = result.verdict_file and _is_same_file(result.verdict_file, labels.verdict_file)
    updates_benchmark = is_saved and in_folder and isinstance(labels, BenchmarkLabels)
    if report is None and not updates_benchmark:
        return
    from genrebench.labelling.auditing import reports  # matplotlib is slow to load

    if report is not None:
        reports.write_audit_report(report, result, labels)
    if updates_benchmark:
        reports.add_audit_to_report(labels.path)
