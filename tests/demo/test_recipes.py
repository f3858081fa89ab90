import json
import re
from collections import Counter

import pytest

import genrebench
from genrebench.api.init import bundled_recipes
from genrebench.core.errors import InputError
from genrebench.io.crawlstore import read_crawl
from genrebench.miniweb.server import running_hosts
from genrebench_crawler.recipes.recipe import load_recipe
from tests.demo.public_lists import PublicLists

BLOG_PAGE = {"santini7": "home", "web-today": "entry"}
ONLY_LOOPBACK = 'delay = 0\nallow_networks = ["127.0.0.1/32"]\nonly_networks = true'


@pytest.mark.parametrize("name", BLOG_PAGE)
@pytest.mark.usefixtures("spiders_in_this_process")
def test_each_source_keeps_its_members_from_a_local_file_in_its_format(name, tmp_path):
    path = genrebench.init(tmp_path, name).path
    sources = load_recipe(path).sources
    with running_hosts(1) as (host,):
        lists = PublicLists(host)
        text = re.sub(
            r'(?m)^url = "(.+)"', lambda url: f'url = "{lists.stand_in_for(url[1])}"', path.read_text()
        )
        assert text.count("delay = 1.0") == 1
        # The stand-ins' sentences are too few to be sure of their language.
        path.write_text(text.replace("delay = 1.0", ONLY_LOOPBACK).replace('language = "en"', ""))
        genrebench.crawl(path, tmp_path / "crawl")
    pages = list(read_crawl(tmp_path / "crawl"))

    labelled = {(page.source, page.label, page.url) for page in pages if page.label}
    expected = set()
    for source in filter(lambda source: source.genre, sources):
        (url,) = lists.pages[source.name] | lists.pages[f"{source.name} {BLOG_PAGE[name]}"]
        expected.add((source.name, source.genre, url))
    assert labelled == expected
    assert lists.pages["curlie-random"] < {page.url for page in pages if not page.label}
    assert host.requested.count("/directory-dl") == 1


@pytest.mark.parametrize("name", BLOG_PAGE)
def test_every_genre_has_two_sources(name, tmp_path):
    recipe = load_recipe(genrebench.init(tmp_path, name).path)
    counts = Counter(source.genre for source in recipe.sources)
    assert all(counts[genre] >= 2 for genre in recipe.palette.names)


@pytest.mark.parametrize("name", BLOG_PAGE)
def test_a_recipe_is_not_ready_until_it_has_a_contact(name, tmp_path):
    with pytest.raises(InputError, match="contact is a placeholder"):
        load_recipe(genrebench.init(tmp_path, name).path).check_ready()


def test_the_blank_recipe_asks_for_sources_and_its_examples_are_valid(tmp_path):
    path = genrebench.init(tmp_path).path
    with pytest.raises(InputError, match="no sources"):
        load_recipe(path).check_ready()
    path.write_text(re.sub(r"(?m)^# (?=\[\[|\w+ = )", "", path.read_text()))
    assert [source.kind for source in load_recipe(path).sources] == ["portal", "list", "list", "random"]


def test_init_never_overwrites(cli, tmp_path):
    folder = tmp_path / "new" / "project"
    assert json.loads(cli("init", folder, "--json").stdout)["path"] == str(folder / "recipe.toml")
    (folder / "recipe.toml").write_text("mine")
    assert "already exists" in cli("init", folder, "--from", "santini7", status=2).stderr
    assert "is a file" in cli("init", folder / "recipe.toml", status=2).stderr
    assert (folder / "recipe.toml").read_text() == "mine"


def test_a_wrong_name_gets_the_nearest(cli, tmp_path):
    assert "did you mean 'santini7'?" in cli("init", tmp_path / "a", "--from", "Santini", status=2).stderr
    assert not (tmp_path / "a").exists()


def test_the_help_names_every_bundled_recipe(cli):
    help_text = "".join(cli("init", "--help").stdout.split())
    assert all(name in help_text for name in bundled_recipes())
