"""Run a prediction shard by shard, on this machine or on a cluster."""

from collections.abc import Iterator
from dataclasses import dataclass

from genrebench.core.progress import say, track
from genrebench.io.files import StrPath
from genrebench.io.readers.reading import Reading
from genrebench.io.tables import Row, write_rows
from genrebench.models.predictions import Predictor
from genrebench.scale.cluster import predict_on_cluster, rows_in
from genrebench.scale.folder import open_shard_folder
from genrebench.scale.shards import ShardResult, plan_shards, predict_shards
from genrebench.scale.summary import Tally


@dataclass(frozen=True)
class ShardedJob:
    predictor: Predictor
    reading: Reading
    jobs: int | None
    cluster: str | None

    def fill_folder(self, output: StrPath, tally: Tally) -> tuple[int, int]:
        """Write the shards that are missing. Returns how many were written, and how many were there."""
        predictor = self.predictor
        settings = repr(
            ([model.digest for model in predictor.models], predictor.thresholds, predictor.explain)
        )
        with open_shard_folder(output, plan_shards(self.reading), settings) as folder:
            shards = folder.unfinished
            if folder.finished:
                say(f"Shards in {output}: {folder.finished:,} finished, {len(shards):,} to do.")
            if self.cluster:
                for result, parquet in predict_on_cluster(self.predictor, shards, self.cluster):
                    with folder.writing(result) as draft:
                        draft.write_bytes(parquet)
                    self._note(result)
            elif shards:
                predicted = predict_shards(self.predictor, shards, self.jobs)
                for result, rows in track(predicted, "Predicting shards", len(shards)):
                    with folder.writing(result) as draft:
                        write_rows(draft, rows, self.predictor.schema())
                    self._note(result)
            folder.count_into(tally)
        return len(shards), folder.finished

    def rows_from_cluster(self) -> Iterator[Row]:
        assert self.cluster
        for result, parquet in predict_on_cluster(self.predictor, plan_shards(self.reading), self.cluster):
            yield from rows_in(parquet)
            self._note(result)

    def _note(self, result: ShardResult) -> None:
        self.reading.skipped += result.skipped
        self.reading.damage += result.damage
