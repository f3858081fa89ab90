"""`run` against local servers, and its report in a browser."""

import json
import shutil
from itertools import count

import pytest
from filelock import FileLock

import genrebench
from genrebench.benchmark.splits import split_of
from genrebench.core.errors import GenrebenchError, InputError
from genrebench.core.sites import site_of_url
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.verdicts import read_verdicts, write_verdicts
from genrebench.ledger.annotations import Verdict
from genrebench.models.model import SHIPPED
from tests.crawler.servers import LocalWeb, page, write_list, write_recipe

pytestmark = pytest.mark.usefixtures("spiders_in_this_process")

HOSTILE = "<script>x=1</script> =1+1"
MARKS = {
    "blog": "<article><h2>Monday</h2><p>Posted by me at noon. I loved it. Leave a comment.</article>",
    "shop": "<form><table><td>Price $9.99, in stock, free delivery<td><button>Add to cart</table></form>",
}
MADE = ("benchmark/benchmark.json", "evaluation.json", "palette.model", "predictions.parquet")


@pytest.fixture(scope="module")
def web():
    with LocalWeb() as running:
        yield running


def members(web, genre, sites, pages=1):
    urls = []
    for _ in range(sites):
        titles = {f"/{n}": f"{HOSTILE} {len(web.sites)} {n}" for n in range(pages)}
        site = web.site({path: page(title, body=MARKS[genre]) for path, title in titles.items()})
        urls += map(site.url, titles)
    return urls


def labelled_sources(web, folder, sites, pages=1):
    return [write_list(folder, f"{g}.txt", members(web, g, sites, pages), genre=g) for g in MARKS]


def open_source(web, folder):
    return write_list(
        folder, "any.txt", [*members(web, "blog", 4), *members(web, "shop", 4), web.site().url()]
    )


def stamps(folder):
    return {name: (folder / name).stat().st_mtime_ns for name in MADE}


@pytest.fixture(scope="module")
def whole(web, cli, tmp_path_factory):
    """The recipe, the folder and the printed result of a run that has everything."""
    folder = tmp_path_factory.mktemp("run")
    recipe = write_recipe(folder, [*labelled_sources(web, folder, sites=12), open_source(web, folder)])
    done = cli("run", recipe, "-o", folder / "out", "--json", "--jobs=1")
    return recipe, folder / "out", json.loads(done.stdout)


def test_a_recipe_becomes_a_benchmark_a_model_and_predictions(whole):
    _, folder, result = whole
    assert result["evaluation"]["accuracy"] > 0.9
    assert result["evaluation"]["protocol"]["split"] == "site"
    rows = list(read_rows(folder / "predictions.parquet"))
    assert [row["palette"] for row in rows] == ["local", *SHIPPED] * 8
    assert sorted(row["best"] for row in rows if row["palette"] == "local") == ["blog"] * 4 + ["shop"] * 4
    assert not {row["id"] for row in rows} & {each.id for each in genrebench.read(folder / "benchmark")}


def test_the_report_has_every_part_and_titles_stay_text(whole, tab):
    tab.goto((whole[1] / "report.html").as_uri())
    assert {"Crawl", "Benchmark", "Accuracy", "Health", "Predictions", "Example pages"} <= set(
        tab.locator("h2").all_inner_texts()
    )
    charts = set(tab.locator("figure text").all_text_contents())
    assert {"From sources to benchmark", "Pages by genre", "Confusion matrix", "Calibration"} <= charts
    assert {"Precision against coverage", "Coverage by palette", "Rejected pages"} <= charts
    assert tab.get_by_role("link", name=HOSTILE).count() >= 4
    assert tab.locator("script").count() == 0
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_each_accuracy_of_the_model_is_listed_with_how_it_was_measured(whole, tab):
    _, folder, result = whole
    health = result["benchmark"]["health"]
    [test] = [baseline for baseline in health["baselines"] if baseline["method"] == "multiview"]
    figures = [
        ["Headline", f"{result['evaluation']['accuracy']:.1%}", "24"],
        ["Baseline", f"{test['accuracy']:.1%}", str(test["test_pages"])],
        ["The whole page", f"{health['accuracy']:.1%}", "24"],
    ]
    for report, expected in [(folder, figures), (folder / "benchmark", figures[1:])]:
        tab.goto((report / "report.html").as_uri())
        rows = tab.get_by_role("table", name="Every accuracy").locator("tbody tr").all_inner_texts()
        assert [row.split("\t")[::2] for row in rows] == expected


