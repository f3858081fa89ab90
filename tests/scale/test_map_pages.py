import ctypes
import os
import subprocess
import sys
from itertools import count, islice

import psutil
import pytest

from genrebench.core.errors import GenrebenchError, InputError, UnreadablePage
from genrebench.core.page import Page
from genrebench.scale.workers import map_pages, process
from tests.processes import hang


@pytest.fixture(params=["fork", "spawn"] if process.CAN_FORK else ["spawn"])
def start_method(request, monkeypatch):
    monkeypatch.setattr(process, "CAN_FORK", request.param == "fork")


def numbered(n):
    return [Page(str(i), text="word") for i in range(n)]


def outcomes(results):
    return [r.reason if isinstance(r, UnreadablePage) else r for _, r in results]


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_keep_their_order(start_method, jobs):
    results = list(map_pages(lambda page: (page.id, os.getpid()), numbered(700), jobs))
    assert [(page.id, id) for page, (id, _) in results] == [(str(i), str(i)) for i in range(700)]
    assert os.getpid() not in {pid for _, (_, pid) in results}


def test_a_few_small_pages_start_no_process():
    assert outcomes(map_pages(lambda page: os.getpid(), numbered(3))) == [os.getpid()] * 3


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_hang_a_crash_and_an_error_cost_one_page_each(start_method, jobs, capsys):
    def misbehave(page):
        if page.id == "0":
            hang()
        if page.id == "25":
            ctypes.string_at(0)
        if page.id == "26":
            raise KeyError("odd")
        if page.id == "27":
            raise UnreadablePage("too_deep")
        return page.id

    expected = [str(i) for i in range(60)]
    expected[0], expected[25:28] = "timeout", ["crash", "error", "too_deep"]
    assert outcomes(map_pages(misbehave, numbered(60), jobs, seconds=2)) == expected
    assert "Page 26 could not be handled (KeyError: 'odd')" in capsys.readouterr().err


def test_a_worker_killed_from_outside_costs_no_page(tmp_path):
    def die_once(page):
        if page.id == "30" and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(9)
        return page.id

    assert outcomes(map_pages(die_once, numbered(60), 2)) == [str(i) for i in range(60)]
    assert (tmp_path / "died").exists()


if process.CAN_FORK:

    def test_a_page_cannot_take_all_memory():
        def swell(page):
            return len(bytes(5 * 2**30 if page.id == "1" else 1))

        assert outcomes(map_pages(swell, numbered(20), 1))[:3] == [1, "too_large", 1]


def test_a_lone_page_that_could_stall_the_parser_is_under_the_time_limit():
    page = Page("", b"<p " + b" ".join(b"a%d" % number for number in range(200_000)) + b">")
    assert outcomes(map_pages(lambda page: os.getpid(), [page], 1)) != [os.getpid()]


def test_a_job_in_which_every_page_raises_has_failed(capsys):
    with pytest.raises(GenrebenchError, match="None of the 40 pages"):
        list(map_pages(lambda page: page.missing, numbered(40), 1))
    assert "AttributeError" in capsys.readouterr().err


def test_an_error_of_the_whole_job_stops_it():
    def refuse(page):
        raise InputError("Install the extra.")

    with pytest.raises(InputError, match="Install the extra"):
        list(map_pages(refuse, numbered(40), 2))


@pytest.mark.parametrize("before", [3, 300])
def test_pages_read_before_a_failure_are_yielded(before):
    def cut():
        yield from numbered(before)
        raise GenrebenchError("cut")

    seen = []
    with pytest.raises(GenrebenchError, match="cut"):
        seen.extend(page.id for page, _ in map_pages(lambda page: 1, cut(), 2))
    assert len(seen) == before


def test_an_endless_stream_is_read_only_a_little_ahead_and_workers_end_with_it():
    children = set(psutil.Process().children())
    numbers = count()
    results = map_pages(lambda page: 1, (Page(str(i), text="a") for i in numbers), 2)
    assert len(list(islice(results, 5000))) == 5000
    assert next(numbers) < 5000 + 2500
    results.close()
    assert set(psutil.Process().children()) <= children


@pytest.mark.parametrize("forks", {process.CAN_FORK, False})
def test_an_unguarded_script_runs_once_and_its_workers_use_one_thread(tmp_path, forks):
    script = tmp_path / "script.py"
    script.write_text(f"""
import threadpoolctl
from genrebench import Page
from genrebench.scale import workers
workers.process.CAN_FORK = {forks}
print("started")
def threads(page):
    return max([1] + [pool["num_threads"] for pool in threadpoolctl.threadpool_info()])
print({{n for _, n in workers.map_pages(threads, [Page("a", text="a")] * 50, 2)}})
""")
    environment = os.environ | {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, env=environment)
    assert (done.stdout, done.stderr) == ("started\n{1}\n", "")


def test_the_watchdog_for_windows_ends_a_stuck_process():
    code = """
import signal
from genrebench.scale.workers.process import _new_watchdog
vars(signal).pop("setitimer", None)
die_after = _new_watchdog()
die_after(0.2)
sum(range(10**15))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (1, b"")
