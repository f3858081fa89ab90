"""Quotas, seeds, shards, and recipes that change."""

import os
import random
from collections import Counter

import pytest

import genrebench
from genrebench.core.errors import InputError
from genrebench.io.crawlstore import UNLABELLED
from genrebench.io.crawlstore.database import DATABASE
from tests.crawler.crawls import crawl_sources, crawl_urls, warc_urls
from tests.crawler.servers import Reply, in_turn, page, portal, redirect, write_list


def many_pages(web, sites=8, each=5, **options):
    """Addresses of which every fourth is dead."""
    urls = []
    for _ in range(sites):
        site = web.site(**options)
        site.pages = {
            f"/{n}": page(f"Page {len(urls) + n} of {len(web.sites)}")
            for n in range(each)
            if (len(urls) + n) % 4
        }
        urls += [site.url(f"/{number}") for number in range(each)]
    return urls


def requests_of(web):
    return [site.url(path) for site in web.sites for path in site.page_paths]


def test_quotas_are_filled_past_dead_links_with_no_page_fetched_in_vain(web, tmp_path):
    urls = many_pages(web)
    result = crawl_urls(tmp_path, urls, pages_per_genre=12, pages_per_site=2)
    assert len(result.pages) == 12
    assert max(Counter(page.site for page in result.pages).values()) == 2
    assert sorted(requests_of(web)) == sorted([*result.urls, *result.reasons])
    assert not result.info.shortfalls


def test_the_sample_depends_on_the_seed_but_not_on_order_or_timing(web, tmp_path):
    urls = many_pages(web, latency=lambda: random.random() / 50)
    first, again, other = (
        crawl_urls(tmp_path, order, output=f"crawl{number}", seed=seed, pages_per_genre=10, pages_per_site=2)
        for number, (order, seed) in enumerate([(urls, 0), (urls[::-1], 0), (urls, 1)])
    )
    assert [page.id for page in first.pages] == [page.id for page in again.pages]
    assert first.info.rejected == again.info.rejected
    assert first.urls != other.urls


def test_what_earlier_runs_fetched_does_not_change_the_sample(web, tmp_path):
    urls = many_pages(web)
    for number, site in enumerate(web.sites):  # mirrors and redirects, which make the order matter
        site.pages |= {"/0": page(f"Mirror {number % 3}"), "/4": redirect(urls[(number * 7 + 1) % 40])}
    sources = [
        write_list(tmp_path, "a.txt", urls[:25], genre="blog", pages=4),
        write_list(tmp_path, "b.txt", urls[10:22], genre="blog"),
        write_list(tmp_path, "c.txt", urls[23:], genre="shop"),
        write_list(tmp_path, "d.txt", urls),
    ]
    for seed in range(3):
        settings = {"seed": seed, "pages_per_genre": 6, "pages_per_site": 2, "unlabelled_pages": 5}
        crawl_sources(tmp_path, sources, output=f"used{seed}", pages_per_site=9)
        used, fresh = (
            crawl_sources(tmp_path, sources, output=f"{name}{seed}", **settings) for name in ("used", "fresh")
        )
        assert (used.labels, used.reasons) == (fresh.labels, fresh.reasons)
        assert warc_urls(tmp_path / f"used{seed}") == sorted(fresh.urls)


def test_sources_share_a_quota_evenly_unless_one_has_its_own(web, tmp_path):
    long, short = many_pages(web, sites=6), many_pages(web, sites=2)
    sources = [
        write_list(tmp_path, "long.txt", long, genre="blog"),
        write_list(tmp_path, "short.txt", short, genre="blog"),
    ]
    assert [source.kept for source in crawl_sources(tmp_path, sources, pages_per_genre=8).info.sources] == [
        4,
        4,
    ]
    sources[1] |= {"pages": 1}
    assert [source.kept for source in crawl_sources(tmp_path, sources, pages_per_genre=8).info.sources] == [
        7,
        1,
    ]


def test_an_unfilled_quota_and_an_empty_source_say_why(web, tmp_path):
    missing = {"genre": "blog", "kind": "portal", "url": web.site().url()}
    sources = [write_list(tmp_path, "a.txt", many_pages(web, sites=1, each=8), genre="blog"), missing]
    info = crawl_sources(tmp_path, sources, {"shop": {}}).info
    assert "raise pages_per_site" in info.shortfalls["blog"]
    assert "no source" in info.shortfalls["shop"]
    assert "http_404" in info.sources[1].note


