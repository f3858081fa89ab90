"""Which verdict holds, and what `build` and `train` make of it."""

from dataclasses import replace

import pytest

import genrebench
from genrebench.core.errors import InputError
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.verdicts import read_verdicts
from tests.benchmark.pages import overlapping
from tests.invented import invented_pages
from tests.ledger.tables import build, exported, ids_in, labels_in, saved, text, texts

TO_SHOP, RIGHT = {"verdict": "wrong", "correct_label": "shop"}, {"verdict": "right", "correct_label": None}


class Bench:
    """Page p0 is collected as a blog."""

    def __init__(self, place):
        self.place, self.folder = place, place / "bench"
        self.source = saved(place / "pages.csv", texts())
        build(self.source, self.folder)
        self.id, self._sheets = ids_in(self.folder)["p0"], 0

    def judge(self, cells, **options):
        self._sheets += 1
        sheet = saved(self.place / f"{self._sheets}.csv", [{"id": self.id, **cells}])
        return genrebench.audit(self.folder, verdicts=sheet, output=self.folder / "verdicts.jsonl", **options)

    def rebuilt(self, **options):
        return labels_in(build(self.source, self.folder, **options).folder).get("p0")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.mark.parametrize("first", ["unsure", "wrong"])
def test_a_correction_among_the_suspects_overrules_the_verdict_in_the_sample(bench, first):
    bench.judge({"verdict": first})
    bench.judge(TO_SHOP, suspects=True)
    assert [bench.rebuilt(), bench.rebuilt()] == [["shop"], ["shop"]]


def test_a_ruling_can_be_changed_under_another_name(bench):
    bench.judge({"verdict": "wrong"}, annotator="ann", disagreements=True)
    bench.judge(TO_SHOP, annotator="bo", disagreements=True)
    assert [bench.rebuilt(), bench.rebuilt()] == [["shop"], ["shop"]]


def test_a_repair_goes_when_its_verdict_changes(bench):
    bench.judge(TO_SHOP)
    assert bench.rebuilt() == ["shop"]
    bench.judge(RIGHT)
    assert genrebench.train(bench.folder, all_splits=True, jobs=1).pages == {"blog": 3, "faq": 3, "shop": 3}
    assert labels_in(build(bench.folder, bench.place / "copy").folder)["p0"] == ["blog"]


def test_a_correction_can_be_corrected_in_turn(bench):
    bench.judge(TO_SHOP)
    bench.rebuilt()
    result = bench.judge({"label": "shop", "correct_label": "faq"}, suspects=True)
    assert [repair.repaired_labels for repair in result.repairs] == [["faq"]]
    assert bench.rebuilt() == ["faq"]
    result = bench.judge({"label": "faq", "correct_label": "blog"}, suspects=True)
    assert (result.repairs, result.palettes[0].total.right, bench.rebuilt()) == ([], 1, ["blog"])


def test_a_second_annotator_brings_back_a_page_that_the_first_had_dropped(bench):
    row = exported(bench.folder, bench.place / "blank.csv")["p0", "blog"]
    bench.judge(row | {"verdict": "wrong"}, annotator="ann")
    assert bench.rebuilt() is None
    assert bench.judge(row | RIGHT, annotator="bo").agreement.open_disagreements == 1
    assert bench.rebuilt() == ["blog"]


def test_a_tie_between_corrections_can_be_settled_after_its_page_was_dropped(bench):
    bench.judge(TO_SHOP, annotator="ann")
    bench.judge({"correct_label": "faq"}, annotator="bo")
    assert bench.rebuilt() is None
    assert list(exported(bench.folder, bench.place / "a.csv", disagreements=True, pages=bench.source)) == [
        ("p0", "blog")
    ]
    genrebench.audit(bench.folder, export=bench.place / "b.csv", disagreements=True)
    [row] = read_rows(bench.place / "b.csv")
    bench.judge(row | TO_SHOP)
    assert bench.rebuilt() == ["shop"]


def test_a_typed_row_number_stays_with_its_page_and_so_does_the_sample(bench):
    given = saved(
        bench.place / "given.csv", [{"id": bench.id, **TO_SHOP}, {"id": "nowhere", "verdict": "wrong"}]
    )
    assert build(bench.source, bench.folder, verdicts=given).warnings[-1].endswith("or palettes: 1.")
    before = exported(bench.folder, bench.place / "a.csv", per_genre=1).keys()
    saved(bench.source, texts(2, "new")[1:] + texts())
    assert labels_in(build(bench.source, bench.folder, verdicts=given).folder)["new1"] == ["faq"]
    after = exported(bench.folder, bench.place / "b.csv", per_genre=1).keys()
    assert after - before <= {("new1", "faq")}


