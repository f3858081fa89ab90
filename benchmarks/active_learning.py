"""How many random labels the pages that `label` chooses are worth. A corpus's labels stand in for the person.

python -m benchmarks.active_learning [--seeds 5] [CORPUS...]
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import genrebench
from benchmarks.corpora import corpus
from genrebench.cli.output import print_table
from genrebench.core.label_origins import PERSON
from genrebench.core.mask import NO_MASK
from genrebench.core.page import Page
from genrebench.core.palette import Genre, Palette
from genrebench.core.progress import quietly, say
from genrebench.core.sampling import RandomOrder, uniform
from genrebench.core.sites import site_of
from genrebench.encoders.web import WEB_VIEW, web_weights
from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.label_folder.pile import Pile
from genrebench.labelling.piles.adding import add_pages
from genrebench.labelling.piles.choosing.chooser import Chooser
from genrebench.labelling.piles.estimate import by_genre, macro_f1, predicted_genres
from genrebench.labelling.piles.learner import Learner
from genrebench.labelling.piles.workbench import Workbench
from genrebench.ledger.annotations import Label
from genrebench.models.model import SHIPPED, Model, load_model

CHOSEN, RANDOM = 200, (200, 400, 800)
ROUND = 10  # labels between retrainings; the browser retrains more often
OUTSIDE_SHARE, TEST_SHARE, MOST_PAGES = 0.75, 0.3, 6000


@dataclass(frozen=True)
class Scenario:
    genres: dict[str, str]  # by the corpus's label, the name that a user would type; nothing else is given
    trained_on_it: tuple[str, ...]  # the shipped palettes that the cold start must do without


SCENARIOS = {
    "formats": Scenario(
        {
            "faq": "faq",
            "legal_notice": "legal",
            "tutorial": "tutorial",
            "user_review": "review",
            "creative_writing": "fiction",
            "transcript": "transcript",
        },
        trained_on_it=("formats",),
    ),
    "wcxb-dev": Scenario(
        {name: name for name in ("documentation", "forum", "product")}, ("modern", "ki04", "santini7")
    ),
    "registers": Scenario(
        {
            "re": "recipe",
            "rv": "review",
            "sr": "sports report",
            "en": "encyclopedia",
            "lt": "legal",
            "ID": "forum",
        },
        trained_on_it=("registers",),
    ),
}


def pages_of(name: str) -> list[Page]:
    """With the scenario's genres as labels, and three in four without one."""
    genres = SCENARIOS[name].genres
    renamed = (
        replace(page, labels=frozenset(genres[label] for label in page.labels & genres.keys()), split=None)
        for page in genrebench.read(corpus(name))
    )
    pages = RandomOrder(0, "pages").shuffled((p for p in renamed if len(p.labels) < 2), key=lambda p: p.id)
    inside, outside = [page for page in pages if page.labels], [page for page in pages if not page.labels]
    size = min(len(inside) / (1 - OUTSIDE_SHARE), len(outside) / OUTSIDE_SHARE, MOST_PAGES)
    return inside[: round(size * (1 - OUTSIDE_SHARE))] + outside[: round(size * OUTSIDE_SHARE)]


def without(held_out: str, shipped: str) -> Model:
    """A shipped model that is blind to the web scores which that corpus taught."""
    model = load_model(shipped)
    model.scorer.scalings[WEB_VIEW].factors[web_weights().corpora == held_out] = 0
    return model


def pile_of(pages: Sequence[Page], folder: Path) -> Pile:
    folder.mkdir()
    add_pages((page.with_label(None) for page in pages), Pile(folder), Labelling(folder), jobs=1)
    return Pile(folder)


class Simulation:
    def __init__(self, name: str, folder: Path) -> None:
        scenario, pages = SCENARIOS[name], pages_of(name)
        self._folder = folder
        self._palette = Palette(name, tuple(map(Genre, scenario.genres.values())))
        self._shipped = [without(name, model) for model in SHIPPED if model not in scenario.trained_on_it]
        self._truth = {page.id: Label(page.id, page.labels, PERSON) for page in pages}
        in_pile = [page for page in pages if uniform(site_of(page), 0, "test") >= TEST_SHARE]
        self._pile = pile_of(in_pile, folder / "pile")
        every = pile_of(pages, folder / "every")
        self._learner = Learner(every, NO_MASK, (), seed=0, jobs=1)
        self._stored = set(self._learner.encode(entry.id for entry in every.entries()))
        self._test = sorted(self._stored - {page.id for page in in_pile})
        say(
            f"{name}: a pile of {len(in_pile):,} pages, and {len(self._test):,} from other sites to score on."
        )

    def run(self, seed: int) -> list[tuple[float, float, int]]:
        """The scores of the chosen labels, and then of each number of random ones."""
        labelling = Labelling(self._folder / str(seed), self._palette)
        workbench = Workbench(labelling, self._pile, seed)
        chooser = Chooser(workbench, jobs=1, shipped=self._shipped)
        while len(labelling.given) < CHOSEN:
            chosen = chooser.choose(workbench.snapshot(PERSON), ROUND)
            pages = workbench.with_random_stream(chosen, ROUND, PERSON)
            labelling.record(self._truth[page] for page in pages)
        return [
            self._score(pages) for pages in (list(labelling.given), *(workbench.order[:n] for n in RANDOM))
        ]

    def _score(self, pages: Sequence[str]) -> tuple[float, float, int]:
        """Macro-F1 at the default threshold and with none, and how many of the pages have a genre."""
        labels = {page: self._truth[page] for page in pages if page in self._stored}
        scorer = self._learner.train(labels, self._palette)
        assert scorer
        judgement = self._learner.judge(scorer, self._test)
        truth = [self._truth[page].genres for page in self._test]
        scores = []
        for scorer.threshold in (scorer.threshold, 0.0):  # noqa: B020
            scores.append(macro_f1(by_genre(self._palette.names, truth, predicted_genres(scorer, judgement))))
        return scores[0], scores[1], sum(bool(label.genres) for label in labels.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["formats", "wcxb-dev"], help=", ".join(SCENARIOS))
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    for name in options.corpora:
        with TemporaryDirectory() as folder, quietly():
            simulation = Simulation(name, Path(folder))
            runs = np.array([simulation.run(seed) for seed in range(options.seeds)])
        kinds = [f"{CHOSEN} chosen", *(f"{count} random" for count in RANDOM)]
        rows = [
            [kind, mean[0], spread[0], mean[1], round(mean[2])]
            for kind, mean, spread in zip(kinds, runs.mean(axis=0), runs.std(axis=0), strict=True)
        ]
        headers = ["Labels", "Macro-F1", "Standard deviation", "With no threshold", "Pages of a genre"]
        print_table(headers, rows, f"{name}, mean of {options.seeds} seeds")


if __name__ == "__main__":
    main()
