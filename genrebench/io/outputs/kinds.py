"""The kinds of file that commands write, and how to know an earlier one."""

import re
import zipfile
from collections.abc import Callable, Set
from dataclasses import dataclass
from pathlib import Path

from genrebench.io.files import StrPath
from genrebench.io.outputs.layouts import SIGNS_OF_ANOTHER_FORMAT, layout_of
from genrebench.io.tables import check_output

REPORT_FILE = "report.html"  # in a run, a benchmark or an analysis

_REPORT_HEAD_BYTES = 2048
_GENERATOR = re.compile(r'<meta name="generator" content="genrebench [^" ]+(?: (?P<kind>[a-z]+) report)?">')

_PREDICTION_COLUMNS = {"id", "palette", "model", "best", "confidence", "label", "reason", "probabilities"}
_OTHER_PREDICTION_COLUMNS = {
    "url", "votes", "language", "explanation", "file", "offset", "record_id", "best_labels", "labels",
    "input", "fingerprint", "in_training",
}  # fmt: skip


@dataclass(frozen=True)
class FileKind:
    refusal: str  # follows the file's name
    recognises: Callable[[Path], bool] = lambda path: False  # by default no file is ever replaced
    check_name: Callable[[StrPath], None] = lambda path: None


def table_kind(name: str, has_own_columns: Callable[[Set[str]], bool]) -> FileKind:
    """The test gets the columns in order. It should allow no added one, which makes a table the user's."""

    def recognises(path: Path) -> bool:
        try:
            columns = layout_of(path).columns
        except SIGNS_OF_ANOTHER_FORMAT:
            return False
        return not columns or has_own_columns(dict.fromkeys(columns).keys())

    return FileKind(refusal(name), recognises, check_output)


def report_kind(kind: str) -> FileKind:
    """`kind` is "run", "benchmark", "audit" or "analysis", as the report's head states it."""

    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            head = file.read(_REPORT_HEAD_BYTES).decode("utf-8", "replace")
        generator = _GENERATOR.search(head)
        if generator and not generator["kind"]:  # version 0.1, where only an audit's stood outside a folder
            return ("<title>Audit of " in head) == (kind == "audit")
        return bool(generator and generator["kind"] == kind)

    return FileKind(refusal(f"{kind} report"), recognises)


def refusal(name: str) -> str:
    return f"is no genrebench {name}, and would be lost; move it, or choose another output."


def _is_model(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return b'"genrebench model"' in archive.read("model.json")
    except (KeyError, zipfile.BadZipFile, *SIGNS_OF_ANOTHER_FORMAT):
        return False


def _are_predictions(columns: Set[str]) -> bool:
    return columns - _OTHER_PREDICTION_COLUMNS == _PREDICTION_COLUMNS


MODEL = FileKind(refusal("model"), _is_model)
PREDICTIONS = table_kind("predictions table", _are_predictions)
