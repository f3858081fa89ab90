from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.options import InputArgument, JobsOption, JsonOption, MethodOption, SeedOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.errors import InputError
from genrebench.core.progress import printable

if TYPE_CHECKING:
    from genrebench.benchmark.evaluation.result import Evaluation


def evaluate(
    input: InputArgument,
    test: Annotated[
        str | None, typer.Option(metavar="INPUT", help="Train on INPUT and test on this.")
    ] = None,
    folds: Annotated[int, typer.Option(min=2, metavar="K", help="Folds of the cross-validation.")] = 10,
    repeats: Annotated[int, typer.Option(min=1, metavar="R", help="Times to repeat it.")] = 1,
    split: Annotated[
        str,
        typer.Option(metavar="site|random|benchmark", help="Folds by site or at random, or the test split."),
    ] = "site",
    method: MethodOption = "multiview",
    compare: Annotated[
        str | None, typer.Option(metavar="NAME", help="A second method, for a paired test.")
    ] = None,
    renames: Annotated[
        list[str] | None,
        typer.Option(
            "--map", metavar="OLD=NEW", help="Rename a genre; OLD= drops it. Repeat, or use commas."
        ),
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Score this table's genres on the test split. Repeat to compare."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The column of predicted genres, if unclear. Repeat to compare."),
    ] = None,
    baselines: Annotated[bool, typer.Option(help="Run the majority and character 4-gram baselines.")] = True,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    json: JsonOption = False,
) -> None:
    """Measure a method, or another system's predictions, beside baselines."""
    result = genrebench.evaluate(
        input,
        test=test,
        folds=folds,
        repeats=repeats,
        split=split,
        method=method,
        compare=compare,
        mapping=_mapping(renames or []),
        predictions=predictions,
        columns=column or (),
        baselines=baselines,
        seed=seed,
        jobs=jobs,
    )
    (print_json if json else _print_evaluation)(result)


def _mapping(renames: list[str]) -> dict[str, str]:
    pairs = [pair.partition("=") for option in renames for pair in option.split(",") if pair.strip()]
    mapping: dict[str, str] = {}
    for old, equals, new in pairs:
        if not equals:
            raise InputError(f"--map '{old}' has no '='; write it as in --map eshop=shop.")
        if mapping.setdefault(old.strip(), new.strip()) != new.strip():
            raise InputError(f"--map renames '{old.strip()}' twice; give it one new name.")
    return mapping


def _print_evaluation(result: "Evaluation") -> None:
    from genrebench.benchmark.evaluation.precision import percent_range

    print(f"{result.pages:,} pages from {result.sites:,} sites; {result.protocol.description}.")
    for origin in result.protocol.predictions:
        confidence = f", with its confidence from '{origin.confidence_column}'" * bool(
            origin.confidence_column
        )
        print(printable(f"{origin.system}: scored the column '{origin.column}'{confidence}."))
    print()
    first = next((origin.system for origin in result.protocol.predictions), result.protocol.method)
    systems: list[tuple[object, ...]] = [(first, f"{result.accuracy:.1%}", result.macro_f1, None, None)]
    for name, rival in (result.comparison | result.baselines).items():
        gap = rival.difference
        behind = f"{gap.gain * 100:.1f} ({gap.interval[0] * 100:.1f} to {gap.interval[1] * 100:.1f})"
        systems.append((name, f"{rival.accuracy:.1%}", rival.macro_f1, behind, f"{gap.p_value:.4f}"))
    print_table(("system", "accuracy", "macro-F1", "points behind", "paired p"), systems)
    accuracy, (low, high) = percent_range(result.accuracy_interval), result.macro_f1_interval
    print(printable(f"\nDetails of {first}" if result.comparison else ""))
    print(f"95% intervals: accuracy {accuracy}, macro-F1 {low:.3f} to {high:.3f}.")
    if result.calibration_error is not None:
        print(f"Calibration error: {result.calibration_error:.3f}.")
    by_genre = [(name, s.pages, s.precision, s.recall, s.f1) for name, s in result.per_genre.items()]
    print_table(("genre", "pages", "precision", "recall", "F1"), by_genre, "By genre")
    numbers = [str(number) for number in range(1, len(result.genres) + 1)]
    confusion = [
        (f"{n} {name}", *row) for n, name, row in zip(numbers, result.genres, result.confusion, strict=True)
    ]
    print_table(("true genre", *numbers), confusion, "Confusion (columns are the predicted genres)")
