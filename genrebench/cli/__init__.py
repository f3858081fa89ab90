"""The command line. Each command is a thin call to the function of the same name in `genrebench`."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

import genrebench
from genrebench.cli.arguments import Command
from genrebench.cli.column_options import with_column_options
from genrebench.core.errors import GenrebenchError
from genrebench.core.progress import say

COMMANDS = (
    "demo", "init", "run", "crawl", "build", "features", "evaluate", "train", "predict", "select",
    "compare", "label", "audit", "publish", "restore",
)  # fmt: skip
ANALYSES = ("core", "explain", "keygrams")


def make_app() -> typer.Typer:
    app = _new_group("Collect, benchmark, label and explain web pages by genre.")
    app.callback()(_options)
    for name in COMMANDS:
        app.command(name, cls=Command)(_command(name, name))
    analyze = _new_group("Explain what sets the genres of a labelled collection apart.")
    for name in ANALYSES:
        analyze.command(name, cls=Command)(_command(f"analyze_{name}", name))
    app.add_typer(analyze, name="analyze")
    return app


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a narrow console encoding must not end a run
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            make_app()(prog_name="genrebench")
        finally:
            _flush_results()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as after `| head`, which is no news to the user
        sys.exit(1)
    except MemoryError:
        say("Error: Memory ran out; use fewer --jobs or fewer pages.")
        sys.exit(1)
    except GenrebenchError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_status)
    except OSError as error:
        say(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
        sys.exit(1)


def _command(module: str, name: str) -> Callable[..., None]:
    return with_column_options(getattr(import_module(f"{__name__}.{module}"), name))


def _flush_results() -> None:
    """If this is left to Python's exit, a closed pipe or a full disk is reported as an exception."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _new_group(summary: str) -> typer.Typer:
    # Rich's help formatting would triple the start-up time.
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def _show_version(asked: bool) -> None:
    if asked:
        print(f"genrebench {genrebench.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Declares the options that come before a command."""
