"""The ways in which a page asks not to be collected."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Literal

from genrebench_crawler.net.manners import AGENT, Refused
from genrebench_crawler.net.per_origin import PerOrigin
from genrebench_crawler.net.urls import origin_of
from genrebench_crawler.net.web import Web
from genrebench_crawler.parsing.markup import Markup

OptOut = Literal["noindex", "noai", "tdm_reserved"]

_DIRECTIVES = {"noindex": "noindex", "none": "noindex", "noai": "noai"}
# Any other name before a colon is that of a crawler.
_NAMED_AGENT = re.compile(r"\s*(?!max-|unavailable_after)([a-z][\w.*-]*)\s*:(.*)")
_TDM_FILE_BYTES = 2**20


def stated_opt_outs(markup: Markup) -> list[str]:
    directives = set(robots_directives(markup))
    found = sorted({_DIRECTIVES[directive] for directive in directives & _DIRECTIVES.keys()})
    return [*found, "tdm_reserved"] if stated_reservation(markup) else found


def stated_reservation(markup: Markup) -> bool | None:
    """TDMRep: the meta tag overrules the header. None leaves it to the site's file."""
    stated = [content for name, content in markup.metas() if name == "tdm-reservation"]
    values = (value.strip() for value in stated + markup.capture.header("tdm-reservation"))
    return next(
        (value == "1" for value in values if value in ("0", "1")), False if markup.capture.archived else None
    )


class TdmFiles:
    def __init__(self, web: Web) -> None:
        self._web = web
        self._rules = PerOrigin(self._fetch_rules)

    async def opt_outs(self, urls: list[str]) -> list[str]:
        for url in urls:
            path, rules = url.removeprefix(origin_of(url)), await self._rules.of(url)
            if next((reserved for pattern, reserved in rules if fnmatchcase(path, pattern)), False):
                return ["tdm_reserved"]
        return []

    async def _fetch_rules(self, origin: str) -> list[tuple[str, bool]]:
        with suppress(Refused, ValueError, RecursionError):
            file = await self._web.get(
                f"{origin}/.well-known/tdmrep.json", attempts=2, download_maxsize=_TDM_FILE_BYTES
            )
            rules = json.loads(file.body)
            return [
                (_as_glob(rule["location"]), rule.get("tdm-reservation") in (1, "1"))
                for rule in (rules if isinstance(rules, list) else [rules])
                if isinstance(rule, dict) and isinstance(rule.get("location"), str)
            ]
        return []


def robots_directives(markup: Markup) -> Iterator[str]:
    """Those of the meta tags and X-Robots-Tag headers that address every crawler, or this one."""
    for name, content in markup.metas():
        if name in ("robots", AGENT):
            yield from re.split(r"[\s,;]+", re.sub(r"\s*:\s*", ":", content.lower()))
    for header in markup.capture.header("x-robots-tag"):
        agent = AGENT
        for part in header.lower().split(","):
            if named := _NAMED_AGENT.match(part):
                agent, part = named.groups()
            if agent == AGENT and ":" not in part:
                yield from part.split()


def _as_glob(location: str) -> str:
    """Locations are prefixes with `*` and `$`, as in robots.txt."""
    literal = re.sub(r"[\[?]", r"[\g<0>]", location)
    return literal[:-1] if literal.endswith("$") else f"{literal}*"
