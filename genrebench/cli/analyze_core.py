from typing import Annotated

import typer

import genrebench
from genrebench.cli.options import FolderOption, InputArgument, JobsOption, JsonOption, SeedOption, TextOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.progress import printable


def core(
    input: InputArgument,
    output: FolderOption,
    test: Annotated[
        str | None, typer.Option(metavar="INPUT", help="A second labelled input to try the tree on.")
    ] = None,
    window: Annotated[
        int | None,
        typer.Option(
            help="Words in the window of the two lexical ratios. Default: 250, less for short texts."
        ),
    ] = None,
    min_leaf: Annotated[
        int | None, typer.Option(min=1, help="Fewest texts in a leaf. Default: 30, less for a small corpus.")
    ] = None,
    text: TextOption = "main",
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    json: JsonOption = False,
) -> None:
    """Separate the genres with a decision tree on two simple measures."""
    result = genrebench.analyze_core(
        input, output, test, window=window, min_leaf=min_leaf, text=text, seed=seed, jobs=jobs
    )
    if json:
        print_json(result)
        return
    from genrebench.analyses.core.finding import finding

    print(printable(finding(result)), end="\n\n")
    rows = [
        ("held out, with the pair chosen in each fold", result.accuracy),
        (f"held out, best pair ({' + '.join(result.best_pair)})", result.pairs[0].accuracy),
        ("always the commonest genre", result.majority_accuracy),
    ]
    if result.transfer:
        rows.append((f"transfer to {result.transfer.corpus}", result.transfer.accuracy))
    print_table(("measure", "accuracy"), [(name, f"{accuracy:.1%}") for name, accuracy in rows])
    print_table(("genre", "when"), [(rule.genre, rule.when) for rule in result.rules], "Rules")
