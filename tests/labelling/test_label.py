"""`label` without a browser, and its folder as an input."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import genrebench
from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.palette import Genre, Palette
from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.label_folder.pile import Pile
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows
from genrebench.labelling.piles.genres import add_genre
from genrebench.labelling.piles.workbench import Workbench
from genrebench.ledger.annotations import Label
from tests.invented import invented_pages

HERE = Path(__file__).parent
GENRES = ("shop", "forum")


def pile(pages=None):
    return [page.with_label(None) for page in pages or invented_pages(count=3)]


def truth(id):
    return genre if (genre := id.partition("-")[0]) in GENRES else "none"


def imported(folder, sheet, pages=None, **options):
    genrebench.label(pile(pages), folder, genres=GENRES, import_from=sheet, jobs=1, **options)
    return {page: label.names for page, label in Labelling.read(folder).labels().items()}


def test_rounds_of_sheets_find_rare_genres_and_train_a_model(tmp_path):
    pages = pile([*invented_pages(GENRES, 12), *invented_pages(("blog", "recipe"), 70)])
    palette = Palette("mine", (Genre("shop", words=("checkout",)), Genre("forum", words=("moderator",))))
    folder, asked = tmp_path / "mine", []
    for round in range(3):
        sheet = tmp_path / f"{round}.csv"
        genrebench.label(pages, folder, palette=palette, export=sheet, count=10, jobs=1)
        rows = list(read_rows(sheet))
        assert [row["label"] for row in rows] == [None] * 10
        asked += [row["id"] for row in rows]
        write_rows(sheet, (row | {"label": truth(row["id"])} for row in rows))
        summary = genrebench.label([], folder, import_from=sheet, jobs=1)
    assert len(set(asked)) == summary.labelled == 30
    found = Counter(map(truth, asked))
    assert min(found["shop"], found["forum"]) >= 6  # chance would give two of each
    assert summary.estimate.random_pages >= 6

    model = genrebench.train(folder, jobs=1)
    assert model.pages == {genre: found[genre] for genre in GENRES}
    assert model.palette.genres[1].words == ("checkout",)
    assert "unlabelled pages" in model.note
    assert not model.scorer.curve.within_palette  # it was measured with the pages of no genre


def test_the_random_stream_is_never_learnt_from_and_waits_for_a_new_genre(tmp_path):
    genrebench.label(
        pile(invented_pages(count=5)), tmp_path / "a", genres=GENRES, export=tmp_path / "s.csv", jobs=1
    )
    labelling = Labelling.read(tmp_path / "a")
    workbench = Workbench(labelling, Pile(tmp_path / "a"))
    pages = workbench.with_random_stream(reversed(workbench.order), 10, "person")
    assert [pages[4], pages[9]] == workbench.order[:2]
    workbench.record(Label(page, frozenset(), "person") for page in pages)
    snapshot = workbench.snapshot("person")
    assert (list(snapshot.random), len(snapshot.training)) == (workbench.order[:2], 8)
    add_genre(labelling, Genre("blog"))
    assert not workbench.snapshot("person").random
    assert workbench.with_random_stream([], 2, "person") == workbench.order[:2]


@pytest.mark.parametrize("name", ["full.json", "min.json", "flat.csv"])
def test_label_studios_exports_are_read(tmp_path, name):
    """Label Studio's own converter (SDK 2.1.6) wrote these, from invented tasks."""
    labels = imported(tmp_path / "a", HERE / "label_studio" / name)
    assert labels == {"shop-0": ["shop"], "forum-0": ["forum", "shop"], "blog-0": ["none"]}


