"""The workers' task for a function that encodes pages."""

from collections.abc import Callable, Iterable
from typing import Any

from genrebench.core import limits
from genrebench.encoders.encoder import View
from genrebench.scale.workers import Task


def encoding_task(function: Callable[[Any], Any], views: Iterable[View], sample: Any) -> Task:
    has_network = any(view.encoder.is_network for view in views)
    seconds = limits.MAX_ENCODER_SECONDS if has_network else limits.MAX_PAGE_SECONDS
    return Task(function, seconds, samples=[sample], has_network=has_network)
