import os
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.commands import ForkServer, run_afresh
from tests.processes import adopt_orphans, living_children

# Idle threads of the numerical libraries otherwise spin, which can triple the CPU time of a small fit.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# Container images often set this, and then each of some hundred processes compiles the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session", autouse=True)
def _no_process_is_left_running():
    adopt_orphans()
    yield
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
    """Run the real command in its own process, and check its exit status.

    With any option of `subprocess.run` but `cwd`, such as `env`, the interpreter is a new one too.
    """

    def run(*arguments, status=0, **options):
        start = server.run if server.can_run(options) else run_afresh
        done = start(list(map(str, arguments)), **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    with closing(ForkServer()) as server:
        yield run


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
