"""Which label holds in a label folder."""

import json

import pytest

import genrebench
from genrebench.io.readers.rows import read_rows
from tests.ledger.tables import GENRES, labels_in, pile, saved, take_in, texts


class Folder:
    def __init__(self, place):
        self.place, (self.path, self.blank) = place, pile(place, texts(6))

    def fill(self, name, answers, **options):
        rows = [self.blank[page] | {"label": answer} for page, answer in answers.items()]
        return take_in(self.path, saved(self.place / name, rows), **options)

    def label_of(self, page):
        return "+".join(labels_in(self.path)[page]) or None


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


FIRST = {"p0": "blog", "p1": "blog", "p2": "faq"}


def test_a_second_annotator_overwrites_nothing_and_a_ruling_settles_it(folder):
    folder.fill("ann.csv", FIRST, annotator="ann")
    agreement = folder.fill("bo.csv", FIRST | {"p0": "shop"}, annotator="bo").agreement
    assert (agreement.labels, agreement.open_disagreements, folder.label_of("p0")) == (3, 1, None)
    assert agreement.alpha == pytest.approx(1 - 5 * 2 / (36 - 9 - 4 - 1))

    genrebench.label([], folder.path, disagreements=True, export=folder.place / "queue.csv", jobs=1)
    [row] = read_rows(folder.place / "queue.csv")
    assert row["opinions"] == "ann: blog; bo: shop"
    settled = take_in(folder.path, saved(folder.place / "ruling.csv", [row | {"label": "faq"}])).agreement
    assert (settled.alpha, settled.open_disagreements, folder.label_of("p0")) == (agreement.alpha, 0, "faq")


@pytest.mark.parametrize("name", ["first.csv", "a copy.csv"])
@pytest.mark.parametrize("more", [{}, {"p3": "shop"}])
def test_an_old_sheet_undoes_no_correction(folder, name, more, capsys):
    folder.fill("first.csv", FIRST)
    folder.fill("fix.csv", {"p0": "shop"})
    for _ in range(2):
        folder.fill(name, FIRST | more)
        assert [folder.label_of("p0"), folder.label_of("p3")] == ["shop", more.get("p3")]
    assert "changed since, and stay changed: 1" in capsys.readouterr().err


@pytest.mark.parametrize("edit", [{"p4": None, "p5": None}, {"p5": "faq"}])
def test_a_cut_or_edited_copy_undoes_no_correction(folder, edit):
    answers = dict.fromkeys(folder.blank, "blog")
    folder.fill("first.csv", answers)
    folder.fill("fix.csv", {"p0": "shop"})
    folder.fill("copy.csv", answers | edit)
    assert [folder.label_of("p0"), folder.label_of("p5")] == ["shop", edit["p5"] or "blog"]


def test_a_sheet_that_is_signed_later_gives_no_second_vote(folder):
    folder.fill("ann.csv", FIRST)
    assert folder.fill("ann.csv", FIRST, annotator="ann").agreement is None


def test_an_auditors_correction_is_a_ruling_and_no_ones_vote(folder):
    for name in ("ann", "bo"):
        folder.fill(f"{name}.csv", FIRST, annotator=name)
    row = {"id": folder.blank["p0"]["id"], "palette": "ann", "correct_label": "shop"}
    genrebench.audit(folder.path, verdicts=saved(folder.place / "v.csv", [row]), annotator="cy")
    assert (folder.label_of("p0"), folder.fill("ann.csv", FIRST, annotator="ann").agreement.observed) == (
        "shop",
        1,
    )


def test_an_old_sheet_undoes_nothing_when_its_annotator_is_not_named_again(folder):
    folder.fill("first.csv", FIRST, annotator="ann")
    folder.fill("fix.csv", {"p0": "shop"}, annotator="ann")
    folder.fill("first.csv", FIRST)
    assert folder.label_of("p0") == "shop"


@pytest.mark.parametrize(("name", "others"), [("first.csv", FIRST), ("back.csv", {})])
def test_an_answer_can_be_changed_back(folder, name, others):
    folder.fill("first.csv", FIRST)
    folder.fill("first.csv", FIRST | {"p0": "shop"})
    folder.fill(name, others | {"p0": "blog"})
    assert folder.label_of("p0") == "blog"


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_the_newest_of_label_studios_annotations_holds(folder, suffix):
    def annotation(number, genre, user=1, page="p0"):
        when = f"2026-01-0{number}T10:00:00.000000Z"
        facts = {"annotation_id": number, "annotator": user, "lead_time": 2, "updated_at": when}
        return folder.blank[page] | {"id": 40, "genre": genre, **facts}

    def export(name, rows):
        path = folder.place / f"{name}{suffix}"
        path.write_text(json.dumps(rows)) if suffix == ".json" else saved(path, rows)
        return take_in(folder.path, path)

    others = [annotation(4, "faq", 2, "p1"), annotation(3, "shop", 1, "p1")]
    assert export("new", [annotation(2, "shop"), annotation(1, "blog"), *others]).agreement.labels == 1
    export("old", [annotation(1, "blog")])
    assert [folder.label_of("p0"), folder.label_of("p1")] == ["shop", None]


def test_labels_find_their_pages_in_a_pile_that_is_made_anew(folder):
    folder.fill("first.csv", FIRST)
    before = labels_in(folder.path)
    (folder.path / "pile.sqlite").unlink()
    source = saved(folder.place / "mine.jsonl", [{"text": row["text"]} for row in texts(6)[::-1]])
    genrebench.label(source, folder.path, genres=GENRES, export=folder.place / "next.csv", jobs=1)
    assert labels_in(folder.path) == before


def test_an_audits_correction_holds_until_the_page_is_labelled_again(folder):
    folder.fill("first.csv", FIRST)
    verdicts = saved(folder.place / "v.csv", [{"id": folder.blank["p0"]["id"], "correct_label": "shop"}])
    assert genrebench.audit(folder.path, verdicts=verdicts).corrections == 1
    folder.fill("first.csv", FIRST)
    assert folder.label_of("p0") == "shop"
    folder.fill("again.csv", {"p0": "blog"})
    assert folder.label_of("p0") == "blog"
    assert genrebench.audit(folder.path, verdicts=verdicts).corrections == 0
