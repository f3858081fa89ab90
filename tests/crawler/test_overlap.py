"""Recipes whose genres may overlap."""

import shutil
from pathlib import Path

from genrebench.io.crawlstore import UNLABELLED, crawl_info, read_crawl
from tests.crawler.crawls import crawl_sources, warc_urls
from tests.crawler.servers import page, redirect, write_list

OVERLAP = {"palette": {"overlap": True}}


def lists(folder, **urls):
    return [write_list(folder, f"{genre}.txt", listed, genre=genre) for genre, listed in urls.items()]


def sets_of(result):
    return {found.url: set(found.labels) for found in result.pages}


def test_a_page_in_two_portals_is_a_hybrid_and_is_fetched_once(web, tmp_path):
    blog, shop, both, moved = (web.member() for _ in range(4))
    alias = web.site({"/": redirect(moved.url())})
    sources = lists(
        tmp_path, blog=[blog.url(), both.url(), moved.url()], shop=[shop.url(), both.url(), alias.url()]
    )
    apart = crawl_sources(tmp_path, sources)
    assert apart.reasons[both.url()] == "conflict"

    result = crawl_sources(tmp_path, [*sources, write_list(tmp_path, "any.txt", [both.url()])], **OVERLAP)
    assert sets_of(result)[both.url()] == {"blog", "shop"}
    assert sets_of(result)[moved.url()] == {"blog"}  # a link that ends on another site vouches for nothing
    assert (result.info.kept, result.info.labelled) == ({"blog": 3, "shop": 2, UNLABELLED: 0}, 4)
    assert [source.kept for source in result.info.sources] == [3, 2, 0]
    hybrid = next(found for found in result.pages if found.url == both.url())
    assert "listed in blog.txt (as blog)" in hybrid.evidence and "shop.txt (as shop)" in hybrid.evidence
    assert {found.label_origin for found in result.pages} == {"source"}
    assert both.page_paths == ["/"] and len(warc_urls(tmp_path / "crawl")) == 4


def test_a_mirror_gives_its_label_to_the_page(web, tmp_path):
    first, second = (web.site({"/": page("The same")}) for _ in range(2))
    result = crawl_sources(tmp_path, lists(tmp_path, blog=[first.url()], shop=[second.url()]), **OVERLAP)
    assert list(sets_of(result).values()) == [{"blog", "shop"}]


def test_a_listing_labels_a_page_that_its_sample_never_reaches(web, tmp_path):
    shops = [web.member().url() for _ in range(6)]
    sources = lists(tmp_path, blog=shops, shop=shops)
    sources[1]["pages"] = 1
    result = crawl_sources(tmp_path, sources, **OVERLAP)
    assert sets_of(result) == {url: {"blog", "shop"} for url in shops}


def test_subgenres_stay_beside_their_parents_and_a_title_may_name_two(web, tmp_path):
    diary, both = web.member().url(), web.member("FAQ and hot list").url()
    genres = {
        "blog": {},
        "diary": {"parent": "blog"},
        "faq": {"title_words": ["FAQ"], "parent": "help"},
        "listing": {"title_words": ["hot list"]},
    }
    sources = [*lists(tmp_path, diary=[diary]), write_list(tmp_path, "t.txt", [both], rule="title")]
    result = crawl_sources(tmp_path, sources, genres, pages_per_genre=1, **OVERLAP)
    assert sets_of(result) == {diary: {"blog", "diary"}, both: {"faq", "help", "listing"}}
    assert set(result.info.palette.main_names) == {"blog", "help", "listing"}
    assert (result.info.kept["blog"], result.info.shortfalls) == (1, {})


def test_a_crawl_of_format_3_opens_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored/v3/crawl", tmp_path / "crawl")
    assert sorted(sorted(found.labels) for found in read_crawl(folder)) == [[], ["blog", "shop"], ["shop"]]
    assert (crawl_info(folder).labelled, crawl_info(folder).palette.multi_label) == (2, True)
