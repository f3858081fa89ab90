"""A page is known by its content, in predictions, sheets, verdicts and splits."""

import pytest

import genrebench
from genrebench.core.errors import InputError
from genrebench.core.fingerprints import fingerprint_of
from genrebench.core.page import Page
from genrebench.io.readers.rows import read_rows
from tests.invented import invented_pages
from tests.ledger.tables import build, exported, labels_in, name_of, pile, saved, take_in, text, texts


def numbered(prefix, count=6):
    return [{"id": n, **row} for n, row in enumerate(texts(count, prefix))]


def predicted(tmp_path, source, name="p.csv"):
    """Real predictions, with each page's own genre as its label."""
    rows = genrebench.predict(source, models="formats", jobs=1)
    labels = (
        {"label": page.label, "labels": [page.label], "reason": None} for page in genrebench.read(source)
    )
    mine = {"palette": "mine", "probabilities": None}
    return saved(tmp_path / name, [row | mine | label for row, label in zip(rows, labels, strict=True)])


def test_the_fingerprint_never_changes_and_is_blind_to_how_a_page_was_saved():
    forms = [
        Page("a", text="<p>Café\nau lait"),
        Page("b", "\ufeff<p>Café\r\nau lait\n".encode()),
        Page("c", "<p>Café\nau lait".encode("cp1252"), content_type="text/html; charset=windows-1252"),
    ]
    assert set(map(fingerprint_of, forms)) == {"da01fa4272dfd3e640c18942079ad1ea"}
    assert {row["fingerprint"] for row in genrebench.predict(forms, jobs=1)} == {fingerprint_of(forms[0])}


def test_select_gives_no_page_anothers_prediction(tmp_path, capsys):
    first, second = (saved(tmp_path / f"{name}.jsonl", numbered(name)) for name in "ab")
    predictions = predicted(tmp_path, first)
    result = genrebench.select(
        [first, second], tmp_path / "o.jsonl", predictions=predictions, keep="faq", jobs=1
    )
    assert (sorted(labels_in(tmp_path / "o.jsonl")), result.dropped["other_content"]) == (["a1", "a4"], 6)
    assert "6 of those share an id" in capsys.readouterr().err


def test_predictions_without_fingerprints_stay_with_their_file(tmp_path):
    first, second = (saved(tmp_path / f"{name}.jsonl", numbered(name)) for name in "ab")
    rows = [row | {"fingerprint": None} for row in read_rows(predicted(tmp_path, first))]
    predictions = saved(tmp_path / "old.csv", rows)
    genrebench.select([first, second], tmp_path / "o.jsonl", predictions=predictions, keep="faq", jobs=1)
    assert sorted(labels_in(tmp_path / "o.jsonl")) == ["a1", "a4"]


def test_predictions_follow_their_pages_to_other_rows_and_files(tmp_path):
    rows = texts(6) + texts(1) * 30
    predictions = predicted(tmp_path, saved(tmp_path / "a.jsonl", rows))
    moved = saved(tmp_path / "b.csv", [{"text": row["text"]} for row in [*texts(1, "new"), *rows[::-1]]])
    result = genrebench.select(moved, tmp_path / "o.jsonl", predictions=predictions, keep="blog", jobs=1)
    assert (sorted(labels_in(tmp_path / "o.jsonl")), result.kept) == (["p0", "p3"], 32)


def test_a_pile_takes_no_labels_that_were_given_for_other_pages(tmp_path, capsys):
    _, blank = pile(tmp_path, numbered("a"), "first")
    other, _ = pile(tmp_path, numbered("b"), "second")
    sheet = saved(tmp_path / "sheet.csv", [row | {"label": "faq"} for row in blank.values()])
    predictions = predicted(tmp_path, saved(tmp_path / "a.jsonl", numbered("a")))
    for table in (sheet, predictions):
        with pytest.raises(InputError, match="given for other content"):
            take_in(other, table)
    mixed, _ = pile(tmp_path, numbered("b")[:3] + numbered("a")[3:], "third")
    assert take_in(mixed, sheet).labelled == 3
    assert "are not used: 3." in capsys.readouterr().err


