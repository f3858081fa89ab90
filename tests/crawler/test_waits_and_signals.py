"""What a host can ask for: a pause, a slow pace, and no training on its pages."""

import json
import sys
from pathlib import Path

import psutil
import pytest

from genrebench_crawler.fetch import fetch
from genrebench_crawler.net import hosts, notices, pacing, robots
from genrebench_crawler.net.guard import AddressGuard
from genrebench_crawler.net.manners import Manners
from genrebench_crawler.net.robots_txt import RobotsTxt
from genrebench_crawler.recipes.recipe import load_recipe
from genrebench_crawler.sources import wayback
from tests.crawler.crawls import crawl_sources, crawl_urls, items_of, warc_urls
from tests.crawler.servers import Reply, in_turn, page, redirect, write_recipe

LOCAL = ["127.0.0.1/32"]
NO_TRAINING = "User-Agent: *\nContent-Signal: search=yes,ai-train=no\nAllow: /"
LIMITED = Reply(status=429)


def fetched(urls, **options):
    manners = Manners(delay=0, guard=AddressGuard(LOCAL))
    return {found.id: found.problem for found in items_of("fetch", urls=urls, manners=manners, **options)}


@pytest.mark.parametrize(
    ("text", "may_train"),
    [
        (NO_TRAINING, False),
        ("content-signal : AI-Train = No # please", False),
        ("User-agent: *\nContent-Usage: train-ai=n", False),
        (f"{NO_TRAINING}\n\nUser-agent: *\nContent-Signal: ai-train=yes", False),
        ("User-agent: *\nContent-Signal: ai-train=no\n\nUser-agent: GPTBot\nDisallow: /", False),
        ("User-agent: a\nUser-agent: genrebench\nContent-Signal: ai-train=no", False),
        ("User-agent: *\nContent-Signal: /blog/ ai-train=no", False),
        ("User-agent: *\nContent-Signal: /shop/ ai-train=no", True),
        (f"{NO_TRAINING}\nContent-Signal: /blog/ ai-train=yes", True),
        ("User-agent: *\nContent-Signal: ai-train=yes, ai-input=no, search=no", True),
        ("User-agent: *\nAllow: /\n\nUser-agent: GPTBot\nContent-Signal: ai-train=no", True),
        ("User-agent: *\n# Content-Signal: ai-train=no", True),
    ],
)
def test_a_content_signal_holds_for_its_group_and_path(text, may_train):
    file = RobotsTxt(text.encode())
    assert file.allows_training("http://a.test/blog/1") == may_train
    assert file.allows("http://a.test/blog/1")


def test_a_signal_against_training_is_obeyed_like_noai(web, tmp_path):
    signalling = web.site(
        {"/robots.txt": NO_TRAINING, "/": page("One"), "/out": redirect(web.member().url())}
    )
    by_header = web.site({"/": Reply(page("Two"), headers={"Content-Signal": "ai-train=no"})})
    leading_there = web.site({"/": redirect(signalling.url())})
    urls = [signalling.url(), by_header.url()]
    assert crawl_urls(tmp_path, urls).reasons == dict.fromkeys(urls, "noai")
    assert warc_urls(tmp_path / "crawl") == []
    assert crawl_urls(tmp_path, urls, ignore_opt_outs=["noai"]).urls == set(urls)
    assert crawl_urls(tmp_path, urls).urls == set()
    assert fetched([leading_there.url(), signalling.url("/out")]) == {
        leading_there.url(): "noai",
        signalling.url("/out"): None,
    }


def test_a_429_for_robots_txt_means_wait(web, tmp_path, monkeypatch):
    monkeypatch.setattr(pacing, "_LEAST_BACKOFF", 0.02)
    relenting = web.site(
        {"/robots.txt": in_turn(LIMITED, LIMITED, "User-agent: *\nDisallow: /b"), "/a": page("A")}
    )
    firm = web.site({"/robots.txt": LIMITED, "/a": page("B")})
    result = crawl_urls(tmp_path, [relenting.url("/a"), relenting.url("/b"), firm.url("/a")])
    assert result.reasons == {relenting.url("/b"): "robots_disallowed", firm.url("/a"): "robots_unavailable"}
    assert (relenting.page_paths, firm.page_paths) == (["/a"], [])


def archive_with_429s(web):
    """It limits robots.txt once, the index once, and one capture always."""
    rows = [["timestamp", "original"], *([f"2004010{n}000000", f"http://paper{n}.test/"] for n in (1, 2))]
    return web.site(
        {
            "/robots.txt": in_turn(LIMITED, NO_TRAINING),
            "/cdx/search/cdx": in_turn(Reply(status=429, headers={"Retry-After": "0"}), json.dumps(rows)),
            "/web/20040101000000id_/http://paper1.test/": LIMITED,
            "/web/20040102000000id_/http://paper2.test/": page("News"),
        }
    )


