"""A comparison in tables and sentences, for the terminal and the report alike."""

from collections.abc import Iterator

from genrebench.shares.differences import MOST_COMPARED, comparable_pairs
from genrebench.shares.grouping import LANGUAGE
from genrebench.shares.result import NO_GENRE_NAME, Comparison, Share

Table = tuple[list[str], list[list[object]], str]  # headers, rows and title

METHOD = (
    "Shares are of all pages, corrected for abstentions and for each model's errors, with 95% intervals. "
    f"{NO_GENRE_NAME} holds the pages that fit no genre, error pages, and those that a model cannot judge."
)

_MOST_COLUMNS = 4
_NOTABLE_SHARE, _MUCH = 0.02, 0.25


def shares_table(comparison: Comparison, palette: str) -> Table:
    by_genre, corpora = comparison.by_genre(palette), comparison.corpora
    names, title = [comparison.name_of(corpus) for corpus in corpora], f"Shares under {palette}"
    if len(corpora) <= _MOST_COLUMNS:
        wide: list[list[object]] = [
            [genre, *map(_with_interval, shares)] for genre, shares in by_genre.items()
        ]
        return ["Genre", *names], wide, title
    rows: list[list[object]] = [
        [name, genre, _with_interval(shares[place])]
        for place, name in enumerate(names)
        for genre, shares in sorted(by_genre.items(), key=lambda item: -item[1][place].share)
    ]
    return [comparison.by or "Input", "Genre", "Share"], rows, title


def corpora_table(comparison: Comparison) -> Table:
    rows: list[list[object]] = [[comparison.name_of(corpus), corpus.pages] for corpus in comparison.corpora]
    return [comparison.by or "Input", "Pages"], rows, "Pages"


def differences_table(comparison: Comparison, most: int) -> Table:
    rows: list[list[object]] = [
        [
            each.palette,
            each.genre or NO_GENRE_NAME,
            comparison.name_of(each.higher),
            comparison.name_of(each.lower),
            "{:.1f} ({:.1f} to {:.1f})".format(*(100 * end for end in (each.difference, *each.interval))),
        ]
        for each in comparison.differences[:most]
    ]
    cut = f": the {most} largest of {len(comparison.differences):,}" * (len(comparison.differences) > most)
    return ["Palette", "Genre", "More in", "Than in", "Points"], rows, f"Real differences{cut}"


def remarks(comparison: Comparison) -> Iterator[str]:
    if not comparison.differences and comparable_pairs(comparison.corpora):
        yield "No difference is larger than chance and the models' errors could make it."
    if len(comparison.corpora) > MOST_COMPARED:
        yield f"Only the {MOST_COMPARED} with the most pages were tested for differences."
    for palette in comparison.palettes:
        bases = [basis for basis in comparison.bases if basis.palette == palette.name]
        if palette.multi_label:
            yield f"Under {palette.name} a page may have several genres, so shares add up to more than 100%."
        if not palette.corrected:
            yield (
                f"The model of {palette.name} keeps no record of its errors, so its shares are its own "
                "probabilities, with wide intervals. Train it again by the default method."
            )
        elif odd := [c for c, b in zip(comparison.corpora, bases, strict=True) if b.uncorrected > _MUCH]:
            others = f" and {len(odd) - 1:,} more" * (len(odd) > 1)
            yield (
                f"{palette.name} is less sure of {comparison.name_of(odd[0])}{others} than of any mix of its "
                "training pages, so those shares are less corrected, and their intervals wider."
            )
        unjudged, corpus = max(zip((b.unjudged for b in bases), comparison.corpora, strict=True), key=_first)
        if unjudged >= _NOTABLE_SHARE:
            yield (
                f"{palette.name} cannot judge {unjudged:.0%} of {comparison.name_of(corpus)}: pages that are "
                "unreadable or in a language that it does not know. The intervals allow them any genre"
                + ("." if comparison.by == LANGUAGE else "; --by language sets them apart.")
            )
        if verdicts := sum(basis.verdicts for basis in bases):
            yield f"The shares under {palette.name} take in {verdicts:,} audit verdicts."


def _first(pair: tuple[float, object]) -> float:
    return pair[0]


def _with_interval(share: Share) -> str:
    return f"{share.share:5.1%} ({100 * share.interval[0]:.1f} to {100 * share.interval[1]:.1f})"
