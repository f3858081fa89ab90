"""The accuracies that one method gets in one report, side by side, with how each was measured."""

from genrebench.benchmark.evaluation.precision import percent_range
from genrebench.benchmark.evaluation.result import Evaluation
from genrebench.benchmark.health.result import Health
from genrebench.models.methods import DEFAULT_METHOD
from genrebench.report.blocks import Block, Paragraph, Table

_HEADERS = ["Figure", "Method", "Accuracy", "95% interval", "Pages scored", "Measured"]
_WHY = (
    "The accuracies below can differ because they score different pages, after training on different "
    "pages; the fewer are scored, the more chance decides."
)


def accuracies_compared(evaluation: Evaluation | None, health: Health | None) -> list[Block]:
    """Nothing, if the report has only one."""
    rows: list[list[object]] = []
    if evaluation:
        protocol, interval = evaluation.protocol, percent_range(evaluation.accuracy_interval)
        how = f"On the whole benchmark, in {protocol.description}"
        rows.append(
            ["Headline", protocol.method, f"{evaluation.accuracy:.1%}", interval, evaluation.pages, how]
        )
    for test in (each for each in health.baselines if each.method == DEFAULT_METHOD) if health else ():
        interval = percent_range(test.accuracy_interval)
        how = f"On the test split alone, after training on the other {test.train_pages:,} pages"
        rows.append(["Baseline", test.method, f"{test.accuracy:.1%}", interval, test.test_pages, how])
    if health and health.accuracy is not None:
        how = "In the health check's own folds by site, to compare with single cues"
        rows.append(
            ["The whole page", DEFAULT_METHOD, f"{health.accuracy:.1%}", None, health.sampled_pages, how]
        )
    if len(rows) < 2:
        return []
    advice = (
        "Cite the headline, which scores every page. None includes co-training, and none holds for a crawl, "
        "where many pages fit no genre: an audit measures that."
        if evaluation
        else "To compare systems, cite the baseline on the test split."
    )
    return [
        Paragraph(f"{_WHY} {advice}"),
        Table(_HEADERS, rows, "Every accuracy of the model in this report"),
    ]
