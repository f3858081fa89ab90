from dataclasses import replace

import pytest

import genrebench
from genrebench.benchmark.splits import split_of
from genrebench.core.page import Page
from genrebench.io.tables import write_rows
from tests.benchmark.folders import dropped, rows
from tests.benchmark.pages import collection, copy_of, page, words
from tests.benchmark.test_build import build

PAGES = collection(6)


def given(names=("train", "validation", "test")):
    return [replace(found, split=names[number % len(names)]) for number, found in enumerate(PAGES)]


def splits(folder):
    return {name: row["split"] for name, row in rows(folder).items()}


def dealt(folder, seed=0):
    return {name: split_of(row["site"], seed) for name, row in rows(folder).items()}


def write_table(path, pages):
    write_rows(
        path,
        ({"id": p.id, "url": p.url, "label": p.label, "html": p.markup(), "Split": p.split} for p in pages),
    )
    return path


def read_tree(folder, files, inputs=("",)):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text\nSome words\n")
    return [(found.label, found.split) for found in genrebench.read([folder / name for name in inputs])]


@pytest.mark.parametrize("names", [("train", "dev", "Test"), ("TRAINING", " val", "test_set")])
def test_a_split_column_is_kept_in_any_spelling(tmp_path, names):
    table = write_table(tmp_path / "pages.csv", given(names))
    assert build(table, tmp_path / "out").info.settings["given_splits"]
    assert splits(tmp_path / "out") == {found.id: found.split for found in given()}
    build(tmp_path / "out", tmp_path / "again", seed=5)
    assert splits(tmp_path / "again") == splits(tmp_path / "out")


def test_train_and_evaluate_honour_given_splits(tmp_path, capsys):
    table = write_table(tmp_path / "pages.csv", given(("train", "dev", "Test")))
    assert genrebench.evaluate(table, split="benchmark", baselines=False, jobs=1).pages == 6
    genrebench.train(table, jobs=1)
    assert "The test split (6 pages) is left out" in capsys.readouterr().err


def test_evaluate_trains_on_no_copy_of_a_test_page(tmp_path):
    copies = [
        replace(found, id=f"copy {found.id}", split="train") for found in given() if found.split == "test"
    ]
    clean, leaky = (
        genrebench.evaluate(pages, split="benchmark", baselines=False, jobs=1)
        for pages in (given(), given() + copies)
    )
    assert leaky.calibration_error == pytest.approx(clean.calibration_error, abs=1e-6)


def test_an_unknown_split_is_refused_unless_splits_are_dealt_anew(tmp_path):
    pages = given(("train", "fold2"))
    with pytest.raises(genrebench.InputError, match=r"p0-1-0 is in the split 'fold2'.*--resplit"):
        build(pages, tmp_path)
    with pytest.raises(genrebench.InputError, match="split 'fold2'"):
        genrebench.evaluate(pages, split="benchmark", jobs=1)
    assert "given_splits" not in build(pages, tmp_path, resplit=True).info.settings
    assert splits(tmp_path) == dealt(tmp_path)


def test_a_corpus_that_is_all_train_is_undivided(tmp_path):
    build(given(["train"]), tmp_path)
    assert splits(tmp_path) == dealt(tmp_path) and "test" in splits(tmp_path).values()


def test_a_new_seed_deals_a_benchmarks_own_splits_anew(tmp_path):
    build(PAGES, tmp_path / "a")
    build(tmp_path / "a", tmp_path / "b", seed=7)
    assert splits(tmp_path / "b") == dealt(tmp_path / "b", 7) != splits(tmp_path / "a")


def test_a_corpus_without_validation_gets_none_and_no_warning(tmp_path):
    benchmark = build(given(("train", "test")), tmp_path)
    assert set(splits(tmp_path).values()) == {"train", "test"} and not benchmark.warnings


