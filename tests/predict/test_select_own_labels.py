"""Labels that the input has stay what they are, and say who gave them."""

import shutil
from pathlib import Path

import pytest

import genrebench
from genrebench import InputError, read, select
from genrebench.io.tables import write_rows
from tests.invented import as_rows, invented_pages

STORED = Path(__file__).parents[1] / "stored"
OUTPUTS = [("a.parquet", None), ("a.jsonl", None), ("a.warc.gz", None), ("texts", "txt")]


def labels_in(pages):
    return {page.id: (page.labels, page.label_origin) for page in pages}


@pytest.mark.parametrize(("name", "format"), OUTPUTS)
@pytest.mark.parametrize(("folder", "genre"), [("v2/labelling", "faq"), ("v3/crawl", "blog")])
def test_keep_goes_by_a_folders_own_labels(tmp_path, folder, genre, name, format):
    folder = shutil.copytree(STORED / folder, tmp_path / "in")
    result = select(folder, tmp_path / name, keep=genre, format=format)
    expected = labels_in(page for page in read(folder) if genre in page.labels)
    assert labels_in(read(result.output)) == expected and expected and result.palette is None


def test_genres_that_a_shipped_model_has_too_are_the_benchmarks_own(tmp_path):
    rows = [row | {"label_origin": "person"} for row in as_rows(invented_pages(("forum", "shop"), 5))]
    genrebench.build(rows, tmp_path / "b", views=[], health=False, jobs=1)
    select(tmp_path / "b", output := tmp_path / "a.jsonl", keep="forum")
    assert labels_in(read(output)) == {f"forum-{n}": ({"forum"}, "person") for n in range(5)}
    assert select(tmp_path / "b", output, keep="forum", model="modern").palette == "modern"
    assert select(tmp_path / "b", output, keep="documentation").palette == "modern"
    with pytest.raises(InputError, match="no genre 'product'"):
        select(tmp_path / "b", output, keep="forum,product")


@pytest.mark.parametrize(("name", "format"), OUTPUTS)
@pytest.mark.parametrize(
    "cells",
    [
        {"genre": "faq", "label_origin": "person"},
        {"labels": ["faq"], "label_origin": "person"},
        {"metadata": {"label": "faq", "label_origin": "person"}},
    ],
)
def test_a_label_and_its_origin_survive_under_any_of_their_names(tmp_path, cells, name, format):
    write_rows(tmp_path / "in.jsonl", [{"id": "a", "text": "Why?"} | cells])
    select(tmp_path / "in.jsonl", tmp_path / name, format=format)
    assert labels_in(read(tmp_path / name)) == {"a": ({"faq"}, "person")}
    assert format is None or (tmp_path / "texts/faq/a.txt").exists()
