"""Reports as a browser shows them."""

from html import escape
from xml.etree import ElementTree

import matplotlib
import pytest

from genrebench.benchmark.evaluation.scores import score
from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.report.blocks import Code, Link, Marked, Notice, Paragraph, Section, Stat, Stats, Table
from genrebench.report.confusion import Confusion
from genrebench.report.figures import bar_figure, stacked_figure
from genrebench.report.page import write_report
from genrebench.report.stored_pages import StoredPages

HOSTILE = "<script>x=1</script> =1+1"
LABELS = [HOSTILE, "$5 or $\\bad{6", "小说", "_hidden"]


TRAP = "<img src=http://127.0.0.1:9/x onerror=alert(1)></aside><meta http-equiv=refresh content=0>"


def confusion(pages):
    """The first genre is taken for the last."""
    truth = [LABELS.index(page.label) for page in pages]
    scores = score(truth, [genre or 3 for genre in truth], LABELS, ids=[page.id for page in pages])
    matrix = Confusion(scores)
    return matrix.figure(StoredPages(pages, matrix.page_ids))


def everything():
    html = f"<title>Page</title><script>alert(1)</script>{TRAP.partition('</')[0]}<p>{escape(TRAP)}".encode()
    cells = [
        HOSTILE,
        Link(HOSTILE, "javascript:alert(1)"),
        Link("ok", 'https://a.example/"x'),
        Marked(*LABELS[:3]),
    ]
    return [
        Paragraph(HOSTILE),
        Notice(HOSTILE, HOSTILE),
        Code(HOSTILE * 9),
        Stats([Stat(HOSTILE, HOSTILE, HOSTILE)]),
        Table([HOSTILE] * 6, [[*cells, "long" * 90, "\ud800"]], HOSTILE),
        bar_figure(dict.fromkeys(LABELS, 2), HOSTILE, HOSTILE),
        stacked_figure(["a"], {label: [1] for label in LABELS}, HOSTILE),
        confusion([Page(f"p{n}", html, url="javascript:alert(1)", label=x) for n, x in enumerate(LABELS)]),
    ]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("kit") / "report.html"
    return write_report(
        path, HOSTILE, [Section(HOSTILE, everything()), Section("Empty", [])], kind="run", subtitle=HOSTILE
    )


def test_text_stays_text_and_nothing_is_requested(tab, report):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(report.as_uri())
    assert requests == [report.as_uri()]
    assert tab.locator("script").count() == 0
    assert tab.title() == tab.inner_text("h1") == tab.inner_text("h2") == tab.inner_text("td") == HOSTILE
    assert [link.get_attribute("href") for link in tab.locator("main td a").all()] == ['https://a.example/"x']
    for chart in tab.locator("figure svg").all():
        assert set(LABELS) <= set(chart.locator("text").all_text_contents())


def test_a_phone_needs_no_sideways_scrolling(tab, report):
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(report.as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_a_cell_leads_to_its_pages_and_a_stored_page_stays_text(tab, report):
    requests = []
    tab.on("request", lambda request: requests.append(request.url.partition("#")[0]))
    tab.goto(report.as_uri())
    opened = tab.locator("aside:visible")
    assert opened.count() == 0
    cell = tab.get_by_role("link", name=f"Labelled {HOSTILE}, predicted _hidden")
    cell.hover()
    scrolled = tab.evaluate("scrollY")
    cell.click()
    opened.get_by_role("link", name="Page").click()
    assert opened.locator("blockquote").inner_text() == TRAP
    assert "p0" in opened.locator(".facts").inner_text()
    assert tab.locator("script, img, aside meta, a[href^=javascript]").count() == 0
    opened.get_by_role("link", name="Labelled").click()
    assert opened.locator("tbody tr").count() == 1
    opened.get_by_role("link", name="Close").click()
    assert opened.count() == 0
    assert tab.evaluate("scrollY") == scrolled > 0
    assert set(requests) == {report.as_uri()}


def test_many_long_pages_leave_a_report_small(tmp_path):
    pages = [Page(f"p{n}", text=f"{n} word " * 3000, label=LABELS[n % 4]) for n in range(300)]
    path = write_report(tmp_path / "report.html", "Large", [Section("", [confusion(pages)])], kind="run")
    assert path.stat().st_size < 1_300_000
    assert "The list stops after 50 pages" in path.read_text("utf-8")


def test_a_phone_shows_every_column_of_a_wide_table(tab, tmp_path):
    headers = ["Figure", "Method", "Description", "Pages scored", "95% interval", "Accuracy"]
    table = Table(
        headers, [["Headline", "multiview", "Measured in ten folds " * 3, 1200, "80% to 86%", "83%"]]
    )
    tab.set_viewport_size({"width": 390, "height": 700})
    tab.goto(write_report(tmp_path / "report.html", "Wide", [Section("", [table])], kind="run").as_uri())
    assert all(box["x"] + box["width"] <= 390 for box in (c.bounding_box() for c in tab.locator("td").all()))
    assert "Accuracy" in tab.locator("td").last.evaluate("cell => getComputedStyle(cell, '::before').content")


def test_a_chart_can_be_saved_for_a_talk(tab, report):
    tab.goto(report.as_uri())
    with tab.expect_download() as saving:
        tab.locator("figcaption a").first.click()
    assert "小说" in "".join(ElementTree.parse(saving.value.path()).getroot().itertext())


@pytest.mark.filterwarnings("error")
def test_drawing_is_quiet_repeatable_and_leaves_the_users_style_alone():
    before = dict(matplotlib.rcParams)
    assert everything() == everything()
    assert dict(matplotlib.rcParams) == before


def test_only_an_earlier_report_is_replaced(tmp_path):
    path = tmp_path / "report.html"
    write_report(path, "First", [], kind="run")
    assert "Second" in write_report(path, "Second", [], kind="run").read_text("utf-8")
    path.write_text("<h1>Mine</h1>")
    with pytest.raises(InputError, match="no genrebench run report"):
        write_report(path, "Third", [], kind="run")
