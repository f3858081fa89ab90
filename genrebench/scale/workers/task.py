"""What workers are given: a task, and a stream of batches to apply it to."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

from genrebench.core.errors import GenrebenchError, UnreadablePage
from genrebench.core.kernels import expect_work
from genrebench.core.page import Page

_SAMPLE_TEXT = "This is a page of the kind that people write, and it has a few words in it. " * 8
SAMPLE_PAGES = (
    Page(
        "",
        f"<title>A page</title><script></script><p class=a>{_SAMPLE_TEXT}</p>".encode(),
        url="https://example.org/a",
    ),
    Page("", text=_SAMPLE_TEXT),
)


class Batch(Protocol):
    @property
    def ids(self) -> Sequence[str]: ...

    @property
    def size(self) -> int:
        """Of its content, in bytes."""

    @property
    def htmls(self) -> Iterable[bytes]: ...

    def __len__(self) -> int: ...

    def __getitem__(self, places: slice, /) -> Self: ...


class Note:
    """It stands among the batches, and comes out at the same place among the results."""


class ReadByWorker(NamedTuple):
    """Stands for batches and notes that a worker reads itself. Each reading must give the same ones."""

    items: Iterable[Batch | Note]


@dataclass(frozen=True)
class Task:
    """The function must be picklable and without side effects: it runs in other processes, is first tried
    on the samples, and may see a page more than once."""

    function: Callable[[Any], Any]
    seconds: float  # allowed for one call
    samples: Sequence[Any] = SAMPLE_PAGES
    # PyTorch does not survive a fork, and its one worker is to use every core, or the GPU.
    has_network: bool = False

    def apply(self, argument: Any) -> Any:
        """The function's result, or the error that stands for it."""
        try:
            return self.function(argument)
        except GenrebenchError as error:
            return error.with_traceback(None)
        except MemoryError:
            return UnreadablePage("too_large")
        except ImportError as error:
            return GenrebenchError(f"A library cannot be loaded ({error}); install genrebench again.")
        except Exception as error:
            failure = UnreadablePage("error")
            failure.add_note(f"{type(error).__name__}: {error}")
            return failure

    def warm_up(self) -> None:
        """Load and compile what the function needs, so that no page's clock runs meanwhile."""
        expect_work()
        for sample in self.samples:
            self.apply(sample)
