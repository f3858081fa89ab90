"""Rebuild the shipped models and their cards: python -m scripts.train_models

Thresholds come from cross-validation on the model-labelled training pages of the random crawl.
The crawl's 300 evaluation pages and their sites take no part in training or in any choice.
"""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import StrictUndefined, Template

from benchmarks.random_crawl import judge_on_crawl
from genrebench.benchmark.evaluation.crossval import out_of_fold
from genrebench.core.palette import Genre, Palette
from genrebench.document.language import UNKNOWN
from genrebench.models.folds import make_folds
from genrebench.models.model import SHIPPED, SHIPPED_FOLDER, Model
from genrebench.models.multiview.classifier import MultiViewClassifier
from genrebench.models.precision import PrecisionCurve
from genrebench.models.training import TrainingPages, fit_model
from scripts.model_data import CRAWL, HOME_CORPUS, training_pages

HERE = Path(__file__).parent


def train_shipped(name: str, facts: dict[str, Any]) -> Model:
    palette = Palette(name, tuple(Genre(*genre) for genre in facts["genres"].items()))
    judged = sorted(training_pages(name), key=lambda item: not item.genres)
    pages = TrainingPages(
        palette,
        [item.page for item in judged if item.genres],
        [item.page for item in judged if not item.genres],
    )
    model = fit_model(MultiViewClassifier(), pages)

    examples = pages.examples()
    held_out = out_of_fold(MultiViewClassifier(), examples, make_folds(examples.labels, examples.sites, 10))
    right = np.array(
        [model.palette.names[b] in item.genres for b, item in zip(held_out.best, judged, strict=True)]
    )
    at_home = [item.corpus == HOME_CORPUS[name] for item in judged]
    crawled = [item.corpus == CRAWL and item.page.language in (*model.languages, UNKNOWN) for item in judged]
    model.scorer.curve = PrecisionCurve.measure(held_out.confidence[crawled], right[crawled])
    model.scorer.threshold = model.scorer.curve.threshold_for(facts["aimed_precision"]) or 1.0
    precision, coverage = judge_on_crawl(model)
    return replace(
        model,
        scores={
            "home_accuracy": float(right[at_home].mean()),
            "crawl_precision": precision,
            "crawl_coverage": coverage,
            "home_pages": sum(at_home),
            "model_labelled_pages": len(judged) - sum(at_home),
        },
    )


def main() -> None:
    palettes = tomllib.loads((HERE / "shipped_models.toml").read_text("utf-8"))
    card = Template((HERE / "model_card.md.j2").read_text("utf-8"), undefined=StrictUndefined)
    for name in SHIPPED:
        model = train_shipped(name, palettes[name])
        model.save(SHIPPED_FOLDER / f"{name}.model")
        text = card.render(model=model, corpus=HOME_CORPUS[name], **palettes[name])
        (SHIPPED_FOLDER / f"{name}.md").write_text(text + "\n", "utf-8")
        print(name, model.digest, f"threshold {model.threshold:.3f}", model.scores)


if __name__ == "__main__":
    main()
