"""`evaluate`: how well a method, or another system, tells the genres apart."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from genrebench.api.inputs import Inputs, as_list, folders_among, palette_and_mask, read
from genrebench.benchmark.evaluation import protocols
from genrebench.benchmark.evaluation.gold import Gold
from genrebench.benchmark.evaluation.leaderboard import rank, with_scores
from genrebench.benchmark.evaluation.outside_system import named, read_systems
from genrebench.benchmark.evaluation.result import Answers, Evaluation, Protocol, rival, summarise
from genrebench.benchmark.evaluation.systems import (
    DEFAULT_SEED,
    baseline_answers,
    method_answers,
    views_for,
)
from genrebench.benchmark.replacing import claim_benchmark
from genrebench.benchmark.splits import with_known_splits
from genrebench.core.errors import InputError, suggest
from genrebench.core.fingerprints import quick_key_of
from genrebench.core.mask import Mask
from genrebench.core.matching import PageKey
from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.io.readers.benchmark_folder import benchmark_info, write_info
from genrebench.io.readers.rows import read_rows
from genrebench.models.common_form import in_common_form
from genrebench.models.corpus import EncodedPage, digest_of, examples_of, labelled
from genrebench.models.estimator import Examples
from genrebench.models.folds import Fold
from genrebench.models.methods import DEFAULT_METHOD
from genrebench.scale.encoding import encode_pages


def evaluate(
    input: Inputs,
    *,
    test: Inputs | None = None,
    folds: int = 10,
    repeats: int = 1,
    split: str = "site",
    method: str = DEFAULT_METHOD,
    compare: str | None = None,
    mapping: Mapping[str, str] | None = None,
    predictions: StrPath | Sequence[StrPath] | None = None,
    columns: str | Sequence[str] = (),
    names: str | Sequence[str] = (),
    save: bool = False,
    baselines: bool = True,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
) -> Evaluation:
    """Cross-validate a method on labelled pages, or train on them and score it on `test`.

    With `predictions`, score those files against the input's test split instead of training `method`: the
    first system in full, and the others in paired tests. `columns` names the answers where that is unclear.
    `mapping` renames genres wherever they occur; `compare` names a second method for a paired test.
    All systems are ranked in `leaderboard`, those of `predictions` under their `names` if these are given.
    `save` adds their scores to the benchmark folder and its card.
    """
    files = [] if predictions is None else as_list(predictions)
    _check_request(split, folds, repeats)
    _check_predictions(files, as_list(columns), test)
    mapping = dict(mapping or {})
    is_standard = test is None and not mapping and bool(files or split == "benchmark")
    folder = _folder_to_save_in(input, is_standard) if save else None
    if names and not files:
        raise InputError("--name names a system of predictions; add --predictions FILE.")
    views = views_for(filter(None, (None if files else method, compare)), baselines)
    given, other = read(input), read([] if test is None else test)
    if on_own_split := test is None and bool(files or split == "benchmark"):
        given = with_known_splits(given, "use --split site")
    keys: list[PageKey] = []
    given = _noting_test_pages(given, keys) if files else given
    palette, mask = palette_and_mask(input)
    mask |= palette_and_mask(test)[1]

    def encoded(pages: Iterable[Page], mask: Mask) -> list[EncodedPage]:
        return encode_pages(labelled(pages), views, mask, jobs)

    def encoded_again(mask: Mask) -> list[EncodedPage]:
        return encoded(read(input), mask)

    pages = encoded(given, mask)
    if views and method == DEFAULT_METHOD:
        pages, mask = in_common_form(pages, mask, encoded_again)
    test_pages = encoded(other, mask)
    if not files:
        protocols.check_mapping(pages + test_pages, mapping)
    classes = palette.names or sorted(protocols.genres_of(pages))
    pages, palette = protocols.relabel(pages, mapping), protocols.renamed_parents(palette, mapping)
    examples = examples_of(pages, palette)
    if test is not None:
        test_pages = protocols.testable(pages, protocols.relabel(test_pages, mapping))
        plan = protocols.held_out([False] * len(pages) + [True] * len(test_pages))
        pages += test_pages
        examples = examples_of(pages, palette)
        protocol = Protocol(method, "test", f"another corpus{_overlap(examples, plan[0])}", seed=seed)
    elif on_own_split:
        plan = protocols.own_test_split(pages, needs_training=bool(compare or not files))
        overlap = _overlap(examples, plan[0]) if protocols.shared_sites(examples, plan[0]) else ""
        protocol = Protocol(method, "benchmark", f"the benchmark's test split{overlap}", seed=seed)
    else:
        plan = protocols.cross_validation(examples, split == "site", folds, range(seed, seed + repeats))
        folds = len(plan) // repeats
        times, how = f"{repeats} × " if repeats > 1 else "", "by site" if split == "site" else "at random"
        protocol = Protocol(
            method, split, f"{times}{folds} folds {how}", folds=folds, repeats=repeats, seed=seed
        )
    rows = np.unique(np.concatenate([held_out for _, held_out in plan]))
    tested, tested_pages = examples.take(rows), [pages[row].page for row in rows]
    rivals: dict[str, Answers] = {}
    if files:
        gold = Gold(tested_pages, examples.palette, classes=classes, mapping=mapping, keys=keys)
        systems = read_systems(files, as_list(columns), gold)
        systems = named(systems, as_list(names), is_public=save)
        protocol = replace(protocol, method="predictions file", predictions=list(systems))
        answers = systems.pop(protocol.predictions[0])
        rivals = {origin.system: theirs for origin, theirs in systems.items()}
    else:
        answers = method_answers(method, examples, plan, seed)
    evaluation = summarise(tested, tested_pages, answers, protocol, digest=digest_of(pages))
    if compare:
        rivals[compare] = method_answers(compare, examples, plan, seed)
    for name, theirs in rivals.items():
        evaluation.comparison[name] = rival(tested, answers, theirs)
    has_baselines = baselines and len(plan[0][0])  # a corpus may be all test pages
    simple = baseline_answers(examples, plan[: protocol.folds]) if has_baselines else {}
    for name, theirs in simple.items():
        evaluation.baselines[name] = rival(tested, answers, theirs)
    first = protocol.predictions[0].system if files else method
    evaluation.leaderboard.extend(rank(tested, simple | rivals | {first: answers}))
    if folder:
        _save(evaluation, folder)
    return evaluation


def _noting_test_pages(pages: Iterable[Page], keys: list[PageKey]) -> Iterator[Page]:
    for page in pages:
        if page.split == "test":
            keys.append(quick_key_of(page))
        yield page


def _folder_to_save_in(input: Inputs, is_standard: bool) -> Path:
    folders = folders_among(input, "benchmark")
    if len(folders) != 1 or len(as_list(input)) != 1:
        raise InputError("--save writes to a benchmark's card; give one folder that `build` wrote.")
    if not is_standard:
        raise InputError(
            "A card's scores are of the test split as it is; with --save, use --predictions or "
            "--split benchmark, and neither --test nor --map."
        )
    if benchmark_info(folders[0]).restored:
        raise InputError(f"The pages in {folders[0]} were fetched again, and may differ; leave out --save.")
    with claim_benchmark(folders[0]):  # a refusal must not wait for the end of the work
        return folders[0]


def _save(evaluation: Evaluation, folder: Path) -> None:
    from genrebench.benchmark.hub.card import owners_part_in, write_card

    with claim_benchmark(folder):
        owners = owners_part_in(folder)
        write_info(folder, with_scores(benchmark_info(folder), evaluation.leaderboard, evaluation.pages))
        write_card(folder, owners)
    say(f"The leaderboard is in the card of {folder}.")


def _check_request(split: str, folds: int, repeats: int) -> None:
    if split not in protocols.SPLITS:
        raise InputError(f"There is no split '{split}'; {suggest(split, protocols.SPLITS)}")
    if folds < 2 or repeats < 1:
        raise InputError("Cross-validation needs at least 2 folds and 1 repeat.")


def _check_predictions(files: list[StrPath], columns: list[str], test: Inputs | None) -> None:
    if files and test is not None:
        raise InputError("Predictions are scored against the input's own test split; leave out --test.")
    if columns and not files:
        raise InputError("--column names a column of predictions; add --predictions FILE.")
    for file in files:
        next(read_rows(file, needs=["id"]), None)  # refuses a wrong file before the pages are read


def _overlap(examples: Examples, fold: Fold) -> str:
    shared = protocols.shared_sites(examples, fold)
    return f", which shares {shared:,} sites with the {len(fold[0]):,} training pages"
