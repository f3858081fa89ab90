"""A README.md that genrebench and the dataset's owner both write to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

from huggingface_hub import CardData, RepoCard
from yaml import YAMLError

from genrebench.core.errors import InputError
from genrebench.io.readers.streams import decode_text

_BEGIN = "<!-- genrebench writes this part anew each time. Add your own text above or below it. -->"
_END = "<!-- end of genrebench's part: {} -->"
_GENERATED = re.compile(rf"{re.escape(_BEGIN)}(.*?){_END.format('([0-9a-f ]*)')}", re.DOTALL)


@dataclass(frozen=True)
class OwnersPart:
    metadata: dict[str, Any] = field(default_factory=dict)
    above: str = ""
    below: str = ""

    def merged_into(self, other: "OwnersPart") -> "OwnersPart":
        """Both parts, without saying anything twice. The other's metadata wins."""
        known = set(_paragraphs(f"{other.above}\n\n{other.below}"))

        def extended(theirs: str, mine: str) -> str:
            return _join([theirs, *(p for p in _paragraphs(mine) if p not in known)])

        metadata = self.metadata | other.metadata
        return OwnersPart(metadata, extended(other.above, self.above), extended(other.below, self.below))


def owners_part(readme: bytes, place: str) -> OwnersPart:
    text = decode_text(readme).replace("\r\n", "\n")
    metadata: dict[str, Any] = {}
    if text.lstrip().startswith("---"):  # the library warns of a card without metadata
        try:
            card = RepoCard(text)
        except (YAMLError, TypeError, ValueError):
            raise InputError(
                f"The metadata at the top of {place} is no valid YAML; correct it there."
            ) from None
        metadata, text = card.data.to_dict(), card.text
    if not (generated := _GENERATED.search(text)):
        return OwnersPart(metadata, below=text.strip())
    # The closing mark lists the paragraphs that were generated, so any other is the owner's.
    inserted = [p for p in _paragraphs(generated[1]) if _mark(p) not in generated[2].split()]
    return OwnersPart(
        metadata, text[: generated.start()].strip(), _join([*inserted, text[generated.end() :]])
    )


def compose(metadata: dict[str, Any], generated: str, owners: OwnersPart) -> str:
    paragraphs = _paragraphs(generated)
    front = CardData(**metadata).to_yaml()
    end = _END.format(" ".join(map(_mark, paragraphs)))
    return _join([f"---\n{front}\n---", owners.above, _BEGIN, *paragraphs, end, owners.below]) + "\n"


def _paragraphs(text: str) -> list[str]:
    return [paragraph.strip("\n") for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def _join(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(paragraph.strip("\n") for paragraph in paragraphs if paragraph.strip())


def _mark(paragraph: str) -> str:
    return f"{crc32(' '.join(paragraph.split()).encode(errors='replace')):08x}"
