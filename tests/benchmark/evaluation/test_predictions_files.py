import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import genrebench
from genrebench.cli import make_app
from genrebench.core.errors import InputError
from genrebench.io.tables import write_rows
from tests.invented import as_rows, invented_pages

TEST = [replace(page, split="test") for page in invented_pages(count=4)]
GOLD = [page.label for page in TEST]
THIRD = ["blog"] * 12
TWO_THIRDS = ["blog" if label == "forum" else label for label in GOLD]


@pytest.fixture
def table(tmp_path):
    def write(name="theirs.csv", copies=1, **columns):
        cells = zip([page.id for page in TEST] * copies, *columns.values(), strict=True)
        lines = [";".join(map(str, row)) for row in [("id", *columns), *cells]]
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
        return tmp_path / name

    return write


def evaluate(*files, **options):
    return genrebench.evaluate(TEST, predictions=files, jobs=1, **options)


@pytest.mark.parametrize(
    ("columns", "used"),
    [
        ({"label": GOLD, "predicted_label": THIRD}, "predicted_label"),
        ({"label": GOLD, "PredictedLabel": THIRD, "pred_time": [0.25] * 12}, "predictedlabel"),
        ({"y_true": GOLD, "y_pred": THIRD}, "y_pred"),
        ({"gold_label": GOLD, "label": THIRD}, "label"),
        ({"gold": GOLD, "bert": THIRD}, "bert"),
        ({"label": GOLD, "best": THIRD, "best_labels": THIRD}, "best"),
        ({"genre": [0.0] * 12, "note": ["x"] * 12}, "genre"),
    ],
)
def test_the_answers_are_scored_and_not_the_gold_labels(table, columns, used):
    result = evaluate(table(**columns))
    assert (result.accuracy, result.protocol.predictions[0].column) == (1 / 3, used)


@pytest.mark.parametrize(
    "columns",
    [
        {"label": GOLD, "output": THIRD},
        {"label": GOLD, "model": THIRD},
        {"label": GOLD, "output": ["LABEL_0"] * 12},
        {"label": TWO_THIRDS, "genre": THIRD},
        {"svm_pred": TWO_THIRDS, "bert_pred": THIRD},
    ],
)
def test_two_columns_that_could_be_meant_are_refused(table, columns):
    first, second = columns
    with pytest.raises(InputError, match=f"could be '{first}' or '{second}'.*--column"):
        evaluate(table(**columns))
    assert evaluate(table(**columns), columns=second.upper(), mapping={"LABEL_0": "blog"}).accuracy == 1 / 3


def test_columns_side_by_side_are_compared(table):
    path = table(svm=TWO_THIRDS, bert=THIRD, bert_confidence=[0.5] * 12, confidence=[0.9] * 12)
    result = evaluate(path, columns=["svm", "bert"])
    bert = result.comparison[f"{path} (bert)"]
    assert (result.accuracy, result.calibration_error) == (2 / 3, None)
    assert (bert.accuracy, bert.calibration_error) == pytest.approx((1 / 3, 1 / 6))
    with pytest.raises(InputError, match="did you mean 'bert'"):
        evaluate(path, columns="berts")


def test_the_command_scores_every_file_and_names_its_column(table, tmp_path):
    write_rows(tmp_path / "pages.jsonl", ({**row, "split": "test"} for row in as_rows(TEST)))
    first, second = table("a.csv", label=GOLD), table("b.csv", label=GOLD, predicted_label=THIRD)
    words = [
        "evaluate",
        tmp_path / "pages.jsonl",
        "--jobs",
        1,
        "--predictions",
        first,
        "--predictions",
        second,
    ]
    printed, as_json = (
        CliRunner().invoke(make_app(), [*map(str, words), *more]) for more in ([], ["--json"])
    )
    assert f"{second}: scored the column 'predicted_label'." in printed.stdout
    result = json.loads(as_json.stdout)
    difference = result["comparison"][str(second)]["difference"]
    assert (result["accuracy"], difference["gain"]) == pytest.approx((1, 2 / 3))
    assert difference["p_value"] == pytest.approx(2 / 2**8, abs=0.005)  # eight sites, all one way


def test_each_palette_of_the_benchmarks_genres_is_a_system(table, capsys):
    palettes = [name for name in ("other", "rough", "pages") for _ in TEST]
    path = table(copies=3, palette=palettes, best=["poem"] * 12 + THIRD + TWO_THIRDS)
    result = evaluate(path)
    assert (result.protocol.predictions[0].system, result.accuracy) == (f"{path} (pages)", 2 / 3)
    assert {name: each.accuracy for name, each in result.comparison.items()} == {f"{path} (rough)": 1 / 3}
    assert f"Not scored: {path} (other)" in capsys.readouterr().err
    with pytest.raises(InputError, match="different rows for page"):
        evaluate(table(copies=2, best=THIRD + TWO_THIRDS))


def test_two_models_of_one_palette_are_compared(table):
    path = table(copies=2, palette=["pages"] * 24, model=["a1"] * 12 + ["b2"] * 12, best=THIRD + GOLD)
    assert evaluate(path).comparison[f"{path} (b2)"].accuracy == 1


@pytest.mark.parametrize("half", ["0.5", "0,5", "50%", "50,0 %"])
@pytest.mark.parametrize("gap", ["n/a", "NaN", "", "#DIV/0!"])
def test_calibration_counts_every_stated_confidence(table, half, gap):
    result = evaluate(table(prediction=GOLD, confidence=[gap] + [half] * 11))
    assert (result.calibration_error, result.calibration[0].pages) == (0.5, 11)


def test_a_confidence_that_is_no_probability_is_named(table, capsys):
    result = evaluate(table(prediction=["n/a", *GOLD[1:]], confidence=[0.5] * 2 + [87] * 10))
    assert (result.accuracy, result.calibration_error) == (11 / 12, None)
    assert "a confidence of 87 is no probability" in capsys.readouterr().err


@pytest.mark.parametrize(
    "words",
    [
        "evaluate pages --test a --test b",
        "evaluate pages --compare=santini --compare multiview",
        "predict pages -o a.csv --output b.csv",
        "predict pages --verdicts a.csv --verdicts b.csv",
        "analyze core pages -o a -o b",
    ],
)
def test_no_option_silently_loses_its_first_value(words):
    done = CliRunner().invoke(make_app(), words)
    assert done.exit_code == 2 and "given 2 times" in done.stderr


def test_a_genre_has_one_new_name():
    done = CliRunner().invoke(make_app(), "evaluate pages --map a=b --map a=c")
    assert "renames 'a' twice" in str(done.exception)
