"""Which hosts anyone can reach, judged by their names alone."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from tldextract import TLDExtract

# Names under .example are kept for examples, so they give no host away.
_PUBLIC_SUFFIXES = TLDExtract(cache_dir=None, suffix_list_urls=(), extra_suffixes=["example"])
_PRIVATE_SUFFIXES = (".arpa", ".onion", ".fritz.box", ".ts.net", ".sharepoint.com")
_PRIVATE_SUBDOMAIN = re.compile(
    r"intranet|\b(?:intra|intern|internal|corp|lan|localhost|staging|vpn)\b|\b(?:local|private)(?:\.|$)"
)
COMMON_SUFFIX = r"(?:com|org|net|edu|gov|(?:ac|co|com|edu|gov|org)\.[a-z]{2})"
_IPV4_IN_HOST = re.compile(r"(?<!\d)\d{1,3}(?:[.-]\d{1,3}){3}(?!\d)")


def host_of(url: str) -> str:
    """Empty unless this is a web address. Like the crawler, it takes a bare host for one."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
    except ValueError:
        return ""
    return (parts.hostname or "").rstrip(".") if parts.scheme in ("http", "https") else ""


def is_public_host(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        name = _PUBLIC_SUFFIXES(host)
    return (
        bool(name.domain and name.suffix)
        and not f".{host}".endswith(_PRIVATE_SUFFIXES)
        and not _PRIVATE_SUBDOMAIN.search(name.subdomain)
        and not any(is_private_ip(ip.replace("-", ".")) for ip in _IPV4_IN_HOST.findall(host))
    )


def has_common_suffix(name: str) -> bool:
    """Whether a bare name is surely a host: "notes.md" and "scans.zip" could be hosts, but are files."""
    return bool(re.fullmatch(rf"[\w.-]+\.{COMMON_SUFFIX}", name)) and is_public_host(name)


def is_private_ip(text: str) -> bool:
    try:
        return not ip_address(text).is_global
    except ValueError:
        return False


def subdomains_of(host: str) -> list[str]:
    return _PUBLIC_SUFFIXES(host).subdomain.split(".")
