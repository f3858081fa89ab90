import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

import genrebench
from genrebench.core.data import DATA_FOLDER
from genrebench.core.errors import InputError
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.io.outputs import check_file
from genrebench.io.outputs.kinds import MODEL
from genrebench.io.tables import write_rows
from genrebench.models.model import SHIPPED
from tests.invented import as_rows, invented_page, invented_pages

PAGES = invented_pages()
FRESH = invented_pages(count=10, first=100)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "three.model"
    return genrebench.train(PAGES, path), path


def predict(pages, model, **options):
    return list(genrebench.predict(pages, models=[model], jobs=1, **options))


def test_a_saved_model_predicts_as_before(saved):
    model, path = saved
    rows = predict(FRESH, path)
    assert rows == predict(FRESH, model)
    assert [row["best"] for row in rows] == [page.label for page in FRESH]


def test_the_model_does_not_depend_on_order_or_jobs(saved, tmp_path):
    genrebench.train(PAGES[::-1], tmp_path / "again", jobs=2)
    assert (tmp_path / "again").read_bytes() == saved[1].read_bytes()


def test_it_abstains_with_a_reason(saved):
    german = "<p>Das ist ein langer deutscher Satz über das Wetter und die Berge im Süden des Landes.</p>" * 9
    pages = [
        Page("empty", b"<p> </p>"),
        Page("gone", b"<title>404 Not Found</title><h1>Not Found</h1>"),
        Page("german", german.encode()),
    ]
    rows = predict(pages, saved[0])
    assert [(row["label"], row["reason"]) for row in rows] == [
        (None, "empty"), (None, "not_found"), (None, "unknown_language"),
    ]  # fmt: skip
    assert rows[2]["best"] and 0 < rows[2]["confidence"] < 1


@pytest.mark.parametrize("genres", [("shop", "forum"), ("shop", "forum", "blog")])
def test_it_abstains_on_a_genre_that_it_never_saw(genres):
    model = genrebench.train(invented_pages(genres))
    strangers = predict(invented_pages(["recipe"]), model)
    assert {row["reason"] for row in strangers} <= {"outside_palette", "low_confidence"}
    assert all(row["label"] for row in predict(invented_pages(genres, 10, first=100), model))


def test_the_mask_is_stored_and_applied_again(saved, tmp_path):
    replace(saved[0], mask=Mask(words=("basket",))).save(tmp_path / "masked")
    pages = [invented_page("blog", 200, title) for title in ("Basket notes", "notes")]
    masked, plain = (
        [row["confidence"] for row in predict(pages, m)] for m in (tmp_path / "masked", saved[0])
    )
    assert masked[0] == masked[1]
    assert plain[0] != plain[1]


def test_explanations_are_in_words(saved):
    (row,) = predict(FRESH[:1], saved[0], explain=True)
    views = {view["view"]: view for view in row["explanation"]}
    assert list(views) == ["text", "style", "markup", "title", "address", "subwords", "web"]
    assert any("“product”" in cue or "“item”" in cue for cue in views["markup"]["cues"])


def test_precision_says_what_it_rests_on(saved, tmp_path, capsys):
    predict(FRESH, saved[0], precision=0.9)
    assert "holds only within the palette" in capsys.readouterr().err
    predict(FRESH, genrebench.train(PAGES, outside=invented_pages(["recipe"])), precision=0.9)
    assert "some fit no genre" in capsys.readouterr().err

    confidences = sorted(row["confidence"] for row in predict(FRESH, saved[0]))
    cut = confidences[15]
    verdicts = [
        {"id": str(c), "confidence": c, "verdict": "right" if c >= cut else "wrong"} for c in set(confidences)
    ]
    write_rows(tmp_path / "verdicts.jsonl", verdicts)
    rows = predict(FRESH, saved[0], precision=1, verdicts=tmp_path / "verdicts.jsonl")
    assert all(bool(row["label"]) == (row["confidence"] >= cut) for row in rows)


def test_a_test_split_is_not_trained_on():
    pages = PAGES + [replace(page, split="test") for page in FRESH]
    assert sum(genrebench.train(pages).pages.values()) == len(PAGES)
    assert sum(genrebench.train(pages, all_splits=True).pages.values()) == len(pages)


@pytest.mark.parametrize("count", [1, 2])
def test_the_smallest_collections_train(count):
    model = genrebench.train(invented_pages(("shop", "blog"), count), unlabelled=FRESH[:3])
    assert predict(FRESH[:1], model)[0]["best"] == "shop"


