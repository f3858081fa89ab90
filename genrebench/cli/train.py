from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.options import InputsArgument, JobsOption, JsonOption, MethodOption, SeedOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.progress import printable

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
    _print_figures(model, ", without the unlabelled" if unlabelled and method == "multiview" else "")
    if model.other_languages:
        print(f"It did well on languages left out in turn, so it labels {len(model.other_languages)} others.")
    if corpora := model.scores.get("held_out_corpora"):
        print(f"Its knowledge of the web leaves out: {', '.join(corpora)}.")
    if model.threshold:
        print(f"It abstains below a confidence of {model.threshold:.2f}.")
    if model.note:
        print(model.note)


def _print_genres(model: "Model") -> None:
    held_out = model.scores.get("held_out_genres", {})
    if len(_unmeasured_genres(model)) == len(held_out):
        print_table(("genre", "pages"), model.pages.items())
        return
    columns = ("precision", "recall", "labelled")
    rows = (
        (genre, pages, *(_percent(held_out[genre][name]) for name in columns))
        for genre, pages in model.pages.items()
    )
    print_table(("genre", "pages", "held-out precision", "recall", "gets its label"), rows)


def _print_figures(model: "Model", proviso: str) -> None:
    from genrebench.models.enough_pages import too_few_sentence

    accuracy, unmeasured = model.scores.get("held_out_accuracy"), _unmeasured_genres(model)
    if accuracy is not None and len(model.pages) > 1:
        print(f"Accuracy on held-out training pages{proviso}: {accuracy:.1%}.")
    if (micro_f1 := model.scores.get("held_out_micro_f1")) is not None:
        print(f"Micro-F1 of their `best_labels`: {micro_f1:.1%}.")
    if accuracy is None:
        print(too_few_sentence())
    elif unmeasured:
        print(printable(too_few_sentence(unmeasured)))


def _unmeasured_genres(model: "Model") -> list[str]:
    return [genre for genre, own in model.scores.get("held_out_genres", {}).items() if own["recall"] is None]


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"
