"""A page's identity: a hash of its content. Stored files rest on these hashes, so never change one."""

import hashlib
from codecs import BOM_UTF8
from pathlib import PurePath

from xxhash import xxh3_128_hexdigest

from genrebench.core.matching import PageKey
from genrebench.core.page import Page, utf8_markup


def fingerprint_of(page: Page) -> str | None:
    """None for a page without content."""
    return page.fingerprint or fingerprint_of_content(page)


def fingerprint_of_content(page: Page) -> str | None:
    if page.html:
        return fingerprint_of_utf8(utf8_markup(page.html, page.content_type))
    return fingerprint_of_utf8((page.text or "").encode(errors="replace"))


def fingerprint_of_utf8(content: bytes) -> str | None:
    """Blind to what saving a file changes: the line ends, and blank space around the content.

    SHA-256 would take a tenth as long as predicting the page, and closing up all white space longer still.
    """
    content = content.removeprefix(BOM_UTF8).replace(b"\r", b"").strip()
    return xxh3_128_hexdigest(content) if content else None


def key_of(page: Page) -> PageKey:
    return quick_key_of(page)._replace(sha256s=(content_sha256(page),) if page.html or page.text else ())


def quick_key_of(page: Page) -> PageKey:
    """Without the slower hash."""
    fingerprints = dict.fromkeys(filter(None, (page.fingerprint, fingerprint_of_content(page))))
    return PageKey(page.id, page.url, tuple(fingerprints), input=input_name(page.input))


def input_name(input: str | None) -> str | None:
    """Without its folders, as a later command may be run from another."""
    return input and PurePath(input).name


def content_sha256(page: Page) -> str:
    """A slower hash, blind to all white space. Files from before the fingerprint know a page by it alone."""
    return sha256_of(page.markup() if page.html else page.text or "")


def sha256_of(content: str) -> str:
    return hashlib.sha256(" ".join(content.split()).encode(errors="replace")).hexdigest()
