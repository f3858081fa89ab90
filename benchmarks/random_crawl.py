"""The shipped models on the 300 model-labelled pages of the random crawl, at their default thresholds."""

import genrebench
from benchmarks.corpora import corpus, read_labels
from genrebench.cli.output import print_table
from genrebench.models.model import SHIPPED, Model


def judge_on_crawl(model: Model) -> tuple[float, float]:
    """Precision and coverage. A label is right if it is among the page's acceptable genres."""
    labels = read_labels(corpus("random-crawl-labels"))
    acceptable = {page: row[model.palette.name] for page, row in labels.items()}
    pages = [page for page in genrebench.read(corpus("random-crawl")) if page.id in acceptable]
    rows = list(genrebench.predict(pages, models=model))
    right = [row["label"] in acceptable[row["id"]] for row in rows if row["label"]]
    return sum(right) / len(right), len(right) / len(rows)


def main() -> None:
    results = [(name, *judge_on_crawl(genrebench.load_model(name))) for name in SHIPPED]
    print_table(
        ("model", "precision", "pages labelled"), [(n, f"{p:.1%}", f"{c:.1%}") for n, p, c in results]
    )


if __name__ == "__main__":
    main()
