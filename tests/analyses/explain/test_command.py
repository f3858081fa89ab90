import csv
import json
import random

import pytest
from typer.testing import CliRunner

import genrebench
from genrebench.analyses.explain.catalogue import NAMES
from genrebench.analyses.explain.classifiers import CLASSIFIERS
from genrebench.cli import make_app
from tests.commands import run_python

HOSTILE = "=<script>alert(1)</script>"
SENTENCES = {
    "news": [
        "Officials in Geneva said on Monday that exports rose by 12 percent.",
        "The Treasury announced a review, according to Helen Clark.",
        "Police reported that 40 people left Boston on Friday.",
        "Analysts at Morgan Stanley confirmed the acquisition.",
    ],
    HOSTILE: [
        "I love my new kettle (it is really quiet)!",
        "I think you should buy it.",
        "My only complaint is that I hate the lid.",
        "Would I use it again? I would!",
    ],
}


def write_texts(path, size, seed, swap=False):
    draw = random.Random(seed)
    genres = list(SENTENCES)
    rows = [
        {
            "id": f"{seed}-{genre}-{number}",
            "label": genres[genres.index(genre) - swap],
            "group": f"{seed}-{number % 3}",  # few groups make few folds
            "text": " ".join(draw.choices(sentences, k=draw.randint(4, 9))),
        }
        for genre, sentences in SENTENCES.items()
        for number in range(size)
    ]
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    return path


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def run(parse, tmp_path_factory):
    """The test input has its labels swapped, so a model that saw none of it gets all of it wrong."""
    pytest.importorskip("xgboost")
    folder = tmp_path_factory.mktemp("explain")
    train, test = write_texts(folder / "a.jsonl", 8, 0), write_texts(folder / "b.jsonl", 3, 1, swap=True)
    words = ["analyze", "explain", train, "--test", test, "-o", folder / "out", "--jobs", 1]
    with pytest.MonkeyPatch.context() as patch:  # forests of full size would be most of the time
        patch.setattr(CLASSIFIERS["Random forest"].estimator, "n_estimators", 5)
        done = CliRunner().invoke(make_app(), list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return folder / "out", done, json.loads((folder / "out" / "result.json").read_text("utf-8"))


def test_the_features_tell_the_genres_apart_and_length_does_not(run):
    _, done, result = run
    assert result["accuracy"] == result["selected_accuracy"] == 1
    assert result["length_accuracy"] < 0.9
    assert result["transfer_accuracy"] == 0
    assert "Length alone" in done.stdout


def test_weights_point_to_the_genre_that_has_the_feature(run):
    for genre in SENTENCES:
        strongest = next(row for row in run[2]["weights"] if row["genre"] == genre)
        assert strongest["weight"] > 0
        assert strongest["mean"] > strongest["mean_of_other_genres"]


def test_the_tables_are_complete(run):
    folder = run[0]
    sizes = {
        "classifiers": 17,
        "tuned": 7,
        "groups": 13 * 7,
        "typology": 153,
        "features": 16,
        "test_features": 6,
    }
    assert {name: len(read_table(folder / f"{name}.csv")) for name in sizes} == sizes
    assert set(NAMES) < set(read_table(folder / "features.csv")[0])
    curves, selected = read_table(folder / "curves.csv"), read_table(folder / "selected.csv")
    assert len({row["method"] for row in curves}) == 16
    assert {row["added"] for row in curves} == {row["feature"] for row in selected}


def test_a_label_stays_text(run):
    report = (run[0] / "report.html").read_text("utf-8")
    assert "&lt;script&gt;alert" in report
    assert "<script" not in report
    assert {row["genre"] for row in read_table(run[0] / "weights.csv")} == {"news", f"'{HOSTILE}"}


def test_a_collection_in_another_language_is_refused(parse, tmp_path):
    german = "Die Regierung hat am Montag beschlossen, dass die Steuern im nächsten Jahr nicht erhöht werden."
    pages = [
        genrebench.Page(f"{label}{n}", text=f"{german} {n}", label=label) for label in "ab" for n in range(3)
    ]
    with pytest.raises(genrebench.InputError, match=r"6 of the 6 texts .* not in English"):
        genrebench.analyze_explain(pages, tmp_path / "out")


@pytest.mark.parametrize(
    ("missing", "remedy"),
    [("spacy", 'pip install ".[explain]"'), ("en_core_web_sm", "spacy download en_core_web_sm")],
)
def test_without_spacy_or_its_model_the_command_says_how_to_install_them(tmp_path, missing, remedy):
    program = f"import sys; sys.modules[{missing!r}] = None; from genrebench.cli import main; main()"
    arguments = ["analyze", "explain", write_texts(tmp_path / "a.jsonl", 8, 0), "-o", tmp_path / "out"]
    done = run_python("-c", program, *arguments)
    assert done.returncode == 1
    assert remedy in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()
