"""Stream XML that may be sloppy or hostile. Entities are never resolved."""

from collections.abc import Iterator
from io import BufferedReader

from lxml import etree

from genrebench.core.errors import InputError

DECLARES_ENTITIES = "declares XML entities, which are never resolved; save it without them."

_LONGEST_ENTRY = 8 * 2**20


class UnusableXml(InputError):
    """The message completes a sentence that begins with the file."""


def elements(stream: BufferedReader, *names: str) -> Iterator[etree._Element]:
    """The elements with these local names, each valid until the next is asked for."""
    start = stream.peek(100)[:100]
    stream.read(len(start) - len(start.lstrip()))
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names], resolve_entities=False, no_network=True, recover=True
    )
    bytes_held = 0
    while True:
        chunk = stream.read(2**16)
        if (bytes_held := bytes_held + len(chunk)) > _LONGEST_ENTRY:
            raise UnusableXml(f"has no entry in {_LONGEST_ENTRY >> 20} MiB; check that it is the right file.")
        try:
            parser.feed(chunk) if chunk else parser.close()
        except etree.XMLSyntaxError as error:
            raise UnusableXml(f"is not XML ({error.msg}); check it in a browser.") from None
        for _, element in parser.read_events():
            _refuse_entities(element)
            yield element
            _forget(element)
            bytes_held = 0
        if not chunk:
            return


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
