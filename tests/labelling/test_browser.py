"""The real command, judged in a real browser."""

import http.client
import json
import signal
import socket
import sys
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

import genrebench
from genrebench.io.readers.verdicts import read_verdicts
from tests.invented import invented_pages
from tests.labelling.sessions import READY, TITLE, TRAPS, auditing, press, serving, write_inputs

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def folder(tmp_path):
    write_inputs(tmp_path, [f"<title>Page p{n}</title><p>Body of p{n}" for n in range(6)])
    return tmp_path


def test_verdicts_are_saved_at_once_and_an_audit_resumes_after_a_kill(tab, folder):
    saved = folder / "labels.verdicts.jsonl"
    with auditing(folder) as (_, url):
        tab.goto(url)
        page, label = tab.inner_text("#address"), tab.inner_text("#label")
        expect(tab.frame_locator("#page").locator("p")).to_have_text(f"Body of {page}")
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
        expect(tab.locator("tr", has_text="Total, weighted")).to_contain_text("50.0%")
        tab.click("text=End the session")
        expect(tab.locator("main")).to_contain_text("results are in your terminal")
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
            frame = tab.frame_locator("#page")
            expect(frame.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
            expect(frame.locator("body")).to_have_css("opacity", "1")
            frame.locator("#link").click()
            frame.locator("#send").click()
            shown = frame.locator("body").inner_text()
            assert "Without scripts" in shown
            assert "SCRIPT RAN" not in shown
            assert tab.inner_text("#title") == TITLE
            assert tab.title().startswith("Audit")

            frame.locator("h1").click()  # the keys work from inside the page too
            tab.keyboard.press("t")
            expect(frame.locator("h2")).to_have_text("Harmless heading")
            press(tab, "r", "Page 2 of 2")
            expect(frame.locator("h2")).to_have_text("Harmless heading")  # the text view stays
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


def test_each_intended_action_saves_one_verdict(tab, tmp_path):
    write_inputs(
        tmp_path, [f"<title>Page {n}</title><input name=q>{'<a href=/>a</a>' * 200}" for n in range(6)]
    )
    saved = tmp_path / "labels.verdicts.jsonl"
    with auditing(tmp_path) as (process, url):
        tab.goto(url)
        tab.wait_for_selector(READY)
        title = tab.inner_text("#title")
        # From the page's own clock, which a busy machine stretches less than the driver's.
        tab.evaluate("""async () => {
            const key = {key: "r", bubbles: true, view: window};
            const press = () => document.body.dispatchEvent(new KeyboardEvent("keydown", key));
            press();
            await new Promise((done) => setTimeout(done, 250));
            press();
        }""")
        expect(tab.locator("#last")).to_contain_text(f"right for “{title}”")
        tab.wait_for_selector(READY)
        assert len(read_verdicts(saved)) == 1

        tab.dblclick("button.wrong", delay=100)
        expect(tab.locator("#progress")).to_contain_text("Page 3")
        tab.wait_for_selector(READY)
        tab.frame_locator("#page").locator("input").click()
        tab.keyboard.type("red wool quilt")
        expect(tab.locator("#typing")).to_be_visible()
        tab.keyboard.press("Escape")
        tab.keyboard.press("Tab")
        expect(tab.locator("button.right")).to_be_focused()
        assert [verdict.verdict for verdict in read_verdicts(saved)] == ["right", "wrong"]

        press(tab, "z", "Page 2 of 4 · 1 judged")
        press(tab, "ArrowRight", "Page 3")
        press(tab, "q", "1 of 4 pages judged", "main")
        press(tab, "q", "1 of 4 pages judged", "main")
        press(tab, "Enter", "Page 2")  # back to the page that was skipped
        assert process.poll() is None


def test_a_tab_that_outlives_its_session_says_what_to_do(tab, folder):
    with auditing(folder) as (_, url):
        tab.goto(url)
        tab.wait_for_selector(READY)
    press(tab, "r", "genrebench has stopped, so that was not saved", "#warning")
    with auditing(folder, f"--port={urlsplit(url).port}"):
        press(tab, "r", "open the new address", "#warning")
        tab.reload()
        expect(tab.locator("h1")).to_have_text("This tab is out of date")
    assert not (folder / "labels.verdicts.jsonl").exists()


def test_framesets_and_waiting_content_can_be_read(tab, tmp_path):
    prose = "The body of the article goes on and on. " * 10
    frameset = (
        "<frameset><frame name=main src=a.html><noframes><body><p>No <b>frames</b> here</noframes></frameset>"
    )
    waiting = f"""<nav><a href=/>Home</a></nav><div hidden><p id=a>{prose}</div>
        <p id=b style="opacity: 0">{prose}
        <div id=popup style="display: none; position: absolute">Subscribe now</div>
        <div id=banner style="position: fixed">We use cookies</div>"""
    write_inputs(tmp_path, [frameset, waiting])
    with auditing(tmp_path) as (_, url):
        tab.goto(url)
        frame = tab.frame_locator("#page")
        for position in range(2):
            tab.goto(f"{url}judge-{position}")
            tab.wait_for_selector(READY)
            if tab.inner_text("#address") == "p0":
                expect(frame.locator("b")).to_have_text("frames")
                press(tab, "t", "Text only", "#view[aria-pressed=true]")
                expect(frame.locator("p").last).to_have_text("No frames here")
                expect(frame.locator("body")).to_contain_text("main: a.html")
            else:
                expect(frame.locator("#a")).to_be_visible()
                expect(frame.locator("#b")).to_have_css("opacity", "1")
                expect(frame.locator("#popup")).to_be_hidden()
                expect(frame.locator("#banner")).to_be_hidden()
                press(tab, "t", "Text only", "#view[aria-pressed=true]")
                expect(frame.locator("summary")).to_be_visible()
                expect(frame.get_by_text("Home")).to_be_hidden()
            tab.click("#view")


def test_a_benchmarks_label_is_shown_with_its_evidence_and_corrected(tab, tmp_path):
    pages = [replace(page, evidence="portal: https://list.example/") for page in invented_pages(count=3)]
    options = {"views": "counts", "health": False, "jobs": 1}
    genrebench.build(pages, tmp_path / "bench", **options)
    with serving(tmp_path, "audit", "bench", "--annotator=ann") as (_, url):
        tab.goto(url)
        expect(tab.locator("#evidence")).to_contain_text("https://list.example/")
        address, other = tab.inner_text("#address"), tab.locator(".genre").first
        correction = other.get_attribute("value")
        press(tab, other.get_attribute("data-key"), f"wrong, it is {correction}", "#last")
    genrebench.build(pages, tmp_path / "bench", **options)
    [page] = [page for page in genrebench.read(tmp_path / "bench") if page.url == address]
    assert (page.label, page.label_origin) == (correction, "person")

    with serving(tmp_path, "audit", "bench", "--annotator=bo") as (_, url):
        tab.goto(url)
        expect(tab.locator("#address")).to_have_text(address)
        expect(tab.locator("#evidence")).to_have_text("Evidence: portal: https://list.example/")
        expect(tab.locator("#consequence")).to_contain_text("drops the page")
        press(tab, "r", "1 judged")
    with serving(tmp_path, "audit", "bench", "--disagreements") as (_, url):
        tab.goto(url)
        expect(tab.locator("#consequence")).to_contain_text(f"keeps the correction to {correction}")
        press(tab, "w", f"wrong, it is {correction}", "#last")
    assert read_verdicts(tmp_path / "bench" / "verdicts.jsonl")[-1].correct_label == correction
