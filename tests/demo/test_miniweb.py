from collections import Counter

import pytest

import genrebench
from genrebench.io.crawlstore import read_crawl
from genrebench.miniweb.web import GENRES, miniature_web
from genrebench.miniweb.writer import write_site


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("miniweb")
    with miniature_web() as web:
        (folder / "recipe.toml").write_text(web.recipe)
        info = genrebench.crawl(folder / "recipe.toml", folder / "crawl")
    return web, info, list(read_crawl(folder / "crawl"))


def test_labels_are_right_but_for_the_stranger_in_each_ring(crawled):
    web, _, pages = crawled
    wrong = [page.label for page in pages if page.label and page.label != web.genre_at[page.url]]
    assert sorted(wrong) == ["blog", "forum", "personal_page"]
    assert Counter(page.label for page in pages) == {**dict.fromkeys(GENRES, 30), "shop": 28, None: 64}
    assert len({page.site for page in pages}) == len(pages)


def test_every_trap_is_met_and_named(crawled):
    _, info, _ = crawled
    once = """http_404 robots_disallowed redirected_elsewhere noai not_html not_found error_page
        parked_domain bot_challenge login_wall consent_wall script_shell"""
    assert info.rejected["shop"] == {**dict.fromkeys(once.split(), 1), "duplicate": 2}
    assert list(info.shortfalls) == ["shop"]


def test_no_forbidden_page_or_advert_is_asked_for(crawled):
    requested = [path for host in crawled[0].hosts for path in host.requested]
    assert any(path.startswith("/out?id=") for path in requested)
    assert not [path for path in requested if "private" in path or "sponsor" in path]


def test_a_seed_fixes_the_page():
    assert write_site("shop", "a") == write_site("shop", "a") != write_site("shop", "b")
