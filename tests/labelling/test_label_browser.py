"""`label` in a real browser."""

import json

import pytest

import genrebench
from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.tables import write_rows
from tests.invented import invented_page, invented_pages
from tests.labelling.sessions import READY, press, serving

expect = pytest.importorskip("playwright.sync_api").expect

PAGES = [*invented_pages(count=12), invented_page("recipe", 0, title="Plum <b>dumplings")]
COMMAND = ("label", "pile.jsonl", "-o", "mine", "--genres=shop,forum", "--jobs=1")


@pytest.fixture
def folder(tmp_path):
    write_rows(tmp_path / "pile.jsonl", ({"id": p.id, "url": p.url, "html": p.markup()} for p in PAGES))
    return tmp_path


def saved(folder):
    return [label.names for label in Labelling.read(folder / "mine").labels().values()]


def test_one_several_or_no_genre_with_undo_and_skipping(tab, folder):
    with serving(folder, *COMMAND) as (_, url):
        tab.goto(url)
        first = tab.inner_text("#address")
        press(tab, "1", "Saved shop", "#last")
        press(tab, "z", "0 labelled")
        assert tab.inner_text("#address") == first
        press(tab, "2", "1 labelled")
        press(tab, "n", "2 labelled")
        tab.wait_for_selector(READY)
        tab.keyboard.type("m12")
        press(tab, "Enter", "Saved forum + shop", "#last")
        skipped = tab.inner_text("#title")
        press(tab, "s", "Saved a skip", "#last")
    assert saved(folder) == [["forum"], ["none"], ["forum", "shop"]]  # although it was killed

    with serving(folder, *COMMAND) as (process, url):
        tab.goto(url)
        press(tab, "q", skipped, "#skipped")
        tab.click("#skipped a")
        expect(tab.locator("#title")).to_have_text(skipped)
        press(tab, "1", "4 labelled")
        press(tab, "q", "4 of 37 pages labelled", "main")
        tab.click("text=End the session")
        assert json.loads(process.communicate(timeout=120)[0])["genres"]["shop"] == {"person": 2}


def test_searching_and_adding_and_renaming_a_genre_midway(tab, folder):
    with serving(folder, *COMMAND) as (_, url):
        tab.goto(url)
        press(tab, "1", "1 labelled")
        tab.click("text=Genres")
        tab.fill("#new [name=name]", "shop")
        tab.click("#new button")
        expect(tab.locator("#warning")).to_contain_text("already a genre 'shop'")
        tab.fill("#new [name=name]", "<i>recipe")
        tab.fill("#new [name=description]", "How to cook a dish")
        tab.click("#new button")
        expect(tab.locator("[name=old]")).to_have_count(3)
        tab.locator("[name=name]").first.fill("store")
        tab.keyboard.press("Enter")
        expect(tab.locator("[name=old]").first).to_have_value("store")

        tab.keyboard.press("/")
        tab.keyboard.type('"plum* (dumpling')
        press(tab, "Enter", "Plum <b>dumplings", "ol")
        press(tab, "Enter", "Plum <b>dumplings", "#title")
        expect(tab.locator(".genre").last).to_contain_text("How to cook a dish")
        press(tab, "3", "Saved <i>recipe", "#last")
    assert saved(folder) == [["store"], ["<i>recipe"]]
    genrebench.label([], folder / "mine", genres="shop,forum", export=folder / "next.csv", jobs=1)
    assert Labelling.read(folder / "mine").palette.names == ("store", "forum", "<i>recipe")


def test_the_results_show_precision_and_a_learning_curve(tab, folder):
    answers = ({"id": p.id, "label": p.label if p.label in ("shop", "forum") else "none"} for p in PAGES)
    write_rows(folder / "answers.csv", answers)
    genrebench.label(
        folder / "pile.jsonl",
        folder / "mine",
        genres="shop,forum",
        import_from=folder / "answers.csv",
        jobs=1,
    )
    with serving(folder, *COMMAND) as (_, url):
        tab.goto(url)
        expect(tab.locator("h1")).to_have_text("Every page has been seen")
        expect(tab.locator("caption").first).to_contain_text("18 random pages")
        expect(tab.locator("figure")).to_have_count(2)


def test_skipping_a_labelled_page_takes_the_label_back(tab, folder):
    with serving(folder, *COMMAND) as (_, url):
        tab.goto(url)
        first = tab.url
        press(tab, "1", "1 labelled")
        tab.goto(first)
        press(tab, "s", "Saved a skip", "#last")
        assert saved(folder) == []
        press(tab, "z", "1 labelled")
        assert saved(folder) == [["shop"]]


def test_disagreements_are_shown_with_what_each_said_and_settled(tab, folder):
    for name, genre in [("ann", "shop"), ("bo", "forum")]:
        write_rows(sheet := folder / f"{name}.csv", [{"id": f"shop-{n}", "label": genre} for n in range(2)])
        options = {"genres": "shop,forum", "import_from": sheet, "annotator": name, "jobs": 1}
        genrebench.label(folder / "pile.jsonl", folder / "mine", **options)
    with serving(folder, *COMMAND, "--disagreements") as (_, url):
        tab.goto(url)
        expect(tab.locator("#evidence")).to_contain_text("ann: shopbo: forum")
        press(tab, "2", "1 labelled")
        press(tab, "s", "Disagreements to settle with --disagreements: 1", "#agreement")
    assert saved(folder) == [["forum"]]
