import csv
import shutil
from itertools import pairwise
from urllib.parse import urlsplit

import pyarrow.parquet as pq
import pytest

from genrebench.io.crawlstore import crawl_info
from genrebench.miniweb.web import miniature_web
from tests.manual.examples import ROOT, WALK_THROUGHS, arguments_of, blocks, run_examples

# The demo's genre that each of `modern`'s stands for.
AS_IN_THE_DEMO = {
    "article": "blog",
    "collection": "shop",
    "documentation": "faq",
    "listing": "front_page",
    "product": "shop",
}


def rows_of(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Reader:
    """Types the commands, and does what the text between them asks for."""

    def __init__(self, folder, web, cli):
        self.folder, self.web, self.cli = folder, web, cli
        self.printed = {}  # by command, its last output
        self.palette = []
        # The demo's web had other ports, and the same paths.
        self.genre_at = {urlsplit(url).path: genre for url, genre in web.genre_at.items()}

    def follow(self, name):
        run_examples(ROOT / "docs" / name, self.folder, self.run)

    def run(self, arguments):
        command, following = arguments[0], dict(pairwise(arguments))
        self.printed[command] = self.cli(*arguments, cwd=self.folder).stdout
        if command == "init":
            (self.folder / following["init"] / "recipe.toml").write_text(self.web.recipe, "utf-8")
        if "--genres" in following:
            self.palette = following["--genres"].split(",")
        if "--export" in following:
            self.fill(self.folder / following["--export"], self.label if command == "label" else self.judge)

    def genre_of(self, row):
        return self.genre_at[urlsplit(row["url"]).path]

    def label(self, row):
        return {"label": self.genre_of(row) if self.genre_of(row) in self.palette else "none"}

    def judge(self, row):
        if AS_IN_THE_DEMO.get(row["label"], row["label"]) == self.genre_of(row):
            return {"verdict": "right"}
        return {"verdict": "wrong", "correct_label": self.genre_of(row) if row["palette"] == "demo" else ""}

    def fill(self, sheet, answer):
        rows = [row | answer(row) for row in rows_of(sheet)]
        with sheet.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)


@pytest.fixture
def reader(first_demo, cli, tmp_path):
    shutil.copytree(first_demo.folder, tmp_path / "demo")
    with miniature_web() as web:
        yield Reader(tmp_path, web, cli)


def test_portals_give_a_repaired_benchmark(reader, tmp_path):
    reader.follow("tutorial-portals.md")
    assert crawl_info(tmp_path / "my-project/crawl").kept == crawl_info(tmp_path / "demo/crawl").kept
    assert len(rows_of(tmp_path / "bench/changed-pages.csv")) == 3
    texts = rows_of(tmp_path / "bench/texts/metadata.csv")
    assert texts and all(row["label"] == reader.genre_of(row) for row in texts)
    assert "Leaderboard" in (tmp_path / "preview/README.md").read_text("utf-8")


def test_a_pile_gives_a_model_that_sorts_it(reader, tmp_path):
    reader.follow("tutorial-pile.md")
    kept = rows_of(tmp_path / "my-corpus/metadata.csv")
    right = sum(row["label"] == reader.genre_of(row) for row in kept)
    wanted = sum(genre in ("shop", "forum") for genre in reader.genre_at.values())
    assert right >= 0.9 * len(kept) and right >= 0.8 * wanted
    assert {row["label_origin"] for row in kept} == {"model"}
    assert len(list((tmp_path / "my-corpus").glob("*/*.txt"))) == len(kept)
    assert all(genre in reader.printed["compare"] for genre in reader.palette)
    assert (tmp_path / "my-shares.html").is_file()


def test_an_archive_gives_its_forums(reader, tmp_path):
    reader.follow("tutorial-archive.md")
    forums, sure = (pq.read_table(tmp_path / name).to_pylist() for name in ("forums.parquet", "sure-forums"))
    assert all(row["text"] and "html" not in row for row in forums)
    for kept in (forums, sure):
        assert sum(reader.genre_of(row) == "forum" for row in kept) >= 0.9 * len(kept) > 0


@pytest.mark.parametrize("page", WALK_THROUGHS, ids=lambda page: page.name)
def test_only_commands_that_need_the_web_or_a_browser_are_left_out(page):
    for line in (line for language, code in blocks(page) if language == "sh" for line in code.splitlines()):
        command, *rest = arguments_of(line)
        needs_browser = command == "label" and not {"--export", "--import"} & set(rest)
        needs_hub = command in ("publish", "restore") and "--dry-run" not in rest
        assert needs_browser or needs_hub or rest[0].startswith("https://"), line
