"""What of an address, a name or a remark may be published."""

import re
from collections.abc import Iterable

from genrebench.benchmark.hub.addresses import reason_to_withhold, without_tracking
from genrebench.benchmark.hub.hosts import has_common_suffix, host_of
from genrebench.benchmark.hub.randomness import random_length
from genrebench.benchmark.hub.secret_shapes import LEAST_SECRET_LENGTH

_URL = re.compile(r"https?://[^\s\"<>]+", re.IGNORECASE)
_PATH_OR_MAIL = re.compile(r"[/\\@]|^~")
_DOTTED_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_DECIMAL = re.compile(r"v?\d+\.\d+")
_PLAIN_KEY = re.compile(r"[\w:<>-]+(?:\.\d+)?")


class Redactor:
    """`released` holds addresses and hosts that the owner declares public."""

    def __init__(self, released: Iterable[str] = ()) -> None:
        self._addresses = set(released)
        self._hosts = {host_of(name) for name in self._addresses if "/" not in name}

    def reason_to_withhold(self, url: str) -> str | None:
        return None if url in self._addresses else reason_to_withhold(without_tracking(url), self._hosts)

    def address(self, url: str) -> str | None:
        if url in self._addresses:
            return url
        return None if self.reason_to_withhold(url) else without_tracking(url)

    def text(self, text: str | None) -> str | None:
        """A name or remark, or None if it may name a file, a path or an address that is withheld."""
        if text is None or any(map(self.reason_to_withhold, _URL.findall(text))):
            return None
        words = _URL.sub(" ", text)
        is_private = (
            _PATH_OR_MAIL.search(words)
            or not all(
                has_common_suffix(name) or _DECIMAL.fullmatch(name) for name in _DOTTED_NAME.findall(words)
            )
            or random_length(words) >= LEAST_SECRET_LENGTH
        )
        return None if is_private else _URL.sub(lambda url: str(self.address(url[0])), text)

    def public_hosts_in(self, text: str) -> set[str]:
        """Those of the addresses that may be published, with and without "www."."""
        hosts = {host_of(url) for url in _URL.findall(text) if self.address(url)}
        return hosts | {host.removeprefix("www.") for host in hosts}

    def is_public_key(self, name: str) -> bool:
        """Whether an id or site is a plain key, a host or a public address, and so no file's name."""
        if _URL.fullmatch(name):
            return self.address(name) == name
        return bool(_PLAIN_KEY.fullmatch(name)) or has_common_suffix(name)
