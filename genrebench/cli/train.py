from pathlib import Path
from typing import Annotated

import typer

import genrebench
from genrebench.cli.options import InputsArgument, JobsOption, JsonOption, MethodOption, SeedOption
from genrebench.cli.output import print_json, print_table


def train(
    inputs: InputsArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    unlabelled: Annotated[
        list[str] | None, typer.Option(metavar="INPUT", help="Pages to co-train on, such as a random crawl.")
    ] = None,
    outside: Annotated[
        list[str] | None, typer.Option(metavar="INPUT", help="Pages known to fit no genre.")
    ] = None,
    verdicts: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Correct or drop the labels judged wrong there.")
    ] = None,
    method: MethodOption = "multiview",
    name: Annotated[
        str | None, typer.Option(help="The palette's name in predictions. Default: the input's.")
    ] = None,
    all_splits: Annotated[
        bool, typer.Option("--all-splits", help="Train on a benchmark's test split too.")
    ] = False,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Read only so many random pages of --unlabelled.")
    ] = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    json: JsonOption = False,
) -> None:
    """Train a model on labelled pages."""
    model = genrebench.train(
        inputs,
        output,
        unlabelled=unlabelled,
        outside=outside,
        verdicts=verdicts or (),
        method=method,
        name=name,
        all_splits=all_splits,
        sample=sample,
        seed=seed,
        jobs=jobs,
    )
    if json:
        facts = {
            key: getattr(model, key)
            for key in ("digest", "pages", "languages", "threshold", "scores", "note")
        }
        print_json({"model": output, "palette": model.palette.name, "method": method, **facts})
        return
    print_table(("genre", "pages"), model.pages.items())
    print(f"\nWrote {output} (digest {model.digest}; languages: {', '.join(model.languages) or 'any'}).")
    if "held_out_accuracy" in model.scores:
        before = ", without co-training" if unlabelled and method == "multiview" else ""
        print(f"Accuracy on held-out training pages{before}: {model.scores['held_out_accuracy']:.1%}.")
    if model.threshold:
        print(f"It abstains below a confidence of {model.threshold:.2f}.")
    if model.note:
        print(model.note)
