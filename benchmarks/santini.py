"""Tables 2 to 6 of Santini (2006), with ours beside hers: python -m benchmarks.santini"""

import argparse
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import RepeatedStratifiedKFold

from benchmarks.corpora import corpus, read_labels
from genrebench.api.inputs import read
from genrebench.cli.output import print_table
from genrebench.core.errors import UnreadablePage
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.progress import track
from genrebench.document.document import parse
from genrebench.encoders.encoder import Features, one_object_each
from genrebench.encoders.santini.encoder import PROFILE, profiles_in
from genrebench.encoders.santini.profile import Profile, profile_of
from genrebench.encoders.santini.sets import SETS
from genrebench.models.estimator import Examples
from genrebench.models.santini.classifier import SantiniClassifier
from genrebench.models.santini.pairwise import values_of
from genrebench.scale.workers import map_pages

FOLDS = 10
CORPORA = {"santini7": "santini7-text", "ki04": "ki04"}

# The paper's figures. Tables 2 and 4: accuracy by set.
HER_ACCURACY = {"santini7": (90.6, 89.4, 88.8), "ki04": (68.9, 64.1, 65.9)}
# Table 3: her set 1, and the features of Meyer zu Eissen & Stein (2004).
HER_DISCRIMINANT = {
    "article": (80.3, 81.3),
    "discussion": (76.4, 68.5),
    "download": (74.2, 79.6),
    "help": (59.7, 55.1),
    "link_collection": (69.3, 67.6),
    "portrayal_non_private": (59.5, 57.9),
    "portrayal_private": (73.8, 67.7),
    "shop": (68.3, 66.9),
    "accuracy": (70.2, 68.1),
}
# Tables 5 and 6: pages agreed on, of 1,000, and how many were right.
HER_AGREEMENT = {
    "santini7": {
        "blog": (17, 1), "eshop": (11, 3), "faq": (8, 1), "front_page": (7, 0), "listing": (18, 7),
        "personal_home_page": (44, 10), "search_page": (12, 6), "total": (117, 28),
    },
    "ki04": {
        "article": (4, 0), "discussion": (8, 0), "download": (4, 0), "help": (3, 0),
        "link_collection": (3, 3), "portrayal_non_private": (5, 1), "portrayal_private": (7, 3),
        "shop": (6, 3), "total": (36, 10),
    },
}  # fmt: skip

NOTES = """
The paper prints none of its lists, so ours are reconstructed; genre words are learnt inside each fold.
santini7-text has no markup: our 7-genre models lack the HTML columns that hers had.
The paper does not say how Table 3 was validated; ours uses the same folds as Table 2.
Tables 5 and 6: she judged 1,000 SPIRIT pages herself. Ours are {judged} English pages of random-crawl,
judged by model-labelled genres. Her Table 6 gives a total of 36, though its rows add up to 40."""


def _profile(page: Page) -> Profile:
    return profile_of(parse(page))


def profiles_of(name: str) -> list[tuple[Page, Profile]]:
    results = map_pages(_profile, read(corpus(name)))
    return [(page, profile) for page, profile in results if not isinstance(profile, UnreadablePage)]


def features_of(profiles: Iterable[Profile]) -> Features:
    """The method takes no notice of the pages' forms."""
    matrix = one_object_each(profiles)
    return Features(np.zeros(len(matrix), np.intp), {PROFILE: matrix}, np.full(len(matrix), "en", object))


def examples_of(name: str) -> Examples:
    """As in the paper, empty pages are left out, and folds take no notice of sites."""
    pages = [(str(page.label), profile) for page, profile in profiles_of(name) if len(profile.keys)]
    genres, labels = np.unique([label for label, _ in pages], return_inverse=True)
    palette = Palette(name, ()).for_labels(genres.tolist())
    return Examples(features_of(profile for _, profile in pages), labels, np.arange(len(pages)), palette)


