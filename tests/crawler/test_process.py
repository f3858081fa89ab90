"""The command and the functions, each in real processes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

import psutil
import pytest

from benchmarks import crawl_kill
from genrebench.core.errors import InputError
from genrebench.io.crawlstore import read_crawl
from genrebench_crawler.fetch import fetch
from genrebench_crawler.net.guard import AddressGuard
from genrebench_crawler.net.manners import Manners
from genrebench_crawler.sampling.shards import CrawlShard
from tests.crawler.crawls import items_of, warc_urls
from tests.crawler.servers import page, portal, redirect, write_list, write_recipe
from tests.processes import living_children

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, terminals and limits")


def recipe_for(folder, urls, **settings):
    return write_recipe(folder, [write_list(folder, "a.txt", urls, genre="blog")], **settings)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def running_crawl(recipe, output, stderr=subprocess.PIPE):
    command = [sys.executable, "-m", "genrebench", "crawl", recipe, "-o", output]
    with psutil.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=stderr,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a test runner may ignore it
    ) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_killed_crawl_ends_as_an_unbroken_one(tmp_path):
    outcome = crawl_kill.measure(tmp_path, pages=120, kills=3)
    assert (outcome.pages, outcome.forbidden_requests) == (120, 0)
    assert outcome.kills >= 2
    assert outcome.same_pages and outcome.same_rejections and outcome.warc_holds_each_once
    assert outcome.shortest_gap >= crawl_kill.DELAY


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_running_crawl_opens_no_port_is_alone_in_its_folder_and_stops_when_told(web, tmp_path, cli, stop):
    stalled = web.member(latency=1000)
    recipe = recipe_for(tmp_path, [stalled.url()], timeout=1000)
    with running_crawl(recipe, tmp_path / "crawl") as process:
        wait_until(lambda: stalled.log)
        family = process.children(recursive=True)
        assert len(family) == 2  # the crawler and its parser
        assert not [
            link
            for member in [process, *family]
            for link in member.net_connections()
            if link.status == "LISTEN"
        ]
        if stop == "SIGINT":
            assert "is writing" in cli("crawl", recipe, "-o", tmp_path / "crawl", status=1).stderr
        process.send_signal(getattr(signal, stop))
        _, messages = process.communicate(timeout=60)
        wait_until(lambda: all(map(has_ended, family)))
    assert b"Traceback" not in messages
    assert (b"goes on from here" in messages) == (stop == "SIGINT")


@posix_only
def test_a_terminal_shows_each_genre_live(web, tmp_path):
    recipe = recipe_for(tmp_path, [web.member().url(), web.member(latency=0.4).url()], pages_per_genre=77)
    terminal, program_side = os.openpty()
    shown = b""
    with running_crawl(recipe, tmp_path / "crawl", program_side):
        os.close(program_side)
        with os.fdopen(terminal, "rb", buffering=0) as screen, suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    assert all(word in shown for word in (b"blog", b"kept", b"rejected", b"remaining", b" 76 "))


@posix_only
def test_a_full_disk_is_a_clear_error_and_loses_nothing(web, tmp_path, cli):
    import resource

    sites = [
        web.site({"/": page(f"Page {n}", body=f"<!-- {os.urandom(30_000).hex()} -->")}) for n in range(30)
    ]
    recipe = recipe_for(tmp_path, [site.url() for site in sites])
    full = cli(
        *("crawl", recipe, "-o", tmp_path / "crawl"),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000)),
    )
    assert "is full" in full.stderr
    items_of("recipe", recipe=recipe, output=tmp_path / "crawl")
    assert warc_urls(tmp_path / "crawl") == sorted(site.url() for site in sites)


def test_a_crawl_that_keeps_nothing_says_why_and_exits_1(web, tmp_path, cli):
    site = web.site({"/robots.txt": "User-agent: *\nDisallow: /"})
    done = cli("crawl", recipe_for(tmp_path, [site.url()]), "-o", tmp_path / "crawl", status=1)
    assert "robots_disallowed" in done.stdout
    assert "kept no page" in done.stderr


def test_a_dry_run_writes_nothing_and_an_output_replaces_nothing(web, tmp_path, cli):
    member = web.member()
    site = web.site({"/": portal([member.url()])})
    recipe = write_recipe(tmp_path, [{"genre": "blog", "kind": "portal", "url": site.url()}])
    assert member.url() in cli("crawl", recipe, "-o", tmp_path / "crawl", "--dry-run").stdout
    assert "would replace the input" in cli("crawl", recipe, "-o", tmp_path, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["recipe.toml"]
    assert not member.log


@pytest.mark.parametrize("text", ["3/2", "1/0", "1", "a/b"])
def test_a_wrong_shard_is_refused(text):
    with pytest.raises(InputError, match="I/N"):
        CrawlShard.parse(text)


def test_an_unguarded_script_can_crawl_again_and_from_an_event_loop(web, tmp_path):
    recipe = recipe_for(tmp_path, [web.member().url()])
    (tmp_path / "script.py").write_text(
        "import asyncio, sys, genrebench\n"
        "async def cell(): print(genrebench.crawl(sys.argv[1], 'second').kept)\n"
        "print(genrebench.crawl(sys.argv[1], 'first').kept)\n"
        "asyncio.run(cell())\n"
    )
    done = subprocess.run([sys.executable, "script.py", recipe], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["{'blog': 1}"] * 2, done.stderr


def test_scrapys_own_command_runs_the_spider(web, tmp_path):
    member = web.member()
    arguments = ["-a", f"recipe={recipe_for(tmp_path, [member.url()])}", "-a", f"output={tmp_path / 'crawl'}"]
    project = Path(__file__).parents[2] / "crawler"
    subprocess.run([sys.executable, "-m", "scrapy", "crawl", "recipe", *arguments], cwd=project, check=True)
    assert [page.url for page in read_crawl(tmp_path / "crawl")] == [member.url()]


@pytest.mark.parametrize("pages_read", [1, 2])
def test_no_process_outlives_a_fetch_that_ends_or_is_abandoned(web, pages_read):
    before = set(living_children())
    urls = ["no address", web.member(latency=1000).url() if pages_read == 1 else "nor this"]
    with closing(fetch(urls, typed=True)) as pages:
        assert len(list(islice(pages, pages_read))) == pages_read
    assert set(living_children()) <= before


def test_fetch_gives_one_page_for_each_address_and_trusts_only_those_typed(web):
    other = web.member()
    site = web.site(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/old": redirect("/new"),
            "/new": page("New"),
            "/away": redirect(other.url()),
            "/shy": page("Shy", '<meta name="robots" content="noindex">'),
        }
    )
    problems = {
        "/old": None,
        "/private": "robots_disallowed",
        "/away": "blocked_address",
        "/shy": "noindex",
        "/x": "http_404",
    }
    urls = [*map(site.url, problems), "file:///page.html", site.url("/old")]
    pages = list(fetch(urls, typed=True, delay=0))
    assert [(page.id, page.problem) for page in pages] == list(
        zip(urls, [*problems.values(), "bad_url", None], strict=True)
    )
    assert (pages[0].url, pages[0].markup()) == (site.url("/new"), page("New"))
    assert [page.problem for page in items_of("fetch", urls=[other.url()], manners=Manners())] == [
        "blocked_address"
    ]
    assert not other.log
    allowed = Manners(delay=0, guard=AddressGuard(["127.0.0.1"]))
    assert items_of("fetch", urls=[other.url()], manners=allowed)[0].html