def test_a_sheet_is_read_as_people_fill_it_in(tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_bytes(
        'Mine\r\n\r\nID;Label\r\nshop-0; Shop \r\nshop-1;"shop, forum"\r\nblog-0;None\r\nblog-1;\r\n'.encode(
            "utf-16"
        )
    )
    assert imported(tmp_path / "a", sheet) == {
        "shop-0": ["shop"],
        "shop-1": ["forum", "shop"],
        "blog-0": ["none"],
    }
    journal = (tmp_path / "a" / "labels.jsonl").read_bytes()
    imported(tmp_path / "a", sheet)
    assert (tmp_path / "a" / "labels.jsonl").read_bytes() == journal


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,label\nshop-0,shop\nshop-1,shpo\n", "row 2: 'shpo' is no genre.*did you mean 'shop'"),
        ("id,label\nshop-0,shop+none\n", "beside a genre"),
        ("id,label\nshop-0,shop\nshop-0,forum\n", "another label above"),
        ("id,label\nelsewhere,shop\n", "'elsewhere' is no id there"),
        ("id,label\nshop-0,\n", "fill in its 'label' column"),
        ("id,answer\nshop-0,shop\n", "no column 'label'"),
    ],
)
def test_a_faulty_sheet_is_refused_whole(tmp_path, content, message):
    (tmp_path / "sheet.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        imported(tmp_path / "a", tmp_path / "sheet.csv")
    assert not Labelling.read(tmp_path / "a").labels()


def test_labels_keep_their_origin_and_a_model_never_overrules_a_person(tmp_path):
    pages = pile()
    pages[0] = replace(pages[0], labels={"shop"}, label_origin="source", evidence="portal: a list")
    write_rows(tmp_path / "own.csv", [{"id": "shop-1", "label": "none"}])
    predictions = ({"id": p.id, "palette": "old", "label": p.id[:-2], "confidence": 0.9} for p in pages)
    write_rows(tmp_path / "predicted.parquet", predictions)
    for sheet in ("own.csv", "predicted.parquet"):
        genrebench.label(pages, tmp_path / "a", genres=GENRES, import_from=tmp_path / sheet, jobs=1)
    read = {page.id: (page.label, page.label_origin) for page in genrebench.read(tmp_path / "a")}
    assert [read[id] for id in ("shop-0", "shop-1", "shop-2", "blog-0")] == [
        ("shop", "source"), (None, "person"), ("shop", "model"), (None, None),
    ]  # fmt: skip
    built = genrebench.build(tmp_path / "a", tmp_path / "bench", views="counts", health=False, jobs=1)
    assert built.info.label_origins == {"source": 1, "model": 4}


def test_the_pile_keeps_pages_with_one_id_apart_and_searches_any_script(tmp_path):
    pages = [
        Page("1", text="我们的隐私政策很简单"),
        Page("1", text="Häufige Fragen"),
        Page("2", text="Häufige  Fragen"),
    ]
    summary = genrebench.label(pages, tmp_path / "a", genres=GENRES, export=tmp_path / "s.csv", jobs=1)
    stored = Pile(tmp_path / "a")
    assert summary.pages == 2
    assert stored.search(["隐私"], 5) == ["1"]
    assert stored.page(*stored.search(["haufige"], 5)).text == "Häufige Fragen"


def test_the_stored_label_folder_opens():
    folder = HERE.parent / "stored" / "v2" / "labelling"
    assert [(page.id, page.label, page.label_origin) for page in genrebench.read(folder)] == [
        ("a", "store", "person"), ("b", "faq+store", "model"), ("c", None, "person"), ("d", None, None),
    ]  # fmt: skip
    assert Pile(folder).search(["mug"], 5) == ["a"]


def test_wrong_usage_is_named_and_leaves_nothing_behind(tmp_path):
    (tmp_path / "filled.csv").write_text("id,label\na,shop\n")
    mistakes = {
        "Name the genres": {},
        "means that no genre fits": {"genres": "shop,None"},
        "may hold labels": {"genres": "a,b", "export": tmp_path / "filled.csv"},
        "--count N as its budget": {"genres": "a,b", "teacher": "http://127.0.0.1/v1", "teacher_model": "m"},
        "--count is for": {"genres": "a,b", "count": 5},
        "does not exist": {"genres": "a,b", "import_from": tmp_path / "missing.csv"},
    }
    for message, options in mistakes.items():
        with pytest.raises(InputError, match=message):
            genrebench.label(pile(), tmp_path / "a", **options)
        assert not (tmp_path / "a").exists()
    with pytest.raises(InputError, match="no genrebench labelling"):
        genrebench.label(pile(), tmp_path, genres="a,b")


def test_the_command_prints_one_object(cli, tmp_path):
    write_rows(tmp_path / "pile.jsonl", ({"id": page.id, "html": page.markup()} for page in pile()))
    write_rows(tmp_path / "sheet.csv", [{"id": "shop-0", "label": "shop"}])
    options = [
        "--genres",
        "shop, forum",
        "--import",
        "sheet.csv",
        "--export",
        "next.csv",
        "--count",
        "3",
        "--json",
    ]
    result = json.loads(cli("label", "pile.jsonl", "-o", "mine", *options, cwd=tmp_path).stdout)
    assert (result["pages"], result["genres"]) == (9, {"shop": {"person": 1}, "forum": {}, "none": {}})
    assert len(list(read_rows(tmp_path / "next.csv"))) == 3


@pytest.mark.parametrize(
    "answers",
    [
        ["none"],
        ["shop", "none"],
        ["shop", "forum"],
        ["shop+forum"],
        ["shop+forum", "none", "none"],
        ["shop+forum", "shop", "none"],
        ["shop", "shop", "forum", "none"],
    ],
)
def test_the_first_few_labels_are_enough_to_choose_by(tmp_path, answers):
    rows = [{"id": page.id, "label": answer} for page, answer in zip(pile(), answers, strict=False)]
    write_rows(tmp_path / "sheet.csv", rows)
    imported(tmp_path / "a", tmp_path / "sheet.csv", export=tmp_path / "next.csv")
    assert len(list(read_rows(tmp_path / "next.csv"))) == len(pile()) - len(answers)


def test_ids_that_pandas_wrote_as_fractions_are_found(tmp_path):
    (tmp_path / "sheet.csv").write_text("id,label\n7.0,shop\n")
    assert imported(tmp_path / "a", tmp_path / "sheet.csv", [Page("7", text="Two mugs")]) == {"7": ["shop"]}


def test_the_labels_under_audit_do_not_pass_for_a_persons(tmp_path):
    pages = pile()
    rows = ({"id": page.id, "palette": "theirs", "label": "shop", "confidence": 0.9} for page in pages)
    write_rows(tmp_path / "predicted.csv", rows)
    genrebench.audit(tmp_path / "predicted.csv", pages=pages, export=tmp_path / "sheet.csv")
    with pytest.raises(InputError, match="audit --verdicts"):
        imported(tmp_path / "mine", tmp_path / "sheet.csv")


def test_one_genre_is_learnt_against_the_pages_of_none(tmp_path):
    pages = invented_pages(count=12)
    rows = ({"id": page.id, "label": "shop" if page.label == "shop" else "none"} for page in pages)
    write_rows(tmp_path / "s.csv", rows)
    summary = genrebench.label(
        pile(pages), tmp_path / "a", genres="shop", import_from=tmp_path / "s.csv", jobs=1
    )
    assert summary.estimate.genres["shop"].precision == 1
    genrebench.train(tmp_path / "a", tmp_path / "m", jobs=1)
    rows = genrebench.predict(invented_pages(count=3, first=100), models=tmp_path / "m", explain=True)
    assert [row["label"] for row in rows] == ["shop"] * 3 + [None] * 6


def test_a_genre_with_a_comma_can_be_one_of_several(tmp_path):
    write_rows(tmp_path / "s.csv", [{"id": "shop-0", "label": "help, faq + shop"}])
    genrebench.label(
        pile(), tmp_path / "a", genres=["shop", "help, faq"], import_from=tmp_path / "s.csv", jobs=1
    )
    assert Labelling.read(tmp_path / "a").label_of("shop-0").names == ["help, faq", "shop"]
