"""Every later version must open the crawl that version 1 of the format stored."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import genrebench
from genrebench.api.inputs import palette_and_mask
from genrebench.core.errors import InputError
from genrebench.document.document import as_document
from genrebench.io.crawlstore import UNLABELLED, crawl_info, read_crawl
from tests.crawler.crawls import warc_urls

STORED = Path(__file__).parents[1] / "stored" / "v1" / "crawl"
WARC = "pages-00001.warc.gz"


@pytest.fixture
def crawl(tmp_path):
    return shutil.copytree(STORED, tmp_path / "crawl")


def test_a_stored_crawl_opens_whole(crawl):
    pages, info = list(read_crawl(crawl)), crawl_info(crawl)
    titles = {page.markup().split("<title>")[1].partition("<")[0]: page.label for page in pages}
    assert titles == {
        "Ann's diary": "blog",
        "Bob's diary": "blog",
        "Bee FAQ": "faq",
        "Framed FAQ": "faq",
        "Café": None,
    }
    assert all("We walked" in page.markup() and page.site and page.fetched_at for page in pages)
    assert {page.evidence.partition(":")[0] for page in pages if page.label} == {"portal", "title"}
    assert {page.url for page in pages} < set(warc_urls(crawl))
    assert (info.palette.names, info.mask.words, info.finished) == (("blog", "faq"), ("FAQ",), True)
    assert info.kept == {"blog": 2, "faq": 2, UNLABELLED: 1}
    assert info.rejected["blog"] == {"http_404": 1}
    assert [source.kind for source in info.sources] == ["portal", "list", "list"]


def test_a_crawl_and_a_benchmark_of_format_2_open_whole_with_their_masks(tmp_path):
    for name in ("crawl", "benchmark"):
        folder = shutil.copytree(STORED.parents[1] / "v2" / name, tmp_path / name)
        titles = {as_document(page).title: page.label for page in genrebench.read(folder)}
        assert titles == {
            "Rezept": "recipe",
            "Tagebuch": "blog",
            "Notizen": "blog",
        }
        assert palette_and_mask(folder)[1].hide_in_text("Gute Kuchenrezepte").strip() == "Gute Kuchen"


def test_a_newer_crawl_is_refused(crawl):
    with closing(sqlite3.connect(crawl / "crawl.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer genrebench"):
        crawl_info(crawl)


@pytest.mark.parametrize("name", ["crawl.sqlite", WARC])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: data[::-1]])
def test_a_damaged_crawl_is_named(crawl, name, damage):
    (crawl / name).write_bytes(damage((crawl / name).read_bytes()))
    with pytest.raises(InputError, match="is damaged"):
        list(read_crawl(crawl))
