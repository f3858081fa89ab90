"""`genrebench predict`: label pages with one model or several."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from genrebench.api.inputs import Inputs, open_inputs
from genrebench.io.files import StrPath, names_folder, refuse_overlap
from genrebench.io.outputs import check_folder, claim_file
from genrebench.io.outputs.kinds import PREDICTIONS
from genrebench.io.readers.reading import Reading
from genrebench.io.readers.unpacking import DamagedFile
from genrebench.io.tables import Row, write_batches
from genrebench.models.predictions import genres_of, prediction_schema
from genrebench.models.predictor import Predictor
from genrebench.scale.jobs import Job
from genrebench.scale.predicting import Models, list_models, load_models, with_progress
from genrebench.scale.prediction_shards import PredictionWriter
from genrebench.scale.summary import PaletteSummary, Tally

# A file, a folder for shards, or a function that uses up the stream of rows.
Output = StrPath | Callable[[Iterator[Row]], object]


@dataclass(frozen=True)
class Predictions:
    """Iterating gives the rows: one for each page and model, in the order of the input."""

    pages: int
    palettes: list[PaletteSummary]
    skipped: dict[str, int]  # what the inputs held besides pages, by kind
    output: Path | None = None
    shards_written: int = 0
    shards_reused: int = 0
    rows: list[Row] = field(default_factory=list, repr=False)  # empty if there was an output

    def __iter__(self) -> Iterator[Row]:
        if self.output is None:
            return iter(self.rows)
        from genrebench.io.readers.predictions import as_predicted
        from genrebench.io.readers.rows import read_rows

        return map(as_predicted, read_rows(self.output))


class IncompletePredictions(DamagedFile):
    """An input is cut off. Every page that could be read was predicted, and written if asked."""

    predictions: Predictions


def predict(
    inputs: Inputs,
    output: Output | None = None,
    *,
    models: Models = None,
    jobs: int | None = None,
    cluster: str | None = None,
    explain: bool = False,
    precision: float | None = None,
    verdicts: StrPath | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Predictions:
    """Label every page with each model, by default the shipped ones.

    Without an `output` the rows are returned. A file's suffix picks its format. A name without a suffix is a
    folder of Parquet shards, and a rerun skips the finished ones. `cluster` is a Dask scheduler's address.
    With `sample`, only so many random pages are labelled, and large inputs are not read whole.
    """
    reading, models = open_inputs(inputs, sample, seed), list_models(models)
    path = None if output is None or callable(output) else Path(output)
    is_folder = isinstance(output, str | os.PathLike) and names_folder(output)
    if path is not None:
        _check_output(path, is_folder, reading, [*models, verdicts])
    with claim_file(None if is_folder else path, PREDICTIONS):  # a folder is claimed as it is opened
        predictor = Predictor(load_models(models), precision, explain, verdicts)
        tally, kept, shards = Tally(), list[Row](), (0, 0)

        job = Job(predictor, reading, jobs, cluster)
        if path is not None and is_folder:
            shards = job.fill_folder(path, PredictionWriter(predictor, tally))
        else:
            batches = tally.passing(job.batches() if callable(output) else with_progress(job.batches()))
            if path is not None:
                write_batches(path, batches, prediction_schema(genres_of(predictor.models), explain))
            else:
                (output if callable(output) else kept.extend)(
                    row for batch in batches for row in batch.rows()
                )

    palettes = [tally.summary(model.palette.name, model.digest) for model in predictor.models]
    return _finish(
        reading, Predictions(palettes[0].pages, palettes, dict(reading.skipped), path, *shards, kept)
    )


def _check_output(path: Path, is_folder: bool, reading: Reading, other_inputs: Sequence[object]) -> None:
    reading.refuse_as_output(path)
    refuse_overlap(path, other_inputs)
    if is_folder:
        check_folder(path, PredictionWriter.kind)


def _finish(reading: Reading, predictions: Predictions) -> Predictions:
    try:
        reading.finish()
    except DamagedFile as damage:
        error = IncompletePredictions(str(damage))
        error.predictions = predictions
        raise error from None
    return predictions
