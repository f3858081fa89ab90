"""Options that take several values, which Typer's parser does not have."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from typer import BadParameter
from typer.core import TyperCommand

_TAKE_SEVERAL_INPUTS = ("unlabelled", "outside", "pages")


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for word in args:
            if word in ("", "-"):  # an unset variable, or the wish for a pipe
                raise BadParameter(f"'{word}' is no name; name a file, as pipes are not used.", ctx)
        values, extra_words, given = self.make_parser(ctx).parse_args(list(args))
        _refuse_lost_values(given, ctx)
        options = [name for name in _TAKE_SEVERAL_INPUTS if values.get(name)]
        if options and (extra_words or len(values.get("inputs") or ()) > 1):
            # In `train a --unlabelled *.warc`, every match belongs to the option, not only the first.
            greedy = ArgumentParser(add_help=False, allow_abbrev=False)
            for name in options:
                greedy.add_argument(f"--{name}", nargs="*", action="extend")
            lists, args = greedy.parse_known_args(args)
            ctx.default_map = vars(lists)
            if not any(map(self.make_parser(ctx).parse_args(list(args))[0].get, ("inputs", "source"))):
                raise BadParameter(f"--{options[0]} takes all the names after it; put the input first.", ctx)
        return super().parse_args(ctx, args)


def _refuse_lost_values(given: list[Any], ctx: Any) -> None:
    """Of an option that takes one value, the parser would silently keep the last."""
    for option, times in Counter(given).items():
        if times > 1 and not option.multiple and not option.is_flag:
            raise BadParameter(f"it is given {times} times, but takes one value; keep one.", ctx, option)


def inputs_and_views(inputs: list[str], given: Iterable[str] | None) -> tuple[list[str], list[str]]:
    """In `--view set1 set2`, the parser hands the later names over as inputs."""
    from genrebench.views.table import VIEWS

    views = [name.strip() for names in given or () for name in names.split(",")]
    later = [name for name in inputs if views and name in VIEWS and not Path(name).exists()]
    if len(later) == len(inputs):
        raise BadParameter("give at least one INPUT.")
    return [name for name in inputs if name not in later], views + later
