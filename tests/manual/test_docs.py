import json
import re
import shutil

import pytest

import genrebench
from scripts import check_wheels
from scripts.write_commands import PAGE, reference
from tests.benchmark.pages import collection
from tests.crawler.servers import LocalWeb, write_list, write_recipe
from tests.manual.examples import ROOT, WALK_THROUGHS, blocks, examples, run_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The walk-throughs have tests of their own.
PAGES_WITH_EXAMPLES = [page for page in PAGES if examples(page) and page not in WALK_THROUGHS]


@pytest.fixture
def readers_folder(page, tmp_path):
    """What a page's examples take for granted."""
    if page.name == "benchmarks.md":
        genrebench.build(collection(8), tmp_path / "bench", views="set1", health=False, jobs=1)
    if page.name == "comparing.md":
        for name in ("crawl-2015", "crawl-2025"):
            (tmp_path / name).mkdir()
            (tmp_path / name / "a.html").write_bytes(collection(1)[0].html)
    if page.name == "scale.md":
        pytest.importorskip("datatrove")
        (tmp_path / "pages").mkdir()
        (tmp_path / "pages/a.jsonl").write_text(json.dumps({"text": collection(1)[0].html.decode()}))
    with LocalWeb() as web:
        write_recipe(tmp_path, [write_list(tmp_path, "blogs.txt", [web.member().url()], genre="blog")])
        yield tmp_path


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run_in_order(page, cli, readers_folder, request):
    def run(arguments):
        if arguments == ["demo", "demo"]:  # the demo's own tests run it so
            shutil.copytree(request.getfixturevalue("first_demo").folder, readers_folder / "demo")
        else:
            cli(*arguments, cwd=readers_folder)

    run_examples(page, readers_folder, run)


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_options_exist(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        file, _, anchor = target.partition("#")
        linked = page.parent / file if file else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}, target
    commands = [
        line for _, code in blocks(page) for line in code.splitlines() if line.startswith("genrebench ")
    ]
    for option in re.findall(r"--[\w-]+", " ".join(commands)):
        assert f"`{option}`" in reference()


def test_ci_resolves_wheels_for_what_the_readme_names():
    readme, pythons = (ROOT / "README.md").read_text("utf-8"), check_wheels.pythons()
    assert f"Python {pythons[0]} to {pythons[-1]}" in readme
    assert all(name in readme for name in check_wheels.PLATFORMS)


def test_ci_runs_the_readmes_test_command():
    (command,) = (code for _, code in blocks(ROOT / "README.md") if "pytest" in code)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
