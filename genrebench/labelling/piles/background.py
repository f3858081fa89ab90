"""Retrain and choose in a thread of its own, so that the person never waits for a model."""

import sys
from collections.abc import Callable, Sequence
from threading import Event, Lock, Thread
from types import TracebackType
from typing import Self

from genrebench.core.progress import quietly, say
from genrebench.labelling.piles.choosing.chooser import MOST_CANDIDATES, Chooser
from genrebench.labelling.piles.estimate import Estimate, estimate
from genrebench.labelling.piles.workbench import Snapshot

_PAGES_AHEAD = 40
_CANDIDATES_ADDED = 1000  # in each round, so that the first ones are over soon
_SWITCH_SECONDS = 0.0005  # Python's usual 5 ms, at each of a request's many waits, would add up


class BackgroundChooser:
    def __init__(self, chooser: Chooser, snapshot: Callable[[], Snapshot]) -> None:
        self._chooser, self._snapshot = chooser, snapshot
        self._has_news, self._is_over, self._learning = Event(), Event(), Lock()
        self._thread = Thread(target=self._run, daemon=True)
        self._usual_switch = sys.getswitchinterval()
        self._estimated: tuple[Snapshot, Estimate | None] | None = None
        self.chosen: Sequence[str] = []

    def __enter__(self) -> Self:
        self.chosen = self._chooser.choose(self._snapshot(), _PAGES_AHEAD, candidates=0)
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._has_news.set()
        self._thread.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._is_over.set()
        self._has_news.set()
        self._thread.join()
        sys.setswitchinterval(self._usual_switch)

    def retrain(self) -> None:
        self._has_news.set()

    def estimate(self) -> Estimate | None:
        with self._learning, quietly():
            labels = self._snapshot()
            if self._estimated is None or self._estimated[0] != labels:
                self._estimated = labels, estimate(labels, self._chooser.learner)
            return self._estimated[1]

    def _run(self) -> None:
        candidates = 0
        while self._has_news.wait() and not self._is_over.is_set():
            self._has_news.clear()
            candidates = min(candidates + _CANDIDATES_ADDED, MOST_CANDIDATES)
            try:
                with self._learning, quietly():
                    self.chosen = self._chooser.choose(self._snapshot(), _PAGES_AHEAD, candidates)
            except Exception as error:  # labelling goes on, and the next label brings a new try
                if not self._is_over.is_set():
                    say(f"The model could not be retrained ({error}); random pages fill in meanwhile.")
