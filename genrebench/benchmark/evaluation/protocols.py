"""The ways to divide labelled pages into training and test rows."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from genrebench.core.errors import InputError, suggest
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.progress import say
from genrebench.models.corpus import EncodedPage
from genrebench.models.estimator import Examples
from genrebench.models.folds import Fold, make_folds

SPLITS = ("site", "random", "benchmark")


def cross_validation(examples: Examples, by_site: bool, folds: int, seeds: range) -> list[Fold]:
    if by_site:
        _check_sites(examples)
    sites = examples.sites if by_site else None
    return [fold for seed in seeds for fold in make_folds(examples.labels, sites, folds, seed)]


def held_out(is_test: list[bool]) -> list[Fold]:
    return [(np.flatnonzero(np.logical_not(is_test)), np.flatnonzero(is_test))]


def benchmark_fold(pages: Iterable[Page]) -> Fold:
    """Train on `train` and `validation`, as the `train` command does, and test on `test`."""
    return held_out([page.split == "test" for page in pages])[0]


def own_test_split(pages: list[EncodedPage], needs_training: bool) -> list[Fold]:
    train, test = benchmark_fold(item.page for item in pages)
    if not len(test) or (needs_training and not len(train)):
        raise InputError(
            "The input lacks a train or a test split; give a benchmark folder or a corpus with a `split` "
            "column, or use --split site."
        )
    tested = {pages[row].digest for row in test}
    fresh = np.array([row for row in train if pages[row].digest not in tested], np.intp)
    if len(train) and not len(fresh):
        raise InputError("Every training page is also a test page; check the input's splits.")
    if len(fresh) < len(train):
        say(f"Left out {len(train) - len(fresh):,} training pages that are also test pages.")
    return [(fresh, test)]


def shared_sites(examples: Examples, fold: Fold) -> int:
    train, test = fold
    return len(set(examples.sites[train]) & set(examples.sites[test]))


def relabel(pages: list[EncodedPage], mapping: Mapping[str, str]) -> list[EncodedPage]:
    """Rename genres. One that is mapped to nothing is left out."""
    renamed = ((item, {mapping.get(label, label) for label in item.page.labels} - {""}) for item in pages)
    return [
        item._replace(page=replace(item.page, labels=frozenset(labels))) for item, labels in renamed if labels
    ]


def renamed_parents(palette: Palette, mapping: Mapping[str, str]) -> Palette:
    """Or a subgenre would bring its parent back under the old name."""
    parents = {child: mapping.get(parent, parent) or None for child, parent in palette.parents.items()}
    genres = tuple(replace(genre, parent=parents.get(genre.name)) for genre in palette.genres)
    return replace(palette, genres=genres) if palette.multi_label else palette


def genres_of(pages: list[EncodedPage]) -> set[str]:
    return {genre for item in pages for genre in item.page.labels}


def check_mapping(pages: list[EncodedPage], mapping: Mapping[str, str]) -> None:
    genres = genres_of(pages)
    for genre in mapping:
        if genre not in genres:
            raise InputError(f"--map names '{genre}', which labels no page; {suggest(genre, genres)}")


def testable(train: list[EncodedPage], test: list[EncodedPage]) -> list[EncodedPage]:
    """The pages of another corpus whose genres are trained on, and that are not training pages."""
    unknown, seen = sorted(genres_of(test) - genres_of(train)), {item.digest for item in train}
    known = relabel(test, dict.fromkeys(unknown, ""))
    if not known:
        raise InputError(
            "The two corpora share no genre; pair their names with --map, as in --map eshop=shop."
        )
    if unknown:
        lost = len(test) - len(known)
        hybrids = sum(not item.page.labels.isdisjoint(unknown) for item in test) - lost
        others = f", and those labels of {hybrids:,} hybrids" * bool(hybrids)
        say(f"Left out {lost:,} test pages of {', '.join(unknown)}{others}; --map pairs genres.")
    fresh = [item for item in known if item.digest not in seen]
    if not fresh:
        raise InputError("Every test page is also a training page; give --test another corpus.")
    if len(fresh) < len(known):
        say(f"Left out {len(known) - len(fresh):,} test pages that are also training pages.")
    return fresh


def _check_sites(examples: Examples) -> None:
    genres = examples.palette.names
    members = zip(genres, examples.memberships.T, strict=True)
    lonely = [name for name, pages in members if len(set(examples.sites[pages])) < 2]
    if len(lonely) == len(genres):
        raise InputError(
            "Each genre comes from one site, so no site can be held out; add sites, or use --split random."
        )
    if lonely:
        say(f"One site holds all pages of {', '.join(lonely)}, which therefore score zero; add sites.")
