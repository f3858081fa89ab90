"""How the crawler behaves towards other people's servers."""

from dataclasses import dataclass, field
from urllib.parse import quote

from genrebench import __version__
from genrebench.core.limits import MAX_PAGE_SECONDS
from genrebench_crawler.net.guard import AddressGuard

AGENT = "genrebench"


class Refused(Exception):
    """A URL gave no page. `chain` holds it and the redirects up to the one that failed."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.chain: tuple[str, ...] = ()


@dataclass(frozen=True)
class Manners:
    contact: str | None = None
    delay: float = 1.0
    timeout: float = MAX_PAGE_SECONDS
    max_wait: float = 120
    guard: AddressGuard = field(default_factory=AddressGuard)

    @property
    def user_agent(self) -> str:
        contact = f" (+{quote(self.contact, safe=':/@?=&+~#%, <>')})" if self.contact else ""
        return f"{AGENT}/{__version__}{contact}"
