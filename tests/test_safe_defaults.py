"""What no command may do when it is given no option."""

import shutil
from dataclasses import replace

import pytest

import genrebench
from genrebench.api.run_folder import open_run
from genrebench.api.run_steps import BENCHMARK, MODEL
from genrebench.io.readers.benchmark_folder import benchmark_info, write_info
from genrebench.io.readers.verdicts import write_verdicts
from genrebench.labelling.auditing.labels import RUN_PREDICTIONS
from genrebench.ledger.annotations import Verdict
from tests.benchmark.folders import rows
from tests.benchmark.pages import collection, page
from tests.crawler.servers import LocalWeb, Reply

PAGES = collection(6, genres=("blog", "shop"))
QUICK = {"views": [], "health": False, "jobs": 1}


def with_splits(first_sites, others):
    return [replace(each, split=first_sites if "-0-" in each.id else others) for each in PAGES]


@pytest.mark.parametrize("spelling", ["Test", "held-out", "test_set"])
def test_a_test_split_is_not_trained_on_however_it_is_spelt(spelling):
    assert genrebench.train(with_splits(spelling, "Train"), jobs=1).pages == {"blog": 5, "shop": 5}


def test_an_unknown_split_is_trained_on_only_when_asked():
    pages = with_splits("test2", "train")
    with pytest.raises(genrebench.InputError, match=r"p0-0-0 is in the split 'test2'.*--all-splits"):
        genrebench.train(pages, jobs=1)
    assert genrebench.train(pages, all_splits=True, jobs=1).pages == {"blog": 6, "shop": 6}


def test_a_corpus_whose_split_is_all_has_none(tmp_path):
    pages = with_splits("all", "all")
    assert genrebench.train(pages, jobs=1).pages == {"blog": 6, "shop": 6}
    given, plain = (
        genrebench.build(each, tmp_path / name, **QUICK) for name, each in [("a", pages), ("b", PAGES)]
    )
    assert given.info.digest == plain.info.digest


@pytest.mark.parametrize("option", ["unlabelled", "outside"])
def test_test_pages_do_not_come_back_among_the_other_pages(tmp_path, option):
    pages, others = with_splits("test", "train"), [page(f"other{n}", "faq") for n in range(8)]
    copies = [replace(each, id=f"copy-{each.id}", split=None) for each in pages if each.split == "test"]
    genrebench.train(pages, tmp_path / "without.model", jobs=1, **{option: others})
    genrebench.train(pages, tmp_path / "with.model", jobs=1, **{option: others + copies})
    assert (tmp_path / "with.model").read_bytes() == (tmp_path / "without.model").read_bytes()


@pytest.mark.parametrize(
    ("name", "write"),
    [
        (RUN_PREDICTIONS, lambda output: genrebench.predict(PAGES, output, models="ki04", jobs=1)),
        (MODEL, lambda output: genrebench.train(PAGES, output, jobs=1)),
        (BENCHMARK, lambda output: genrebench.build(PAGES, output, **QUICK)),
    ],
)
def test_only_run_writes_the_results_of_a_run(tmp_path, name, write):
    with open_run(tmp_path) as folder:
        folder.make(name, "ingredients", write)
    with pytest.raises(genrebench.InputError, match="belongs to a run"):
        write(tmp_path / name)
    write(tmp_path / f"my-{name}")
    assert (tmp_path / f"my-{name}").exists()


def test_verdicts_on_another_model_set_no_threshold_until_the_remedy_is_followed(cli, tmp_path):
    model, labels = tmp_path / "my.model", tmp_path / "labels.jsonl"
    old, new = tmp_path / "old.verdicts.jsonl", tmp_path / "new.verdicts.jsonl"
    others = [each for each in collection(26, genres=("blog", "shop")) if each not in PAGES]
    genrebench.train(others, model, name="mine", jobs=1)
    labelled = [row for row in genrebench.predict(PAGES, labels, models=model, jobs=1) if row["label"]]
    write_verdicts(old, [Verdict(row["id"], "right", "mine", row["label"], 0.2, "older") for row in labelled])
    (tmp_path / "a.html").write_bytes(PAGES[0].html)

    def messages(verdicts):
        return cli(
            "predict", tmp_path / "a.html", "-m", model, "--precision", 0.9, "--verdicts", verdicts
        ).stderr

    said = messages(old)
    assert f"genrebench audit PREDICTIONS --verdicts {old} -o NEW_FILE" in said
    assert "on the verdicts" not in said
    genrebench.audit(labels, verdicts=old, output=new)
    assert f"precision on the verdicts in {new}" in messages(new)


