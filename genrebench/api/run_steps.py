"""The steps of a `run` after its crawl."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from genrebench.api.build import build
from genrebench.api.compare import compare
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
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS
from genrebench.labelling.auditing.labels import RUN_CRAWL, RUN_PREDICTIONS
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.ledger.verdicts import settled
from genrebench.models.model import Model
from genrebench.shares.result import Comparison

T = TypeVar("T")

BENCHMARK, EVALUATION, MODEL, SHARES = "benchmark", "evaluation.json", "palette.model", "shares.json"

_EVALUATION_FORMAT = 4  # it flags figures from too few pages
_SHARES_FORMAT = 2  # without shares of pages that a model cannot judge
_MOST_PAGES_COMPARED = 20_000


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
        judged = sorted({(v.id, v.verdict, *filter(None, [v.correct_label])) for v in settled(verdicts)})
        ingredients = (self._digests["labelled"], crawl.palette, crawl.mask, self.seed, judged)
        return benchmark_info(self.folder.make(BENCHMARK, ingredients, write))

    def evaluate(self, benchmark: BenchmarkInfo) -> Evaluation:
        def work() -> Evaluation:
            say("Evaluating in folds by site.")
            return evaluate(self.benchmark, method=self.method, seed=self.seed, jobs=self.jobs)

        return self._stored(
            EVALUATION, Evaluation, (_EVALUATION_FORMAT, self._learning_from(benchmark)), work
        )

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

    def predict(self, models: list[Model]) -> Path:
        return self.folder.make(
            RUN_PREDICTIONS,
            (self._digests["unlabelled"], [model.digest for model in models]),
            lambda target: predict(self.unlabelled(), target, models=models, jobs=self.jobs),
        )

    def compare(self, crawl: CrawlInfo, models: list[Model], verdicts: VerdictStore) -> Comparison:
        """The unlabelled pages, by source if they have several."""
        sources = [source for source in crawl.sources if source.kept and not (source.genre or source.rule)]
        judged = verdicts.read()

        def work() -> Comparison:
            return compare(
                {"unlabelled pages": self.unlabelled()},
                models=models,
                by="source" if len(sources) > 1 else None,
                verdicts=verdicts.path if judged else (),
                sample=_MOST_PAGES_COMPARED,
                seed=self.seed,
                jobs=self.jobs,
            )

        ingredients = (self._digests["unlabelled"], [model.digest for model in models], judged, self.seed)
        return self._stored(SHARES, Comparison, (_SHARES_FORMAT, ingredients), work)

    def _stored(self, name: str, kind: type[T], ingredients: object, work: Callable[[], T]) -> T:
        """The result of some work, which the folder keeps as JSON."""
        adapter = TypeAdapter(kind)

        def write(target: Path) -> None:
            result = work()
            with replacing_file(target) as draft:
                draft.write_bytes(adapter.dump_json(result, indent=2))

        path = self.folder.make(name, ingredients, write)
        try:
            return adapter.validate_json(path.read_bytes())
        except ValidationError:
            raise InputError(f"{path} is damaged; delete it and run again.") from None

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
