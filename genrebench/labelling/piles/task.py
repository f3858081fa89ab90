"""What the person labelling sees, and where their answers go."""

from collections import Counter
from itertools import chain
from threading import RLock
from typing import NamedTuple

from genrebench.core.errors import InputError
from genrebench.core.label_origins import PERSON
from genrebench.core.page import Page
from genrebench.core.palette import Genre
from genrebench.labelling.browser.task import Redirect, Request, Task, render, with_keys
from genrebench.labelling.piles.background import BackgroundChooser
from genrebench.labelling.piles.choosing.chooser import Chooser
from genrebench.labelling.piles.genres import add_genre, change_genre
from genrebench.labelling.piles.summary import summary_of
from genrebench.labelling.piles.workbench import Snapshot, Workbench
from genrebench.ledger.annotations import NO_GENRE, Label, Queue

_MOST_HITS, _MOST_LISTED = 200, 50


class _Given(NamedTuple):
    page: str
    title: str
    answer: str
    label: Label


class LabelTask(Task):
    """A page's position is its place in the pile's random order."""

    def __init__(
        self, workbench: Workbench, chooser: Chooser, annotator: str | None = None, queue: Queue = "sample"
    ) -> None:
        self._queue, self._is_ruling = queue, queue == "disagreements"
        self._workbench, self._labelling, self._annotator = workbench, workbench.labelling, annotator
        self._positions = {page: position for position, page in enumerate(workbench.order)}
        self._lock = RLock()
        self._history: list[_Given] = []
        self._query, self._hits, self._only_random = "", list[str](), False
        self._put_off: set[str] = set()  # disagreements that were skipped in this session
        self._planned: str | None = None  # to follow the page on view, and loaded by the browser meanwhile
        self._counts = self._own_counts()
        self.background = BackgroundChooser(chooser, self._snapshot)

    def page_at(self, position: int) -> Page | None:
        order = self._workbench.order
        return self._workbench.pile.page(order[position]) if position < len(order) else None

    def show(self, request: Request) -> str | Redirect | None:
        if request.action == "results":  # without the lock, as it waits for the model
            return self._results()
        with self._lock:
            match request.action:
                case "":
                    return self._next()
                case "judge" if request.position < len(self._positions):
                    return self._question(request.position)
                case "search":
                    return self._search(request.text("q"))
                case "genres":
                    return self._screen("genres.html", genres=self._labelling.palette.genres)
        return None

    def act(self, request: Request) -> Redirect | None:
        with self._lock:
            route = self._act(request)
            self._counts = self._own_counts()
            self.background.retrain()
            return route

    def _act(self, request: Request) -> Redirect | None:
        match request.action:
            case "label" | "skip" if request.position < len(self._positions):
                self._answer(self._workbench.order[request.position], request)
                return self._next(self._planned)
            case "undo" if self._history:
                self._labelling.undo(self._history[-1].label)
                return self._to(self._history.pop().page)
            case "genre":
                self._edit_genre(request)
                return Redirect("genres")
            case "random":
                self._only_random, self._query, self._hits = not self._only_random, "", []
                return self._next()
        return None

    def _answer(self, page: str, request: Request) -> None:
        is_skip, chosen = request.action == "skip", frozenset(request.fields.get("genre", ()))
        if is_skip and self._is_ruling:
            self._put_off.add(page)
            return
        if not is_skip and not (chosen and chosen <= {*self._labelling.palette.names, NO_GENRE}):
            raise InputError("The genres have changed in another tab; reload this page.")
        genres = frozenset() if is_skip else chosen - {NO_GENRE}
        label = Label(page, genres, PERSON, is_skip=is_skip, annotator=self._annotator, queue=self._queue)
        [label] = self._workbench.record([label])
        self._history.append(
            _Given(page, self._workbench.entries[page].title or page, label.in_words(), label)
        )

    def _edit_genre(self, request: Request) -> None:
        words = tuple(filter(None, map(str.strip, request.text("words").split(","))))
        genre = Genre(request.text("name"), request.text("description"), words)
        if old := request.text("old"):
            change_genre(self._labelling, old, genre)
        else:
            add_genre(self._labelling, genre)

    def _next(self, planned: str | None = None) -> Redirect:
        is_open = planned is not None and (self._is_ruling or self._labelling.needs_label(planned, PERSON))
        page = planned if is_open else self._plan()
        if page not in self._hits:
            self._query, self._hits = "", []
        return self._to(page) if page is not None else Redirect("results")

    def _plan(self, after: str | None = None) -> str | None:
        if self._is_ruling:
            waiting = (page for page in self._workbench.awaiting_ruling() if page not in self._put_off)
            return next((page for page in waiting if page != after), None)
        hits = (page for page in self._workbench.open_among(self._hits, PERSON) if page != after)
        chosen = () if self._only_random else self.background.chosen
        return next(chain(hits, self._workbench.with_random_stream(chosen, 1, PERSON, after)), None)

    def _to(self, page: str) -> Redirect:
        return Redirect(f"judge-{self._positions[page]}")

    def _snapshot(self) -> Snapshot:
        with self._lock:
            workbench = self._workbench.copy()
        return workbench.snapshot(PERSON)

    def _own_counts(self) -> Counter[str | None]:
        """People's labels by genre, and under None their pages."""
        own = (
            label
            for page, given in self._labelling.given.items()
            if any(each.origin == PERSON for each in given)
            if (label := self._labelling.label_of(page)) and label.origin == PERSON
        )
        return Counter(name for label in own for name in (None, *label.names))

    def _screen(self, template: str, **values: object) -> str:
        return render(
            template,
            name=self._labelling.palette.name,
            counts=self._counts,
            pile_size=len(self._positions),
            query=self._query,
            is_ruling=self._is_ruling,
            only_random=self._only_random,
            last=self._history[-1] if self._history else None,
            **values,
        )

    def _question(self, position: int) -> str:
        """It shows neither a model's guess nor whether the page is a random one: both would sway."""
        page = self._workbench.order[position]
        settlement, self._planned = self._labelling.settlement_of(page), self._plan(after=page)
        own = settlement.ruling if self._is_ruling else settlement.votes.get(self._annotator)
        return self._screen(
            "label.html",
            position=position,
            next_position=None if self._planned is None else self._positions[self._planned],
            title=self._workbench.entries[page].title,
            address=self._workbench.pile.page(page).url or page,
            genres=with_keys(self._labelling.palette.genres),
            own=own.names if own else [],
            opinions=settlement.opinions() if self._is_ruling else [],
            is_labelled_by_others=bool(settlement.votes.keys() - {self._annotator}),
            ruling=settlement.ruling and settlement.ruling.in_words(),
        )

    def _search(self, query: str) -> str | Redirect:
        self._query, self._hits = (
            query,
            self._workbench.pile.search(query.split(), _MOST_HITS, needs_all=True),
        )
        if not query:
            return self._next()
        return self._screen(
            "search.html", hits=self._listed(self._hits), found=len(self._hits), most=_MOST_HITS
        )

    def _listed(self, pages: list[str]) -> list[dict[str, object]]:
        return [
            {
                "route": self._to(page).route,
                "entry": self._workbench.entries[page],
                "label": label
                if (label := self._labelling.label_of(page)) and label.origin == PERSON
                else None,
            }
            for page in pages[:_MOST_LISTED]
        ]

    def _results(self) -> str:
        from genrebench.labelling.piles.charts import figures_of  # matplotlib is slow to load

        estimate = self.background.estimate()
        figures = figures_of(estimate) if estimate else []
        with self._lock:
            labels = self._workbench.labels()
            skipped = [
                page for page in sorted(self._labelling.given) if self._labelling.is_skipped(page, PERSON)
            ]
            waiting = [page for page in skipped if page in self._positions and page not in labels]
            return self._screen(
                "results.html",
                summary=summary_of(self._workbench, estimate),
                figures=figures,
                skipped=self._listed(waiting),
                disputed=self._listed(self._workbench.disputed()) if self._is_ruling else [],
                recent=self._listed([page for page in reversed(labels) if labels[page].origin == PERSON]),
                is_done=self._plan() is None,
            )
