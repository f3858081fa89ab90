"""The folders that genrebench itself writes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.io.label_folder.labelling import Labelling, is_label_folder
from genrebench.io.outputs.claims import kind_of_folder
from genrebench.io.readers import text_folder
from genrebench.io.readers.benchmark_folder import INFO_FILE, benchmark_info, is_benchmark, read_benchmark
from genrebench.io.readers.file_systems import file_system
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote

_MARKS = (".genrebench", INFO_FILE)


def stored_format(folder: str) -> str | None:
    """Whether a folder is a "crawl", a "benchmark", a "label_folder" or a "text_folder"."""
    from genrebench.io.crawlstore import is_crawl

    if is_remote(folder):
        if is_own_folder(folder):  # read as loose files, it would lose its mask
            raise InputError(f"{folder} is a folder that genrebench wrote; copy it to this machine first.")
        return None
    if is_label_folder(folder):
        return "label_folder"
    if kind_of_folder(Path(folder)) == text_folder.KIND:
        return "text_folder"
    return "benchmark" if is_benchmark(folder) else "crawl" if is_crawl(folder) else None


def is_own_folder(folder: str) -> bool:
    if is_remote(folder):
        system, path = file_system(folder)
        return any(system.exists(f"{path}/{name}") for name in _MARKS)
    return any((Path(folder) / name).is_file() for name in _MARKS)


def is_output_folder(folder: str) -> bool:
    """Whether this is a run or an analysis, whose report is no page to study."""
    return is_own_folder(folder) and (Path(folder) / "report.html").is_file()


def crawl_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    from genrebench.io.crawlstore import read_crawl

    return read_crawl(source.location)


def benchmark_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    return read_benchmark(source.location)


def label_folder_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    from genrebench.io.label_folder.reading import read_label_folder

    return read_label_folder(source.location)


def stored_labelling(folder: str) -> tuple[Palette, Mask]:
    """The palette and mask of a crawl, a benchmark or a label folder."""
    from genrebench.io.crawlstore import crawl_info, is_crawl

    if is_label_folder(folder):
        labelling = Labelling.read(folder)
        return labelling.palette, labelling.mask
    info = crawl_info(folder) if is_crawl(folder) else benchmark_info(folder)
    return info.palette, info.mask
