"""A page's address, as features see it."""

from typing import NamedTuple
from urllib.parse import unquote

_MAX_PATH_CHARS = 200


class Address(NamedTuple):
    host: str  # empty if the page has no address
    path: str  # from the first slash, with the query and without white space


def address_of(url: str | None) -> Address:
    host, _, path = unquote(url or "").partition("#")[0].split("://", 1)[-1].partition("/")
    host = host.rpartition("@")[2].partition(":")[0].lower().removeprefix("www.")
    return Address(host, "/" + "".join(path[:_MAX_PATH_CHARS].split()))
