"""`train --encoder`, with a real encoder from the Hub."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

import genrebench
from genrebench.core.page import Page
from genrebench.encoders.encoder import encode_objects
from genrebench.encoders.pretrained import PretrainedEncoder
from genrebench.io.tables import write_rows
from tests.commands import run_python
from tests.invented import as_rows, invented_pages

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FEW, FRESH = invented_pages(count=6), invented_pages(count=6, first=100)

pytestmark = pytest.mark.skipif(not find_spec("transformers"), reason="needs the extra `encoder`")


def test_a_kept_encoder_is_named_in_the_file_and_votes(cli, tmp_path):
    write_rows(tmp_path / "pages.jsonl", as_rows(FEW))
    cli("train", "pages.jsonl", "--encoder", ENCODER, "--keep-encoder", "-o", "m", cwd=tmp_path)
    model = genrebench.load_model(tmp_path / "m")
    assert len(model.scorer.views[-1].encoder.revision) == 40
    pages = [*FRESH, Page("empty", text="")]
    *rows, empty = genrebench.predict(pages, models=model, explain=True)
    assert [row["explanation"][-1]["vote"] for row in rows] == [page.label for page in FRESH]
    assert rows[0]["explanation"][-1]["view"] == "encoder" and empty["reason"] == "empty"


def test_a_kept_encoder_in_a_folder_must_stay_as_it_was(tmp_path):
    from huggingface_hub import hf_hub_download

    folder = tmp_path / "encoder"
    folder.mkdir()
    for name in ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(hf_hub_download(ENCODER, name), folder / name)
    genrebench.train(FEW, folder / "my.model", encoder=str(folder), keep_encoder=True)
    (folder / "notes.txt").write_text("No part of the encoder.")
    loading = ("-c", "import sys, genrebench; genrebench.load_model(sys.argv[1])", folder / "my.model")
    assert run_python(*loading).returncode == 0
    with (folder / "model.safetensors").open("r+b") as weights:
        weights.seek(50_000_000)
        weights.write(bytes(4096))
    assert f"trained with other content in {folder}" in run_python(*loading).stderr


def test_a_folder_does_not_pass_for_the_encoder_on_the_hub(tmp_path, monkeypatch):
    encoder = PretrainedEncoder("pretrained", 1, "someone/encoder", "a" * 40, 384)
    (tmp_path / encoder.source).mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(genrebench.InputError, match="hides the model's encoder"):
        encode_objects(FEW, encoder.views)


def test_by_default_it_only_teaches():
    model = genrebench.train(FEW, encoder=ENCODER, unlabelled=invented_pages(count=6, first=200))
    assert "taught" in model.note and not any(view.encoder.is_network for view in model.scorer.views)
    assert [row["best"] for row in genrebench.predict(FRESH, models=model)] == [page.label for page in FRESH]
    assert (model.scorer.weights != genrebench.train(FEW).scorer.weights).any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoder": ENCODER}, "add --unlabelled"),
        ({"keep_encoder": True}, "add --encoder"),
        ({"encoder": "not a name", "keep_encoder": True}, "could not be fetched"),
        ({"encoder": str(Path(__file__).parent), "keep_encoder": True}, "no text encoder"),
        ({"encoder": ENCODER, "method": "santini"}, "leave them out"),
    ],
)
def test_mistakes_are_refused_before_any_work(options, message):
    with pytest.raises(genrebench.InputError, match=message):
        genrebench.train(FEW, **options)
