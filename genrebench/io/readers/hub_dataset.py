"""A dataset on the Hugging Face Hub, given as hf://datasets/NAME[@REVISION][?config=NAME&split=NAME]."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from genrebench.core.errors import GenrebenchError, InputError, suggest
from genrebench.core.page import Page
from genrebench.io.readers.benchmark_folder import INFO_FILE, BenchmarkInfo, benchmark_info
from genrebench.io.readers.cells import as_split
from genrebench.io.readers.file_systems import remote_failure
from genrebench.io.readers.objects import as_page, dataset_rows
from genrebench.io.readers.rows import class_names_of
from genrebench.io.readers.source import Source
from genrebench.io.readers.table_pages import with_own_names
from genrebench.io.tables import Row

# A longer path names files in the repository, which fsspec opens. A ? without = is a pattern's.
_DATASET = re.compile(r"hf://datasets/([\w.-]+(?:/[\w.-]+)?)(?:@([^/?]+))?/?(?:\?(\w+=.*))?")
_PATH_IN_REPOSITORY = re.compile(r"hf://datasets/[^@]+@\w+/")


class _Choice(NamedTuple):
    name: str
    revision: str | None
    config: str | None
    split: str | None


def is_hub_dataset(location: str) -> bool:
    return _DATASET.fullmatch(location) is not None


def hub_files(source: Source) -> Iterator[Source]:
    """Each file of the chosen config and split, all at one commit."""
    if (info := hub_benchmark_info(source.location)) and not info.has_content:
        raise InputError(f"{source.location} has no pages in it; fetch them with `genrebench restore`.")
    with _hub_errors(source.location) as choice:
        from huggingface_hub import dataset_info

        commit = dataset_info(choice.name, revision=choice.revision).sha
        builder = _builder(choice._replace(revision=commit), source.location)
        splits = {str(split): files for split, files in builder.config.data_files.items()}
        is_lone_file = not choice.config and sum(map(len, splits.values())) == 1
        is_plain_parquet = _is_plain_parquet(builder)
    splits_of_file = Counter(url for files in splits.values() for url in files)
    for split in _chosen_splits(choice, list(splits), source.location):
        query = urlencode({"config": builder.config.name, "split": split})
        for number, url in enumerate(splits[split]):
            name = source.name if is_lone_file else f"{source.name}/{_PATH_IN_REPOSITORY.sub('', url)}"
            if splits_of_file[url] > 1:  # its rows need an id in each
                name = f"{name}#{split}"
            file = replace(source, name=name, split=as_split(split), version=url)
            if is_plain_parquet and _PATH_IN_REPOSITORY.match(url):
                yield replace(file, location=str(url), format="parquet")
            else:
                yield replace(file, location=f"hf://datasets/{choice.name}@{commit}?{query}", hub_file=number)


def hub_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    source, rows = with_own_names(source, hub_rows(source))
    for number, row in enumerate(rows, 1):
        yield as_page(row, f"{source.name}:{number}", source)


def hub_rows(source: Source) -> Iterator[Row]:
    """One of `hub_files`, read as the dataset's card says."""
    with _hub_errors(source.location) as choice:
        split = _streamed(choice)
        yield from dataset_rows({choice.split: split.shard(split.num_shards, source.hub_file)})


def hub_benchmark_info(location: str) -> BenchmarkInfo | None:
    """What genrebench published beside the data, if it did."""
    with _hub_errors(location) as choice:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import RemoteEntryNotFoundError

        try:
            file = hf_hub_download(choice.name, INFO_FILE, repo_type="dataset", revision=choice.revision)
        except RemoteEntryNotFoundError:
            return None
    return benchmark_info(Path(file).parent)


def _builder(choice: _Choice, location: str) -> Any:
    from datasets import get_dataset_config_names, load_dataset_builder

    try:
        builder = load_dataset_builder(choice.name, choice.config, revision=choice.revision)
    except ValueError:
        configs = get_dataset_config_names(choice.name, revision=choice.revision)
        if choice.config and choice.config not in configs:
            problem = f"has no config '{choice.config}'; {suggest(choice.config, configs)}"
        elif not choice.config and len(configs) > 1:
            problem = f"has several configs; add ?config=NAME, and {suggest('', configs)}"
        else:
            raise
        raise InputError(f"{location} {problem}") from None
    return builder


def _chosen_splits(choice: _Choice, splits: list[str], location: str) -> list[str]:
    if choice.split is None:
        return splits
    if choice.split not in splits:
        raise InputError(f"{location} has no split '{choice.split}'; {suggest(choice.split, splits)}")
    return [choice.split]


def _is_plain_parquet(builder: Any) -> bool:
    """Whether the card adds nothing to the files, which are then read by column, many times as fast."""
    has_classes = any(map(class_names_of, (builder.info.features or {}).values()))
    return builder.name == "parquet" and not (has_classes or builder.config.columns or builder.config.filters)


@lru_cache(maxsize=1)  # its revision is a commit, and listing the files again for each costs many requests
def _streamed(choice: _Choice) -> Any:
    from datasets import load_dataset

    return load_dataset(choice.name, choice.config, revision=choice.revision, streaming=True)[choice.split]


@contextmanager
def _hub_errors(location: str) -> Iterator[_Choice]:
    """Yield what the location asks for, and turn the client's many failures into one sentence."""
    match = _DATASET.fullmatch(location)
    assert match
    options = dict(parse_qsl(match[3] or "", keep_blank_values=True))
    for key in options.keys() - {"config", "split"}:
        raise InputError(f"{location} has the unknown key '{key}'; {suggest(key, ('config', 'split'))}")
    try:
        yield _Choice(match[1], match[2], options.get("config"), options.get("split"))
    except GenrebenchError:
        raise
    except Exception as error:
        raise remote_failure(location, error) from error
