"""A file that is one page: HTML or plain text."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.page import Page
from genrebench.io.readers.address_lists import is_address_list
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import decode_text, open_bytes
from genrebench.io.readers.unpacking import DamagedFile

_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*"
    rb"<(?:!doctype\s+html|html|head|body|title|meta|script|frameset)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
SNIFFED_BYTES = 4096


def looks_like_html(content: bytes) -> bool:
    return _HTML_START.match(content[:SNIFFED_BYTES].replace(b"\0", b"")) is not None


def document_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    page = partial(Page, source.name, label=source.label, split=source.split)
    try:
        with open_bytes(source.location) as stream:
            # Asking for the limit's worth at once would allocate it for every small file.
            content = stream.read(2**18)
            if stream.peek(1):
                content += stream.read(MAX_PAGE_BYTES)
    except DamagedFile:
        yield page(problem="undecodable")
        return
    if len(content) > MAX_PAGE_BYTES:
        yield page(problem="too_large")
    elif source.format == "html" or looks_like_html(content):  # older corpora keep pages in .txt files
        yield page(html=content)
    elif is_address_list(text := decode_text(content)):
        skipped["lists of web addresses, which `crawl` fetches"] += 1
    else:
        yield page(text=re.sub(r"\r\n?", "\n", text))
