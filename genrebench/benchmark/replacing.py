"""Replace a benchmark folder whole: the user's own files stay, and nothing stale of ours does."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from genrebench.benchmark.export import METADATA_FILE, TEXTS_FOLDER
from genrebench.core.errors import InputError
from genrebench.io.outputs import check_file, claim_for_replacing, replacing_folder
from genrebench.io.outputs.kinds import REPORT_FILE, report_kind

KIND = "benchmark"
DROPPED_FILE = "dropped.csv"


@contextmanager
def claim_benchmark(folder: Path) -> Iterator[None]:
    """For work that comes before `replacing_benchmark`."""
    with claim_for_replacing(folder, KIND):
        if (folder / REPORT_FILE).is_file():
            check_file(folder / REPORT_FILE, report_kind(KIND))
        yield


@contextmanager
def replacing_benchmark(folder: Path, with_texts: bool = False) -> Iterator[Path]:
    with claim_benchmark(folder):
        with replacing_folder(folder, KIND) as draft:
            ours = [DROPPED_FILE, REPORT_FILE]
            if (folder / TEXTS_FOLDER / METADATA_FILE).is_file():
                ours.append(TEXTS_FOLDER)
            elif with_texts and (folder / TEXTS_FOLDER).exists():
                raise InputError(f"{folder / TEXTS_FOLDER} is no export of genrebench; move it away first.")
            yield draft
            # An empty folder takes the place of each, or the old entry would be carried over.
            placeholders = [name for name in ours if not (draft / name).exists()]
            for name in placeholders:
                (draft / name).mkdir()
        for name in placeholders:
            (folder / name).rmdir()
