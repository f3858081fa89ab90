"""Tell a corpus's splits from the names of its files and folders."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from genrebench.io.readers.cells import SPLIT_SPELLINGS, as_split
from genrebench.io.readers.streams import plain_name

FORMATS_WITH_SPLITS = ("table", "parquet", "archive")  # a single page called test.html is no split

_SPLITS = set(SPLIT_SPELLINGS.values())


def is_split(name: str) -> bool:
    return as_split(name) in _SPLITS


def splits_by_name(names: Iterable[str]) -> dict[str, str]:
    """The split of each name that differs from another only in its split, such as en_train and en_dev.

    So a lone `test.csv` is no split, and neither are `test_reports` and `training_manuals`.
    """
    families: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for name in names:
        words = re.findall(r"[^\W\d_]+", name.lower())  # without the numbers of shards
        if len(splits := [word for word in words if is_split(word)]) == 1:
            families[tuple(word for word in words if word not in splits)][name] = str(as_split(splits[0]))
    return {
        name: split
        for family in families.values()
        if len(set(family.values())) > 1
        for name, split in family.items()
    }


def splits_of_files(locations: Iterable[str]) -> dict[str, str]:
    """By their own names, or else by those of their folders, as in train/a.csv and test/b.csv."""
    stems = {location: PurePath(plain_name(location)).stem for location in locations}
    folders = {location: PurePath(location).parent.name for location in stems}
    found: dict[str, str] = {}
    for names in (folders, stems):
        splits = splits_by_name(names.values())
        found |= {location: splits[name] for location, name in names.items() if name in splits}
    return found
