"""The folder that an analysis writes: report.html, result.json and its tables as CSV."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from genrebench import __version__
from genrebench.analyses.corpus import Corpus, describe_left_out
from genrebench.benchmark.evaluation.scores import Scores
from genrebench.core.label_origins import count_origins, describe_origins
from genrebench.core.progress import say
from genrebench.io.files import StrPath, refuse_overlap, replacing_file
from genrebench.io.outputs import claim_file, claim_folder
from genrebench.io.outputs.kinds import REPORT_FILE, report_kind
from genrebench.io.tables import Row, write_rows
from genrebench.report.blocks import Block, Figure, Paragraph, Section, Table
from genrebench.report.confusion import Confusion
from genrebench.report.page import write_report
from genrebench.report.stored_pages import StoredPages

FORMAT_VERSION = 1


@dataclass(frozen=True)
class AnalysisFolder:
    path: Path
    analysis: str

    def write_tables(self, tables: Mapping[str, Iterable[Row] | None]) -> None:
        """Write each as NAME.csv. None removes the table that an earlier run may have left."""
        for name, rows in tables.items():
            if rows is None:
                (self.path / f"{name}.csv").unlink(missing_ok=True)
            else:
                write_rows(self.path / f"{name}.csv", rows)

    def write_result(self, result: Any) -> None:
        """`result` is a dataclass with an `accuracy` field."""
        stamp = {"format_version": FORMAT_VERSION, "genrebench": __version__, "analysis": self.analysis}
        text = json.dumps(stamp | asdict(result), indent=2, ensure_ascii=False, default=_plain)
        with replacing_file(self.path / "result.json") as draft:
            draft.write_bytes(f"{text}\n".encode("utf-8", "replace"))

    def write_report(self, title: str, sections: Iterable[Section], subtitle: str = "") -> None:
        report = write_report(self.path / REPORT_FILE, title, sections, kind="analysis", subtitle=subtitle)
        say(f"Wrote {report}")


@contextmanager
def open_folder(output: StrPath, analysis: str, inputs: Iterable[object]) -> Iterator[AnalysisFolder]:
    """Claim a folder that is new, empty, or an earlier output of the same analysis."""
    refuse_overlap(output, inputs)
    with (
        claim_folder(output, f"{analysis} analysis") as path,
        claim_file(path / REPORT_FILE, report_kind("analysis")),
    ):
        yield AnalysisFolder(path, analysis)


def table_of(rows: Sequence[Row], caption: str = "", folded: bool = False) -> Table:
    """The rows of a CSV file as a table of the report."""
    headers = [name.replace("_", " ").capitalize() for name in (rows[0] if rows else ())]
    return Table(headers, [list(row.values()) for row in rows], caption, folded)


def corpus_blocks(corpus: Corpus) -> list[Block]:
    """How many texts and groups each genre has, and what was left out."""
    labels, groups = corpus.labels, corpus.groups
    rows = [
        (genre, np.count_nonzero(labels == index), len(set(groups[labels == index])))
        for index, genre in enumerate(corpus.genres)
    ]
    blocks: list[Block] = [Table(("Genre", "Texts", "Sites or groups"), rows, corpus.name)]
    blocks.append(Paragraph(f"The labels are {describe_origins(count_origins(corpus.pages))}."))
    if corpus.left_out:
        blocks.append(Paragraph(f"Left out: {describe_left_out(corpus.left_out)}."))
    return blocks


def confusion_figure(
    scores: Scores, corpus: Corpus, title: str = "Confusion matrix", caption: str = "", repeats: int = 1
) -> Figure:
    confusion = Confusion(scores, repeats=repeats)
    return confusion.figure(StoredPages(corpus.pages, confusion.page_ids), title, caption)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
