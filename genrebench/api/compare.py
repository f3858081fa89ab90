"""`compare`: what corpora are made of, and where they differ."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from genrebench.api.inputs import Inputs, as_list, open_inputs
from genrebench.core.errors import InputError
from genrebench.core.progress import say
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import report_kind
from genrebench.io.readers.addresses import without_login
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.objects import is_location, is_one_page, is_table
from genrebench.io.readers.unpacking import DamagedFile
from genrebench.io.readers.verdicts import read_verdicts
from genrebench.models.predictor import Predictor
from genrebench.scale.predicting import Models, list_models, load_models
from genrebench.shares.comparing import Comparer
from genrebench.shares.result import Comparison
from genrebench.shares.sample import predictions_with_groups

_REPORT_KIND = "comparison"


class IncompleteComparison(DamagedFile):
    """An input is cut off. The pages that could be read were compared."""

    comparison: Comparison


def compare(
    inputs: Inputs,
    output: StrPath | None = None,
    *,
    models: Models = None,
    by: str | None = None,
    groups: int = 12,
    verdicts: StrPath | Sequence[StrPath] = (),
    sample: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Comparison:
    """Estimate each input's genre shares under each model, by default the shipped ones.

    `inputs` is one input, a list of them, or a dictionary of them by name. `by` splits each by "language",
    "site", "year" or a column, into its so many largest `groups` and the rest. `verdicts` are those of an
    audit of these pages' predictions. `output` is an HTML report.
    """
    if groups < 1:
        raise InputError(f"groups is {groups}; give 1 or more.")
    by, models = column_name(by) if by else None, list_models(models)
    readings = {name: open_inputs(input, sample, seed) for name, input in _by_name(inputs).items()}
    path = None if output is None else Path(output)
    if path:
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"{output} is no name of a report; end it in .html, and use --json for the figures."
            )
        refuse_overlap(path, [*models, *as_list(verdicts)])
        for reading in readings.values():
            reading.refuse_as_output(path)
    judged = [verdict for file in as_list(verdicts) for verdict in read_verdicts(file)]
    damage = []
    with claim_file(path, report_kind(_REPORT_KIND)):
        predictor = Predictor(load_models(models))
        comparer = Comparer(predictor.models, by=by, most_groups=groups, verdicts=judged, seed=seed)
        for name, reading in readings.items():
            comparer.add(name, predictions_with_groups(predictor, reading, name=name, by=by, jobs=jobs))
            try:
                reading.finish()
            except DamagedFile as error:
                damage.append(str(error))
        comparison = replace(comparer.comparison(), report=path)
        if judged and not any(basis.verdicts for basis in comparison.bases):
            say("No verdict is on a label that these models give these pages; audit their predictions.")
        if path:
            from genrebench.report.shares import write_comparison

            write_comparison(path, comparison, _REPORT_KIND)
    if damage:
        incomplete = IncompleteComparison("\n".join(damage))
        incomplete.comparison = comparison
        raise incomplete
    return comparison


def _by_name(inputs: Inputs) -> dict[str, Inputs]:
    """Loose pages in a list are one input."""
    if isinstance(inputs, Mapping) and not is_table(inputs) and not {"html", "text"} & set(inputs):
        return {str(name): input for name, input in inputs.items()}
    items = inputs if isinstance(inputs, list | tuple) else [inputs]
    if not items:
        raise InputError("There is nothing to compare; give at least one input.")
    named: dict[str, Inputs] = {}
    for number, item in enumerate(items, 1):
        if is_location(item):
            named[without_login(os.fspath(item))] = item
        elif is_one_page(item):
            named.setdefault("pages", []).append(item)
        else:
            named[f"input {number}"] = item
    return named
