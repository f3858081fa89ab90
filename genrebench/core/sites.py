"""Which site a page belongs to: the unit that splits and quotas keep together."""

import os
import re
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import unquote, urlsplit

import idna
from tldextract import TLDExtract

from genrebench.core.page import Page

PLATFORMS_VARIABLE = "GENREBENCH_PLATFORMS"
OWN_SITE = "page:"  # starts what a benchmark stores as the site of a page with none and no lasting id

_ARCHIVED = re.compile(r"https?://[^/]+/web/\d{4,14}(?:[a-z]{2}_)?/(https?://.+)", re.IGNORECASE)
_TILDE_USER = re.compile(r"/(~[^/]+)")


def site_of(page: Page) -> str:
    """The site that the input names, else that of the URL. With neither, a page is its own site."""
    if page.site:
        return page.site if page.site.isascii() or page.site == page.id else _given_site(page.site)
    return (page.url and site_of_url(page.url)) or page.id


def has_site(page: Page) -> bool:
    """False for a page that only stands for itself."""
    return bool(page.url or (page.site and page.site != page.id and not page.site.startswith(OWN_SITE)))


def site_of_url(url: str) -> str:
    """The registered domain, or the member of a hosting platform. Empty for a malformed URL."""
    if archived := _ARCHIVED.match(url):
        url = archived[1]
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
        host, port = _ascii_host(unquote(parts.hostname or "").lower()).rstrip("."), parts.port
    except ValueError:
        return ""
    domain = _extractor()(host)
    site = domain.top_domain_under_public_suffix.removeprefix("www.")
    if not site:
        site = f"{host}:{port}" if port else host
    path = unquote(parts.path)
    if user := _TILDE_USER.match(path):
        return f"{site}/{user[1].lower()}"
    for prefix in _platforms()[1].get(host.removeprefix("www."), ()):
        if member := re.match(rf"{re.escape(prefix)}[^/]+", path):
            return host.removeprefix("www.") + member[0].lower()
    return site


def _ascii_host(host: str) -> str:
    """In Punycode, as browsers and the crawler ask for it. A name that has no such form stays."""
    if not host.isascii():
        with suppress(UnicodeError):
            # Label by label, as browsers accept emoji and underscores that `idna.encode` refuses.
            labels = idna.uts46_remap(host, std3_rules=False).split(".")
            return ".".join(
                label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
            )
    return host


def _given_site(name: str) -> str:
    """A domain is spelt as in a URL's site. Any other name, such as an author's, stays."""
    host = re.split("[/:]", name.split("://", 1)[-1])[0]
    is_domain = "." in host and " " not in host and _extractor()(_ascii_host(host)).suffix
    return name.replace(host, _ascii_host(host), 1) if is_domain else name


def platform_of(site: str) -> str | None:
    """The hosting platform that a site is a member of, if any."""
    if "/" in site:
        return site.partition("/")[0]
    domain = _extractor()(site)
    suffix = domain.suffix
    return suffix if domain.domain and (domain.is_private or suffix in _platforms()[0]) else None


@cache
def _platforms() -> tuple[list[str], dict[str, list[str]]]:
    """Platforms whose members are subdomains, and by host those whose members are paths."""
    lines = files("genrebench.core").joinpath("platforms.txt").read_text("utf-8").splitlines()
    if own_list := os.environ.get(PLATFORMS_VARIABLE):
        lines += Path(own_list).read_text("utf-8-sig").splitlines()
    domains: list[str] = []
    paths: dict[str, list[str]] = {}
    for entry in filter(None, (line.partition("#")[0].strip().lower() for line in lines)):
        host, slash, prefix = entry.partition("/")
        if slash:
            paths.setdefault(_ascii_host(host), []).append(slash + prefix)
        else:
            domains.append(_ascii_host(host))
    return domains, paths


def _unicode_host(host: str) -> str:
    """The form in which tldextract looks up a suffix."""
    with suppress(UnicodeError):
        return idna.decode(host)
    return host


@cache
def _extractor() -> TLDExtract:
    return TLDExtract(
        cache_dir=None,
        suffix_list_urls=(),
        include_psl_private_domains=True,
        extra_suffixes=list(map(_unicode_host, _platforms()[0])),
    )