def test_a_rerun_redoes_only_what_changed_and_takes_in_audits(whole, web, tmp_path):
    recipe, folder, _ = whole
    before = stamps(folder)
    web.clear_logs()
    (folder / "predictions.parquet").unlink()
    genrebench.run(recipe, folder, jobs=1)
    assert [name for name, stamp in stamps(folder).items() if stamp != before[name]] == [
        "predictions.parquet"
    ]
    assert not any(site.page_paths for site in web.sites)

    genrebench.audit(folder, export=tmp_path / "sheet.jsonl")  # finds the pages in the run's crawl
    sample = list(read_rows(tmp_path / "sheet.jsonl"))
    verdicts = [Verdict(row["id"], "right", row["palette"], row["label"]) for row in sample]
    write_verdicts(folder / "predictions.verdicts.jsonl", verdicts)
    result = genrebench.run(recipe, folder, notice="Scores <b>mean nothing", jobs=1)
    assert sum(audit.total.right for audit in result.audits) == len(sample)
    report = result.report.read_text("utf-8")
    assert "<h2>Audit</h2>" in report
    assert "Scores &lt;b&gt;mean nothing" in report

    genrebench.audit(folder / "benchmark", export=tmp_path / "labels.jsonl")
    trained_on = {page.id for page in genrebench.read(folder / "benchmark") if page.split == "train"}
    wrong = next(row for row in read_rows(tmp_path / "labels.jsonl") if row["id"] in trained_on)
    saved = folder / "predictions.verdicts.jsonl"
    genrebench.audit(folder, verdicts=shutil.copy(saved, tmp_path), output=saved)  # adds model and confidence
    write_verdicts(folder / "benchmark" / "verdicts.jsonl", [Verdict(wrong["id"], "wrong")])
    retrained = genrebench.run(recipe, folder, jobs=1)
    assert retrained.evaluation.pages == result.evaluation.pages - 1
    assert all(stamp != before[name] for name, stamp in stamps(folder).items())
    judged = {(row["id"], row["label"]) for row in sample}
    standing = [row for row in read_rows(retrained.predictions) if (row["id"], row["label"]) in judged]
    assert sum(audit.total.right for audit in retrained.audits) == len(standing)
    assert genrebench.audit(folder, verdicts=saved, per_genre=1).palettes == retrained.audits
    digests = {verdict.model for verdict in read_verdicts(saved) if verdict.palette == "local"}
    assert genrebench.load_model(retrained.model).digest in digests

    before = stamps(folder)
    genrebench.run(recipe, folder, jobs=1)
    assert stamps(folder) == before


def test_overlapping_genres_run_from_the_recipe_to_the_pages_behind_a_cell(web, tab, tmp_path):
    sites = [web.site({"/": page(f"Both {n}", body="".join(MARKS.values()))}).url() for n in range(3)]
    sources = [write_list(tmp_path, f"{g}.txt", members(web, g, 9) + sites, genre=g) for g in MARKS]
    recipe = write_recipe(tmp_path, [*sources, open_source(web, tmp_path)], palette={"overlap": True})
    result = genrebench.run(recipe, tmp_path / "out", jobs=1)
    assert (result.benchmark.size, result.benchmark.label_origins) == (21, {"source": 21})
    assert {genre: score.pages for genre, score in result.evaluation.per_genre.items()} == {
        "blog": 12,
        "shop": 12,
    }
    assert genrebench.load_model(result.model).palette.multi_label
    assert "blog+shop" not in result.report.read_text("utf-8")
    tab.goto(result.report.as_uri())
    assert "The labels are from an objective source." in tab.inner_text("main")
    assert "Micro-F1" in tab.inner_text(".stats")
    tab.get_by_role("link", name="Labelled blog, predicted blog").click()
    tab.locator("aside:visible").get_by_role("link", name=HOSTILE).first.click()
    assert "Posted by me at noon" in tab.locator("aside:visible blockquote").inner_text()


def test_few_sites_and_no_unlabelled_source_end_well(web, cli, tmp_path):
    recipe = write_recipe(tmp_path, labelled_sources(web, tmp_path, sites=2, pages=2))
    done = cli("run", recipe, "-o", tmp_path / "out", "--jobs=1")
    assert "Too few pages are held out to measure accuracy" in done.stdout
    assert "Nothing was predicted" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_genre_whose_only_site_is_in_the_test_split_is_still_learnt(web, tmp_path):
    recipe = write_recipe(tmp_path, labelled_sources(web, tmp_path, sites=1, pages=2))
    site = site_of_url((tmp_path / "shop.txt").read_text().split()[0])
    seed = next(seed for seed in count() if split_of(site, seed) == "test")
    result = genrebench.run(recipe, tmp_path / "out", seed=seed, jobs=1)
    assert result.evaluation is None
    assert "each genre has only one site" in result.notices[0]
    assert "trained on that split too" in result.notices[1]
    assert genrebench.load_model(result.model).palette.names == ("blog", "shop")


def test_without_two_genres_the_shipped_palettes_still_label_the_crawl(web, tmp_path):
    dead = write_list(tmp_path, "dead.txt", [web.site().url()], genre="shop")
    blogs = write_list(tmp_path, "blogs.txt", members(web, "blog", 3), genre="blog")
    recipe = write_recipe(tmp_path, [dead, blogs, open_source(web, tmp_path)])
    result = genrebench.run(recipe, tmp_path / "out", jobs=1)
    assert result.model is None
    assert "no page of shop" in result.notices[0]
    assert [coverage.palette for coverage in result.comparison.palettes] == list(SHIPPED)


def test_mistakes_are_refused_before_any_request(whole, web, tmp_path):
    recipe, folder, _ = whole
    web.clear_logs()
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="new or empty folder"):
        genrebench.run(recipe, tmp_path)
    with pytest.raises(InputError, match="did you mean 'santini'"):
        genrebench.run(recipe, tmp_path / "new", method="santni")
    with FileLock(folder / ".lock"), pytest.raises(GenrebenchError, match="Another genrebench"):
        genrebench.run(recipe, folder)
    assert not any(site.log for site in web.sites)
