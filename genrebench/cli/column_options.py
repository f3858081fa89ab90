"""`--text-column` and the like, which every command that reads an INPUT gets."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, get_args

import typer

import genrebench

_HELP = {
    "text": "A table's column of texts, if not `text`. A dot leads into a nested one, as in doc.body.",
    "html": "Its column of HTML.",
    "id": "Its column of ids.",
    "url": "Its column of URLs.",
    "label": "Its column of labels.",
    "site": "Its column of sites or groups.",
    "split": "Its column of splits.",
}


def with_column_options(command: Callable[..., None]) -> Callable[..., None]:
    signature = inspect.signature(command)
    if not any(map(_is_input, signature.parameters.values())):
        return command
    options = [
        inspect.Parameter(
            f"{usual}_column",
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[str | None, typer.Option(metavar="NAME", help=help)],
        )
        for usual, help in _HELP.items()
    ]

    @wraps(command)
    def with_names(**arguments: Any) -> None:
        with genrebench.column_names(**{usual: arguments.pop(f"{usual}_column") for usual in _HELP}):
            command(**arguments)

    with_names.__signature__ = signature.replace(parameters=[*signature.parameters.values(), *options])  # type: ignore[attr-defined]
    return with_names


def _is_input(parameter: inspect.Parameter) -> bool:
    return any(getattr(info, "metavar", None) == "INPUT" for info in get_args(parameter.annotation))
