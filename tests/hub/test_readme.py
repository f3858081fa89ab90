import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import genrebench
from genrebench.benchmark.hub.readme import OwnersPart, compose, owners_part
from genrebench.io.readers.benchmark_folder import benchmark_info, write_info
from tests.benchmark.pages import collection


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_owners_part_survives_any_editor(encoding):
    owners = OwnersPart({"license": "mit"}, "Für Müller’s Korpus.", "## Citation\n\nCite us.")
    saved = compose(owners.metadata, "# Café\n\nGenerated.", owners).replace("\n", "\r\n").encode(encoding)
    assert owners_part(saved, "README.md") == owners


@pytest.fixture
def released_card(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "stored/v1/benchmark", tmp_path / "old") / "README.md"


def test_additions_to_a_card_of_the_first_release_are_kept(released_card):
    card = released_card.read_text("utf-8").replace("---\n", "---\nlicense: mit\nauthors: [Müller]\n", 1)
    card = card.replace("<!--", "Above.\n\n<!--", 1).replace("## Rights", "Between.\n\n## Rights")
    released_card.write_text(f"{card}\nBelow.\n", "utf-8")
    new = genrebench.publish(released_card.parent, "lab/genres", dry_run=True).card
    kept = ["license: mit", "Müller", "Above.", "Between.", "Below.", "## Rights", "## Loading"]
    assert [new.count(text) for text in kept] == [1] * len(kept)


@pytest.mark.parametrize("metadata", ["license: [mit", "just words"])
def test_broken_metadata_is_explained(metadata):
    with pytest.raises(genrebench.InputError, match="top of the card is no valid YAML"):
        owners_part(f"---\n{metadata}\n---\nText".encode(), "the card")


def test_baselines_that_the_first_release_stored_are_described_as_they_were_trained(tmp_path):
    folder = genrebench.build(collection(8), tmp_path, views=[], jobs=1).folder
    assert "trained on `train` and `validation`" in (folder / "README.md").read_text("utf-8")
    info = benchmark_info(folder)
    for row in info.health["baselines"]:
        row["train_pages"] = sum(info.pages["train"].values())
    write_info(folder, info)
    card = genrebench.publish(folder, "lab/genres", dry_run=True).card
    assert "trained on `train` alone" in card and "table('train')" in card


def test_the_card_makes_no_promise_about_splits_that_came_with_the_input(tmp_path):
    pages = [replace(page, split="test" if page.id.endswith("0") else "train") for page in collection(2, 2)]
    genrebench.build(pages, tmp_path, views=[], health=False, jobs=1)
    card = (tmp_path / "README.md").read_text("utf-8")
    assert "The splits came with the input" in card and "no site is in two" not in card
