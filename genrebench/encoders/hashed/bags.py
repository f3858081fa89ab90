"""The loop over a batch: each page's cues, channel by channel, into a sparse row for each view."""

from typing import Any, NamedTuple

import numpy as np

from genrebench.core.kernels import kernel
from genrebench.document.outline import Outlines, outline_at
from genrebench.document.words import KEY
from genrebench.encoders.hashed.address_cues import Addresses
from genrebench.encoders.hashed.channels import (
    ADDRESS,
    BITS,
    FIRST_COLUMNS,
    MARKUP,
    SHARES,
    SUBWORD_NUMBERS,
    TITLE_LETTERS,
    TITLE_WORDS,
    VIEW_OF_CHANNEL,
    ChannelRoom,
    find_address_cues,
    find_markup_cues,
    find_text_cues,
    find_title_cues,
    slot_in,
)
from genrebench.encoders.hashed.parts import Room, Settings, parts_of
from genrebench.encoders.hashed.subwords import subwords

_MOST_TIMES = 255
_VALUE_OF_TIMES = 1 + np.log(np.arange(_MOST_TIMES + 1).clip(1))


class Batch(NamedTuple):
    outlines: Outlines
    addresses: Addresses


class Bags(NamedTuple):
    """A slot's value grows with the logarithm of its count, and each channel is scaled to a fixed length."""

    columns: Any
    values: Any
    ends: Any  # pages by views: where each row ends in those two
    times: Any  # by slot: zeros, but while a bag is filled

    @classmethod
    def empty(cls, pages: int, room: int) -> "Bags":
        ends = np.zeros((pages, VIEW_OF_CHANNEL[-1] + 1), np.int64)
        return cls(
            np.empty(room, np.int32), np.empty(room, np.float32), ends, np.zeros(2 ** BITS.max(), np.uint8)
        )


@kernel
def fill_bags(
    batch: Batch, settings: Settings, room: Room, channel_room: ChannelRoom, bags: Bags, channels: Any
) -> int:
    """Returns the last channel's number of cues, which stay in `channel_room`, or -1 if the bags are full."""
    size = count = 0
    for page in range(len(bags.ends)):
        text, markup = parts_of(outline_at(batch.outlines, page), settings, room)
        for channel in channels:
            view = VIEW_OF_CHANNEL[channel]
            if view == ADDRESS:
                count = find_address_cues(channel, batch.addresses, page, settings, channel_room)
            elif view == MARKUP:
                count = (
                    find_markup_cues(channel, markup, text, settings, channel_room)
                    if len(markup.layout)
                    else 0
                )
            elif channel == SUBWORD_NUMBERS:
                count = subwords(
                    text, markup.outline.text, settings, channel_room.prefix_keys, channel_room.cues
                )
            elif channel in (TITLE_WORDS, TITLE_LETTERS):
                count = find_title_cues(channel, markup, settings, channel_room)
            else:
                count = find_text_cues(channel, text, settings, channel_room)
            if size + count > len(bags.columns):
                return -1
            size += _fill_bag(
                channel_room.cues[:count], channel, bags.times, bags.columns[size:], bags.values[size:]
            )
            bags.ends[page, view] = size
    return count


def _fill_bag(cues: Any, channel: int, times: Any, columns: Any, values: Any) -> int:
    size = 0
    for cue in range(len(cues)):
        slot = slot_in(channel, cues[cue, KEY])
        seen = times[slot]
        columns[size] = slot
        size += seen == 0  # without a branch, which the processor could not predict
        times[slot] = seen + (seen < _MOST_TIMES)
    squares = 0.0
    for at in range(size):
        value = values[at] = _VALUE_OF_TIMES[times[columns[at]]]
        squares += value * value
        times[columns[at]] = 0
    scale, first_column = (SHARES[channel] / max(squares, 1.0)) ** 0.5, FIRST_COLUMNS[channel]
    for at in range(size):
        columns[at] += first_column
        values[at] *= scale
    return size
