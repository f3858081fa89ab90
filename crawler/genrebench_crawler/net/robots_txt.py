"""What a robots.txt says: the rules of RFC 9309, Crawl-delay, and whether pages may train a model."""

import re

from protego import Protego

from genrebench_crawler.net.manners import AGENT

_BYTES_PARSED = 2**20  # the RFC asks for at least 500 KiB
_AGENT_LINE = re.compile(r"\s*user[- ]?agent\s*:\s*([\w-]+|\*)", re.IGNORECASE)
_RULE_LINE = re.compile(r"\s*(?:(?:dis)?allow|crawl-delay)\s*:", re.IGNORECASE)
# Cloudflare's Content-Signal and the IETF's Content-Usage. Either may name a path first.
_SIGNAL_LINE = re.compile(r"\s*content-(?:signals?|usage)\s*:\s*(/[^\s#]*)?([^#]*)", re.IGNORECASE)
_TRAINING = re.compile(r"(?<![\w-])(?:ai-train|train-ai)\s*=\s*[\"']?(yes|no|y|n)\b", re.IGNORECASE)
_EMPTY_RULE = "Disallow:"  # it ends a group's list of agents, and nothing more


class RobotsTxt:
    def __init__(self, body: bytes = b"") -> None:
        text = body[:_BYTES_PARSED].decode("utf-8-sig", "replace")
        lines = [_with_plain_agent(line) for line in text.splitlines()]
        self._access = Protego.parse("\n".join(_EMPTY_RULE if _SIGNAL_LINE.match(x) else x for x in lines))
        self._training = _training_rules(lines) if _TRAINING.search(text) else None

    @property
    def crawl_delay(self) -> float:
        return self._access.crawl_delay(AGENT) or 0

    def allows(self, url: str) -> bool:
        return self._access.can_fetch(url, AGENT)

    def allows_training(self, url: str) -> bool:
        return self._training is None or self._training.can_fetch(url, AGENT)


def refuses_training(signals: str) -> bool:
    return any(value[0] in "nN" for value in _TRAINING.findall(signals))


def _with_plain_agent(line: str) -> str:
    """Protego would take a group for "genre" as ours, and one for "genrebench/1.0" as another's."""
    if found := _AGENT_LINE.match(line):
        return f"User-agent: {name if (name := found[1].lower()) in (AGENT, '*') else 'other'}"
    return line


def _training_rules(lines: list[str]) -> Protego:
    """Signals have the groups and paths of Allow and Disallow, so they are rewritten as those."""
    rules = ["User-agent: *", _EMPTY_RULE]  # for a signal above the first group
    for line in lines:
        if _AGENT_LINE.match(line):
            rules.append(line)
        elif (signal := _SIGNAL_LINE.match(line)) and _TRAINING.search(signal[2]):
            if refuses_training(signal[2]):
                rules.append(f"Disallow: {signal[1] or '/'}")
            else:  # a yes for the whole site is the default, and must not undo a no
                rules.append(f"Allow: {signal[1]}" if signal[1] else _EMPTY_RULE)
        elif signal or _RULE_LINE.match(line):
            rules.append(_EMPTY_RULE)
    return Protego.parse("\n".join(rules))