@pytest.mark.parametrize(
    ("source", "evidence", "published"),
    [
        ("personalsit.es", "list: https://personalsit.es/feed/all.json", "personalsit.es"),
        ("blogs.de", "portal: https://www.blogs.de/", "blogs.de"),
        ("clients.es", "list: clients.es", "source-1"),
        ("intranet.acme.de", "portal: https://intranet.acme.de/", "source-1"),
    ],
)
def test_a_source_named_after_its_public_host_is_credited(tmp_path, source, evidence, published):
    pages = [replace(each, source=source, evidence=evidence) for each in PAGES]
    genrebench.build(pages, tmp_path / "built", **QUICK)
    card = genrebench.publish(tmp_path / "built", "lab/genres", dry_run=True, output=tmp_path / "out").card
    assert {row["source"] for row in rows(tmp_path / "out").values()} == {published}
    assert f"| {published} |" in card


def test_an_archived_copy_has_the_date_that_the_archive_states(tmp_path):
    stated = {
        "good": "Sun, 03 Feb 2019 04:05:06 GMT",
        "zoned": "Sun, 03 Feb 2019 05:05:06 +0100",
        "bad": "soon",
    }
    with LocalWeb() as web:
        site, archive = web.site(), web.site()
        pages = [page(name, url=site.url(f"/{name}"), fetched_at="2020-05-06T07:08:09Z") for name in stated]
        for each in pages:
            reply = Reply(each.markup(), headers={"Memento-Datetime": stated[each.id]})
            archive.pages[f"/web/20200506070809id_/{each.url}"] = reply
        genrebench.build(pages, tmp_path / "built", **QUICK)
        genrebench.restore(
            tmp_path / "built", tmp_path / "out", origin="wayback", archive=archive.url("/"), delay=0
        )
    assert {name: row["fetched_at"] for name, row in rows(tmp_path / "out").items()} == {
        "good": "2019-02-03T04:05:06Z",
        "zoned": "2019-02-03T04:05:06Z",
        "bad": "2020-05-06T07:08:09Z",
    }


@pytest.mark.parametrize("name", ["texts/blog/tagged.txt", "data/notes.txt", "data/mine/train-00000.parquet"])
def test_a_rebuild_loses_no_file_in_a_subfolder(tmp_path, name):
    genrebench.build(PAGES, tmp_path, export_text=True, **QUICK)
    (tmp_path / "texts/Thumbs.db").touch()
    mine = tmp_path / name
    mine.parent.mkdir(exist_ok=True)
    mine.write_text("mine")
    with pytest.raises(genrebench.InputError, match=f"{mine.name} .* would be lost"):
        genrebench.build(PAGES, tmp_path, **QUICK)
    mine.rename(tmp_path / "moved")
    assert genrebench.build(PAGES[1:], tmp_path, **QUICK).info.size == len(PAGES) - 1


def test_a_build_does_not_replace_restored_pages(tmp_path):
    genrebench.build(PAGES, tmp_path, **QUICK)
    write_info(tmp_path, replace(benchmark_info(tmp_path), restored={"same": len(PAGES)}))
    with pytest.raises(genrebench.InputError, match="restored pages"):
        genrebench.build(PAGES[1:], tmp_path, **QUICK)
    assert len(rows(tmp_path)) == len(PAGES)


def test_a_config_that_the_owner_added_is_not_published(tmp_path):
    built, out = genrebench.build(PAGES, tmp_path / "built", **QUICK).folder, tmp_path / "out"
    shutil.copytree(built / "data/default", built / "data/cleaned")
    genrebench.publish(built, "lab/genres", dry_run=True, output=out)
    assert {config.name for config in (out / "data").iterdir()} == {"default", "counts"}


def test_a_short_commerce_server_session_is_withheld(tmp_path):
    secret = page("cart", url="https://shop.example/?mscssid=77")
    genrebench.build([*PAGES, secret], tmp_path, **QUICK)
    assert [each.url for each in genrebench.publish(tmp_path, "lab/genres", dry_run=True).withheld] == [
        secret.url
    ]


def test_a_copy_of_a_test_page_in_the_train_split_is_not_trained_on():
    pages = with_splits("test", "train")
    copies = [replace(each, id=f"copy-{each.id}", split="train") for each in pages if each.split == "test"]
    assert genrebench.train(copies + pages, jobs=1).pages == {"blog": 5, "shop": 5}


def test_a_remark_in_place_of_a_date_is_not_published(tmp_path):
    pages = [
        replace(PAGES[0], fetched_at="ann@lab.org"),
        *(replace(p, fetched_at="2024-05-01") for p in PAGES[1:]),
    ]
    genrebench.build(pages, tmp_path / "bench", **QUICK)
    genrebench.publish(tmp_path / "bench", "lab/genres", dry_run=True, output=tmp_path / "public")
    assert {row["fetched_at"] for row in rows(tmp_path / "public").values()} == {None, "2024-05-01"}
    assert not any(
        "ann@lab" in (tmp_path / "public" / name).read_text() for name in ("README.md", "benchmark.json")
    )
