from typing import Annotated

import typer

import genrebench
from genrebench.cli.options import FolderOption, InputArgument, JobsOption, JsonOption, SeedOption, TextOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.errors import InputError

_SHOWN = 8


def keygrams(
    input: InputArgument,
    output: FolderOption,
    ngrams: Annotated[
        str, typer.Option(metavar="N,...", help="The n-gram lengths to use, from 1 to 6.")
    ] = "1,2",
    compare: Annotated[bool, typer.Option(help="Also score networks on other n-gram lengths.")] = True,
    balance: Annotated[
        bool, typer.Option("--balance", help="Use equally many sentences of each genre.")
    ] = False,
    max_sentences: Annotated[int, typer.Option(min=1, help="Sample a larger corpus down to this.")] = 50_000,
    text: TextOption = "main",
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    json: JsonOption = False,
) -> None:
    """Find each genre's key words and phrases with an attentive n-gram network."""
    try:
        sizes = [int(n) for n in ngrams.replace(",", " ").split()]
    except ValueError:
        raise InputError(
            f"--ngrams is '{ngrams}'; give lengths with commas between, such as 1,2,3."
        ) from None
    result = genrebench.analyze_keygrams(
        input,
        output,
        ngrams=sizes,
        compare=compare,
        balance=balance,
        max_sentences=max_sentences,
        text=text,
        seed=seed,
        jobs=jobs,
    )
    if json:
        print_json(result)
        return
    rows = [(name, f"{scores.accuracy:.1%}", scores.macro_f1) for name, scores in result.scores.items()]
    rows.append(("always the commonest genre", f"{result.majority_accuracy:.1%}", None))
    print_table(("model", "accuracy by sentence", "macro-F1"), rows)
    best = [
        (genre, n, " | ".join(found[:_SHOWN]))
        for genre, by_n in result.key_ngrams.items()
        for n, found in by_n.items()
    ]
    print_table(("genre", "n", "best first"), best, "Key n-grams")
