import csv
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import genrebench
from genrebench_crawler.recipes.recipe import load_recipe

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["santini7", "web-today"])
def test_each_list_that_vouches_was_sampled_and_the_manual_has_its_counts(name, tmp_path):
    verdicts = defaultdict(Counter)
    with (ROOT / "benchmarks/source_samples.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            verdicts[row["list"]][row["model_labelled_verdict"]] += 1
    manual = (ROOT / "docs/bundled-recipes.md").read_text("utf-8").splitlines()
    for source in load_recipe(genrebench.init(tmp_path, name).path).sources:
        if source.kind != "curlie" and not source.rule:
            yes, no, unclear = (verdicts[source.name][verdict] for verdict in ("yes", "no", "unclear"))
            assert yes / (yes + no) >= 0.85
            (line,) = (line for line in manual if line.startswith(f"| `{source.name}` |"))
            assert line.endswith(f"| {yes} | {no} | {unclear} | {yes / (yes + no):.0%} |")
