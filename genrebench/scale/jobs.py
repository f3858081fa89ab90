"""Run a step, such as a `Predictor`, over any inputs, on this machine or on a cluster."""

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch
from genrebench.core.progress import say, track
from genrebench.io.files import StrPath
from genrebench.io.readers.reading import Reading
from genrebench.scale.folder import ShardWriter, open_shard_folder
from genrebench.scale.predicting import Step, predict_batches
from genrebench.scale.shards import Shard, ShardEnd, can_be_sharded, in_workers, plan_shards, work_for
from genrebench.scale.workers import core_count
from genrebench.scale.workers.mapping import Work

_BYTES_WORTH_A_SHARD = 2 * 2**20


@dataclass(frozen=True)
class Job:
    step: Step
    reading: Reading
    jobs: int | None
    cluster: str | None
    always_in_workers: bool = False  # for a step that might hang even on a few small pages

    def batches(self) -> Generator[Any, None, None]:
        """The step's result for each batch, in the order of the input."""
        if not self.cluster and not can_be_sharded(self.reading):
            batches: Iterable[PageBatch] = self.reading.batches()
            if all(
                isinstance(item, bytes) or (isinstance(item, Page) and item.html)
                for item in self.reading.inputs
            ):
                batches = list(batches)  # this copies no page, and lets workers inherit them
            yield from self._on_this_machine(batches)
            return
        is_one_core = not self.cluster and (self.jobs or core_count()) == 1
        for result in self._results(
            plan_shards(self.reading, math.inf if is_one_core else _BYTES_WORTH_A_SHARD)
        ):
            if isinstance(result, ShardEnd):
                result.report_to(self.reading)
            else:
                yield result

    def fill_folder(self, output: StrPath, writer: ShardWriter) -> tuple[int, int]:
        """Write the shards that are missing. Returns how many were written, and how many were there."""
        with open_shard_folder(output, list(plan_shards(self.reading)), writer) as folder:
            for file in folder.finished:
                writer.count_finished(file)
            unfinished, written = [] if writer.is_full else folder.unfinished, 0
            if folder.finished:
                say(f"Shards in {output}: {len(folder.finished):,} finished, {len(unfinished):,} to do.")
            with closing(self._results(unfinished)) as results:
                for shard in track(unfinished, writer.description):
                    ends: list[ShardEnd] = []
                    of_shard = _until_shard_end(results, ends)
                    is_shown = writer.write_shard(folder.draft, of_shard, folder.files[shard])
                    end = ends[0] if ends else ShardEnd(shard)  # a writer that is full stops reading
                    folder.keep_draft(end, is_shown)
                    end.report_to(self.reading)
                    written += 1
                    if writer.is_full:
                        break
                else:
                    next(results, None)  # lets it raise what it found wrong with the whole job
            writer.finish(folder)
        return written, len(folder.finished)

    def _results(self, shards: Iterable[Shard]) -> Generator[Any, None, None]:
        if self.cluster:
            from genrebench.scale.cluster import run_on_cluster

            yield from run_on_cluster(self.step, list(shards), self.cluster)
        else:
            yield from self._on_this_machine(work_for(shards, self.jobs or core_count()))

    def _on_this_machine(self, work: Iterable[Work]) -> Iterator[Any]:
        return predict_batches(self.step, in_workers(work) if self.always_in_workers else work, self.jobs)


def _until_shard_end(results: Iterator[Any], ends: list[ShardEnd]) -> Iterator[Any]:
    for result in results:
        if isinstance(result, ShardEnd):
            ends.append(result)
            return
        yield result
