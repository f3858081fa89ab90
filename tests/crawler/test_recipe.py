import re
from pathlib import Path

import pytest

from genrebench.core.errors import InputError
from genrebench_crawler.recipes.genres import GenreTable, PaletteTable
from genrebench_crawler.recipes.recipe import CrawlTable, load_recipe
from genrebench_crawler.sources import KINDS

MANUAL = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


def load(folder, text, encoding="utf-8"):
    (folder / "recipe.toml").write_bytes(text.encode(encoding))
    return load_recipe(folder / "recipe.toml")


def test_the_manual_names_every_key():
    keys = {
        key for table in (PaletteTable, GenreTable, CrawlTable, *KINDS.values()) for key in table.model_fields
    }
    assert {key for key in keys | set(KINDS) if f"`{key}`" not in MANUAL} == {"genres"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_manuals_example_loads_however_it_is_saved(tmp_path, encoding, line_end):
    recipe = load(tmp_path, EXAMPLE.replace("weblog", "journée").replace("\n", line_end), encoding)
    assert (recipe.palette.names, recipe.mask.words) == (("blog",), ("journée",))
    assert [source.path for source in recipe.sources] == [
        None,
        tmp_path / "candidates.txt",
        tmp_path / "start-pages.txt",
    ]


def test_an_address_needs_no_scheme(tmp_path):
    source = load(tmp_path, EXAMPLE.replace("https://portal", "portal")).sources[0]
    assert (source.path, source.address) == (None, "http://portal.example/blogs/")


SECOND_GENRE = "[palette.genres.diary]\n{}\n[crawl]"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "pages_per_site",
            "pages_per_sight",
            r"line 13: crawl.pages_per_sight .* did you mean 'pages_per_site'",
        ),
        ("title_words =", "title_word =", r"line 8: palette.genres.blog.title_word .* 'title_words'"),
        ("[[sources]]", "[[source]]", "did you mean 'sources'"),
        ("links", "link", r"line 21: link of source 1 .* 'links'"),
        ('kind = "portal"', 'knd = "portal"', "knd of source 1 .* 'kind'"),
        ('"portal"', '"portl"', "kind of source 1 .* 'portal'"),
        ('genre = "blog"', 'genre = "Blogs"', "line 18: genre of source 1 .* did you mean 'blog'"),
        ('"title"', '"titel"', "line 25: rule of source 2 .* 'title'"),
        ('title_words = ["weblog"]', "", "rule of source 2 needs title_words"),
        ('"random"', '"random"\ngenre = "blog"', "no evidence"),
        ("ul.members a", "ul..a[", "no CSS selector"),
        ('next = "a.next"', 'pattern = "("', "no regular expression"),
        ('next = "a.next"', 'pick = "matching"', "needs a pattern"),
        ("https://portal", "ftp://portal", r"no http\(s\) address"),
        ("= 200", "= 0", "pages_per_genre must be greater"),
        ("= 200", '= "many"', "must be a whole number"),
        ("= 1.0", "= 1,5", "line 14.*with a point"),
        ('"basic"', "“basic”", "line 3.*straight quotes"),
        ("candidates.txt", r"C:\Users\me\list.txt", "single quotes"),
        ("= []", '= ["local"]', "no CIDR range"),
        ('contact = "mailto:me@example.org"', "", "crawl.contact is missing"),
        ('words = ["posted", "comments"]', 'schema_types = ["FAQPage"]', "every genre"),
        (
            "[crawl]",
            SECOND_GENRE.format('level = "sub"'),
            "diary is at the sub level in a basic-level palette",
        ),
        ("[crawl]", SECOND_GENRE.format('level = "super"'), "diary is at the super level"),
        ("[crawl]", SECOND_GENRE.format('level = "sub"\nparent = "blgo"'), "did you mean 'blog'"),
        ("[crawl]", SECOND_GENRE.format('level = "basic"\nparent = "blog"'), "not finer than its parent"),
        ("[crawl]", SECOND_GENRE.format('parent = "diary"'), "not finer than its parent"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_remedy(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"recipe.toml.*{message}"):
        load(tmp_path, EXAMPLE.replace(old, new, 1))


def test_a_missing_list_is_named_before_the_crawl_begins(tmp_path):
    with pytest.raises(InputError, match=r"url of source 2 names .*candidates.txt, which does not exist"):
        load(tmp_path, EXAMPLE).check_ready()


def test_a_palette_alone_needs_no_contact_and_cannot_be_crawled(tmp_path):
    (tmp_path / "palette.toml").write_text('[palette.genres.shop]\ndescription = "Goods"\n')
    recipe = load_recipe(tmp_path / "palette.toml")
    assert list(recipe.palette.names) == ["shop"]
    with pytest.raises(InputError, match="no sources"):
        recipe.check_ready()
