"""Stream XML that may be sloppy or hostile. Entities are never resolved."""

import re
from collections.abc import Iterator
from html.entities import html5
from io import TextIOWrapper
from itertools import chain
from pathlib import Path

from lxml import etree
from w3lib.encoding import html_encoding

from genrebench.core.errors import InputError
from genrebench.io.readers.streams import first_bytes, open_bytes

DECLARES_ENTITIES = "declares XML entities, which are never resolved; save it without them."

_LONGEST_ENTRY = 8 * 2**20
_NO_ENTRY = f"has no entry in {_LONGEST_ENTRY >> 20} MiB; check that it is the right file."
_CDATA_START, _CDATA_END = "<![CDATA[", "]]>"
_TO_ESCAPE = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\d+;|#x[\da-fA-F]+;)(?P<entity>\w{1,32};)?|<(?=[\s\d=])", re.DOTALL
)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class UnusableXml(InputError):
    """The message completes a sentence that begins with the file."""


def elements(path: Path, *names: str) -> Iterator[etree._Element]:
    """The elements with these local names, each valid until the next is asked for."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        recover=True,
    )
    held = 0
    for piece in chain(_pieces(path), [None]):
        try:
            parser.close() if piece is None else parser.feed(_mended(piece).encode("utf-8", "replace"))
        except etree.XMLSyntaxError as error:
            raise UnusableXml(f"is not XML ({error.msg}); check it in a browser.") from None
        held += len(piece or "")
        for _, element in parser.read_events():
            _refuse_entities(element)
            yield element
            _forget(element)
            held = 0
        if held > _LONGEST_ENTRY:
            raise UnusableXml(_NO_ENTRY)


def _pieces(path: Path) -> Iterator[str]:
    """The text, cut only before a tag and outside CDATA, so that each piece can be mended alone."""
    with open_bytes(path) as stream:
        file = TextIOWrapper(stream, html_encoding(None, first_bytes(path, 2**20)), "replace")
        text = file.read(2**16).lstrip("\ufeff \t\n")
        while more := file.read(2**16):
            cdata = text.rfind(_CDATA_START)
            cut = cdata if cdata > text.rfind(_CDATA_END) else max(text.rfind("<"), 0)
            yield text[:cut]
            text = text[cut:] + more
            if len(text) > _LONGEST_ENTRY:
                raise UnusableXml(_NO_ENTRY)
        yield text


def _mended(text: str) -> str:
    """After any mistake, libxml2 drops every `&amp;` and its kin. References by number it keeps."""
    return _TO_ESCAPE.sub(_by_number, _CONTROL_CHARACTER.sub("", text))


def _by_number(found: re.Match[str]) -> str:
    if found[0].startswith(_CDATA_START):
        return found[0]
    return "".join(f"&#{ord(character)};" for character in html5.get(found["entity"], found[0]))


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def child_text(element: etree._Element, *names: str) -> str:
    texts = (element.findtext(f"{{*}}{name}", "").strip() for name in names)
    return next(filter(None, texts), "")


def _refuse_entities(element: etree._Element) -> None:
    declarations = element.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise UnusableXml(DECLARES_ENTITIES)


def _forget(element: etree._Element) -> None:
    """Free an entry and what came before it."""
    element.clear()
    if (parent := element.getparent()) is not None:
        del parent[: parent.index(element)]
