"""If one genre came as bare text and the others as HTML, a model would learn that, and not the genre.

So it reads every page in the form that all genres have. Pages with no label count as one more genre.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from genrebench.core.mask import ADDRESS, MARKUP, MENUS, Mask
from genrebench.core.progress import say
from genrebench.encoders.encoder import NO_ADDRESS, NO_MARKUP
from genrebench.models.corpus import EncodedPage, features_of

_ENOUGH_PAGES = 15  # of a genre; or else half of its pages
_OUTSIDE = "--outside"
_PARTS = {NO_MARKUP: (MARKUP, "markup"), NO_ADDRESS: (ADDRESS, "URL")}


def have_enough(has_part: NDArray[np.bool_], members: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Genres by parts, from pages by parts and pages by genres."""
    sizes = members.sum(axis=0)[:, None]
    return members.T.astype(int) @ has_part >= np.minimum(sizes / 2, _ENOUGH_PAGES)


def in_common_form(
    pages: list[EncodedPage], mask: Mask, encode_again: Callable[[Mask], list[EncodedPage]]
) -> tuple[list[EncodedPage], Mask]:
    """The pages and their mask, which now hides any part of a page that only some genres have."""
    label_sets = [item.page.labels or {_OUTSIDE} for item in pages]
    genres = sorted({label for labels in label_sets for label in labels})
    if not genres:
        return pages, mask
    forms = features_of(pages).forms
    members = np.array([[genre in labels for genre in genres] for labels in label_sets])
    enough = have_enough(forms[:, None] & np.array(list(_PARTS)) == 0, members)
    hidden = []
    for (part, name), has_it in zip(_PARTS.values(), enough.T, strict=True):
        if has_it.any() and not has_it.all():
            hidden.append(part)
            lacking = ", ".join(genre for genre, has in zip(genres, has_it, strict=True) if not has)
            say(f"Most pages of {lacking} have no {name}, so the model goes by no page's {name}.")
    masks = [mask | Mask(parts=tuple(hidden))] if hidden else []
    if MARKUP in hidden:
        masks.append(masks[0] | Mask(parts=(MENUS,)))
    # An iterator gives nothing the second time. Then the views of those parts are only left out.
    choices = [(again, each) for each in masks if len(again := encode_again(each)) == len(pages)]
    return min(choices, key=lambda choice: _gap(choice[0], forms & NO_MARKUP > 0), default=(pages, mask))


def _gap(pages: list[EncodedPage], came_as_text: NDArray[np.bool_]) -> float:
    """How unlike the given texts the others are. It shows whether those were saved with their menus."""
    if came_as_text.all() or not came_as_text.any():
        return 0
    features = features_of(pages)
    views = (features.sparse(view).to_scipy() for view in features.matrices if view.name in ("text", "style"))
    gaps = (
        np.linalg.norm(rows[came_as_text].mean(axis=0) - rows[~came_as_text].mean(axis=0)) for rows in views
    )
    return float(sum(gaps))