def test_a_changed_recipe_keeps_what_still_applies(web, tmp_path):
    urls = many_pages(web)
    site = web.site({"/": portal(urls)})
    sources = [{"genre": "blog", "kind": "portal", "url": site.url()}]
    small = crawl_sources(tmp_path, sources, pages_per_genre=5)
    large = crawl_sources(tmp_path, sources, pages_per_genre=15)
    assert small.urls < large.urls
    assert max(Counter(requests_of(web)).values()) == 1

    web.clear_logs()
    renamed = crawl_sources(tmp_path, [sources[0] | {"genre": "diary"}], pages_per_genre=5)
    assert renamed.labels == dict.fromkeys(small.urls, "diary")
    assert warc_urls(tmp_path / "crawl") == sorted(small.urls)
    assert crawl_sources(tmp_path, sources, pages_per_genre=15).pages == large.pages
    assert not any(site.log for site in web.sites)


def test_a_rerun_retries_what_may_pass_and_what_was_lost(web, tmp_path):
    flaky, good = (
        web.site({"/robots.txt": in_turn(*[Reply(status=500)] * 2, Reply()), "/": page("Back")}),
        web.member(),
    )
    urls = [flaky.url(), good.url(), good.url("/gone")]
    assert crawl_urls(tmp_path, urls).urls == {good.url()}
    (tmp_path / "crawl" / "pages-00001.warc.gz").unlink()
    assert crawl_urls(tmp_path, urls).urls == {good.url(), flaky.url()}
    assert warc_urls(tmp_path / "crawl") == sorted(urls[:2])
    assert good.paths.count("/gone") == 1


@pytest.mark.parametrize("quota", [12, 30])
def test_shards_split_the_sites_and_the_quota(web, tmp_path, quota):
    urls = [web.member().url() for _ in range(30)]
    shards = [
        crawl_urls(tmp_path, urls, output=f"part{n}", shard=f"{n}/3", pages_per_genre=quota)
        for n in (0, 1, 2)
    ]
    assert len(set().union(*(shard.urls for shard in shards))) == len(requests_of(web)) == quota
    with pytest.raises(InputError, match="holds shard 1/3"):
        crawl_urls(tmp_path, urls, output="part1", shard="2/3")


def test_a_random_crawl_spreads_over_sites_in_one_language(web, tmp_path):
    sites = [web.site(latency=lambda: random.random() / 100) for _ in range(12)]
    german = (
        "<title>Garten</title><p>" + "Wir gehen am Morgen durch den Garten und sprechen über das Wetter. " * 6
    )

    def endless_pages(number):
        async def handle(request):
            links = [f"/day{len(request.path)}{n}{request.path}" for n in range(3)]
            links += [sites[(number * 2 + step) % 12].url() for step in (1, 2, 3)]
            return await Reply(
                german if number == 1 else page(f"{number}{request.path}", body=portal(links))
            )(request)

        return handle

    for number, site in enumerate(sites):
        site.pages = {"*": endless_pages(number)}
    source = {"kind": "random", "url": sites[0].url()}
    first, again = (
        crawl_sources(tmp_path, [source], output=name, unlabelled_pages=16, pages_per_site=2) for name in "ab"
    )
    assert first.labels == again.labels == dict.fromkeys(first.urls)
    assert first.info.kept == {UNLABELLED: 16}
    assert max(Counter(page.site for page in first.pages).values()) == 2
    assert first.reasons == {sites[1].url(): "other_language"}

    web.clear_logs()
    hunt = crawl_sources(
        tmp_path,
        [source | {"rule": "title", "depth": 50}],
        {"faq": {"title_words": ["FAQ"]}},
        pages_per_site=1,
    )
    assert not hunt.pages
    assert max(len(site.page_paths) for site in sites) < 50


def test_a_hosts_first_pages_do_not_wait_for_its_last(web, tmp_path):
    crawl_urls(tmp_path, many_pages(web, sites=1, each=40))
    assert web.sites[0].paths.index("/.well-known/tdmrep.json") < 10


def test_build_merges_shards(web, tmp_path):
    urls = [web.member().url() for _ in range(24)]
    sources = [
        write_list(tmp_path, f"{genre}.txt", urls[n::2], genre=genre)
        for n, genre in enumerate(["blog", "shop"])
    ]
    for number in (1, 2):
        crawl_sources(tmp_path, sources, output=f"part{number}", shard=f"{number}/2")
    genrebench.build([tmp_path / "part1", tmp_path / "part2"], tmp_path / "benchmark", health=False, jobs=1)
    assert sorted(page.url for page in genrebench.read(tmp_path / "benchmark")) == sorted(urls)


def test_a_finished_crawls_database_gives_back_the_space_of_its_pages(web, tmp_path):
    site = web.site(
        {f"/{n}": page(f"Page {n}", body=f"<!-- {os.urandom(6000).hex()} -->") for n in range(100)}
    )
    assert len(crawl_urls(tmp_path, map(site.url, site.pages)).pages) == 100
    database, warc = (
        (tmp_path / "crawl" / name).stat().st_size for name in (DATABASE, "pages-00001.warc.gz")
    )
    assert database < warc / 3
