"""The URL of a remote file, in a form that is safe to print and to store."""

import re
from typing import Self

_HTTP = re.compile(r"https?://", re.IGNORECASE)
_HTTP_LOGIN = re.compile(r"(https?://)[^/?#]*@", re.IGNORECASE)
_PASSWORD = re.compile(r"(://)[^/@:]*:[^/]*@")  # without one, as in abfs://container@account, it is a name


class Address(str):
    """As a string it has no log-in and, over HTTP, no query, in which signed URLs carry their key.

    So a message or a row can leak neither. Only who opens the file asks for `full`.
    """

    full: str
    typed: str | None  # the URL that the user gave, this one or its list's; only that host may be private

    def __new__(cls, full: str, typed: str | None = None) -> Self:
        shown = without_login(full)
        address = super().__new__(cls, re.split(r"[?#]", shown)[0] if is_http(full) else shown)
        address.full, address.typed = full, typed
        return address

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and self.full == full_url(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.full)


def is_http(location: object) -> bool:
    return isinstance(location, str) and _HTTP.match(location) is not None


def full_url(location: str) -> str:
    return location.full if isinstance(location, Address) else location


def without_login(url: str) -> str:
    return _PASSWORD.sub(r"\1", _HTTP_LOGIN.sub(r"\1", url))
