"""Say in words what the hashed columns of a page stand for."""

import numpy as np

from genrebench.document.batch import Documents
from genrebench.document.document import Document
from genrebench.document.layout import IMAGES, LINKS, RUN
from genrebench.document.outline import END, KIND, PARENT, START, TAGS, decode
from genrebench.document.words import (
    CAPITALISED_SHAPE,
    KEY,
    LOWER_CASE_SHAPE,
    NUMBER_SHAPE,
    RARE_SIGN_SHAPE,
    SHAPE,
)
from genrebench.encoders.hashed import channels, cues
from genrebench.encoders.hashed.address_cues import Addresses
from genrebench.encoders.hashed.bags import Bags, Batch, fill_bags
from genrebench.encoders.hashed.channels import CHANNELS, FIRST_COLUMNS, VIEW_OF_CHANNEL, ChannelRoom
from genrebench.encoders.hashed.counts import MARKUP_COUNT_NAMES, TEXT_COUNT_NAMES
from genrebench.encoders.hashed.parts import Room, Settings, size_of

_SHAPE_NAMES = {
    LOWER_CASE_SHAPE: "word",
    CAPITALISED_SHAPE: "Word",
    NUMBER_SHAPE: "number",
    RARE_SIGN_SHAPE: "sign",
}


def describe_columns(document: Document, settings: Settings, view: int, columns: list[int]) -> list[str]:
    """For each column of a view, the first cue of the page that falls into it."""
    own = np.flatnonzero(view == VIEW_OF_CHANNEL)
    of_column = own[np.searchsorted(FIRST_COLUMNS[own], columns, side="right") - 1].tolist()
    found = {channel: _FoundCues(document, settings, channel) for channel in set(of_column)}
    return [found[channel].describe(column) for channel, column in zip(of_column, columns, strict=True)]


class _FoundCues:
    """One channel of one page, with the arrays that the places of its cues point into."""

    def __init__(self, document: Document, settings: Settings, channel: int) -> None:
        documents = Documents.of([document])
        self.channel, self.outline = channel, document.outline
        self.batch = Batch(documents.outlines, Addresses.of(documents.addresses))
        self.room = Room.for_batch(documents.outlines, settings)
        self.channel_room = ChannelRoom.for_batch(*self.batch, settings)
        bags = Bags.empty(1, len(self.channel_room.cues))
        count = fill_bags(self.batch, settings, self.room, self.channel_room, bags, np.array([channel]))
        self.cues = self.channel_room.cues[:count].astype(np.int64)

    def describe(self, column: int) -> str:
        slots = channels.slot_in(self.channel, self.cues[:, KEY])
        cue = self.cues[np.argmax(slots == column - FIRST_COLUMNS[self.channel])]
        wording = self._wording(cue[cues.SORT], cue[cues.PLACE])
        return " ".join(f"{CHANNELS[self.channel].name}: {wording}".split())

    def _wording(self, sort: int, place: int) -> str:
        match sort:
            case cues.WORD:
                return f"“{self._word(place)}”"
            case cues.WORD_PAIR:
                return f"“{self._word(place)} {self._word(place + 1)}”"
            case cues.SHAPES:
                return " ".join(map(self._shape, range(place, place + 3)))
            case cues.LINE:
                return self._line(place)
            case cues.LINE_PAIR:
                return f"{self._line(place)}, then {self._line(place + 1)}"
            case cues.LINE_START:
                return f"starting with “{self._word(self.room.main[self.room.line_starts[place]])}”"
            case cues.TAG_PAIR:
                return self._nesting(place, 2)
            case cues.TAG_TRIPLE:
                return self._nesting(place, 3)
            case cues.BLOCK:
                return self._block(place)
            case cues.LETTERS:
                is_title = self.channel == channels.TITLE_LETTERS
                text = self.channel_room.own_text if is_title else self.batch.addresses.wholes.data
                return f"“{decode(text[place : place + 16], 'ignore')[:4]}”"
            case cues.FACT:
                return decode(self.channel_room.own_text[place:]).partition("\n")[0]
        count, level = divmod(place, len(cues.LEVELS))
        names = TEXT_COUNT_NAMES if self.channel == channels.TEXT_AMOUNTS else MARKUP_COUNT_NAMES
        return f"{names[count].replace('_', ' ')} at least {cues.LEVELS[level]}"

    def _word(self, word: int) -> str:
        if self.channel in (channels.CLASSES, channels.CONTAINERS):
            words, text = self.room.names, self.outline.values
        elif VIEW_OF_CHANNEL[self.channel] == channels.MARKUP:
            words, text = self.channel_room.words, self.outline.values
        elif self.channel == channels.TITLE_WORDS:
            words, text = self.channel_room.words, self.channel_room.own_text
        elif self.channel == channels.ADDRESS_WORDS:
            words, text = self.channel_room.words, self.batch.addresses.paths.data
        else:
            words, text = self.room.words, self.outline.text
        return decode(text[words[word, START] : words[word, END]])

    def _shape(self, main_word: int) -> str:
        shape = int(self.room.words[self.room.main[main_word], SHAPE])
        return _SHAPE_NAMES.get(shape, f"“{chr(shape)}”")

    def _line(self, line: int) -> str:
        start, end = self.room.line_starts[line : line + 2]
        return f"{2 ** (cues.magnitude(end - start) - 1)} or more words ending in {self._shape(end - 1)}"

    def _nesting(self, element: int, depth: int) -> str:
        tag, parent = (
            TAGS[self.outline.elements[element, KIND]],
            max(self.outline.elements[element, PARENT], 0),
        )
        return f"{self._nesting(parent, depth - 1)} > {tag}" if depth > 1 else tag

    def _block(self, element: int) -> str:
        run, links, images = self.room.layout[element, [RUN, LINKS, IMAGES]]
        tag, size = TAGS[self.outline.elements[element, KIND]], size_of(self.outline.elements, element)
        return f"{run} like <{tag}> of about {size} bytes, {links} links and {images} images"
