"""Which column of another system's table holds its answers. The gold labels often stand beside them."""

import re
from collections.abc import Mapping

from genrebench.benchmark.evaluation.gold import NO_ANSWER, Genres, Gold
from genrebench.core.errors import InputError
from genrebench.io.tables import Row

_PREDICTED = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "guess", "hat"}
_GOLD = {"gold", "true", "truth", "actual", "expected", "reference", "target", "correct"}
_EITHER = {"label", "labels", "genre", "class", "y"}
_NO_ANSWERS = {"id", "url", "site", "split", "text", "html", "title", "confidence", "probability", "score"}
_SELDOM_ANSWERS = {"source", "language", "palette", "model", "system", "label_origin"}

BEST, BEST_LABELS = "best", "best_labels"  # as `predict` calls them


def answer_column(file: str, rows: Mapping[str, Row], gold: Gold) -> str:
    """`rows` are by page. Refuses where two columns with different answers could be meant."""
    columns = [name for name in columns_of(rows) if name not in _NO_ANSWERS and not _words(name) & _GOLD]
    if BEST_LABELS in columns and (gold.palette.multi_label or BEST not in columns):
        return BEST_LABELS
    answers = {name: [gold.genres_in(row.get(name)) for row in rows.values()] for name in columns}
    by_name = [name for name in columns if _is_named_prediction(name, answers[name])]
    meant = by_name or [name for name in columns if name in _EITHER or _are_genres(answers[name])]
    if not meant:
        raise InputError(f"{file} has no column of genres; call it 'prediction', or name it with --column.")
    rivals = [name for name in meant if answers[name] != answers[meant[0]]]
    if not rivals and not by_name and answers[meant[0]] == [gold.labels[page] for page in rows]:
        # These are probably the gold labels, with the answers beside them under other names.
        rivals = [name for name in columns if name not in {*meant, *_SELDOM_ANSWERS}]
    if rivals:
        listed = " or ".join(f"'{name}'" for name in (meant[0], *rivals[:5]))
        raise InputError(
            f"The predicted genres in {file} could be {listed}; name the column with --column, "
            "or repeat that to compare several."
        )
    return meant[0]


def columns_of(rows: Mapping[str, Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows.values() for name in row))


def _is_named_prediction(column: str, answers: list[Genres | None]) -> bool:
    """`predicted_label` is, whatever it holds, and `bert_pred` is if it holds genres, unlike `pred_time`."""
    words = _words(column)
    if column == BEST:
        return True
    return bool(words & _PREDICTED) and (words <= _PREDICTED | _EITHER or _are_genres(answers))


def _are_genres(answers: list[Genres | None]) -> bool:
    given = [answer for answer in answers if answer != NO_ANSWER]
    return sum(answer is not None for answer in given) > len(given) / 2


def _words(column: str) -> set[str]:
    """Column names come in lower case, so `PredictedLabel` has lost the mark between its words."""
    return set(re.findall(r"[^\W_]+", re.sub(r"(labels?|genre|class)$", r" \1", column)))
