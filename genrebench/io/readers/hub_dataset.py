"""A dataset on the Hugging Face Hub, given as hf://datasets/NAME[@REVISION]."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.core.page import Page
from genrebench.io.readers.benchmark_folder import INFO_FILE, BenchmarkInfo, benchmark_info
from genrebench.io.readers.objects import as_page, dataset_rows
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import remote_failure

# A longer path names files in the repository, which fsspec opens.
_DATASET = re.compile(r"hf://datasets/([\w.-]+(?:/[\w.-]+)?)(?:@([^/]+))?/?")


def is_hub_dataset(location: str) -> bool:
    return _DATASET.fullmatch(location) is not None


def hub_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    """Stream every split of the default config."""
    if (info := hub_benchmark_info(source.location)) and not info.has_content:
        raise InputError(f"{source.location} has no pages in it; fetch them with `genrebench restore`.")
    with _hub_errors(source.location) as (name, revision):
        from datasets import load_dataset

        rows = dataset_rows(load_dataset(name, revision=revision, streaming=True))
        for number, row in enumerate(rows, 1):
            yield as_page(row, f"{source.name}:{number}")


def hub_benchmark_info(location: str) -> BenchmarkInfo | None:
    """What genrebench published beside the data, if it did."""
    with _hub_errors(location) as (name, revision):
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import RemoteEntryNotFoundError

        try:
            file = hf_hub_download(name, INFO_FILE, repo_type="dataset", revision=revision)
        except RemoteEntryNotFoundError:
            return None
    return benchmark_info(Path(file).parent)


def hub_commit(location: str) -> str | None:
    with _hub_errors(location) as (name, revision):
        from huggingface_hub import dataset_info

        return dataset_info(name, revision=revision).sha


@contextmanager
def _hub_errors(location: str) -> Iterator[tuple[str, str | None]]:
    """Yield the dataset's name and revision, and turn the client's many failures into one sentence."""
    match = _DATASET.fullmatch(location)
    assert match
    try:
        yield match[1], match[2]
    except GenrebenchError:
        raise
    except Exception as error:
        if getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404):
            raise InputError(f"{location} is missing or private; check it, or run `hf auth login`.") from None
        raise remote_failure(location, error) from error
