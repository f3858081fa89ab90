"""Add, describe and rename the genres of a labelling."""

from collections.abc import Iterable
from dataclasses import replace

from genrebench.core.errors import InputError
from genrebench.core.mask import Mask
from genrebench.core.palette import Genre, Palette
from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.readers.cells import as_name
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.ledger.annotations import NO_GENRE, Verdict


def check_names(palette: Palette) -> None:
    for name in palette.names:
        _checked(name)


def take_in(labelling: Labelling, palette: Palette, mask: Mask) -> None:
    """Add a palette's genres. A name that was renamed since stays renamed."""
    own = labelling.palette
    genres = {genre.name: genre for genre in own.genres}
    for genre in palette.genres:
        name = labelling.current_name(_checked(genre.name))
        if name not in genres or genre != Genre(genre.name):  # a bare name erases no description
            genres[name] = replace(
                genre, name=name, parent=genre.parent and labelling.current_name(genre.parent)
            )
    merged = replace(own if own.genres else palette, genres=tuple(genres.values()))
    _save(
        labelling, replace(merged, multi_label=own.multi_label or palette.multi_label), labelling.mask | mask
    )


def add_genre(labelling: Labelling, genre: Genre) -> None:
    name = _checked(genre.name)
    _refuse_taken(name, labelling.palette.names)
    genres = (*labelling.palette.genres, replace(genre, name=name))
    _save(labelling, replace(labelling.palette, genres=genres), labelling.mask)


def change_genre(labelling: Labelling, old: str, genre: Genre) -> None:
    """Its labels, and the verdicts on them, follow it to a new name."""
    new, palette = _checked(genre.name), labelling.palette
    if old not in palette.names:
        raise InputError(f"There is no genre '{old}' any more; reload this page.")
    _refuse_taken(new, set(palette.names) - {old})

    def renamed(name: str | None) -> str | None:
        return new if name == old else name

    def follow(verdict: Verdict) -> Verdict:
        return replace(verdict, label=renamed(verdict.label), correct_label=renamed(verdict.correct_label))

    genres = tuple(
        replace(genre, name=new, parent=each.parent)
        if each.name == old
        else replace(each, parent=renamed(each.parent))
        for each in palette.genres
    )
    _save(labelling, replace(palette, genres=genres), labelling.mask, {} if new == old else {old: new})
    if labelling.verdicts:
        store = VerdictStore(labelling.folder / BENCHMARK_VERDICTS)
        store.restate({verdict: [follow(verdict)] for verdict in store.read()})
        labelling.read_verdicts()


def _save(labelling: Labelling, palette: Palette, mask: Mask, renamed: dict[str, str] | None = None) -> None:
    if (palette, mask) != (labelling.palette, labelling.mask):
        labelling.record_palette(palette, mask, renamed or {})


def _checked(typed: str) -> str:
    if not (name := as_name(typed)):
        raise InputError("A genre needs a name; give it one.")
    if name.lower() == NO_GENRE:
        raise InputError(f"'{name}' means that no genre fits, and is always offered; choose another name.")
    return name


def _refuse_taken(name: str, others: Iterable[str]) -> None:
    if name in others:
        raise InputError(f"There is already a genre '{name}'; choose another name.")
