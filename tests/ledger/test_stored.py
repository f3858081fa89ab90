"""Audited benchmarks and label folders of each format. Their pages are `texts(24)`, in a table."""

import shutil
from pathlib import Path

import pytest

import genrebench
from genrebench.core.errors import InputError
from genrebench.core.fingerprints import content_sha256
from genrebench.core.page import Page
from genrebench.io.readers.rows import read_rows
from tests.ledger.tables import build, labels_in, name_of, saved, take_in, texts

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("version", ["v3", "v4"])
def test_an_audited_benchmark_keeps_its_splits_mask_and_repairs(tmp_path, version):
    """It hides a word. Ann corrected p0 from blog to shop, and judged p1 wrong and p2 right."""
    folder = shutil.copytree(STORED / version / "audited-benchmark", tmp_path / "bench")

    def state():
        total = genrebench.audit(folder, verdicts=folder / "verdicts.jsonl").palettes[0].total
        pages = {name_of(page): (page.label, page.split, page.text) for page in genrebench.read(folder)}
        return pages, (total.labelled, total.right, total.wrong)

    before = pages, counts = state()
    assert (pages["p0"][0], "p1" in pages, counts) == ("shop", False, (24, 1, 2))
    source = saved(tmp_path / "renamed.csv", texts(24)[::-1])
    model = genrebench.train(source, verdicts=folder / "verdicts.jsonl", jobs=1)
    assert model.pages == {"blog": 7, "faq": 7, "shop": 9}
    for _ in range(2):
        build(source, folder)
        assert state() == before


@pytest.mark.parametrize("version", ["v3", "v4"])
def test_a_label_folder_goes_on_and_its_old_sheet_undoes_nothing(tmp_path, version):
    """The sheet calls p0 to p2 blogs. Then p0 was labelled shop, and an audit corrected p1 to faq."""
    folder = shutil.copytree(STORED / version / "audited-labelling", tmp_path / "mine")
    expected = {"p0": ["shop"], "p1": ["faq"], "p2": ["blog"], "p3": []}
    assert labels_in(folder) == expected
    take_in(folder, saved(tmp_path / "first.csv", read_rows(folder / "first.csv")))
    assert labels_in(folder) == expected
    [prediction] = genrebench.predict(texts(4)[3], models="formats", jobs=1)
    take_in(folder, saved(tmp_path / "p.csv", [prediction | {"label": "shop"}]))
    assert labels_in(folder) == expected | {"p3": ["shop"]}


def test_the_latest_label_of_format_1_holds_whoever_gave_it(tmp_path):
    folder = shutil.copytree(STORED / "v3" / "audited-labelling", tmp_path / "mine")
    events = list(read_rows(folder / "labels.jsonl"))
    saved(folder / "labels.jsonl", [*events[:-1], events[-1] | {"annotator": "bo"}])
    assert labels_in(folder)["p0"] == ["shop"]
    assert (
        take_in(
            folder, saved(tmp_path / "s.csv", read_rows(folder / "first.csv"))
        ).agreement.open_disagreements
        == 1
    )


def test_a_verdict_of_format_2_finds_its_prediction_or_none(tmp_path):
    def predicted(rows):
        source = saved(tmp_path / "pages.csv", rows)
        found = [row | {"label": "blog"} for row in genrebench.predict(source, models="formats", jobs=1)]
        return saved(tmp_path / "p.jsonl", [row | {"labels": None} for row in found]), found[0]

    predictions, first = predicted(texts(4))
    facts = {name: first[name] for name in ("id", "palette", "label", "confidence", "model")}
    content = content_sha256(Page("", text=texts(1)[0]["text"]))
    old = saved(
        tmp_path / "v.jsonl", [{"format_version": 2, "verdict": "wrong", "content_sha256": content, **facts}]
    )
    assert len(genrebench.audit(predictions, verdicts=old).verdicts) == 1
    predicted(texts(4)[::-1])
    with pytest.raises(InputError, match="--pages"):
        genrebench.audit(predictions, verdicts=old)
    [verdict] = genrebench.audit(predictions, verdicts=old, pages=tmp_path / "pages.csv").verdicts
    assert verdict.id == "pages.csv:4"