def test_train_applies_a_verdict_to_a_copy_that_differs_in_white_space(bench):
    bench.judge(TO_SHOP)
    rows = [*texts(), {"text": text("p0").replace("  ", "\n"), "label": "blog"}]
    model = genrebench.train(rows, verdicts=bench.folder / "verdicts.jsonl", jobs=1)
    assert model.pages == {"blog": 2, "faq": 3, "shop": 5}


def test_a_copy_of_anothers_sheet_is_saved_under_the_name_given(bench):
    bench.judge({"verdict": "wrong", "annotator": "ann"})
    result = bench.judge({"verdict": "right", "annotator": "ann"}, annotator="bo")
    assert {each.annotator: each.verdict for each in result.verdicts} == {"ann": "wrong", "bo": "right"}
    queue = exported(bench.folder, bench.place / "queue.csv", disagreements=True)
    assert [row["opinions"] for row in queue.values()] == ["ann: wrong; bo: right"]


def test_the_verdicts_that_a_sheet_was_exported_with_undo_nothing(bench):
    bench.judge(RIGHT)
    rows = exported(bench.folder, bench.place / "old.csv")
    bench.judge(TO_SHOP)
    rows["p1", "faq"] |= {"verdict": "unsure"}
    genrebench.audit(bench.folder, verdicts=saved(bench.place / "filled.csv", rows.values()))
    assert [each.verdict for each in read_verdicts(bench.folder / "verdicts.jsonl")] == ["wrong", "unsure"]

    rows = exported(bench.folder, bench.place / "new.csv")
    rows["p0", "blog"] |= RIGHT
    assert not genrebench.audit(bench.folder, verdicts=saved(bench.place / "back.csv", rows.values())).repairs


def test_build_keeps_the_verdicts_that_it_is_given_and_an_old_file_undoes_nothing(bench):
    given = saved(bench.place / "given.csv", [{"id": bench.id, **TO_SHOP}])
    assert [bench.rebuilt(verdicts=given), bench.rebuilt()] == [["shop"], ["shop"]]
    assert bench.judge({"label": "blog", "correct_label": "faq"}, suspects=True).palettes[0].total.judged == 0
    assert bench.rebuilt(verdicts=given) == ["faq"]


@pytest.mark.parametrize("head", ["Correct Label", "correct-label", "CorrectLabel", "Corrected genre"])
def test_a_correction_is_read_as_people_head_and_spell_it(bench, head):
    bench.judge({"verdict": "wrong", "correct_label": None, head: "Shop"})
    assert bench.rebuilt() == ["shop"]


def test_a_folder_keeps_a_sheets_verdicts_and_predictions_say_that_they_do_not(bench, capsys):
    sheet = saved(bench.place / "sheet.csv", [{"id": bench.id, "verdict": "wrong"}])
    predictions = saved(bench.place / "p.csv", [{"id": bench.id, "palette": "mine", "label": "blog"}])
    genrebench.audit(predictions, verdicts=sheet)
    assert "Nothing is saved" in capsys.readouterr().err
    genrebench.audit(bench.folder, verdicts=sheet)
    assert bench.rebuilt() is None


def test_a_rebuild_keeps_its_mask(bench):
    bench.rebuilt(mask="secret")
    bench.rebuilt()
    assert not any("secret" in page.text for page in genrebench.read(bench.folder))


@pytest.fixture
def two_palettes(tmp_path):
    pages = saved(tmp_path / "pages.jsonl", [{"id": "a", "text": text("a"), "label": "article"}])
    chances = {"ki04": {"article": 0.9, "help": 0.1}, "modern": {"article": 0.9, "forum": 0.1}}
    rows = [
        {"id": "a", "palette": name, "label": "article", "probabilities": chances[name]} for name in chances
    ]
    for palette, cells in [("modern", RIGHT), ("ki04", {"correct_label": "help"})]:
        sheet = saved(
            tmp_path / f"{palette}.csv", [{"id": "a", "palette": palette, "label": "article", **cells}]
        )
        genrebench.audit(saved(tmp_path / "p.jsonl", rows), verdicts=sheet, output=tmp_path / "all.jsonl")
    return pages, tmp_path / "p.jsonl", tmp_path / "all.jsonl"


def test_a_verdict_stays_in_its_palette(two_palettes):
    _, predictions, verdicts = two_palettes
    audits = genrebench.audit(predictions, verdicts=verdicts).palettes
    assert {each.palette: each.total.precision for each in audits} == {"ki04": 0, "modern": 1}
    alone = genrebench.audit(predictions, verdicts=verdicts, palette="modern")
    assert (alone.palettes[0].total.precision, alone.ignored) == (1, 1)