def test_of_two_copies_the_test_page_stays(tmp_path):
    original = page("a", split="train", fetched_at="2001-01-01")
    near = copy_of(original, "near", b"<p>", b"<p>Also ", split="test", fetched_at="2020-01-01")
    build([original, near, *given()], tmp_path)
    assert splits(tmp_path)["near"] == "test" and dropped(tmp_path) == {"a": "near_duplicate"}


def test_a_rebuild_with_an_earlier_copy_moves_no_test_page(tmp_path):
    build(PAGES, tmp_path / "old")
    tested = next(found for found in PAGES if splits(tmp_path / "old")[found.id] == "test")
    site = next(name for n in range(20) if split_of(name := f"m{n}.org", 0) == "train")
    mirror = copy_of(tested, "mirror", url=f"https://{site}/", fetched_at="2001-01-01")
    build([tmp_path / "old", mirror], tmp_path / "new")
    assert splits(tmp_path / "new") == splits(tmp_path / "old")


def test_new_pages_follow_their_site(tmp_path):
    later = [replace(page(f"new {found.id}", found.label), url=f"{found.url}/2") for found in PAGES]
    build(given() + later, tmp_path)
    assert [splits(tmp_path)[found.id] for found in later] == [found.split for found in given()]


def test_the_health_check_names_sites_that_cross_splits(tmp_path):
    crossing = [page(f"c{n}", site="both", split=split) for n, split in enumerate(("train", "test"))]
    numbered = [Page("1", text=words(s, 40), label="faq", split=s) for s in ("train", "test")]
    health = build(given()[:3] + crossing + numbered, tmp_path, health=True).health
    (finding,) = (finding for finding in health.findings if finding.kind == "crossing_sites")
    assert finding.details == "Largest: both.example (train, test)."
    assert "1 of the 3 test pages" in finding.text and "both" not in finding.text


@pytest.mark.parametrize(
    "layout",
    [
        {"test/shop/1.txt": ("shop", "test"), "train/blog/1.txt": ("blog", "train")},
        {"Dev/blog/1.txt": ("blog", "validation"), "Training/blog/2019/1.txt": ("blog", "train")},
        {
            "blog/test/1.txt": ("blog", "test"),
            "blog/train/1.txt": ("blog", "train"),
            "faq/test/1.txt": ("faq", "test"),
        },
        {"news-test/blog/1.txt": ("blog", "test"), "news-train/blog/1.txt": ("blog", "train")},
        {"train/blog/1.txt": ("blog", "train")},
        {
            "extra/blog/1.txt": ("blog", "extra"),
            "test/blog/1.txt": ("blog", "test"),
            "train/blog/1.txt": ("blog", "train"),
        },
        {"en_dev.tsv": (None, "validation"), "en_train.tsv": (None, "train"), "more.tsv": (None, None)},
        {
            "blog/test-00000-of-00001.csv": ("blog", "test"),
            "blog/train-00001-of-00002.csv": ("blog", "train"),
        },
        # These only look like splits.
        {"blog/1.txt": ("blog", None), "test/1.txt": ("test", None), "training/1.txt": ("training", None)},
        {"faq/test.txt": ("faq", None), "faq/train.txt": ("faq", None)},
        {"blog/site/dev/1.txt": ("blog", None), "blog/site/test/1.txt": ("blog", None)},
        {"test_reports.csv": (None, None), "training_manuals.csv": (None, None)},
        {"test.csv": (None, None)},
    ],
    ids=lambda layout: next(iter(layout)),
)
def test_splits_in_a_folder(tmp_path, layout):
    assert read_tree(tmp_path, layout) == list(layout.values())


def test_splits_in_the_names_of_inputs(tmp_path):
    both = [(None, "train"), (None, "test")]
    for files in (["train.csv", "test.csv"], ["train/a.csv", "test/b.csv"]):
        assert read_tree(tmp_path, files, inputs=files) == both
    assert read_tree(tmp_path, [], inputs=["train", "test"]) == both
    assert read_tree(tmp_path, [], inputs=["test.csv"]) == [(None, None)]