def test_a_verdict_does_not_pass_to_new_content_under_its_id(tmp_path):
    rows = [row | {"id": f"page-{n}", "url": f"https://s{n}.example/"} for n, row in enumerate(texts())]
    build(rows, tmp_path / "bench")
    sample = exported(tmp_path / "bench", tmp_path / "blank.csv")
    judged = [sample["p0", "blog"] | {"verdict": "wrong"}, sample["p1", "faq"] | {"verdict": "right"}]
    sheet = saved(tmp_path / "sheet.csv", judged)
    rows[0]["text"] = text("rewritten")
    other = build(rows, tmp_path / "other", verdicts=sheet)
    assert "rewritten" in labels_in(other.folder)
    assert any("are not used: 1." in warning for warning in other.warnings)
    assert genrebench.audit(other.folder, verdicts=sheet).contradicted == 1
    assert genrebench.train(rows, verdicts=sheet, jobs=1).pages["blog"] == 3


def test_an_audit_shows_each_prediction_with_its_own_page(tmp_path):
    second = [row | {"label": "blog"} for row in numbered("b")]
    sources = [saved(tmp_path / "a.jsonl", numbered("a")), saved(tmp_path / "b.jsonl", second)]
    sample = exported(predicted(tmp_path, sources), tmp_path / "sheet.csv", pages=sources)
    assert {page: [label] for page, label in sample} == labels_in(sources)


def test_compare_counts_no_verdict_on_another_files_page(tmp_path):
    model = genrebench.train(invented_pages(count=8), jobs=1)
    first, second = (
        [{"id": n, "html": page.markup()} for n, page in enumerate(invented_pages(["shop"], 5, start))]
        for start in (50, 60)
    )
    genrebench.predict(first, tmp_path / "p.csv", models=model, jobs=1)
    sheet = saved(tmp_path / "v.csv", [{"id": n, "verdict": "wrong"} for n in range(5)])
    genrebench.audit(tmp_path / "p.csv", verdicts=sheet, output=tmp_path / "v.jsonl")
    compared = genrebench.compare(
        {"a": first, "b": second}, models=model, verdicts=tmp_path / "v.jsonl", jobs=1
    )
    assert [bool(basis.verdicts) for basis in compared.bases] == [True, False]


def test_evaluate_scores_the_predictions_of_a_table_that_has_gained_a_row(tmp_path):
    build(saved(tmp_path / "a.csv", texts(40)), tmp_path / "bench", mask="secret")
    predictions = predicted(tmp_path, saved(tmp_path / "a.csv", texts(1, "new") + texts(40)))
    options = {"predictions": predictions, "columns": "label", "baselines": False, "jobs": 1}
    assert genrebench.evaluate(tmp_path / "bench", **options).accuracy == 1


@pytest.mark.parametrize("options", [{}, {"balance": True}])
def test_a_new_row_moves_no_page_to_another_split(tmp_path, options):
    def splits(rows, name):
        folder = build(saved(tmp_path / "a.csv", rows), tmp_path / name, **options).folder
        return {name_of(page): page.split for page in genrebench.read(folder)}

    rows = texts(40) + [row | {"label": "blog"} for row in texts(12, "more")]
    before, after = splits(rows, "first"), splits(texts(1, "new") + rows, "second")
    assert len(set(before.values())) == 3
    assert len(before.items() - after.items()) <= bool(options)  # the new page may take one's place


def test_a_benchmark_of_bare_texts_claims_no_sites(tmp_path, cli):
    printed = cli("build", saved(tmp_path / "a.csv", texts(30)), "-o", tmp_path / "b", "--jobs=1").stdout
    for output in (
        printed,
        *((tmp_path / "b" / name).read_text("utf-8") for name in ("README.md", "report.html")),
    ):
        assert "The site of 30 pages is unknown" in output
        for claim in ("30 sites", "(sites)", "site is in two splits", "Sites by genre"):
            assert claim not in output


def test_the_overlap_counts_pages_and_not_their_labels(tmp_path):
    rows = [
        {"id": "a", "palette": "one", "label": "NA", "labels": ["NA", "ne"]},
        {"id": "a", "palette": "two", "label": "news", "labels": ["news"]},
    ]
    verdicts = saved(tmp_path / "v.csv", [{"id": "a", "label": "news", "verdict": "right"}])
    genrebench.audit(saved(tmp_path / "p.jsonl", rows), verdicts=verdicts, report=tmp_path / "r.html")
    assert "The 1 pages that both" in (tmp_path / "r.html").read_text("utf-8")
