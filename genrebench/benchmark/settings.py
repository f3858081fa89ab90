"""What a user can ask of a build."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from genrebench.core.errors import InputError


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    languages: tuple[str, ...] = ()
    pages_per_site: int | None = None
    balance: bool = False
    roll_up: bool = False

    def __post_init__(self) -> None:
        if self.pages_per_site is not None and self.pages_per_site < 1:
            raise InputError(f"pages_per_site is {self.pages_per_site}; give 1 or more, or leave it out.")


def language_codes(typed: Iterable[str]) -> tuple[str, ...]:
    """Accept "en,de", "EN" and "en-GB"."""
    codes = {re.split("[-_]", code)[0] for text in typed for code in text.lower().replace(",", " ").split()}
    for code in codes:
        if not re.fullmatch("[a-z]{2,3}", code):
            raise InputError(f"'{code}' is no language code; give one such as en, de or zh.")
    return tuple(sorted(codes))
