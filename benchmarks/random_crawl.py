"""The shipped models on the 300 model-labelled pages of the random crawl, at their default thresholds."""

from functools import cache
from pathlib import Path
from typing import Any

import genrebench
from benchmarks.corpora import corpus, read_labels
from benchmarks.page_forms import FORMS, in_form
from genrebench.cli.output import print_table
from genrebench.core.page import Page
from genrebench.models.model import SHIPPED, Model

_TEXT_PALETTES = Path(__file__).parent.parent / "scripts/labels/evaluation/random-crawl-text-palettes.jsonl"


@cache
def crawl_labels() -> dict[str, dict[str, Any]]:
    """By page, the acceptable genres under each palette."""
    more = read_labels(_TEXT_PALETTES)
    return {page: more[page] | row for page, row in read_labels(corpus("random-crawl-labels")).items()}


@cache
def crawl_pages(form: int = 0) -> list[Page]:
    return [
        in_form(page, form) for page in genrebench.read(corpus("random-crawl")) if page.id in crawl_labels()
    ]


def judge_on_crawl(model: Model, form: int = 0) -> tuple[float, float]:
    """Precision and coverage. A label is right if it is among the page's acceptable genres."""
    rows = list(genrebench.predict(crawl_pages(form), models=model))
    right = [row["label"] in crawl_labels()[row["id"]][model.palette.name] for row in rows if row["label"]]
    return sum(right) / max(len(right), 1), len(right) / len(rows)


def main() -> None:
    rows = []
    for name in SHIPPED:
        results = (judge_on_crawl(genrebench.load_model(name), form) for form in FORMS.values())
        rows.append((name, *(f"{precision:.1%} on {coverage:.1%}" for precision, coverage in results)))
    print_table(("model", *FORMS), rows, "Precision, on so many of the pages")


if __name__ == "__main__":
    main()
