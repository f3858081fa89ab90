"""A page's identity: a hash of its content. Stored files rest on these hashes, so never change one."""

import hashlib
from codecs import BOM_UTF8

from xxhash import xxh3_128_hexdigest

from genrebench.core.page import Page, utf8_markup


def fingerprint_of(page: Page) -> str | None:
    """None for a page without content."""
    if page.fingerprint:
        return page.fingerprint
    if page.html:
        return fingerprint_of_utf8(utf8_markup(page.html, page.content_type))
    return fingerprint_of_utf8((page.text or "").encode(errors="replace"))


def fingerprint_of_utf8(content: bytes) -> str | None:
    """Blind to what saving a file changes: the line ends, and blank space around the content.

    SHA-256 would take a tenth as long as predicting the page, and closing up all white space longer still.
    """
    content = content.removeprefix(BOM_UTF8).replace(b"\r", b"").strip()
    return xxh3_128_hexdigest(content) if content else None


def content_sha256(page: Page) -> str:
    """A slower hash, blind to all white space. Files from before the fingerprint know a page by it alone."""
    return sha256_of(page.markup() if page.html else page.text or "")


def sha256_of(content: str) -> str:
    return hashlib.sha256(" ".join(content.split()).encode(errors="replace")).hexdigest()
