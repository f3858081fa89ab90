"""`evaluate`: how well a method, or another system, tells the genres apart."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from genrebench.api.inputs import Inputs, palette_and_mask, read
from genrebench.benchmark.evaluation import protocols
from genrebench.benchmark.evaluation.outside_system import class_numbers, read_answers
from genrebench.benchmark.evaluation.result import Evaluation, Protocol, rival, summarise
from genrebench.benchmark.evaluation.systems import (
    DEFAULT_SEED,
    baseline_answers,
    encoder_for,
    method_answers,
)
from genrebench.core.errors import InputError, suggest
from genrebench.io.files import StrPath
from genrebench.models.corpus import digest_of, examples_of, labelled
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
    predictions: StrPath | None = None,
    baselines: bool = True,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
) -> Evaluation:
    """Cross-validate a method on labelled pages, or train on them and score it on `test`.

    With `predictions`, score that file against the input's test split instead of training `method`.
    `mapping` renames genres wherever they occur; `compare` names a second method for a paired test.
    """
    _check_request(split, folds, repeats, both=test is not None and predictions is not None)
    mapping = dict(mapping or {})
    encode = encoder_for(filter(None, (None if predictions else method, compare)), baselines)
    given, other = read(input), read([] if test is None else test)
    palette, mask = palette_and_mask(input)
    mask |= palette_and_mask(test)[1]
    pages, test_pages = (encode_pages(labelled(source), encode, mask, jobs) for source in (given, other))
    if not predictions:
        protocols.check_mapping(pages + test_pages, mapping)
    classes = palette.names or sorted({item.page.label or "" for item in pages})
    pages = protocols.relabel(pages, mapping)
    examples = examples_of(pages, palette)
    if test is not None:
        test_pages = protocols.testable(pages, protocols.relabel(test_pages, mapping))
        plan = protocols.held_out([False] * len(pages) + [True] * len(test_pages))
        pages += test_pages
        examples = examples_of(pages, palette)
        protocol = Protocol(method, "test", _describe_transfer(examples, plan[0]), seed=seed)
    elif predictions or split == "benchmark":
        plan = protocols.own_test_split(pages)
        protocol = Protocol(method, "benchmark", "the benchmark's test split", seed=seed)
    else:
        plan = protocols.cross_validation(examples, split == "site", folds, range(seed, seed + repeats))
        folds = len(plan) // repeats
        description = (
            (f"{repeats} × " if repeats > 1 else "")
            + f"{folds} folds "
            + ("by site" if split == "site" else "at random")
        )
        protocol = Protocol(method, split, description, folds, repeats, seed)
    rows = np.unique(np.concatenate([held_out for _, held_out in plan]))
    tested = examples.take(rows)
    if predictions:
        ids = [pages[row].page.id for row in rows]
        answers = read_answers(predictions, ids, examples.palette, class_numbers(classes, mapping) | mapping)
        protocol = replace(protocol, method="predictions file")
    else:
        answers = method_answers(method, examples, plan, seed)
    evaluation = summarise(tested, answers, protocol, digest_of(pages))
    if compare:
        evaluation.comparison[compare] = rival(tested, answers, method_answers(compare, examples, plan, seed))
    if baselines:
        for name, theirs in baseline_answers(examples, plan[: protocol.folds]).items():
            evaluation.baselines[name] = rival(tested, answers, theirs)
    return evaluation


def _check_request(split: str, folds: int, repeats: int, both: bool) -> None:
    if split not in protocols.SPLITS:
        raise InputError(f"There is no split '{split}'; {suggest(split, protocols.SPLITS)}")
    if folds < 2 or repeats < 1:
        raise InputError("Cross-validation needs at least 2 folds and 1 repeat.")
    if both:
        raise InputError("Predictions are scored against the input's own test split; leave out --test.")


def _describe_transfer(examples: Examples, fold: Fold) -> str:
    shared = set(examples.sites[fold[0]]) & set(examples.sites[fold[1]])
    return f"another corpus, which shares {len(shared):,} sites with the {len(fold[0]):,} training pages"
