"""The table of views with named columns."""

from functools import partial

import numpy as np

from genrebench.core.errors import InputError, suggest
from genrebench.encoders.columns import Columns, ViewDefinition
from genrebench.encoders.hashed.counts import COUNT_NAMES
from genrebench.encoders.hashed.counts_encoder import page_counts
from genrebench.encoders.santini.profile import profile_of
from genrebench.encoders.santini.sets import set_columns

VIEWS = {
    "set1": ViewDefinition(profile_of, partial(set_columns, "set1")),
    "set2": ViewDefinition(profile_of, partial(set_columns, "set2")),
    "set3": ViewDefinition(profile_of, partial(set_columns, "set3")),
    "counts": ViewDefinition(page_counts, lambda palette, training: Columns(COUNT_NAMES, np.asarray)),
}


def definition_of(name: str) -> ViewDefinition:
    if name not in VIEWS:
        raise InputError(f"There is no view '{name}'; {suggest(name, VIEWS)}")
    return VIEWS[name]