def test_the_command_and_its_mistakes(cli, tmp_path):
    write_rows(tmp_path / "pages.jsonl", as_rows(PAGES))
    write_rows(tmp_path / "shops.jsonl", as_rows(PAGES[:5]))
    (tmp_path / "notes.txt").write_text("mine")
    done = cli("train", "pages.jsonl", "-o", "my.model", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["pages"] == {"blog": 20, "forum": 20, "shop": 20}
    for arguments, message in [
        (("shops.jsonl", "-o", "m"), "only the genre 'shop'"),
        (("pages.jsonl", "-o", "pages.jsonl"), "input"),
        (("pages.jsonl", "-o", "notes.txt"), "no genrebench model"),
        (("pages.jsonl", "-o", "m", "--method", "santni"), "did you mean 'santini'"),
    ]:
        assert message in cli("train", *arguments, status=2, cwd=tmp_path).stderr


def test_damaged_and_newer_models_are_named(saved, tmp_path):
    whole = saved[1].read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "flipped").write_bytes(whole[:99_000] + b"x" + whole[99_001:])
    with zipfile.ZipFile(tmp_path / "newer", "w") as archive:
        archive.writestr("model.json", '{"version": 99}')
    for name, message in (
        ("cut", "damaged"),
        ("flipped", "damaged"),
        ("newer", "upgrade"),
        ("absent", "neither"),
    ):
        with pytest.raises(InputError, match=message):
            genrebench.load_model(tmp_path / name)


def test_damage_to_any_header_is_named_or_harmless(saved, tmp_path):
    whole, path = saved[1].read_bytes(), tmp_path / "damaged"
    first_array, directory = whole.index(b"\x93NUMPY"), whole.rindex(b"PK\x01\x02")
    for at in [*range(first_array, first_array + 30), *range(directory, len(whole))]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x45]) + whole[at + 1 :])
        with suppress(InputError):
            assert (genrebench.load_model(path).scorer.weights == saved[0].scorer.weights).all()
        with suppress(InputError):
            check_file(path, MODEL)


def test_a_model_of_format_1_predicts_as_when_it_was_stored():
    stored = Path(__file__).parent.parent / "stored" / "v1"
    expected = [
        json.loads(line) for line in (stored / "model-predictions.jsonl").read_text("utf-8").splitlines()
    ]
    rows = predict(stored / "model-predictions.jsonl", stored / "tiny.model")
    assert [(row["label"], row["model"]) for row in rows] == [
        (row["label"], row["model"]) for row in expected
    ]
    assert [row["confidence"] for row in rows] == pytest.approx(
        [row["confidence"] for row in expected], abs=1e-5
    )


def test_shipped_models_have_current_cards():
    for name in SHIPPED:
        assert genrebench.load_model(name).digest in (DATA_FOLDER / f"{name}.md").read_text("utf-8")


@pytest.mark.parametrize("precision", [0.5, 0.95])
def test_without_verdicts_a_precision_never_labels_more_than_the_default(corpora, precision):
    pages = genrebench.read(corpora / "pages" / "ki04.parquet")
    model = genrebench.train([page for page in pages if page.label in ("shop", "discussion")])
    crawl = list(genrebench.read(corpora / "pages" / "random-crawl.parquet"))[::3]
    default, asked = (
        {row["id"] for row in predict(crawl, model, **options) if row["label"]}
        for options in ({}, {"precision": precision})
    )
    assert default and asked <= default


def test_train_prints_one_accuracy(cli, tmp_path):
    write_rows(tmp_path / "few.jsonl", as_rows(invented_pages(count=7)))
    write_rows(tmp_path / "pool.jsonl", as_rows(FRESH))
    printed = cli("train", "few.jsonl", "--unlabelled", "pool.jsonl", "-o", "m", cwd=tmp_path).stdout
    assert (
        printed.count("ccuracy on held-out") == 1
        and "without the unlabelled" in printed
        and "points" in printed
    )


def test_a_model_names_its_encoders_and_an_unknown_one_asks_for_an_upgrade(saved, tmp_path):
    with zipfile.ZipFile(saved[1]) as original, zipfile.ZipFile(tmp_path / "later", "w") as later:
        stored = json.loads(original.read("model.json"))
        assert stored["views"][0] == {"name": "text", "encoder": "hashed", "version": 3}
        stored["views"][0]["version"] = 99
        later.writestr("model.json", json.dumps(stored))
    with pytest.raises(InputError, match="no encoder 'hashed' of version 99; upgrade"):
        genrebench.load_model(tmp_path / "later")


def test_a_sample_of_the_unlabelled_pages_is_all_that_is_read(tmp_path):
    write_rows(tmp_path / "pool.jsonl", as_rows(FRESH))
    few, pool = invented_pages(count=4), tmp_path / "pool.jsonl"
    sampled = genrebench.train(few, unlabelled=pool, sample=7)
    assert sampled.digest == genrebench.train(few, unlabelled=list(genrebench.read(pool, sample=7))).digest
    assert sampled.digest != genrebench.train(few, unlabelled=pool).digest
