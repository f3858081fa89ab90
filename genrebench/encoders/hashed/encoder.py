"""The five hashed views of the default scorer.

A view is a few channels. A channel is a bag of cues, hashed into its own slots, with logarithmic
counts scaled to a fixed length. Nothing here is learnt, so a page is encoded once for all models.
Any change to the cues, channels or hashing changes what stored weights mean.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import helper, kernel
from genrebench.document.document import Document
from genrebench.encoders.hashed import markup_cues, text_cues
from genrebench.encoders.hashed.cues import Cues
from genrebench.encoders.hashed.parts import Parts

VIEWS = ("text", "style", "markup", "title", "address")
TEXT, STYLE, MARKUP, TITLE, ADDRESS = range(len(VIEWS))


class Channel(NamedTuple):
    view: int
    name: str
    cues: Callable[[Parts], list[Cues]]
    bits: int  # at most 16
    share: float  # of its view's squared length


CHANNELS = (
    Channel(TEXT, "word", text_cues.words, 16, 0.32),
    Channel(TEXT, "phrase", text_cues.phrases, 16, 0.2),
    Channel(TEXT, "opening", text_cues.opening, 16, 0.2),
    Channel(TEXT, "short line", text_cues.short_lines, 14, 0.12),
    Channel(TEXT, "link text", text_cues.link_words, 14, 0.08),
    Channel(TEXT, "menu word", text_cues.menu_words, 13, 0.08),
    Channel(STYLE, "sequence", text_cues.word_shapes, 12, 0.25),
    Channel(STYLE, "line", text_cues.line_shapes, 14, 0.3),
    Channel(STYLE, "count", text_cues.text_amounts, 11, 0.45),
    Channel(MARKUP, "nesting", markup_cues.nesting, 13, 0.07),
    Channel(MARKUP, "repetition", markup_cues.repeated_blocks, 12, 0.04),
    Channel(MARKUP, "class", markup_cues.class_names, 14, 0.14),
    Channel(MARKUP, "container", markup_cues.container_names, 14, 0.13),
    Channel(MARKUP, "link target", markup_cues.link_targets, 15, 0.26),
    Channel(MARKUP, "schema.org", markup_cues.schema_types, 11, 0.09),
    Channel(MARKUP, "metadata", markup_cues.metadata, 12, 0.11),
    Channel(MARKUP, "form field", markup_cues.form_fields, 12, 0.04),
    Channel(MARKUP, "count", markup_cues.markup_amounts, 12, 0.12),
    Channel(TITLE, "title", text_cues.title_words, 15, 0.68),
    Channel(TITLE, "title letters", text_cues.title_letters, 14, 0.24),
    Channel(TITLE, "heading", text_cues.heading_words, 13, 0.08),
    Channel(ADDRESS, "address", text_cues.address_words, 14, 0.5),
    Channel(ADDRESS, "address letters", text_cues.address_letters, 14, 0.5),
)
CHANNEL_VIEWS = np.array([channel.view for channel in CHANNELS])
FIRST_SLOTS = np.cumsum([0, *(2**channel.bits for channel in CHANNELS)])
SLOTS = int(FIRST_SLOTS[-1])
COUNT_VALUES = 1 + np.log(np.arange(256).clip(1))

_BITS = np.array([channel.bits for channel in CHANNELS])
_SHARES = np.array([channel.share for channel in CHANNELS])


@dataclass(frozen=True, slots=True)
class Bags:
    """A page's channels. Channel `c` is `slots[bounds[c] : bounds[c + 1]]`, at three bytes a cue."""

    slots: NDArray[np.uint16]
    counts: NDArray[np.uint8]
    bounds: NDArray[np.int64]
    scales: NDArray[np.float64]  # a cue's value is COUNT_VALUES[count] times its channel's scale
    views: tuple[bool, ...]  # which views the page has

    def features(self, view: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """One view as slots of the whole table, and their values."""
        first, last = np.searchsorted(CHANNEL_VIEWS, (view, view + 1))
        cues, sizes = slice(self.bounds[first], self.bounds[last]), np.diff(self.bounds[first : last + 1])
        slots = self.slots[cues] + FIRST_SLOTS[first:last].repeat(sizes)
        values = COUNT_VALUES.take(self.counts[cues]) * self.scales[first:last].repeat(sizes)
        return slots.astype(np.int32), values.astype(np.float32)


def bags_of(document: Document) -> Bags:
    parts = Parts(document)

    views = (True, True, document.has_markup, True, bool(parts.host))
    keys, key_bounds = [np.empty(0, np.int64)], [0]
    for channel in CHANNELS:
        found = [cues.keys for cues in channel.cues(parts)] if views[channel.view] else []
        keys += found
        key_bounds.append(key_bounds[-1] + sum(map(len, found)))
    slots, counts = np.empty(key_bounds[-1], np.uint16), np.empty(key_bounds[-1], np.uint8)
    bounds, scales, tally = np.array(key_bounds), _SHARES.copy(), np.zeros(2**16, np.uint8)
    size = _fill_bags(np.concatenate(keys), _BITS, COUNT_VALUES, tally, slots, counts, bounds, scales)
    return Bags(slots[:size].copy(), counts[:size].copy(), bounds, scales, views)


def describe_slots(document: Document, slots: list[int]) -> list[str]:
    """In words, the first cue of the page that falls into each slot."""
    parts = Parts(document)
    descriptions = []
    for slot in slots:
        place = int(np.searchsorted(FIRST_SLOTS, slot, side="right")) - 1
        channel = CHANNELS[place]
        matches = (
            cues.describe(int(at))
            for cues in channel.cues(parts)
            for at in np.flatnonzero(slot_of(cues.keys, channel.bits) == slot - FIRST_SLOTS[place])
        )
        descriptions.append(" ".join(f"{channel.name}: {next(matches)}".split()))
    return descriptions


@helper
def slot_of(key: Any, bits: int) -> Any:
    """Multiplicative hashing of one key, or of an array of keys."""
    return ((key & 0x7FFFFFFF) * 2_654_435_761 & 0xFFFFFFFF) >> (32 - bits)


@kernel
def _fill_bags(
    keys: Any, bits: Any, count_values: Any, tally: Any, slots: Any, counts: Any, bounds: Any, scales: Any
) -> int:
    """`bounds` comes in for the keys and goes out for the slots; `scales` comes in as the shares."""
    size = first_key = 0
    for channel in range(len(bits)):
        start = size
        for key in keys[first_key : bounds[channel + 1]]:
            slot = slot_of(key, bits[channel])
            seen = tally[slot]
            slots[size] = slot
            size += seen == 0
            tally[slot] = seen + (seen < 255)
        squares = 0.0
        for cue in range(start, size):
            counts[cue] = tally[slots[cue]]
            tally[slots[cue]] = 0
            squares += count_values[counts[cue]] * count_values[counts[cue]]
        scales[channel] = (scales[channel] / max(squares, 1.0)) ** 0.5
        first_key, bounds[channel + 1] = bounds[channel + 1], size
    return size
