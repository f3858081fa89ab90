"""The steps of a `run` after its crawl."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from genrebench.api.build import build
from genrebench.api.evaluate import evaluate
from genrebench.api.predict import predict
from genrebench.api.run_folder import RunFolder
from genrebench.api.train import train
from genrebench.benchmark.evaluation.result import Evaluation
from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.io.crawlstore import CrawlInfo, read_crawl
from genrebench.io.files import replacing_file
from genrebench.io.readers.benchmark_folder import BenchmarkInfo, benchmark_info
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS, settled
from genrebench.labelling.auditing.labels import RUN_CRAWL, RUN_PREDICTIONS
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.models.model import SHIPPED, load_model

BENCHMARK, EVALUATION, MODEL = "benchmark", "evaluation.json", "palette.model"

_EVALUATION_FORMAT = 2  # with micro-F1, the labels' origins and the pages of the confusion matrix


@dataclass
class Steps:
    """Each step is skipped if its output was made from the same input."""

    folder: RunFolder
    method: str
    all_splits: bool
    seed: int
    jobs: int | None

    @property
    def crawl(self) -> Path:
        return self.folder.path / RUN_CRAWL

    @property
    def benchmark(self) -> Path:
        return self.folder.path / BENCHMARK

    def unlabelled(self) -> Iterator[Page]:
        return (page for page in read_crawl(self.crawl) if page.label is None)

    def build(self, crawl: CrawlInfo) -> BenchmarkInfo:
        def write(target: Path) -> None:
            say("Building the benchmark and checking its health.")
            build(self.crawl, target, seed=self.seed, jobs=self.jobs)

        verdicts = VerdictStore(self.benchmark / BENCHMARK_VERDICTS).read()
        # `build` adds to the other fields.
        judged = sorted({(v.id, *filter(None, v.opinion)) for v in settled(verdicts)})
        ingredients = (self._digests["labelled"], crawl.palette, crawl.mask, self.seed, judged)
        return benchmark_info(self.folder.make(BENCHMARK, ingredients, write))

    def evaluate(self, benchmark: BenchmarkInfo) -> Evaluation:
        stored = TypeAdapter(Evaluation)

        def write(target: Path) -> None:
            say("Evaluating in folds by site.")
            evaluation = evaluate(self.benchmark, method=self.method, seed=self.seed, jobs=self.jobs)
            with replacing_file(target) as draft:
                draft.write_bytes(stored.dump_json(evaluation, indent=2))

        path = self.folder.make(EVALUATION, (_EVALUATION_FORMAT, self._learning_from(benchmark)), write)
        try:
            return stored.validate_json(path.read_bytes())
        except ValidationError:
            raise InputError(f"{path} is damaged; delete it and run again.") from None

    def train(self, benchmark: BenchmarkInfo) -> Path:
        def write(target: Path) -> None:
            train(
                self.benchmark,
                target,
                unlabelled=self.unlabelled(),
                method=self.method,
                all_splits=self.all_splits,
                seed=self.seed,
                jobs=self.jobs,
            )

        ingredients = (self._learning_from(benchmark), self.all_splits, self._digests["unlabelled"])
        return self.folder.make(MODEL, ingredients, write)

    def predict(self, own_model: Path | None) -> Path:
        models = [load_model(model) for model in (own_model, *SHIPPED) if model]
        return self.folder.make(
            RUN_PREDICTIONS,
            (self._digests["unlabelled"], [model.digest for model in models]),
            lambda target: predict(self.unlabelled(), target, models=models, jobs=self.jobs),
        )

    def _learning_from(self, benchmark: BenchmarkInfo) -> object:
        return benchmark.digest, benchmark.palette, benchmark.mask, self.method, self.seed

    @cached_property
    def _digests(self) -> dict[str, str]:
        digests = {"labelled": hashlib.sha256(), "unlabelled": hashlib.sha256()}
        for page in read_crawl(self.crawl):
            digest = digests["unlabelled" if page.label is None else "labelled"]
            digest.update(
                ascii((page.id, page.url, page.site, page.label, page.source, page.evidence)).encode()
            )
            digest.update(page.html or b"")
        return {kind: digest.hexdigest() for kind, digest in digests.items()}
