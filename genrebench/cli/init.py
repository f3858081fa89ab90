from pathlib import Path
from typing import Annotated

import typer

import genrebench
from genrebench.cli.options import JsonOption
from genrebench.cli.output import print_json
from genrebench.core.progress import say


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for recipe.toml.")],
    template: Annotated[
        str, typer.Option("--from", metavar="NAME", help="A bundled recipe: blank, santini7 or web-today.")
    ] = "blank",
    as_json: JsonOption = False,
) -> None:
    """Write DIR/recipe.toml, blank or from a bundled recipe."""
    recipe = genrebench.init(folder, template)
    if as_json:
        print_json(recipe)
        return
    print(recipe.path)
    say(
        "Put your own address under `contact` and look the sources over. Then see what they yield:\n"
        f'  genrebench crawl "{recipe.path}" -o "{folder / "crawl"}" --dry-run'
    )
