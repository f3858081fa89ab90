"""`run`: from a recipe to a benchmark, a model, predictions and one report."""

from dataclasses import dataclass
from pathlib import Path

from genrebench.api.crawl import crawl
from genrebench.api.run_folder import open_run
from genrebench.api.run_steps import EVALUATION, MODEL, SHARES, Steps
from genrebench.benchmark.evaluation.palettes import PaletteComparison
from genrebench.benchmark.evaluation.precision import PaletteAudit
from genrebench.benchmark.evaluation.result import Evaluation
from genrebench.benchmark.health.result import stored_health
from genrebench.io.crawlstore import CrawlInfo
from genrebench.io.crawlstore.info import UNLABELLED
from genrebench.io.files import StrPath
from genrebench.io.outputs.kinds import REPORT_FILE
from genrebench.io.readers.benchmark_folder import BenchmarkInfo, read_benchmark
from genrebench.io.readers.predictions import read_predictions
from genrebench.labelling.auditing.judged import AuditedLabels
from genrebench.labelling.auditing.labels import RUN_PREDICTIONS, open_labels
from genrebench.labelling.auditing.reports import audit_of_benchmark
from genrebench.labelling.auditing.result import summarise
from genrebench.labelling.auditing.sample import draw_sample
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.models.methods import DEFAULT_METHOD, scorer_type
from genrebench.models.model import SHIPPED, load_model
from genrebench.report.examples import labelled_examples, predicted_examples
from genrebench.report.overview import Overview, write_overview
from genrebench.shares.result import Comparison
from genrebench_crawler.recipes.recipe import Recipe, load_recipe


@dataclass
class Run:
    """What a run made. A step that the crawl's pages did not allow is None, and `notices` says why."""

    folder: Path
    report: Path
    crawl: CrawlInfo
    notices: list[str]
    benchmark: BenchmarkInfo | None = None
    evaluation: Evaluation | None = None
    model: Path | None = None
    predictions: Path | None = None
    comparison: PaletteComparison | None = None
    audits: list[PaletteAudit] | None = None
    shares: Comparison | None = None


def run(
    recipe: Recipe | StrPath,
    output: StrPath,
    *,
    method: str = DEFAULT_METHOD,
    all_splits: bool = False,
    notice: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Run:
    """Crawl, build, evaluate, train, predict and compare the unlabelled pages, and write `report.html`.

    The same call again resumes, and redoes only the steps whose input changed. A `notice` heads the report.
    """
    recipe = recipe if isinstance(recipe, Recipe) else load_recipe(recipe)
    recipe.check_ready()
    scorer_type(method)  # a misspelt name must not wait for the end of the crawl
    with open_run(output) as folder:
        steps = Steps(folder, method, all_splits, seed, jobs)
        info = crawl(recipe, steps.crawl)
        result = Run(folder.path, folder.path / REPORT_FILE, info, [notice] if notice else [])
        _learn(result, steps)
        _label(result, steps)
        made = {
            EVALUATION: result.evaluation,
            MODEL: result.model,
            RUN_PREDICTIONS: result.predictions,
            SHARES: result.shares,
        }
        folder.discard(name for name, outcome in made.items() if outcome is None)
        write_overview(result.report, _overview(result, steps), "run")
    return result


def _learn(result: Run, steps: Steps) -> None:
    genres = result.crawl.palette.names
    if empty := [genre for genre in genres if not result.crawl.kept.get(genre)]:
        result.notices.append(f"The crawl found no page of {', '.join(empty)}; check the recipe's sources.")
    if len(empty) < len(genres):
        result.benchmark = steps.build(result.crawl)
    if not result.benchmark or len(result.benchmark.palette.genres) < 2:
        result.notices.append("No model was trained or evaluated, as that needs pages of two genres.")
        return
    health = stored_health(result.benchmark)
    if health and all(spread.sites < 2 for spread in health.genres):
        result.notices.append("Accuracy was not measured, as each genre has only one site; add sites.")
    else:
        result.evaluation = steps.evaluate(result.benchmark)
    if not steps.all_splits and (untaught := _only_in_test(result.benchmark)):
        steps.all_splits = True
        result.notices.append(
            f"Only the test split has pages of {', '.join(untaught)}, so the model was trained on that split "
            "too; do not score it there."
        )
    result.model = steps.train(result.benchmark)


def _only_in_test(benchmark: BenchmarkInfo) -> list[str]:
    others = [pages for split, pages in benchmark.pages.items() if split != "test"]
    return [genre for genre in benchmark.palette.names if not any(pages.get(genre) for pages in others)]


def _label(result: Run, steps: Steps) -> None:
    if not result.crawl.kept.get(UNLABELLED):
        result.notices.append(
            "Nothing was predicted, as no page is unlabelled; add a source without a genre."
        )
        return
    models = [load_model(model) for model in (result.model, *SHIPPED) if model]
    result.predictions = steps.predict(models)
    labels = open_labels(result.predictions)
    store = VerdictStore(labels.verdict_file)
    verdicts = store.read()
    sample = draw_sample(labels.read(), verdicts, per_genre=0)
    result.comparison = sample.comparison
    if verdicts:
        audited = AuditedLabels(sample)
        result.audits = summarise(audited, verdicts, store.path).palettes
        if store.is_writable():  # `predict --precision` needs the new model's confidences
            store.restate(audited.restatements([verdict for verdict in verdicts if verdict.model]))
    result.shares = steps.compare(result.crawl, models, store)


def _overview(result: Run, steps: Steps) -> Overview:
    examples = [labelled_examples(read_benchmark(steps.benchmark))] if result.benchmark else []
    if result.predictions and result.comparison:
        first = result.comparison.palettes[0].palette
        rows = (row for row in read_predictions(result.predictions) if row.palette == first)
        examples.append(predicted_examples(rows, steps.unlabelled()))
    return Overview(
        title=result.crawl.palette.name,
        notices=result.notices,
        crawl=result.crawl,
        benchmark=result.benchmark,
        pages=read_benchmark(steps.benchmark) if result.benchmark else (),
        evaluation=result.evaluation,
        training=load_model(result.model).note if result.model else "",
        comparison=result.comparison,
        shares=result.shares,
        audits=result.audits or (),
        label_audits=audit_of_benchmark(steps.benchmark) if result.benchmark else (),
        examples=examples,
    )
