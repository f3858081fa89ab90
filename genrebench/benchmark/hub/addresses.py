"""Judge whether an address may be published. It is never edited into one that leads elsewhere."""

import re
from collections.abc import Container
from unicodedata import normalize
from urllib.parse import unquote

from genrebench.benchmark.hub.hosts import (
    COMMON_SUFFIX,
    has_common_suffix,
    host_of,
    is_private_ip,
    is_public_host,
)
from genrebench.benchmark.hub.secret_shapes import has_random_subdomain, holds_secret
from genrebench.core.sites import site_of_url

NOT_WEB = "not_a_web_address"
PASSWORD = "user_or_password"
MAIL = "mail_address"
SECRET = "possible_secret"
OTHER_ADDRESS = "holds_another_address"
PRIVATE_HOST = "private_host"

# What is known to choose no page. A name that is missing here can only cause an address to be withheld.
_INERT_PARAMETER = re.compile(
    r"(?:utm_\w+|srsltid|[gd]clid|[gw]braid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl"
    r"|phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)=[^;]*",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/;]*|/\(S\([a-z0-9]{24}\)\)(?=/)", re.IGNORECASE)

_REPLAY = re.compile(r"(https?://[^/?#]+/web/\d{4,14}(?:[a-z]{2}_)?/)(https?://.+)", re.IGNORECASE)
_IPV4 = re.compile(r"(?<![\w.])[1-9]\d{0,2}(?:\.\d{1,3}){3}(?!\w|\.\d)")
# Not "logo@2x.png", nor "package@1.2".
_MAIL = re.compile(r"\w(?:@|\s*[\[({]at[\])}]\s*)(?!\dx\.)[\w.-]*[^\W\d]|mailto:", re.IGNORECASE)
_NESTED_HOST = re.compile(
    r"://([^/?#&;\s)]*)"  # after any scheme; a file: address has an empty host
    rf"|[=?+(\s](www\.[\w.-]+|[\w.-]+\.{COMMON_SUFFIX}\b|(?:[\w-]+\.)+(?:io\b|[a-z]{{2,}}(?=/)))"  # a value
    rf"|/([\w.-]+\.{COMMON_SUFFIX})/",  # a folder
    re.IGNORECASE,
)
_OUR_AGENT = re.compile(r"genrebench[/_ +-]v?\d", re.IGNORECASE)
_VISITORS_MACHINE = re.compile(
    r"=(?:\d+(?:\.\d+){3}\b|[a-z]:[\\/]|\\\\|/(?:home|Users)/[^/&]+/)", re.IGNORECASE
)


def without_tracking(url: str) -> str:
    """The same page, without the click ids and session ids that are known to choose none."""
    address, hash_mark, fragment = url.partition("#")
    path, question_mark, query = address.partition("?")
    kept = [pair for pair in query.split("&") if not _INERT_PARAMETER.fullmatch(pair)]
    query = question_mark + "&".join(kept) if kept else ""
    return _SESSION_IN_PATH.sub("", path) + query + hash_mark + fragment


def reason_to_withhold(url: str, released_hosts: Container[str] = ()) -> str | None:
    """A released host counts as public. A secret in one of its addresses still withholds that address."""
    if replay := _REPLAY.fullmatch(url):
        return reason_to_withhold(replay[2], released_hosts) or reason_to_withhold(replay[1], released_hosts)
    host = host_of(url)
    if not host or not ("/" in url or has_common_suffix(host) or host.startswith("www.")):
        return NOT_WEB
    authority, rest = re.split(r"(?=[/?#]|$)", url.split("://", 1)[-1], maxsplit=1)
    rest = _decoded(rest)
    if "@" in authority:
        return PASSWORD
    if _MAIL.search(rest):
        return MAIL
    if _holds_other_address(rest, host):
        return OTHER_ADDRESS
    if holds_secret(rest) or has_random_subdomain(host):
        return SECRET
    return None if host in released_hosts or is_public_host(host) else PRIVATE_HOST


def _decoded(text: str) -> str:
    """An address inside an address is escaped once more."""
    return normalize("NFKC", unquote(unquote(unquote(text))))


def _holds_other_address(rest: str, host: str) -> bool:
    """Sites echo where a visitor came from, and the contact address in the crawler's User-Agent."""
    nested = {host_of("".join(found)) for found in _NESTED_HOST.findall(rest)} - {host}
    return bool(
        any(site_of_url(other) != site_of_url(host) or not is_public_host(other) for other in nested)
        or _OUR_AGENT.search(rest)
        or _VISITORS_MACHINE.search(rest)
        or any(map(is_private_ip, _IPV4.findall(rest)))
    )
