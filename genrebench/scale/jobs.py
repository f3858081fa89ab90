"""Run a prediction over any inputs, on this machine or on a cluster."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch
from genrebench.core.progress import say, track
from genrebench.io.files import StrPath
from genrebench.io.readers.reading import Reading
from genrebench.io.tables import write_batches
from genrebench.models.predictions import PredictionBatch, prediction_schema
from genrebench.models.predictor import Predictor
from genrebench.scale.predicting import predict_batches
from genrebench.scale.shards import Shard, ShardEnd, can_be_sharded, plan_shards, work_for
from genrebench.scale.summary import Tally
from genrebench.scale.workers import core_count

_BYTES_WORTH_A_SHARD = 2 * 2**20


@dataclass(frozen=True)
class Job:
    predictor: Predictor
    reading: Reading
    jobs: int | None
    cluster: str | None

    def batches(self) -> Iterator[PredictionBatch]:
        """The predictions, in the order of the input."""
        if not self.cluster and not can_be_sharded(self.reading):
            batches: Iterable[PageBatch] = self.reading.batches()
            if all(
                isinstance(item, bytes) or (isinstance(item, Page) and item.html)
                for item in self.reading.inputs
            ):
                batches = list(batches)  # this copies no page, and lets workers inherit them
            yield from predict_batches(self.predictor, batches, self.jobs)
            return
        is_one_core = not self.cluster and (self.jobs or core_count()) == 1
        for result in self._predict(
            plan_shards(self.reading, math.inf if is_one_core else _BYTES_WORTH_A_SHARD)
        ):
            if isinstance(result, ShardEnd):
                result.report_to(self.reading)
            else:
                yield result

    def fill_folder(self, output: StrPath, tally: Tally) -> tuple[int, int]:
        """Write the shards that are missing. Returns how many were written, and how many were there."""
        from genrebench.scale.folder import open_shard_folder

        predictor = self.predictor
        settings = repr(
            ([model.digest for model in predictor.models], predictor.thresholds, predictor.explain)
        )
        with open_shard_folder(output, list(plan_shards(self.reading)), settings) as folder:
            if folder.finished:
                say(f"Shards in {output}: {folder.finished:,} finished, {len(folder.unfinished):,} to do.")
            results, ends = self._predict(folder.unfinished), list[ShardEnd]()
            for _ in track(folder.unfinished, "Predicting shards"):
                write_batches(
                    folder.draft, _until_shard_end(results, ends), prediction_schema(predictor.explain)
                )
                folder.keep_draft(end := ends.pop())
                end.report_to(self.reading)
            next(results, None)  # lets it stop the workers, and raise what it found wrong with the whole job
            folder.count_into(tally)
        return len(folder.unfinished), folder.finished

    def _predict(self, shards: Iterable[Shard]) -> Iterator[PredictionBatch | ShardEnd]:
        if self.cluster:
            from genrebench.scale.cluster import predict_on_cluster

            return predict_on_cluster(self.predictor, list(shards), self.cluster)
        return predict_batches(self.predictor, work_for(shards, self.jobs or core_count()), self.jobs)


def _until_shard_end(
    results: Iterator[PredictionBatch | ShardEnd], ends: list[ShardEnd]
) -> Iterator[PredictionBatch]:
    for result in results:
        if isinstance(result, ShardEnd):
            ends.append(result)
            return
        yield result
