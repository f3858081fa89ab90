"""The command line as shells and scripts really use it."""

import json
import os
import subprocess
import sys

import pytest

from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows
from tests.benchmark.pages import collection


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.html").write_text("<title>Tea</title><p>Green or black?")
    for name, genres in (("a", ("blog", "faq")), ("pool1", ("x",)), ("pool2", ("y",))):
        rows = ({"html": page.html.decode(), "label": page.label} for page in collection(4, genres=genres))
        write_rows(f"{name}.jsonl", rows)
    return tmp_path


@pytest.mark.parametrize(
    "words",
    [
        "a.jsonl --unlabelled pool1.jsonl pool2.jsonl -o m --json",
        "-o m --unlabelled pool1.jsonl pool2.jsonl --json a.jsonl",
        "-o m --unlabelled pool1.jsonl --json a.jsonl",
        "--json -o m --unlabelled pool1.jsonl a.jsonl",
    ],
)
def test_every_match_of_a_pattern_belongs_to_its_option(cli, here, words):
    assert json.loads(cli("train", *words.split()).stdout)["pages"] == {"blog": 4, "faq": 4}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["predict", ""], "is no name"),
        (["predict", "page.html", "-o", "-"], "is no name"),
        (["predict", "page.html", "-o", "page.html/x.csv"], "page.html is a file"),
        (["predict", "page.html", "-o", "page.html/shards/"], "page.html is a file"),
        (["predict", "page.html", "-o", "a.jsonl"], "would be lost"),
        (["train", "a.jsonl", "-o", "page.html/model"], "page.html is a file"),
        (
            ["train", "--unlabelled", "pool1.jsonl", "pool2.jsonl", "a.jsonl", "-o", "m"],
            "put the input first",
        ),
        (["audit", "nothing"], "does not exist"),
    ],
)
def test_a_mistake_is_refused_before_the_work(cli, here, words, message):
    before = {path: path.read_bytes() for path in here.iterdir()}
    done = cli(*words, status=2)
    assert message in done.stderr and "Training" not in done.stderr
    assert {path: path.read_bytes() for path in here.iterdir()} == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe as an invalid argument")
def test_a_closed_pipe_ends_the_command_quietly(here):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        done = subprocess.run(
            [sys.executable, "-m", "genrebench", "predict", "page.html"],
            stdout=closed,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": ""},
        )
    assert (done.returncode, done.stderr) == (1, b"")


def test_build_takes_several_views_and_does_not_repeat_itself(cli, here):
    rows = ({"html": page.html.decode(), "label": page.label} for page in collection(1, genres="abcdefgh"))
    write_rows("thin.jsonl", rows)
    done = cli("build", "thin.jsonl", "--view", "set1", "set3", "-o", "b", "--no-health", "--json")
    assert {path.name for path in (here / "b/data").iterdir()} == {"default", "counts", "set1", "set3"}
    assert len(json.loads(done.stdout)["warnings"]) >= 8
    assert done.stderr.count("too few sites") == 3 and "5 more genres" in done.stderr


def test_a_negative_id_is_kept_in_csv_and_a_formula_is_not_run(cli, here):
    ids = ["-42", "-4+2", "'-42"]
    write_rows("ids.jsonl", ({"id": id, "text": "Tea"} for id in ids))
    cli("predict", "ids.jsonl", "-m", "ki04", "-o", "out.csv")
    lines = (here / "out.csv").read_text("utf-8").splitlines()[1:]
    assert [line.split(",")[0] for line in lines] == ["-42", "'-4+2", "''-42"]
    assert [row["id"] for row in read_rows("out.csv")] == ids


def test_texts_are_exported_in_an_ascii_locale(cli, here):
    write_rows("ru.jsonl", [{"html": collection(1)[0].html.decode(), "label": "\u0431\u043b\u043e\u0433"}])
    narrow = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    cli("build", "ru.jsonl", "-o", "b", "--export-text", "--view", "counts", "--no-health", env=narrow)
    (row,) = read_rows("b/texts/metadata.csv")
    assert (here / "b/texts" / row["file"]).is_file()
