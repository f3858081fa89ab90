"""Many strings in one array, as Arrow stores them and kernels read them."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Strings(NamedTuple):
    """String `i` is the UTF-8 at `data[bounds[i] : bounds[i + 1]]`."""

    data: NDArray[np.uint8]
    bounds: NDArray[np.int64]

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode("utf-8", "replace") for string in strings]
        bounds = np.zeros(len(encoded) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=bounds[1:])
        return cls(np.frombuffer(b"".join(encoded), np.uint8), bounds)

    def sizes(self) -> NDArray[np.int64]:
        return self.bounds[1:] - self.bounds[:-1]

    def at(self, place: int) -> str:
        return str(self.data[self.bounds[place] : self.bounds[place + 1]].data, "utf-8", "replace")

    def between(self, first: int, end: int) -> "Strings":
        bounds = self.bounds[first : end + 1]
        return Strings(self.data[bounds[0] : bounds[-1]], bounds - bounds[0])

    def replaced(self, strings: dict[int, str]) -> "Strings":
        """With other strings at some places, which must be in order."""
        pieces, sizes, copied = [], self.sizes(), 0
        for place, string in strings.items():
            encoded = np.frombuffer(string.encode("utf-8", "replace"), np.uint8)
            pieces += [self.data[copied : self.bounds[place]], encoded]
            sizes[place], copied = len(encoded), self.bounds[place + 1]
        return Strings(np.concatenate([*pieces, self.data[copied:]]), np.append(0, sizes.cumsum()))

    def read_only(self) -> "Strings":
        """numba would compile a kernel once for arrays that can be written, and again for the others."""
        data = self.data.view()
        data.flags.writeable = False
        return Strings(data, self.bounds)
