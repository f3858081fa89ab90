import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.commands import collect_garbage_rarely, fork_server, run_python
from tests.processes import adopt_orphans, living_children

# Fits as small as the tests' gain nothing from threads, which spin while they wait.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Container images often set this, and then each of some hundred processes compiles the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
fork_server.keep_environment()
collect_garbage_rarely()

# Tests that use these leave a gigabyte in this process, and each later fork of a worker pays for it.
_LARGE_FIXTURES = {"corpora", "parse", "validation"}


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not _LARGE_FIXTURES.isdisjoint(item.fixturenames))
    collect_garbage_rarely()


@pytest.fixture(scope="session", autouse=True)
def _no_process_is_left_running():
    adopt_orphans()
    yield
    fork_server.close()
    if isolation := sys.modules.get("genrebench_crawler.parsing.isolation"):
        isolation.close_shared_parser()  # spiders that ran in this process shared it
    left = living_children(patience=5)
    assert not left, "These processes are still running:\n" + "\n".join(left)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_skips_in_ci((yield))


def _fail_skips_in_ci(report):
    """A user may lack the corpora, a browser or an extra. CI may not."""
    if report.skipped and os.environ.get("GENREBENCH_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora."""
    folder = os.environ.get("GENREBENCH_DATA")
    if not folder:
        pytest.skip("GENREBENCH_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def cli():
    """Run the real command in its own process, and check its exit status."""

    def run(*arguments, status=0, **options):
        done = run_python("-m", "genrebench", *arguments, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def spiders_in_this_process(monkeypatch):
    """The real spiders, without the second that each takes to start its own process."""
    from tests.crawler.crawls import items_of

    def run_spider(name, **arguments):
        with ThreadPoolExecutor(1) as thread:  # Playwright may have an event loop running in this one
            items = thread.submit(items_of, name, **arguments).result()
        yield from items

    monkeypatch.setattr("genrebench.api.crawl.run_spider", run_spider)
    monkeypatch.setattr("genrebench_crawler.fetch.run_spider", run_spider)


@pytest.fixture(scope="session")
def first_demo(cli, tmp_path_factory):
    """One run of the demo, with a proxy set and few open files. Copy its folder before changing it."""
    from genrebench.miniweb.server import running_hosts

    place = tmp_path_factory.mktemp("demo")
    with running_hosts(1) as (proxy,):
        names = ("http_proxy", "HTTP_PROXY", "https_proxy", "all_proxy", "ALL_PROXY")
        environment = os.environ | dict.fromkeys(names, proxy.url) | {"no_proxy": "", "NO_PROXY": ""}
        limit = _allow_few_open_files if os.name == "posix" else None
        done = cli("demo", cwd=place, env=environment, preexec_fn=limit)
    return SimpleNamespace(folder=place / "genrebench-demo", messages=done.stderr, proxied=proxy.requested)


def _allow_few_open_files():
    import resource

    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))  # macOS's default
