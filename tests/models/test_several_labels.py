"""A model of a palette in which a page may have several genres."""

import json
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

import genrebench
from genrebench.core.palette import Genre, Palette
from genrebench.io.tables import write_rows
from tests.invented import invented_page, invented_pages

# By the invented genres that a page is made of, its labels. A recipe is a kind of guide.
KINDS = {
    ("shop",): ["shop"],
    ("forum",): ["guide"],
    ("recipe",): ["guide", "recipe"],
    ("blog",): ["NA"],
    ("blog", "shop"): ["NA", "shop"],
}


def pages_of(numbers):
    for parts, labels in KINDS.items():
        for number in numbers:
            pages = [invented_page(part, number + 1000 * len(parts)) for part in parts]
            html = b"".join(page.html for page in pages)
            yield replace(pages[0], id=f"{parts} {number}", html=html, labels=frozenset(labels))


FRESH = list(pages_of(range(100, 104)))


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "sets.model"
    genrebench.train(list(pages_of(range(15))), path)
    return path


def test_a_list_is_a_set_of_genres_and_shows_the_subgenres(model_file):
    palette = genrebench.load_model(model_file).palette
    assert palette.multi_label and palette.names == ("NA", "guide", "recipe", "shop")
    assert palette.parents == {"recipe": "guide"}


def test_predictions_give_the_set_and_a_main_genre(model_file):
    for page, row in zip(FRESH, genrebench.predict(FRESH, models=model_file), strict=True):
        assert set(row["best_labels"]) == page.labels
        assert row["best"] in page.labels - {"recipe"}
        assert row["label"] in row["labels"] and set(row["labels"]) <= page.labels
        assert row["probabilities"]["recipe"] <= row["probabilities"]["guide"]
        assert all(row["probabilities"][genre] > 0.5 for genre in page.labels)


def test_every_table_form_holds_the_same_sets(model_file, tmp_path):
    pages = [*FRESH, genrebench.Page("empty", b"<p> </p>")]
    rows = list(genrebench.predict(pages, models=[model_file, "modern"]))
    assert (rows[-1]["best_labels"], rows[-1]["labels"]) == (None, [])
    assert all(row["best_labels"] == [row["best"]] for row in rows[1:-1:2])
    genrebench.predict(pages, tmp_path / "out.parquet", models=[model_file, "modern"])
    stored = pq.read_table(tmp_path / "out.parquet", columns=["best_labels", "labels"]).to_pylist()
    assert stored == [{name: row[name] for name in ("best_labels", "labels")} for row in rows]


def test_co_training_keeps_the_sets():
    model = genrebench.train(list(pages_of(range(6))), unlabelled=list(pages_of(range(20, 40))))
    assert model.note.startswith("Co-trained")
    assert [set(row["best_labels"]) for row in genrebench.predict(FRESH, models=model)] == [
        page.labels for page in FRESH
    ]


def test_the_command_reads_json_in_a_cell_and_prints_the_sets(cli, tmp_path):
    rows = ({"html": page.markup(), "label": json.dumps(sorted(page.labels))} for page in pages_of(range(8)))
    write_rows(tmp_path / "pages.csv", rows)
    assert "Micro-F1" in cli("train", "pages.csv", "-o", "m", cwd=tmp_path).stdout
    assert "guide, recipe" in cli("predict", "pages.csv", "-m", "m", cwd=tmp_path).stdout


def test_the_method_of_one_label_says_so():
    with pytest.raises(genrebench.InputError, match="one label"):
        genrebench.train(list(pages_of(range(6))), method="santini")


def test_a_declared_parent_comes_with_its_subgenre_and_a_rare_pair_is_no_tree():
    palette = Palette("", (Genre("news", parent="story"),)).for_label_sets([{"news", "ad"}, {"ad"}, {"poem"}])
    assert palette.names == ("ad", "news", "poem", "story") and palette.parents == {"news": "story"}


def test_a_subgenre_that_is_a_guess_is_not_said_to_get_its_label():
    shops = invented_pages(["shop"], 60)
    halves = [replace(page, labels=frozenset({"shop", "ab"[at % 2]})) for at, page in enumerate(shops)]
    held_out = genrebench.train(halves + invented_pages(["blog"])).scores["held_out_genres"]
    assert held_out["shop"]["labelled"] > 0.9
    assert all(held_out[half]["labelled"] < held_out[half]["recall"] - 0.1 for half in "ab")
