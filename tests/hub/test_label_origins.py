"""Labels and their origins, on their way through `publish` and `restore`."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import genrebench
from genrebench.document.document import as_document
from genrebench.io.readers.benchmark_folder import benchmark_info
from tests.benchmark.folders import contents, rows
from tests.benchmark.pages import collection, hybrid
from tests.commands import run_python
from tests.crawler.servers import LocalWeb

QUICK = {"views": [], "health": False, "jobs": 1}


@pytest.mark.usefixtures("spiders_in_this_process")
def test_sets_and_origins_come_back(tmp_path):
    facts = {
        "a": (["NA", "OP"], "person"),
        "b": (["NA"], "model"),
        "c": (["OP"], "source"),
        "d": (["OP"], None),
    }
    pages = [hybrid(name, labels, label_origin=origin) for name, (labels, origin) in facts.items()]
    with LocalWeb() as web:
        site = web.site({f"/{page.id}": page.markup() for page in pages})
        genrebench.build(
            [replace(page, url=site.url(f"/{page.id}")) for page in pages], tmp_path / "b", **QUICK
        )
        genrebench.publish(tmp_path / "b", "lab/x", dry_run=True, output=tmp_path / "p", release="127.0.0.1")
        result = genrebench.restore(tmp_path / "p", tmp_path / "r", allow_networks=["127.0.0.1/32"], delay=0)
    assert (result.same, result.by_genre["OP"]["same"]) == (4, 3)
    for folder in (tmp_path / "p", tmp_path / "r"):
        assert {name: (row["label"], row["label_origin"]) for name, row in rows(folder).items()} == facts
        card = (folder / "README.md").read_text("utf-8")
        assert "1 from an objective source, 1 given by a person, 1 model-labelled, 1 of unstated" in card


def test_a_dataset_on_the_hub_reads_back_as_sets(env, tmp_path):
    pages = [hybrid("a", ["NA", "OP"], label_origin="model"), hybrid("b", ["OP"])]
    genrebench.build(pages, tmp_path / "b", **QUICK)
    program = (
        "import genrebench, sys; genrebench.publish(sys.argv[1], 'lab/x', with_content=True);"
        "print(sorted((sorted(p.labels), p.label_origin) for p in genrebench.read('hf://datasets/lab/x')))"
    )
    done = run_python("-c", program, tmp_path / "b", env=env)
    assert done.stdout.strip() == "[(['NA', 'OP'], 'model'), (['OP'], None)]", done.stderr


def test_what_the_report_quotes_is_not_published(tmp_path):
    page = hybrid("a", ["NA", "OP"])
    quoted = " ".join(as_document(page).text.split()[5:9]).encode()
    genrebench.build([page], tmp_path / "b", **QUICK)
    genrebench.publish(tmp_path / "b", "lab/x", dry_run=True, output=tmp_path / "p")
    assert quoted in (tmp_path / "b/report.html").read_bytes()
    assert not any(quoted in content for content in contents(tmp_path / "p").values())


@pytest.mark.parametrize(
    ("origin", "wording"),
    [("person", "given by a person"), ("model", "model-labelled"), (None, "of unstated origin")],
)
def test_a_card_and_a_report_claim_no_source_that_the_labels_lack(origin, wording, tmp_path):
    genrebench.build([replace(page, label_origin=origin) for page in collection(2)], tmp_path / "b", **QUICK)
    for name in ("README.md", "report.html"):
        text = (tmp_path / "b" / name).read_text("utf-8")
        assert f"The labels are {wording}." in text
        assert "objective source" not in text and "public evidence" not in text


@pytest.mark.parametrize("with_content", [False, True])
def test_an_earlier_format_tells_a_crawls_labels_by_their_evidence(with_content, tmp_path):
    old = shutil.copytree(Path(__file__).parents[1] / "stored/v2/benchmark", tmp_path / "old")
    genrebench.publish(old, "lab/x", dry_run=True, output=tmp_path / "p", with_content=with_content)
    assert {page.label_origin for page in genrebench.read(old)} == {"source"}
    assert [row["label_origin"] for row in rows(tmp_path / "p").values()] == ["source"] * 3
    assert benchmark_info(tmp_path / "p").label_origins == {"source": 3}