def test_a_verdict_stays_in_your_own_palette_when_another_is_audited_alone(tmp_path):
    predictions = saved(tmp_path / "p.csv", [{"id": "a", "palette": name, "label": "blog"} for name in "xy"])
    for palette, verdict in [("x", "right"), ("y", "wrong")]:
        sheet = saved(tmp_path / f"{palette}.csv", [{"id": "a", "verdict": verdict}])
        genrebench.audit(predictions, verdicts=sheet, palette=palette, output=tmp_path / "v.jsonl")
    standing = {each.palette: each.verdict for each in read_verdicts(tmp_path / "v.jsonl")}
    assert standing == {"x": "right", "y": "wrong"}


def test_build_asks_which_palettes_verdicts_to_apply(two_palettes, tmp_path):
    pages, predictions, verdicts = two_palettes
    with pytest.raises(InputError, match="under modern and ki04"):
        build(pages, tmp_path / "bench", verdicts=verdicts)
    genrebench.audit(predictions, verdicts=verdicts, palette="modern", output=tmp_path / "one.jsonl")
    assert build(pages, tmp_path / "bench", verdicts=tmp_path / "one.jsonl").info.palette.names == (
        "article",
    )


def test_a_shipped_palettes_verdict_stays_off_the_labels_of_another(tmp_path):
    rows = [{"id": genre, "text": text(genre), "label": genre} for genre in ("article", "product", "forum")]
    for palette, kept in [("ki04", 3), ("modern", 2)]:
        verdict = {"id": "article", "palette": palette, "label": "article", "verdict": "wrong"}
        assert (
            build(rows, tmp_path / palette, verdicts=saved(tmp_path / "v.csv", [verdict])).info.size == kept
        )


def test_a_roll_up_follows_the_corrections_of_subgenres(tmp_path):
    rows = [{"id": "h1x0", "label": "ne", "correct_label": "IN"}, {"id": "h3x0", "correct_label": "ne"}]
    rows += [{"id": "h4x0", "correct_label": "IN"}]
    verdicts = saved(tmp_path / "v.jsonl", rows)
    for _ in range(2):
        folder = build(overlapping(5), tmp_path / "bench", verdicts=verdicts, roll_up=True).folder
        labels = {page.id: page.label for page in genrebench.read(folder)}
        assert [labels[id] for id in ("h1x0", "h3x0", "h4x0")] == ["IN", "NA", "IN"]
    assert genrebench.train(folder, all_splits=True, jobs=1).pages == {"IN": 7, "NA": 15, "OP": 13}


def test_a_corrected_subgenre_takes_its_parent_along_and_the_tree_stays(tmp_path):
    pages = overlapping(5)
    rows = [{"id": f"h1x{n}", "label": "ne", "correct_label": "IN"} for n in range(2)]
    rows += [{"id": "h3x0", "label": "OP", "correct_label": "ne"}]
    rows += [{"id": "h1x1", "label": "NA", "correct_label": "NA"}]
    verdicts = saved(tmp_path / "v.csv", rows)
    palette = build(pages, tmp_path / "bench", verdicts=verdicts).info.palette
    labels = {page.id: page.label for page in genrebench.read(tmp_path / "bench")}
    assert [labels[id] for id in ("h1x0", "h1x1", "h3x0")] == ["IN", "IN+NA", "NA+ne"]
    model = genrebench.train(pages, verdicts=verdicts, jobs=1)
    assert model.palette.parents == palette.parents == {"ne": "NA"}
    assert model.pages == {"IN": 7, "NA": 15, "OP": 14, "ne": 4}


def test_the_suspects_hold_a_page_that_was_repaired(tmp_path):
    pages, folder = invented_pages(count=8), tmp_path / "bench"
    mistake = saved(tmp_path / "v.csv", [{"id": "shop-0", "correct_label": "blog"}])
    build(pages, folder)
    genrebench.audit(folder, verdicts=mistake, output=folder / "verdicts.jsonl")
    listed = [(each.id, each.label) for each in build(pages, folder, health=True).health.suspects]
    genrebench.audit(folder, suspects=True, export=tmp_path / "suspects.csv")
    assert ("shop-0", "blog") in listed
    assert [(row["id"], row["label"]) for row in read_rows(tmp_path / "suspects.csv")] == listed


def test_a_models_training_pages_stay_out_of_its_precision(tmp_path):
    learnt, fresh = invented_pages(count=8), invented_pages(count=2, first=50)
    model = genrebench.train(learnt, jobs=1)
    pages = [replace(page, id=f"renamed-{page.id}") for page in learnt] + fresh
    genrebench.predict(pages, tmp_path / "p.csv", models=model, jobs=1)
    genrebench.audit(tmp_path / "p.csv", pages=pages, export=tmp_path / "sheet.csv")
    assert {row["id"] for row in read_rows(tmp_path / "sheet.csv")} == {page.id for page in fresh}
    verdicts = saved(tmp_path / "v.csv", [{"id": page.id, "verdict": page not in fresh} for page in pages])
    result = genrebench.audit(tmp_path / "p.csv", verdicts=verdicts)
    assert (result.palettes[0].total.precision, result.training_pages) == (0, {"pages": 24})
