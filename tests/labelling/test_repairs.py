"""Audits that repair: corrections, suspects, several annotators, several labels, and the journal."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import genrebench
from genrebench.core.errors import InputError
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.verdicts import read_verdicts
from genrebench.io.tables import write_rows
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.ledger.agreement import agreement_of
from genrebench.ledger.annotations import Verdict
from genrebench.ledger.settling import settle
from tests.invented import invented_pages

STORED = Path(__file__).parents[1] / "stored"
QUICK = {"views": "counts", "health": False, "jobs": 1}


def pages(count=4):
    """One shop is labelled as a blog."""
    return [page.with_label("blog") if page.id == "shop-0" else page for page in invented_pages(count=count)]


def labels_in(folder):
    return {page.id: page.label for page in genrebench.read(folder)}


def judge(bench, answers, **options):
    """Through a sheet. Rows without an answer are right."""
    sheet = bench.with_name("sheet.csv")
    sheet.unlink(missing_ok=True)
    genrebench.audit(bench, export=sheet, **options)
    rows = [row | answers.get((row["id"], row["label"]), {"verdict": "right"}) for row in read_rows(sheet)]
    write_rows(sheet, rows)
    return genrebench.audit(
        bench, verdicts=sheet, output=bench / "verdicts.jsonl", report=bench.with_name("r.html")
    )


@pytest.fixture
def bench(tmp_path):
    return genrebench.build(pages(), tmp_path / "bench", **QUICK).folder


def test_build_and_train_apply_a_correction_and_the_precision_stays_that_of_the_collected_labels(bench):
    answers = {("shop-0", "blog"): {"correct_label": "shop"}, ("forum-1", "forum"): {"verdict": "wrong"}}
    before = judge(bench, answers).palettes[0]
    assert (before.genres["blog"].precision, before.total.right, before.total.wrong) == (0.8, 10, 2)
    assert "Precision in" in (bench / "report.html").read_text("utf-8")
    assert "model abstains" not in bench.with_name("r.html").read_text("utf-8")
    assert genrebench.train(bench, all_splits=True, jobs=1).pages == {"blog": 4, "forum": 3, "shop": 4}

    for _ in range(2):
        genrebench.build(pages(), bench, **QUICK)
        assert labels_in(bench) == {
            page.id: page.label for page in invented_pages(count=4) if page.id != "forum-1"
        }
        assert genrebench.audit(bench, verdicts=bench / "verdicts.jsonl").palettes[0].genres == before.genres
    assert "Precision in" in (bench / "report.html").read_text("utf-8")
    assert "An audit judged 12 random labels" in (bench / "README.md").read_text("utf-8")


def test_a_plain_table_corrects_labels_and_a_slip_founds_no_genre(tmp_path):
    plain = tmp_path / "plain.csv"
    plain.write_text("id,verdict,correct_label\nshop-0,wrong,shop\n")
    genrebench.build(pages(), tmp_path / "bench", verdicts=plain, **QUICK)
    assert labels_in(tmp_path / "bench")["shop-0"] == "shop"
    assert genrebench.train(pages(), verdicts=plain, jobs=1).pages["shop"] == 4
    plain.write_text("id,verdict,correct_label\nshop-0,wrong,shpo\n")
    for attempt in (
        lambda: genrebench.build(pages(), tmp_path / "other", verdicts=plain, **QUICK),
        lambda: genrebench.train(pages(), verdicts=plain, jobs=1),
        lambda: genrebench.audit(tmp_path / "bench", verdicts=plain),
    ):
        with pytest.raises(InputError, match="did you mean 'shop'"):
            attempt()


def test_suspects_are_repaired_outside_the_estimate(tmp_path):
    bench = genrebench.build(pages(8), tmp_path / "bench", views="counts", jobs=1).folder
    result = judge(bench, {("shop-0", "blog"): {"verdict": "wrong", "correct_label": "shop"}}, suspects=True)
    assert (result.palettes[0].total.judged, result.suspects["wrong"], result.corrections) == (0, 1, 1)
    genrebench.build(pages(8), bench, **QUICK)
    assert labels_in(bench)["shop-0"] == "shop"


def test_annotators_get_their_agreement_and_a_queue_of_disagreements(bench):
    judge(bench, {("shop-0", "blog"): {"correct_label": "shop"}}, annotator="ann")
    result = judge(bench, {}, annotator="bo")
    result = genrebench.audit(bench, verdicts=bench / "verdicts.jsonl")
    assert (result.agreement.labels, result.agreement.open_disagreements) == (12, 1)
    assert result.agreement.observed == pytest.approx(11 / 12)
    assert (result.palettes[0].total.judged, result.palettes[0].total.unsure) == (12, 1)
    genrebench.build(pages(), bench, **QUICK)
    assert labels_in(bench)["shop-0"] == "blog"  # a tie changes nothing

    ruling = judge(bench, {("shop-0", "blog"): {"correct_label": "shop"}}, annotator="bo", disagreements=True)
    assert [verdict.id for verdict in ruling.verdicts if verdict.is_ruling] == ["shop-0"]
    settled = genrebench.audit(bench, verdicts=bench / "verdicts.jsonl")
    assert settled.agreement == replace(result.agreement, open_disagreements=0)
    genrebench.build(pages(), bench, **QUICK)
    assert labels_in(bench)["shop-0"] == "shop"


def test_alpha_is_krippendorffs():
    """Ten labels, 14 verdicts of one kind and 6 of the other, 4 disagreements: 1 - 19 * 4 / (14 * 6)."""
    pairs = zip("rwrrrrrrwr", "wwwrrwrrrr", strict=True)
    names = {"r": "right", "w": "wrong"}
    agreement = agreement_of(
        settle(Verdict("p", names[c], annotator=str(n)) for n, c in enumerate(pair)) for pair in pairs
    )
    assert agreement.alpha == pytest.approx(1 - 19 * 4 / 84)


def test_each_label_of_a_hybrid_is_judged_and_repaired_by_itself(tmp_path):
    hybrids = [
        replace(p, labels={"shop", "blog"}) if p.id in ("shop-0", "shop-1") else p
        for p in invented_pages(count=4)
    ]
    bench = genrebench.build(hybrids, tmp_path / "bench", **QUICK).folder
    answers = {("shop-0", "blog"): {"verdict": "wrong"}, ("shop-1", "blog"): {"correct_label": "forum"}}
    before = judge(bench, answers).palettes[0]
    assert before.table()[2].endswith("12 of 12 pages labelled, with 14 labels")
    assert (before.genres["blog"].wrong, before.genres["shop"].wrong) == (2, 0)
    genrebench.build(hybrids, bench, **QUICK)
    assert [labels_in(bench)[page] for page in ("shop-0", "shop-1")] == ["shop", "forum+shop"]
    assert genrebench.audit(bench, verdicts=bench / "verdicts.jsonl").palettes[0].genres == before.genres


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_every_predicted_label_is_sampled(tmp_path, suffix):
    row = {"id": "a", "palette": "p", "label": "NA", "confidence": 0.9, "labels": ["NA", "ne", "OP"]}
    write_rows(tmp_path / f"p{suffix}", [row])
    genrebench.audit(tmp_path / f"p{suffix}", pages=[{"id": "a", "text": "Words"}], export=tmp_path / "s.csv")
    assert [row["label"] for row in read_rows(tmp_path / "s.csv")] == ["NA", "OP", "ne"]


def test_the_stored_journal_opens():
    standing = [(v.id, v.annotator, v.opinion) for v in read_verdicts(STORED / "v2" / "verdicts.jsonl")]
    assert standing == [("a1", "ann", ("wrong", "faq")), ("a1", "bo", ("right", None))]


def test_the_store_only_appends_even_to_the_releases_file_and_outlasts_a_cut_row(tmp_path):
    store = VerdictStore(Path(shutil.copy(STORED / "v1" / "verdicts.jsonl", tmp_path)))
    released, (first, *others) = store.path.read_bytes(), store.read()
    changed = store.record(replace(first, verdict="wrong"))
    with store.path.open("ab") as file:
        file.write(b'{"format_version":2,"id":"a')
    assert read_verdicts(store.path) == [*others, changed]
    store.withdraw(changed)
    assert read_verdicts(store.path) == [first, *others]
    assert store.path.read_bytes().startswith(released)
