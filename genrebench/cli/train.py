from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.options import InputsArgument, JobsOption, JsonOption, MethodOption, SeedOption
from genrebench.cli.output import print_json, print_table

if TYPE_CHECKING:
    from genrebench.models.model import Model


def train(
    inputs: InputsArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    unlabelled: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT", help="Pages to co-train on, if nearly all fit a genre."),
    ] = None,
    outside: Annotated[
        list[str] | None, typer.Option(metavar="INPUT", help="Pages known to fit no genre.")
    ] = None,
    verdicts: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Correct or drop the labels judged wrong there.")
    ] = None,
    method: MethodOption = "multiview",
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A pretrained encoder on the Hub, to teach on --unlabelled pages."),
    ] = None,
    keep_encoder: Annotated[
        bool, typer.Option("--keep-encoder", help="Keep it in the model: more accurate, and far slower.")
    ] = False,
    hold_out: Annotated[
        list[str] | None,
        typer.Option(metavar="CORPUS", help="A public corpus to know nothing of, for a test."),
    ] = None,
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
        encoder=encoder,
        keep_encoder=keep_encoder,
        hold_out=hold_out or (),
        name=name,
        all_splits=all_splits,
        sample=sample,
        seed=seed,
        jobs=jobs,
    )
    if json:
        facts = {
            key: getattr(model, key)
            for key in ("digest", "pages", "languages", "other_languages", "threshold", "scores", "note")
        }
        print_json({"model": output, "palette": model.palette.name, "method": method, **facts})
        return
    _print_genres(model)
    print(f"\nWrote {output} (digest {model.digest}; languages: {', '.join(model.languages) or 'any'}).")
    if "held_out_accuracy" in model.scores and len(model.pages) > 1:
        before = ", without the unlabelled" if unlabelled and method == "multiview" else ""
        print(f"Accuracy on held-out training pages{before}: {model.scores['held_out_accuracy']:.1%}.")
    if "held_out_micro_f1" in model.scores:
        print(f"Micro-F1 of their `best_labels`: {model.scores['held_out_micro_f1']:.1%}.")
    if model.other_languages:
        print(f"It did well on languages left out in turn, so it labels {len(model.other_languages)} others.")
    if corpora := model.scores.get("held_out_corpora"):
        print(f"Its knowledge of the web leaves out: {', '.join(corpora)}.")
    if model.threshold:
        print(f"It abstains below a confidence of {model.threshold:.2f}.")
    if model.note:
        print(model.note)


def _print_genres(model: "Model") -> None:
    held_out = model.scores.get("held_out_genres")
    if not held_out:
        print_table(("genre", "pages"), model.pages.items())
        return
    columns = ("precision", "recall", "labelled")
    rows = (
        (genre, pages, *(f"{held_out[genre][name]:.0%}" for name in columns))
        for genre, pages in model.pages.items()
    )
    print_table(("genre", "pages", "held-out precision", "recall", "gets its label"), rows)
