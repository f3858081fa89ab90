"""How many held-out pages a figure needs before it is shown."""

from collections.abc import Sequence

LEAST_OF_A_GENRE = 10  # even then, one page moves a figure by ten points

_LEAST_IN_ALL, _LEAST_FOR_EACH_GENRE = 20, 5


def are_enough_in_all(pages: int, genres: int) -> bool:
    """For a figure of the whole palette, such as accuracy."""
    return pages >= max(_LEAST_IN_ALL, _LEAST_FOR_EACH_GENRE * genres)


def too_few_sentence(genres: Sequence[str] = ()) -> str:
    """Of these genres, or else of the whole palette."""
    what = f"for figures on {', '.join(genres)}" if genres else "to measure accuracy"
    return (
        f"Too few pages are held out {what}. "
        f"Label more: at least {LEAST_OF_A_GENRE} of each genre, from several sites."
    )
