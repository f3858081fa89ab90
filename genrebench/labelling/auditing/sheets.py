"""Auditing without the browser: the sample goes out in a table, and verdicts come back in one."""

from collections.abc import Sequence

from genrebench.core.errors import InputError
from genrebench.core.matching import contradiction_message
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.io.tables import write_rows
from genrebench.labelling.auditing.benchmark_verdicts import shipped_genres
from genrebench.labelling.auditing.judged import AuditedLabels
from genrebench.labelling.auditing.task import AuditTask, hashes_of
from genrebench.ledger.annotations import Verdict, latest_time
from genrebench.ledger.palettes import under_palette
from genrebench.ledger.sheets import News, Sheet, news_in
from genrebench.report.examples import title_of


def export_sheet(path: StrPath, task: AuditTask) -> None:
    as_of = latest_time(task.store.read())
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
            **hashes_of(row, task.pages[row]),
            "as_of": as_of,
        }
        | ({"opinions": "; ".join(task.opinions_on(row))} if task.queue == "disagreements" else {})
        for row, own in zip(task.rows, task.own_verdicts(), strict=True)
    )
    say(
        f"Wrote {write_rows(path, rows)} pages to {path}. Fill in right, wrong or unsure. A wrong label "
        "without a correct_label drops its page from `build` and `train`. Read it back with --verdicts."
    )


def take_in(
    sheet: Sheet[Verdict], ledger: Sequence[Verdict], labels: AuditedLabels
) -> tuple[News[Verdict], list[Verdict]]:
    """What the sheet adds to the ledger, and its verdicts that are on no label here."""
    verdicts = [row.annotation for row in sheet.rows]
    strays = [verdict for verdict in verdicts if not labels.tied(verdict)]
    if len(strays) == len(verdicts):
        raise _nothing_counts(sheet, sum(map(labels.is_contradicted, verdicts)))
    if labels.benchmark_palette:
        shipped = shipped_genres([sheet])
        sheet = under_palette(sheet, labels.benchmark_palette, lambda each: bool(labels.tied(each)), shipped)
    tied = sheet.mapped(lambda verdict: map(labels.with_known_correction, labels.tied(verdict)))
    news = news_in(tied, [each for verdict in ledger for each in labels.tied(verdict)])
    return news, strays


def _nothing_counts(sheet: Sheet[Verdict], contradicted: int) -> InputError:
    if contradicted:
        return InputError(
            f"{sheet.path} may judge other pages. {contradiction_message(contradicted, 'verdicts')} "
            "For predictions, --pages INPUT finds the pages by their content."
        )
    return InputError(
        f"No verdict in {sheet.path} is on a label under audit; fill the 'verdict' column, and check that "
        "the ids are the same."
    )
