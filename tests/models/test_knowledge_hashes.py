"""A model works only with the files that it was trained with. Tests alter them in a copy of the package."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import genrebench
from genrebench.io.tables import write_rows
from tests.invented import as_rows, invented_pages

PACKAGE = Path(genrebench.__file__).parent
STORED = Path(__file__).parent.parent / "stored"
PAGE = "<title>Mugs</title><p>A blue mug costs $9. Add it to your basket."

LOAD = """
import sys, genrebench
for model in sys.argv[1:]:
    try:
        print(genrebench.load_model(model) and "loaded")
    except genrebench.InputError as error:
        print(error)
"""


class Installation:
    def __init__(self, folder):
        self.folder, self.package = folder, folder / "genrebench"
        shutil.copytree(PACKAGE, self.package, ignore=shutil.ignore_patterns("*.nb?", "formats.model"))

    def run(self, *arguments):
        environment = os.environ | {"PYTHONPATH": str(self.folder)}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)

    def loading(self, *models):
        return self.run("-c", LOAD, *models).stdout.splitlines()

    def reorder(self, name, *arrays):
        path = self.package / "data" / name
        if not arrays:
            return np.save(path, np.load(path)[::-1])
        with np.load(path) as file:
            stored = dict(file)
        return np.savez(path, **stored | {array: stored[array][..., ::-1].copy() for array in arrays})

    def reorder_web_scores(self):
        self.reorder("web.npz", "roots", "units", "intercepts")


@pytest.fixture
def other(tmp_path):
    yield Installation(tmp_path / "other")
    shutil.rmtree(tmp_path / "other")  # 70 MB


def test_predict_refuses_reordered_web_scores(other):
    other.reorder_web_scores()
    (other.folder / "page.html").write_text(PAGE)
    done = other.run("-m", "genrebench", "predict", "page.html", "-m", STORED / "v3/user.model")
    assert (done.returncode, done.stdout) == (2, "")
    assert "web.npz" in done.stderr and "reinstall genrebench" in done.stderr


@pytest.mark.parametrize(
    ("file", "arrays", "refused", "unaffected"),
    [
        ("web.npz", ["roots"], ["modern", STORED / "v4/user.model"], STORED / "v2/tiny.model"),
        ("subword-lookup.npy", [], ["modern", STORED / "v4/user.model"], STORED / "v2/tiny.model"),
        ("subword-vectors.npz", ["packed"], ["registers"], STORED / "v4/user.model"),
        ("tagger.npz", ["weights"], [STORED / "v1/santini-method.model"], "modern"),
    ],
)
def test_a_file_stops_the_models_that_read_it_and_no_other(other, file, arrays, refused, unaffected):
    other.reorder(file, *arrays)
    *refusals, last = other.loading(*refused, unaffected)
    assert [file in refusal for refusal in refusals] == [True] * len(refused)
    assert last == "loaded"


def test_the_facets_count_but_not_their_line_ends(other):
    facets, model = other.package / "encoders/santini/facets.toml", STORED / "v3/user-santini.model"
    facets.write_text(facets.read_text("utf-8"), "utf-8", newline="\r\n")
    assert other.loading(model) == ["loaded"]
    facets.write_text(facets.read_text("utf-8").replace(" because ", " "), "utf-8")
    assert "facets.toml" in other.loading(model)[0]


def test_a_missing_file_is_not_blamed_on_the_model(other):
    (other.package / "data/web.npz").unlink()
    (refusal,) = other.loading("modern")
    assert "web.npz, which cannot be read" in refusal and "reinstall genrebench" in refusal


def test_a_new_model_records_what_was_on_disk(other):
    other.reorder_web_scores()
    write_rows(other.folder / "pages.jsonl", as_rows(invented_pages(("shop", "blog"), 4)))
    other.run("-m", "genrebench", "train", "pages.jsonl", "-o", "theirs.model", "--jobs", 1)
    assert other.loading("theirs.model") == ["loaded"]
    with pytest.raises(genrebench.InputError, match=r"web\.npz.*put back what it was trained with"):
        genrebench.load_model(other.folder / "theirs.model")


def test_a_model_that_is_sent_to_a_worker_is_checked_there(other):
    other.reorder_web_scores()
    (other.folder / "sent").write_bytes(pickle.dumps(genrebench.load_model("modern")))
    code = "import pickle, genrebench; list(genrebench.predict([%r], models=pickle.load(open('sent', 'rb'))))"
    assert "was trained with other content" in other.run("-c", code % PAGE.encode()).stderr


def test_a_file_that_changes_after_the_check_is_not_read(other):
    code = f"""
import genrebench
model = genrebench.load_model("modern")
open("genrebench/data/web.npz", "ab").write(b"more")
list(genrebench.predict([{PAGE.encode()!r}], models=model))
"""
    assert "web.npz changed while this program ran" in other.run("-c", code).stderr


@pytest.mark.parametrize("model", ["registers", STORED / "v4/user.model", STORED / "v3/user-santini.model"])
def test_a_model_records_every_shipped_file_that_predicting_opens(model):
    code = f"""
import json, sys
opened = set()
sys.addaudithook(lambda event, arguments: event == "open" and opened.add(str(arguments[0])))
import genrebench
model = genrebench.load_model(sys.argv[1])
page = genrebench.Page("a", {PAGE.encode()!r}, url="https://shop.example/mug")
assert next(iter(genrebench.predict([page], models=model, explain=True, jobs=1)))["best"]
print(json.dumps([sorted(opened), sorted(model.knowledge)]))
"""
    done = subprocess.run([sys.executable, "-c", code, str(model)], capture_output=True, check=True)
    opened, recorded = json.loads(done.stdout)
    shipped = {path for path in map(Path, opened) if PACKAGE in path.parents}
    data = [path for path in shipped if "__pycache__" not in path.parts]
    assert sorted(path.name for path in data if path.suffix not in (".py", ".model")) == recorded
