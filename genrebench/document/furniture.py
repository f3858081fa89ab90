"""A page's text without its menus, header and footer, as the features tell them. It is no extractor."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import kernel
from genrebench.document.layout import (
    FURNITURE,
    FURNITURE_NAMES,
    MAX_NAME_WORDS,
    lay_out,
    new_layout,
    split_names,
)
from genrebench.document.outline import Outline, decode
from genrebench.document.words import Alphabet, key_table, new_words, unicode_alphabet


def text_without_furniture(outline: Outline) -> str:
    zones, layout = np.zeros(len(outline.text), np.uint8), new_layout(len(outline.elements))
    _find_zones(outline, unicode_alphabet(), _furniture(), new_words(MAX_NAME_WORDS), layout, zones)
    return decode(outline.text[zones & FURNITURE == 0], "ignore")


@cache
def _furniture() -> NDArray[np.int32]:
    return key_table(FURNITURE_NAMES, unicode_alphabet())


@kernel
def _find_zones(
    outline: Outline, alphabet: Alphabet, furniture: Any, names: Any, layout: Any, zones: Any
) -> None:
    lay_out(outline, names[: split_names(outline, alphabet, names)], furniture, layout, zones)
