"""Hot loops, written once and run either by Python or by numba.

Loading numba takes longer than Python needs for a few pages, so a process interprets the kernels
until it has seen enough content to repay the load. Kernels therefore keep to what both mean alike:
indexing flat arrays, and integers that stay within 63 bits.
"""

import ctypes
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

_BYTES_WORTH_COMPILING = 3_000_000
_bytes_seen = 0
_unregistered_helpers: list[Callable[..., Any]] = []


def expect_work(size: int = _BYTES_WORTH_COMPILING) -> None:
    """Announce that many bytes of content, or by default enough to compile for."""
    global _bytes_seen
    _bytes_seen += size


def helper(function: F) -> F:
    """Mark a function that kernels call. Keep it in their file: numba's cache watches only that."""
    _unregistered_helpers.append(function)
    return function


def kernel(function: F) -> F:
    """Mark a loop over arrays that Python code calls."""

    @wraps(function)
    def run(*arguments: Any) -> Any:
        if _bytes_seen >= _BYTES_WORTH_COMPILING:
            return _compile(function)(*arguments)
        # A memoryview yields Python numbers, which are quicker than NumPy's and do not wrap round.
        return function(*(a.data if isinstance(a, np.ndarray) else a for a in arguments))

    return cast(F, run)


def compiled(function: F, **options: Any) -> F:
    """Compile on first use, and keep the code for later processes where some folder can be written."""
    from numba import njit

    try:
        return cast(F, njit(cache=True, **options)(function))
    except RuntimeError:  # a read-only install, run by a user without a home
        return cast(F, njit(**options)(function))


def word_at(address: int) -> int:
    """The 64-bit integer at a memory address."""
    return ctypes.c_int64.from_address(address).value


def byte_at(address: int) -> int:
    return ctypes.c_uint8.from_address(address).value


@cache
def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    from numba.extending import register_jitable

    _compile_memory_readers()
    while _unregistered_helpers:
        register_jitable(forceinline=True, _nrt=False)(_unregistered_helpers.pop())
    # Kernels allocate nothing, and without reference counting their inner calls are far cheaper.
    return compiled(function, nogil=True, _nrt=False)


@cache
def _compile_memory_readers() -> None:
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic, overload

    def compile_reader(reader: Callable[[int], int], bits: int) -> None:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            value = builder.load(builder.inttoptr(arguments[0], ir.IntType(bits).as_pointer()))
            return builder.zext(value, ir.IntType(64))

        load: Any = intrinsic(lambda context, address: (types.int64(types.int64), generate))
        overload(reader)(lambda address: lambda address: load(address))

    compile_reader(word_at, 64)
    compile_reader(byte_at, 8)
