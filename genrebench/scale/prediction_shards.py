"""The shards of `predict`: one Parquet file each."""

from collections.abc import Iterable
from pathlib import Path

from genrebench.core.errors import GenrebenchError
from genrebench.io.tables import write_batches
from genrebench.models.predictions import PredictionBatch, genres_of, prediction_schema
from genrebench.models.predictor import Predictor
from genrebench.scale.folder import ShardFolder
from genrebench.scale.summary import COUNTED_COLUMNS, Tally


class PredictionWriter:
    kind, description, suffix = "predictions", "Predicting shards", ".parquet"
    depends_on_earlier_shards = is_full = False

    def __init__(self, predictor: Predictor, tally: Tally) -> None:
        digests = [model.digest for model in predictor.models]
        self._schema, self._tally = prediction_schema(genres_of(predictor.models), predictor.explain), tally
        # With the columns, so that shards of another layout are not mixed with these.
        self.settings = repr(
            (digests, predictor.thresholds, self._schema.names, list(map(str, self._schema.types)))
        )

    def write_shard(self, draft: Path, batches: Iterable[PredictionBatch], shard: Path) -> bool:
        write_batches(draft, self._tally.passing(batches), self._schema)
        return True

    def count_finished(self, shard: Path) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            with pq.ParquetFile(shard) as file:
                table = file.read(list(COUNTED_COLUMNS))
        except (pa.ArrowException, OSError):
            raise GenrebenchError(f"{shard} is damaged; delete it and run the command again.") from None
        for row in table.group_by(list(COUNTED_COLUMNS)).aggregate([([], "count_all")]).to_pylist():
            self._tally.add(row, row["count_all"])

    def finish(self, folder: ShardFolder) -> None:
        """The shards have one schema from the start."""
