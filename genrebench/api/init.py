"""Start a project from a blank recipe or a bundled one."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from genrebench.core.errors import InputError, suggest
from genrebench.io.files import StrPath, check_place

BLANK = "blank"

_RECIPES = files("genrebench_crawler.recipes") / "bundled"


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
    check_place(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write((_RECIPES / f"{template}.toml").read_bytes())
    except FileExistsError:
        raise InputError(f"{path} already exists; edit it, or give another folder.") from None
    return NewRecipe(path, template)
