"""Start a project from a blank recipe or a bundled one."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from genrebench.core.errors import InputError, suggest
from genrebench.io.files import StrPath, replacing_file
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import FileKind

BLANK = "blank"

_RECIPES = files("genrebench_crawler.recipes") / "bundled"
_NEW_RECIPE = FileKind("already exists; edit it, or give another folder.")


@dataclass(frozen=True)
class NewRecipe:
    path: Path
    template: str


def bundled_recipes() -> list[str]:
    return sorted(
        file.name.removesuffix(".toml") for file in _RECIPES.iterdir() if file.name.endswith(".toml")
    )


def init(folder: StrPath, template: str = BLANK) -> NewRecipe:
    """Write `folder/recipe.toml` from the bundled recipe of that name. An existing file is never replaced."""
    if template not in bundled_recipes():
        raise InputError(f"There is no bundled recipe '{template}'; {suggest(template, bundled_recipes())}")
    path = Path(folder) / "recipe.toml"
    with claim_file(path, _NEW_RECIPE), replacing_file(path) as draft:
        draft.write_bytes((_RECIPES / f"{template}.toml").read_bytes())
    return NewRecipe(path, template)
