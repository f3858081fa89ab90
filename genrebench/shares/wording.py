"""A comparison in tables and sentences, for the terminal and the report alike."""

from collections.abc import Iterator

from genrebench.models.enough_pages import LEAST_OF_A_GENRE
from genrebench.shares.differences import MOST_COMPARED, comparable_pairs
from genrebench.shares.grouping import LANGUAGE
from genrebench.shares.result import NO_GENRE_NAME, Comparison, Corpus, Share

Table = tuple[list[str], list[list[object]], str]  # headers, rows and title

UNJUDGED_NAME = "(cannot judge)"
METHOD = (
    "Shares are of all pages, with 95% intervals. They are corrected for abstentions, and for a model's "
    f"errors where those were measured. {NO_GENRE_NAME} holds error pages and those that fit no genre."
)

_MOST_COLUMNS, _MOST_NAMED = 4, 12
_NOTABLE_SHARE, _MUCH = 0.02, 0.25
_NO_SHARE = "    -"


def shares_table(comparison: Comparison, palette: str) -> Table:
    cells, title = _cells_by_corpus(comparison, palette), f"Shares under {palette}"
    if len(cells) <= _MOST_COLUMNS:
        has_unjudged = any(UNJUDGED_NAME in own for own in cells.values())
        genres = [*comparison.by_genre(palette), *[UNJUDGED_NAME] * has_unjudged]
        wide: list[list[object]] = [
            [genre, *(own.get(genre, _NO_SHARE) for own in cells.values())] for genre in genres
        ]
        return ["Genre", *map(comparison.name_of, cells)], wide, title
    rows: list[list[object]] = [
        [comparison.name_of(corpus), genre, cell]
        for corpus, own in cells.items()
        for genre, cell in own.items()
    ]
    return [comparison.by or "Input", "Genre", "Share"], rows, title


def _cells_by_corpus(comparison: Comparison, palette: str) -> dict[Corpus, dict[str, str]]:
    """Each corpus's largest genre comes first, and its unjudged pages last."""
    cells: dict[Corpus, dict[str, str]] = {corpus: {} for corpus in comparison.corpora}
    by_genre = comparison.by_genre(palette)
    for place, corpus in enumerate(comparison.with_shares(palette)):
        for genre, shares in sorted(by_genre.items(), key=lambda item: -item[1][place].share):
            cells[corpus][genre] = _with_interval(shares[place])
    for corpus, basis in comparison.bases_under(palette).items():
        if basis.unjudged:
            cells[corpus][UNJUDGED_NAME] = f"{basis.unjudged:5.1%}" + ", so no shares" * (
                not basis.has_shares
            )
    return cells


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
    yield from _on_unjudged_pages(comparison)
    tested = (comparable_pairs(comparison.with_shares(palette.name)) for palette in comparison.palettes)
    if not comparison.differences and any(tested):
        yield "No difference is larger than chance and the models' errors could make it."
    if len(comparison.corpora) > MOST_COMPARED:
        yield f"Only the {MOST_COMPARED} with the most pages were tested for differences."
    for palette in comparison.palettes:
        bases = comparison.bases_under(palette.name)
        if not comparison.with_shares(palette.name):
            continue
        if palette.multi_label:
            yield f"Under {palette.name} a page may have several genres, so shares add up to more than 100%."
        if not palette.corrected and palette.held_out_pages:
            yield (
                f"Too few pages ({palette.held_out_pages:,}) were held out to measure the errors of "
                f"{palette.name}, so its shares are rough guesses. Label at least {LEAST_OF_A_GENRE} pages "
                "of each genre, from several sites, and train it again."
            )
        elif not palette.corrected:
            yield (
                f"The model of {palette.name} keeps no record of its errors, so its shares are its own "
                "probabilities, with wide intervals. Train it again by the default method."
            )
        elif odd := [corpus for corpus, basis in bases.items() if basis.uncorrected > _MUCH]:
            others = f" and {len(odd) - 1:,} more" * (len(odd) > 1)
            yield (
                f"{palette.name} finds {comparison.name_of(odd[0])}{others} unlike any mix of its "
                "training pages, so those shares are less corrected, and their intervals wider."
            )
        if verdicts := sum(basis.verdicts for basis in bases.values()):
            yield f"The shares under {palette.name} take in {verdicts:,} audit verdicts."


def unjudged_in_brief(comparison: Comparison, palette: str) -> Iterator[str]:
    bases = comparison.bases_under(palette)
    if without := [comparison.name_of(corpus) for corpus, basis in bases.items() if not basis.has_shares]:
        others = f" and {len(without) - _MOST_NAMED:,} more" * (len(without) > _MOST_NAMED)
        yield f"{palette} cannot judge {', '.join(without[:_MOST_NAMED])}{others}, and gives no shares there."
    worst = max(comparison.with_shares(palette), key=lambda corpus: bases[corpus].unjudged, default=None)
    if worst and bases[worst].unjudged >= _NOTABLE_SHARE:
        yield f"{palette} cannot judge {bases[worst].unjudged:.0%} of {comparison.name_of(worst)}."


def _on_unjudged_pages(comparison: Comparison) -> Iterator[str]:
    facts = [" ".join(unjudged_in_brief(comparison, palette.name)) for palette in comparison.palettes]
    yield from filter(None, facts)
    if not any(facts):
        return
    notable = [basis for basis in comparison.bases if basis.unjudged >= _NOTABLE_SHARE]
    yield (
        "A model cannot judge pages that are unreadable, or in a language of which it labels few. "
        "They count for no share and no difference, and the intervals allow them any genre."
    )
    for palette in dict.fromkeys(basis.palette for basis in notable if basis.unsure):
        yield (
            f"{palette} is unsure of nearly all the pages in a language that it was trained on. "
            "Train it on more pages like them, or use another model."
        )
    if with_foreign := [basis for basis in notable if basis.foreign]:
        most_judged = max(1 - basis.unjudged - basis.contentless for basis in with_foreign)
        can_split = comparison.by != LANGUAGE and most_judged >= _NOTABLE_SHARE
        remedy = "set them apart with --by language, use" if can_split else "use"
        yield (
            f"For pages in languages that a model was not trained on, {remedy} another model, "
            "or train one on such pages."
        )


def _with_interval(share: Share) -> str:
    return f"{share.share:5.1%} ({100 * share.interval[0]:.1f} to {100 * share.interval[1]:.1f})"
