"""Failures that reach the user as one sentence instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class GenrebenchError(Exception):
    """The work failed. The message says where, and what to do."""

    exit_status = 1


class InputError(GenrebenchError, ValueError):
    """The command or one of its inputs is wrong."""

    exit_status = 2


class UnreadablePage(InputError):
    """One page cannot be parsed. Whoever handles many pages records the reason and goes on."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def suggest(wrong: str, valid: Iterable[str]) -> str:
    """The remedy for a name that is not among the valid ones, as the end of a sentence."""
    choices = sorted(valid)
    nearest = get_close_matches(wrong.lower(), choices, n=1)
    return f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(choices)}."
