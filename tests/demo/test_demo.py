import json
import shutil

import pytest

import genrebench
from genrebench.core.errors import InputError
from genrebench.io.outputs import claim_folder
from genrebench.miniweb.web import miniature_web


def test_the_demo_runs_with_a_proxy_set_and_few_open_files(first_demo):
    assert first_demo.proxied == []
    assert "say nothing about accuracy" in first_demo.messages


def test_the_demo_finds_how_its_two_crawls_differ(first_demo):
    differences = json.loads((first_demo.folder / "shares.json").read_bytes())["differences"]
    assert ("personal_page", "old web") in {(each["genre"], each["higher"]["group"]) for each in differences}
    assert "Genres in demo" in (first_demo.folder / "report.html").read_text("utf-8")


def test_a_second_demo_replaces_the_first_and_nothing_else(cli, first_demo, tmp_path):
    folder = shutil.copytree(first_demo.folder, tmp_path / "demo")
    (folder / "notes.txt").write_text("mine")
    second = json.loads(cli("demo", folder, "--json").stdout)
    assert sum(second["crawl"]["kept"].values()) == 242
    assert second["evaluation"]
    assert second["predictions"]
    assert "say nothing about accuracy" in (folder / "report.html").read_text("utf-8")
    assert (folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("holds", ["a user's files", "a real run", "an edited demo"])
def test_the_demo_replaces_nothing_but_a_demo(tmp_path, holds):
    if holds != "a user's files":
        with claim_folder(tmp_path, "run"):
            pass
    if holds == "an edited demo":
        with miniature_web() as web:
            (tmp_path / "recipe.toml").write_text(web.recipe + "# my change\n")
    (tmp_path / "crawl").mkdir()
    (tmp_path / "crawl" / "pages.warc.gz").write_text("precious")
    with pytest.raises(InputError, match="new or empty folder"):
        genrebench.demo(tmp_path)
    assert (tmp_path / "crawl" / "pages.warc.gz").read_text() == "precious"
