"""Which of a file's verdicts are about one set of labels.

Palettes share names of genres, such as `article`, without meaning the same.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

from genrebench.core.errors import InputError
from genrebench.core.palette import Palette
from genrebench.ledger.annotations import Verdict
from genrebench.ledger.sheets import Sheet


def under_palette(
    sheet: Sheet[Verdict],
    palette: Palette,
    is_on_label: Callable[[Verdict], bool],
    shipped: Mapping[str, Collection[str]],
) -> Sheet[Verdict]:
    """A table's palette is named after its file, so mostly the genres have to tell which is meant."""
    fitting = {name for name, genres in shipped.items() if set(palette.names) <= set(genres)}
    others = shipped.keys() - fitting if fitting else set()
    judged = defaultdict[str, set[str | None]](set)
    for verdict in (row.annotation for row in sheet.rows):
        if verdict.palette and verdict.palette not in others and is_on_label(verdict):
            judged[verdict.palette].add(verdict.label)
    fullest = [name for name in judged if all(labels <= judged[name] for labels in judged.values())]
    meant = [palette.name] if palette.name in judged else fullest
    if judged and len(meant) != 1:
        raise InputError(
            f"{sheet.path} judges these labels under {' and '.join(judged)}. Save those of one palette with "
            f"`genrebench audit PREDICTIONS --palette NAME --verdicts {sheet.path} -o NEW_FILE`."
        )
    return sheet.mapped(lambda verdict: [verdict] if verdict.palette in (None, *meant) else [])
