"""Cues from a page's address: its words, and facts that are written out as lines and hashed."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from genrebench.core.kernels import inlined
from genrebench.core.strings import Strings
from genrebench.document.address import Address
from genrebench.document.characters import DIGIT, KINDS, LAST_CODE, LOWER, MARKS, UTF8_LEAD, character_at
from genrebench.document.outline import encode
from genrebench.encoders.hashed.cues import FACT, add_cue
from genrebench.encoders.hashed.title import append

_SLASH, _NEWLINE, _LETTERS, _DIGITS = b"/\na0"
_DEEP, _SHAPED, _ENDING = encode(" steps deep"), encode("shaped like /"), encode("ending like /")
_AS_STEP, _FROM_END = encode(" as step "), encode(" from the end")
_HOST_WITH, _END_QUOTE = encode("host with “"), encode("”")
_SHAPE_CHARS, _MOST_STEPS_FROM_END = 9, 3
_MAX_HOST_CHARS = 253  # as in DNS

# By code point: "a" for a letter, "0" for a digit, and otherwise zero.
_CLASSES = np.zeros(LAST_CODE + 1, np.uint8)
_CLASSES[KINDS >= LOWER], _CLASSES[KINDS == DIGIT], _CLASSES[MARKS] = _LETTERS, _DIGITS, 0
_ALL_ONES = 0xFFFFFFFF
_CRC_TABLE = np.array([crc32(bytes([byte]), _ALL_ONES) ^ _ALL_ONES for byte in range(256)])

# Each step or name is at least two bytes, and gives a line of at most 32 bytes besides itself.
MAX_FACT_BYTES_PER_BYTE = 32


class Addresses(NamedTuple):
    """The forms of each page's address that cues are drawn from."""

    paths: Strings  # «/Path?query»
    wholes: Strings  # ^host/Path?query$
    steps: Strings  # /path/, in lower case

    @classmethod
    def of(cls, addresses: Sequence[Address]) -> "Addresses":
        return cls(
            Strings.of([f"«{path}»" for _, path in addresses]),
            Strings.of([f"^{host[:_MAX_HOST_CHARS]}{path}$" if host else "" for host, path in addresses]),
            Strings.of([f"{path.partition('?')[0].lower()}/" for _, path in addresses]),
        )


def forms_at(addresses: Addresses, page: int) -> tuple[Any, Any, Any]:
    paths, wholes, steps = addresses
    return (
        wholes.data[wholes.bounds[page] : wholes.bounds[page + 1]],
        paths.data[paths.bounds[page] : paths.bounds[page + 1]],
        steps.data[steps.bounds[page] : steps.bounds[page + 1]],
    )


def write_facts(whole: Any, steps: Any, lines: Any) -> int:
    """Write a line for each fact about an address, and return their size."""
    depth = 0
    for at in range(1, len(steps)):
        depth += steps[at] == _SLASH and steps[at - 1] != _SLASH
    size = _end_line(lines, append(lines, _append_number(lines, 0, depth), _DEEP))
    size = _write_shapes(steps, lines, size)
    start, end = _next_step(steps, 0)
    for remaining in range(depth, 0, -1):
        size = append(lines, append(lines, size, steps[start - 1 : end]), _AS_STEP)
        size = _append_number(lines, size, min(remaining, _MOST_STEPS_FROM_END))
        size = _end_line(lines, append(lines, size, _FROM_END))
        start, end = _next_step(steps, end)
    return _write_host_names(whole, lines, size)


def add_facts(lines: Any, cues: Any, count: int) -> int:
    """A cue for each line, keyed by its CRC-32."""
    start, crc = 0, _ALL_ONES
    for at in range(len(lines)):
        if lines[at] == _NEWLINE:
            count = add_cue(cues, count, crc ^ _ALL_ONES, FACT, start)
            start, crc = at + 1, _ALL_ONES
        else:
            crc = _CRC_TABLE[(crc ^ lines[at]) & 0xFF] ^ crc >> 8
    return count


def _write_shapes(steps: Any, lines: Any, size: int) -> int:
    """As in "shaped like /a/0/a-a.a", and "ending like /a-a.a"."""
    size = last_shape = append(lines, size, _SHAPED)
    first_shape = size
    start, end = _next_step(steps, 0)
    while start < end:
        if size > first_shape:
            lines[size] = _SLASH
            size = last_shape = size + 1
        size = _append_shape(steps[start:end], lines, size)
        start, end = _next_step(steps, end)
    ending = lines[last_shape:size]
    return _end_line(lines, append(lines, append(lines, _end_line(lines, size), _ENDING), ending))


def _append_shape(step: Any, lines: Any, size: int) -> int:
    at = characters = previous = 0
    while at < len(step) and characters < _SHAPE_CHARS:
        code, end = character_at(step, at, len(step), UTF8_LEAD)
        shape = _CLASSES[min(code, LAST_CODE)]
        if not shape:
            size, characters = append(lines, size, step[at:end]), characters + 1
        elif shape != previous:
            lines[size] = shape
            size, characters = size + 1, characters + 1
        at, previous = end, shape
    return size


def _write_host_names(whole: Any, lines: Any, size: int) -> int:
    at = start = 1
    while whole[at - 1] != _SLASH:
        code, end = character_at(whole, at, len(whole), UTF8_LEAD)
        if _CLASSES[min(code, LAST_CODE)] != _LETTERS:
            if start < at:
                size = append(lines, append(lines, size, _HOST_WITH), whole[start:at])
                size = _end_line(lines, append(lines, size, _END_QUOTE))
            start = end
        at = end
    return size


def _next_step(steps: Any, at: int) -> tuple[int, int]:
    """The span of the next step, which is empty after the last."""
    while at < len(steps) and steps[at] == _SLASH:
        at += 1
    end = at
    while end < len(steps) and steps[end] != _SLASH:
        end += 1
    return at, end


def _append_number(lines: Any, size: int, number: int) -> int:
    for power in (100, 10, 1):
        if number >= power or power == 1:
            lines[size] = _DIGITS + number // power % 10
            size += 1
    return size


@inlined
def _end_line(lines: Any, size: int) -> int:
    lines[size] = _NEWLINE
    return size + 1