def cross_validate(examples: Examples, repeats: int, discriminant: bool = False) -> Any:
    """Whether each page was right, as repeats by pages by models: the sets, then discriminant analysis."""
    right = np.zeros((repeats, len(examples.labels), len(SETS) + discriminant), bool)
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    splits = track(folds.split(examples.labels, examples.labels), examples.palette.name, FOLDS * repeats)
    for number, (train_rows, test_rows) in enumerate(splits):
        train, test = examples.take(train_rows), examples.take(test_rows)
        scorer = SantiniClassifier().learn_sets(train)
        guesses = scorer.opinions(test.features).argmax(axis=2)
        if discriminant:
            set1 = scorer.sets[0]
            analysis = LinearDiscriminantAnalysis().fit(
                values_of(profiles_in(train.features), set1), train.labels
            )
            guesses = np.column_stack(
                [guesses, analysis.predict(values_of(profiles_in(test.features), set1))]
            )
        right[number // FOLDS, test_rows] = guesses == test.labels[:, None]
    return right


def print_accuracy(examples: dict[str, Examples], repeats: int) -> None:
    right = {name: cross_validate(examples[name], repeats, name == "ki04") for name in CORPORA}
    headers = ["Set", "7 genres: hers", "ours", "KI-04: hers", "ours"]
    rows: list[list[str]] = [[name] for name in SETS]
    for name in CORPORA:
        for place, row in enumerate(rows):
            row += [f"{HER_ACCURACY[name][place]}%", f"{right[name][..., place].mean():.1%}"]
    protocol = f"{repeats} x {FOLDS} stratified folds"
    print_table(headers, rows[:1], f"Table 2. Accuracy of the SVM, {protocol}")

    ki04, by_page = examples["ki04"], right["ki04"][..., -1].mean(axis=0)
    ours = {genre: by_page[ki04.labels == label].mean() for label, genre in enumerate(ki04.palette.names)}
    ours["accuracy"] = by_page.mean()
    print_table(
        ["Genre", "Hers", "Meyer zu Eissen & Stein", "Ours"],
        [
            [genre, f"{her}%", f"{their}%", f"{ours[genre]:.1%}"]
            for genre, (her, their) in HER_DISCRIMINANT.items()
        ],
        "Table 3. Discriminant analysis of set 1 on KI-04",
    )
    print_table(headers, rows, f"Table 4. Accuracy of the three sets, {protocol}")


def agreement_rows(
    palette: str, examples: Examples, crawl: dict[str, Profile], verdicts: Sequence[dict[str, Any]]
) -> list[list[object]]:
    scorer = SantiniClassifier().learn(examples, features_of(crawl.values()))
    judgement = scorer.judge(features_of(crawl[verdict["id"]] for verdict in verdicts))
    best = np.array(scorer.genres)[judgement.best]
    agreed = ~judgement.abstains
    right = np.array([genre in verdict[palette] for genre, verdict in zip(best, verdicts, strict=True)])
    rules = {genre: f"{votes} of 3" for genre, votes in zip(scorer.genres, scorer.needed_votes, strict=True)}
    rows: list[list[object]] = []
    for genre, hers in HER_AGREEMENT[palette].items():
        chosen = agreed if genre == "total" else agreed & (best == genre)
        ours = int(chosen.sum()), int(right[chosen].sum())
        rows.append([genre, *_with_error_rate(*hers), *_with_error_rate(*ours), rules.get(genre)])
    shares = [f"{count / 1000:.1%}" for count in hers], [f"{count / len(verdicts):.1%}" for count in ours]
    return [*rows, ["share of pages", *shares[0], None, *shares[1], None, None]]


def _with_error_rate(agreed: int, right: int) -> tuple[int, int, str | None]:
    return agreed, right, f"{1 - right / agreed:.0%}" if agreed else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10, help="of the ten folds (default: 10)")
    repeats = parser.parse_args().repeats
    examples = {palette: examples_of(name) for palette, name in CORPORA.items()}
    print_accuracy(examples, repeats)

    crawl = {page.id: profile for page, profile in profiles_of("random-crawl")}
    verdicts = list(read_labels(corpus("random-crawl-labels")).values())
    headers = ["Genre", "Hers: agreed", "right", "errors", "Ours: agreed", "right", "errors", "rule"]
    for number, palette in enumerate(CORPORA, 5):
        rows = agreement_rows(palette, examples[palette], crawl, verdicts)
        print_table(headers, rows, f"Table {number}. Agreement at 0.9 on a random crawl, palette {palette}")
    print(NOTES.format(judged=len(verdicts)))


if __name__ == "__main__":
    main()
