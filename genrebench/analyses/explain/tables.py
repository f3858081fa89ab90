"""The CSV files of the output folder."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from genrebench.analyses.corpus import Corpus
from genrebench.analyses.explain.catalogue import FEATURES, types_of
from genrebench.analyses.explain.extraction import feature_rows
from genrebench.analyses.explain.result import Explanation
from genrebench.io.tables import Row

_RESULT_TABLES = ("models", "classifiers", "tuned", "groups", "curves", "selected", "weights")


def tables_of(found: Explanation, corpus: Corpus, test: Corpus | None) -> dict[str, Iterable[Row] | None]:
    return {
        **{name: map(asdict, getattr(found, name)) for name in _RESULT_TABLES},
        "typology": typology_rows(),
        "features": feature_rows(corpus),
        "test_features": feature_rows(test) if test else None,
    }


def typology_rows() -> Iterator[Row]:
    for number, feature in enumerate(FEATURES, 1):
        types = dict(zip(("calculation", "meaning", "discourse"), types_of(feature), strict=True))
        yield {"number": number, "feature": feature.name, "description": feature.description, **types}
