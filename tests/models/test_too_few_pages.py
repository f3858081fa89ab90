"""No figure is shown that rests on too few held-out pages."""

import json
import re

import pytest

import genrebench
from genrebench.io.tables import write_rows
from genrebench.report.overview import Overview, write_overview
from tests.invented import as_rows, invented_pages

FIGURE = re.compile(r"\d%|\d\.\d{3}|\d points")
TWO_EACH = invented_pages(count=2)
ONE_IS_RARE = invented_pages(("shop", "forum"), count=12) + invented_pages(("blog",), count=2)


def saved(pages, path):
    write_rows(path, as_rows(pages))
    return path


@pytest.mark.parametrize("command", [("train", "-o", "m"), ("evaluate",)])
def test_two_pages_a_genre_give_no_figure_but_a_remedy(cli, tmp_path, command):
    printed = cli(*command, saved(TWO_EACH, tmp_path / "a.jsonl"), "--jobs", "1", cwd=tmp_path).stdout
    assert not FIGURE.search(printed) and "at least 10 of each genre" in printed


@pytest.mark.parametrize("command", [("train", "-o", "m"), ("evaluate",)])
def test_only_a_rare_genre_goes_without_figures(cli, tmp_path, command):
    printed = cli(*command, saved(ONE_IS_RARE, tmp_path / "a.jsonl"), "--jobs", "1", cwd=tmp_path).stdout
    rows = {line.split()[0]: line for line in printed.splitlines() if line}
    assert FIGURE.search(rows["shop"]) and not FIGURE.search(rows["blog"])
    assert "accuracy" in printed.lower() and "figures on blog." in printed


@pytest.mark.parametrize("method", ["multiview", "santini"])
def test_the_model_stores_no_such_score_and_promises_no_precision(method):
    model = genrebench.train(TWO_EACH, unlabelled=invented_pages(first=100), method=method, jobs=1)
    assert model.scores["held_out_accuracy"] is None
    assert not re.search(r"\d\.\d", json.dumps(model.scores) + model.note)
    with pytest.raises(genrebench.InputError, match="no measured precision"):
        genrebench.predict(TWO_EACH, models=model, precision=0.9)


def test_a_report_gives_no_such_figure(tmp_path):
    evaluation = genrebench.evaluate(TWO_EACH, jobs=1)
    report = write_overview(tmp_path / "r.html", Overview("A", evaluation=evaluation), "run").read_text(
        "utf-8"
    )
    assert "Macro-F1" not in report and "95% interval" not in report and "Too few pages" in report
