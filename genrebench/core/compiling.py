"""Hand a function, and all that it calls, to numba, with a cache that cannot go stale.

numba freezes helpers and constants into machine code, but watches only the file of the function itself.
So the code is cached under a digest of everything that goes into it.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.event import Event, Listener, register
from numba.extending import intrinsic, overload, register_jitable

from genrebench.core.progress import say

Function = Callable[..., Any]

_known_to_numba: set[Function] = set()
_registering = Lock()


class _FirstCompilation(Listener):
    """Explains the wait to someone at a terminal."""

    is_told = False

    def on_start(self, event: Event) -> None:
        if not self.is_told and sys.stderr and sys.stderr.isatty():
            say("Compiling for this machine. It takes up to a minute, and only the first time.")
        self.is_told = True

    def on_end(self, event: Event) -> None:
        pass


register("numba:compile", _FirstCompilation())


def compile_function(
    function: Function, allocates: bool, memory_readers: dict[Function, int], prefetch: Function
) -> Function:
    """`memory_readers` are the functions that stand for a load of so many bits from an address."""
    digest = hashlib.sha256(Path(__file__).read_bytes() + repr(allocates).encode())
    with _registering:
        for part in _parts_of(function, {*memory_readers, prefetch}):
            digest.update(_frozen_form(part))
            if isinstance(part, FunctionType) and part not in _known_to_numba:
                _known_to_numba.add(part)
                if part in memory_readers:
                    _register_memory_reader(part, memory_readers[part])
                elif part is prefetch:
                    _register_prefetch(part)
                else:
                    # Helpers allocate nothing, and without reference counting calls are far cheaper.
                    register_jitable(forceinline=hasattr(part, "is_inlined"), _nrt=False)(part)
    renamed = FunctionType(function.__code__, function.__globals__)
    renamed.__qualname__ = f"{function.__name__}_{digest.hexdigest()[:16]}"  # it names the cache's files
    options: dict[str, Any] = {"nogil": True, "_nrt": allocates}
    try:
        return njit(cache=True, **options)(renamed)
    except RuntimeError:  # a read-only install, run by a user without a home
        return njit(**options)(renamed)


def _parts_of(function: Any, seen: set[Function]) -> Iterator[Any]:
    """The function, and every function and constant that it refers to, however indirectly."""
    yield function
    if function in seen:
        return
    seen.add(function)
    names = function.__code__.co_names
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    own_modules = [value for value in values if isinstance(value, ModuleType) and not _is_library(value)]
    values += [getattr(module, name) for module in own_modules for name in names if hasattr(module, name)]
    for value in values:
        if isinstance(value, FunctionType):
            yield from _parts_of(value, seen)
        elif not isinstance(value, ModuleType):
            yield value


def _is_library(module: ModuleType) -> bool:
    return module.__name__ in ("numpy", "math")  # numba has its own versions of these


def _frozen_form(part: Any) -> bytes:
    if isinstance(part, FunctionType):
        code = part.__code__
        return repr((code.co_code, code.co_consts, code.co_names, part.__defaults__, vars(part))).encode()
    if isinstance(part, np.ndarray):
        return repr((part.dtype, part.shape)).encode() + part.tobytes()
    if isinstance(part, tuple):
        return b"(%b)" % b",".join(map(_frozen_form, part))
    return repr((part, getattr(part, "_fields", None))).encode()


def _register_memory_reader(reader: Function, bits: int) -> None:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = builder.load(builder.inttoptr(arguments[0], ir.IntType(bits).as_pointer()))
        return builder.zext(value, ir.IntType(64))

    load: Any = intrinsic(lambda context, address: (types.int64(types.int64), generate))
    overload(reader)(lambda address: lambda address: load(address))


def _register_prefetch(prefetch: Function) -> None:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind, number = signature.args[0], ir.IntType(32)
        table = context.make_array(kind)(context, builder, arguments[0])
        cell = cgutils.get_item_pointer(context, builder, kind, table, arguments[1:])
        cell = builder.bitcast(cell, cgutils.voidptr_t)
        form = ir.FunctionType(ir.VoidType(), [cell.type, number, number, number])
        instruction = cgutils.get_or_insert_function(builder.module, form, "llvm.prefetch.p0")
        builder.call(instruction, [cell, number(0), number(3), number(1)])  # to read, to keep, of data
        return context.get_dummy_value()

    fetch: Any = intrinsic(
        lambda context, table, row, column: (types.void(table, types.intp, types.intp), generate)
    )
    overload(prefetch)(lambda table, row, column: lambda table, row, column: fetch(table, row, column))
