"""The shards of `predict`: one Parquet file each."""

from collections.abc import Iterable
from pathlib import Path

from genrebench.core.errors import GenrebenchError
from genrebench.io.tables import write_batches
from genrebench.models.predictions import PredictionBatch, prediction_schema
from genrebench.models.predictor import Predictor
from genrebench.scale.summary import COUNTED_COLUMNS, Tally


class PredictionWriter:
    kind, description, suffix = "predictions", "Predicting shards", ".parquet"
    depends_on_earlier_shards = is_full = False

    def __init__(self, predictor: Predictor, tally: Tally) -> None:
        digests = [model.digest for model in predictor.models]
        self.settings = repr((digests, predictor.thresholds, predictor.explain))
        self._is_explained, self._tally = predictor.explain, tally

    def write_shard(self, draft: Path, batches: Iterable[PredictionBatch], shard: Path) -> bool:
        write_batches(draft, self._tally.passing(batches), prediction_schema(self._is_explained))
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
