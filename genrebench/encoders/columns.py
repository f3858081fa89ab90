"""What a view with named columns consists of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.palette import Palette
from genrebench.document.document import Document


@dataclass(frozen=True)
class Training:
    """The pages that a vocabulary may be learnt from. `encoded` can be read once."""

    encoded: Iterable[Any]
    labels: Any = None
    sites: Any = None


@dataclass(frozen=True)
class Columns:
    names: tuple[str, ...]
    row: Callable[[Any], NDArray[np.float64]]  # the values of one encoded page
    learnt: tuple[str, ...] = ()  # the names that hold words of the training pages


@dataclass(frozen=True)
class ViewDefinition:
    """The costly work is all in `encode`, which sees no label and depends on no training."""

    encode: Callable[[Document], Any]
    columns: Callable[[Palette | None, Training | None], Columns]  # without training, they are fixed
