"""Replace a benchmark folder whole: the user's own files stay, and nothing stale of ours does."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from genrebench.benchmark.export import TEXTS_FOLDER, exported_files
from genrebench.benchmark.storage import configs_of
from genrebench.benchmark.versions import CHANGES_FILE, CHANGES_KIND
from genrebench.core.errors import InputError
from genrebench.io.outputs import check_file, claim_for_replacing, replacing_folder
from genrebench.io.outputs.claims import DESKTOP_LITTER
from genrebench.io.outputs.kinds import REPORT_FILE, report_kind
from genrebench.io.readers.benchmark_folder import DATA_FOLDER, SPLITS, shards_of
from genrebench.io.readers.collected import COLLECTED_FILE
from genrebench.io.readers.text_folder import METADATA_FILE

KIND = "benchmark"
DROPPED_FILE = "dropped.csv"


@contextmanager
def claim_benchmark(folder: Path) -> Iterator[None]:
    """For work that comes before `replacing_benchmark`."""
    with claim_for_replacing(folder, KIND):
        if (folder / REPORT_FILE).is_file():
            check_file(folder / REPORT_FILE, report_kind(KIND))
        if (folder / CHANGES_FILE).is_file():
            check_file(folder / CHANGES_FILE, CHANGES_KIND)
        _refuse_added_files(folder)
        yield


@contextmanager
def replacing_benchmark(folder: Path, with_texts: bool = False) -> Iterator[Path]:
    with claim_benchmark(folder):
        with replacing_folder(folder, KIND) as draft:
            ours = [DROPPED_FILE, REPORT_FILE, COLLECTED_FILE]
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


def _refuse_added_files(folder: Path) -> None:
    """These subfolders are replaced whole."""
    texts = exported_files(folder)
    shards = (shards_of(folder, config, split) for config in configs_of(folder) for split in SPLITS)
    ours = texts.union(*shards)
    for name in (DATA_FOLDER, TEXTS_FOLDER) if texts else (DATA_FOLDER,):
        for path in (folder / name).rglob("[!.]*"):
            if path not in ours and path.name not in DESKTOP_LITTER and path.is_file():
                raise InputError(
                    f"{path} is no file of genrebench's, and would be lost; move it out of {folder / name}."
                )
