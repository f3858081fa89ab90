"""Hot loops: written once as plain Python over arrays, and compiled by numba.

- A `@compiled` function is always compiled, on first use.
- A `@kernel` is interpreted until the process has seen enough content to repay loading numba, so that
  one page never waits for it. It must mean the same in both modes: it allocates no array, only indexes and
  slices those that it is given, and keeps its integers within 63 bits.

Either may call plain functions, which are compiled along with it.
"""

import ctypes
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

_BYTES_WORTH_COMPILING = 3_000_000
_bytes_seen = 0


def expect_work(size: int = _BYTES_WORTH_COMPILING) -> None:
    """Announce that many bytes of content, or by default enough to compile for."""
    global _bytes_seen
    _bytes_seen += size


def kernel(function: F) -> F:
    machine_code = _on_first_use(function, allocates=False)

    @wraps(function)
    def run(*arguments: Any) -> Any:
        if _bytes_seen >= _BYTES_WORTH_COMPILING:
            return machine_code(*arguments)
        return function(*map(_interpretable, arguments))

    return cast(F, run)


def compiled(function: F) -> F:
    return _on_first_use(function, allocates=True)


def inlined(function: F) -> F:
    """Mark a small step of a hot loop, for which a call would cost more than the work."""
    vars(function)["is_inlined"] = True
    return function


def word_at(address: int) -> int:
    """The 64-bit integer at a memory address."""
    return ctypes.c_int64.from_address(address).value


def byte_at(address: int) -> int:
    return ctypes.c_uint8.from_address(address).value


def fetch_soon(table: Any, row: int, column: int) -> None:
    """Have the processor bring a cell into its cache, without waiting for it."""


def _on_first_use(function: F, allocates: bool) -> F:
    machine_code = None

    @wraps(function)
    def run(*arguments: Any) -> Any:
        nonlocal machine_code
        if machine_code is None:
            from genrebench.core.compiling import compile_function

            machine_code = compile_function(function, allocates, {word_at: 64, byte_at: 8}, fetch_soon)
        return machine_code(*arguments)

    return cast(F, run)


def _interpretable(argument: Any) -> Any:
    """A memoryview yields Python numbers, which are quicker than NumPy's and do not wrap round."""
    if isinstance(argument, np.ndarray):
        return argument.data
    if hasattr(argument, "_fields"):
        return argument._make(map(_interpretable, argument))
    return argument
