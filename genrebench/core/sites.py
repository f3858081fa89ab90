"""Which site a page belongs to: the unit that splits and quotas keep together."""

import os
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tldextract import TLDExtract

from genrebench.core.page import Page

PLATFORMS_VARIABLE = "GENREBENCH_PLATFORMS"

_ARCHIVED = re.compile(r"https?://[^/]+/web/\d{4,14}(?:[a-z]{2}_)?/(https?://.+)", re.IGNORECASE)
_TILDE_USER = re.compile(r"/(~[^/]+)")


def site_of(page: Page) -> str:
    """The site that the input names, else that of the URL. With neither, a page is its own site."""
    return page.site or (page.url and site_of_url(page.url)) or page.id


def site_of_url(url: str) -> str:
    """The registered domain, or the member of a hosting platform. Empty for a malformed URL."""
    if archived := _ARCHIVED.match(url):
        url = archived[1]
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
        host, port = (parts.hostname or "").rstrip("."), parts.port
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
            paths.setdefault(host, []).append(slash + prefix)
        else:
            domains.append(host)
    return domains, paths


@cache
def _extractor() -> TLDExtract:
    return TLDExtract(
        cache_dir=None,
        suffix_list_urls=(),
        include_psl_private_domains=True,
        extra_suffixes=_platforms()[0],
    )
