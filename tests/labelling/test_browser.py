"""The real command, judged in a real browser."""

import http.client
import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from genrebench.io.readers.verdicts import read_verdicts
from genrebench.io.tables import write_rows

expect = pytest.importorskip("playwright.sync_api").expect

TITLE = "<script>document.title='ran'</script> =1+1"
TRAPS = """<head><title>{title}</title><base href="{there}/">
<meta http-equiv="refresh" content="0;url={there}/refresh">
<link rel="stylesheet" href="{there}/css"><link rel="prefetch" href="{there}/prefetch">
<link rel="preconnect" href="{there}"><link rel="preload" as="image" href="{there}/preload">
<style>@import url({there}/import); @font-face {{font-family: f; src: url({there}/font)}}
body {{opacity: 0; font-family: f; background: url({there}/background)}} h1 {{color: rgb(1, 2, 3)}}</style>
</head><body onload="document.body.append('SCRIPT RAN')"><h1 id="addEventListener">Harmless heading</h1>
<script>document.body.append('SCRIPT RAN'); fetch('{there}/fetch')</script>
<img src="{there}/img" srcset="{there}/srcset 2x" onerror="document.body.append('SCRIPT RAN')">
<iframe src="{there}/frame"></iframe><iframe srcdoc="<link rel=preconnect href={there}>"></iframe>
<object data="{there}/object"></object><video poster="{there}/poster" src="{there}/video" autoplay></video>
<svg><image href="{there}/svg"/></svg><noscript><img src="{there}/noscript">Without scripts</noscript>
<a id="link" href="{there}/link" ping="{there}/ping" target="_top">A link</a>
<form action="{there}/form"><input name="q"><button id="send">Send</button></form>"""


def write_inputs(folder, bodies):
    write_rows(folder / "pages.jsonl", ({"id": f"p{n}", "html": html} for n, html in enumerate(bodies)))
    rows = (
        {
            "id": f"p{n}",
            "palette": "mine",
            "label": ("blog", "<b>shop")[n % 2],
            "confidence": 0.9,
            "model": "m",
        }
        for n in range(len(bodies))
    )
    write_rows(folder / "labels.parquet", rows)


@pytest.fixture
def folder(tmp_path):
    write_inputs(tmp_path, [f"<title>Page p{n}</title><p>Body of p{n}" for n in range(6)])
    return tmp_path


@contextmanager
def auditing(folder):
    arguments = [
        "audit",
        "labels.parquet",
        "--pages",
        "pages.jsonl",
        "--per-genre=2",
        "--no-browser",
        "--json",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, "-m", "genrebench", *arguments], cwd=folder, **pipes) as process:
        try:
            said = ""
            while not (found := re.search(r"http://\S+", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            yield process, found[0]
        finally:
            process.kill()


def press(tab, key, then):
    tab.wait_for_load_state()
    tab.keyboard.press(key)
    expect(tab.locator("#progress")).to_contain_text(then)


def test_verdicts_are_saved_at_once_and_an_audit_resumes_after_a_kill(tab, folder):
    saved = folder / "labels.verdicts.jsonl"
    with auditing(folder) as (_, url):
        tab.goto(url)
        page, label = tab.inner_text("#address"), tab.inner_text("#label")
        expect(tab.frame_locator("iframe").locator("p")).to_have_text(f"Body of {page}")
        press(tab, "w", "Page 2 of 4 · 1 judged")
        press(tab, "ArrowLeft", "Page 1 of 4")
        expect(tab.locator("[aria-pressed=true]")).to_contain_text("Wrong")
        press(tab, "r", "Page 2 of 4 · 1 judged")
    [first] = read_verdicts(saved)
    assert (first.id, first.verdict, first.palette, first.label) == (page, "right", "mine", label)
    assert (first.confidence, first.model, first.population) == (0.9, "m", 3)

    with auditing(folder) as (process, url):
        tab.goto(url)
        press(tab, "R", "Page 3 of 4 · 2 judged")
        press(tab, "w", "Page 4 of 4")
        press(tab, "u", "4 judged")
        with tab.expect_navigation():
            tab.click("text=Finish Q")
        assert "results are in your terminal" in tab.inner_text("main")
        total = json.loads(process.communicate(timeout=120)[0])["palettes"][0]["total"]
        assert process.returncode == 0
    assert [total[name] for name in ("labelled", "right", "wrong", "unsure", "precision")] == [
        6,
        2,
        1,
        1,
        0.5,
    ]


def test_a_crawled_page_runs_no_script_and_opens_no_connection(tab, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as witness:
        there = f"http://127.0.0.1:{witness.getsockname()[1]}"
        write_inputs(tmp_path, [TRAPS.format(there=there, title=TITLE)] * 2)
        with auditing(tmp_path) as (_, url):
            tab.goto(url)
            frame = tab.frame_locator("iframe")
            expect(frame.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
            expect(frame.locator("body")).to_have_css("opacity", "1")
            frame.locator("#link").click()
            frame.locator("#send").click()
            shown = frame.locator("body").inner_text()
            assert "Without scripts" in shown
            assert "SCRIPT RAN" not in shown
            assert tab.inner_text("#title") == TITLE
            assert tab.title().startswith("Audit")

            frame.locator("input").click()  # the keys work from inside the page too
            tab.keyboard.press("t")
            expect(frame.locator("h1")).to_have_count(0)
            expect(frame.locator("body")).to_contain_text("Harmless heading")
            press(tab, "r", "Page 2 of 2")
        witness.setblocking(False)
        with pytest.raises(BlockingIOError):
            witness.accept()

        # The witness does notice a page that is not guarded.
        tab.context.new_page().set_content(f'<img src="{there}/img">', wait_until="commit")
        witness.settimeout(60)
        witness.accept()[0].close()


def test_only_its_own_page_may_talk_to_the_server(folder):
    with auditing(folder) as (_, url):
        address = urlsplit(url)

        def status(method, path, **headers):
            connection = http.client.HTTPConnection(address.netloc, timeout=60)
            connection.request(method, path, headers=headers)
            with connection.getresponse() as response:
                return response.status

        assert address.hostname == "127.0.0.1"
        for method, path in [("GET", f"{address.path}page-0"), ("POST", f"{address.path}right-0")]:
            assert status(method, path, Host=f"rebound.example:{address.port}") == 403
            assert status(method, path, Origin="https://other.example") == 403
            assert status(method, path, Origin="null") == 403
            assert status(method, path, **{"Sec-Fetch-Site": "same-site"}) == 403
            assert status(method, path.replace(address.path, "/guess/")) == 403
        assert status("GET", f"{address.path}right-0") == 404
        assert status("POST", f"{address.path}right-99") == 404
        assert not (folder / "labels.verdicts.jsonl").exists()
        assert status("POST", f"{address.path}right-0", Origin=f"http://{address.netloc}") == 303


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_prints_the_results(tab, folder):
    # A job that a shell put in the background ignores Ctrl-C, and would pass that on.
    ignored = signal.signal(signal.SIGINT, signal.default_int_handler)
    with auditing(folder) as (process, url):
        signal.signal(signal.SIGINT, ignored)
        tab.goto(url)
        press(tab, "r", "1 judged")
        process.send_signal(signal.SIGINT)
        assert len(json.loads(process.communicate(timeout=120)[0])["verdicts"]) == 1
        assert process.returncode == 0
