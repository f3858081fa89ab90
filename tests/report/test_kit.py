"""Reports as a browser shows them."""

from xml.etree import ElementTree

import matplotlib
import pytest

from genrebench.core.errors import InputError
from genrebench.report.blocks import Code, Link, Marked, Notice, Paragraph, Section, Stat, Stats, Table
from genrebench.report.figures import bar_figure, confusion_figure, stacked_figure
from genrebench.report.page import write_report

HOSTILE = "<script>x=1</script> =1+1"
LABELS = [HOSTILE, "$5 or $\\bad{6", "小说", "_hidden"]


def everything():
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
        confusion_figure([[1, 0, 0, 2]] * 4, LABELS),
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
    assert [link.get_attribute("href") for link in tab.locator("td a").all()] == ['https://a.example/"x']
    for chart in tab.locator("figure svg").all():
        assert set(LABELS) <= set(chart.locator("text").all_text_contents())


def test_a_phone_needs_no_sideways_scrolling(tab, report):
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(report.as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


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