@pytest.fixture
def pause(monkeypatch):
    assert hosts.WAYBACK_PAUSE >= 60
    monkeypatch.setattr(pacing, "_LEAST_BACKOFF", 0.001)
    monkeypatch.setattr(pacing, "WAYBACK_PAUSE", 0.15)
    return 0.15


def gaps_after_429s(archive):
    return [archive.gaps[0]] + [
        gap for path, gap in zip(archive.paths, archive.gaps, strict=False) if "paper1" in path
    ]


def test_a_429_pauses_the_whole_wayback_machine_in_a_crawl(web, tmp_path, pause):
    archive = archive_with_429s(web)
    source = {
        "genre": "front",
        "kind": "wayback",
        "url": "*.paper.test",
        "archive": archive.origin,
        "pace": 0,
    }
    result = crawl_sources(tmp_path, [source])
    assert (result.urls, result.info.rejected) == ({"http://paper2.test/"}, {"front": {"http_429": 1}})
    assert min(archive.gaps[2], *gaps_after_429s(archive)) >= pause


def test_a_429_pauses_the_whole_wayback_machine_in_a_restore(web, pause):
    archive = archive_with_429s(web)
    urls = [archive.url(path) for path in archive.pages if path.startswith("/web/")]
    assert fetched(urls, archived=True) == {urls[0]: "http_429", urls[1]: None}
    assert min(gaps_after_429s(archive)) >= pause


def test_the_wayback_machine_is_known_whatever_source_lists_it():
    assert hosts.Hosts(Manners()).of("https://web.archive.org/web/2004/http://a.test/").is_wayback


@pytest.mark.parametrize("keys", [{}, {"pace": 0}, {"archive": "http://archive.test"}])
def test_the_index_gets_under_24_requests_a_minute(tmp_path, keys):
    source = {"genre": "front", "kind": "wayback", "url": "paper.test"} | keys
    assert 1 + 60 / load_recipe(write_recipe(tmp_path, [source])).sources[0].index_pace < 24


def test_shards_share_the_pace_of_the_index(web, tmp_path, monkeypatch):
    monkeypatch.setattr(wayback.Wayback, "index_pace", 0.1)
    archive = web.site({"/cdx/search/cdx": "[]"})
    (tmp_path / "papers.txt").write_text("a.test\nb.test\n")
    source = {"genre": "front", "kind": "wayback", "url": "papers.txt", "archive": archive.origin}
    crawl_sources(tmp_path, [source], shard="1/3")
    assert len(archive.gaps) == 2 and min(archive.gaps) >= 0.3


def test_a_long_crawl_delay_is_announced_and_holds_up_no_other_host(web, capfd):
    slow, quick = web.site({"/robots.txt": "User-agent: *\nCrawl-delay: 100"}), web.member(latency=0.1)
    urls = [*(slow.url(f"/{number}") for number in range(3000)), quick.url()]
    pages = fetch(urls, allow_networks=LOCAL, delay=0, in_order=False)
    assert next(pages).id == quick.url()
    pages.close()
    host = slow.origin.removeprefix("http://")
    assert (
        capfd.readouterr().err
        == f"Waiting 100 s for {host}: its robots.txt sets Crawl-delay: 100. Other hosts go on.\n"
    )


def test_a_slow_host_is_waited_for_only_if_the_others_do_not_suffice(web, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(robots, "_SLOW_SECONDS", 0.05)
    monkeypatch.setattr(notices, "_LEAST_SECONDS", 0.05)
    slow = web.site(
        {"/robots.txt": "User-agent: *\nCrawl-delay: 0.1"} | {f"/{n}": page(f"Slow {n}") for n in range(6)}
    )
    quick = {web.member().url() for _ in range(3)}
    urls = [*(slow.url(f"/{number}") for number in range(6)), *sorted(quick)]
    result = crawl_urls(tmp_path, urls, pages_per_genre=3)
    assert (result.urls, set(result.reasons.values()), slow.page_paths) == (quick, {"slow_host"}, [])
    assert "sets Crawl-delay: 0.1. Other hosts go first" in caplog.text

    result = crawl_urls(tmp_path, urls, pages_per_genre=4)
    assert len(result.urls) == 4 and not result.reasons
    assert result.urls == crawl_urls(tmp_path, urls, pages_per_genre=4, output="afresh").urls


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_child_does_not_wait_on_its_standard_input(web):
    """On Windows, importing NumPy would then never return."""
    site = web.member()
    slow = web.site({"/robots.txt": "User-agent: *\nCrawl-delay: 100"})
    pages = fetch([site.url(), slow.url()], allow_networks=LOCAL, delay=0)
    next(pages)
    commands = {each: each.as_dict(["cmdline"])["cmdline"] or [] for each in psutil.Process().children()}
    (child,) = (each for each in commands if "genrebench_crawler.runner.child" in commands[each])
    assert Path(f"/proc/{child.pid}/fd/0").readlink() == Path("/dev/null")
    pages.close()
