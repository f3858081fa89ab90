"""What the title rule labels, what its mask hides, and what a dry run says of it."""

import pytest

from genrebench.core.mask import Mask
from genrebench.io.crawlstore.store import Visit
from genrebench_crawler.recipes.genres import GenreTable
from genrebench_crawler.recipes.recipe import load_recipe
from genrebench_crawler.recipes.rules import TitleRule
from tests.crawler.crawls import crawl_sources, preview_of
from tests.crawler.servers import page, write_list, write_recipe

FAQ = {"faq": {"title_words": ["FAQ"]}}


def is_labelled(word, title, heading="", url="http://192.0.2.1/a", language="en"):
    rule = TitleRule({"genre": GenreTable(title_words=[word])})
    return any(rule.matches(Visit(chain=[url], title=title, heading=heading, language=language)))


@pytest.mark.parametrize(
    ("title", "heading", "url"),
    [
        ("Kontakt - Example Forum", "", "http://192.0.2.1/"),
        ("Example Forum :: Impressum", "", "http://192.0.2.1/a"),
        ("Our team | Example Forum", "Example Forum", "http://192.0.2.1/a"),
        ("Example Forum » Our team", "Our team", "http://192.0.2.1/a"),
        ("Example Forum - Our team", "", "http://example.org/a"),
        ("Register at Bike Forums", "Bike Forums", "http://bikeforums.example/a"),
        ("The Math Forum: Algebra", "", "http://mathforum.example/a"),
    ],
)
def test_the_name_of_a_site_labels_no_page(title, heading, url):
    assert not is_labelled("forum", title, heading, url)


@pytest.mark.parametrize(
    ("title", "heading", "url"),
    [
        ("Shipping FAQ - Acme", "", "http://192.0.2.1/a"),
        ("Shipping FAQ - Acme", "Acme", "http://acme.example/a"),
        ("Acme | FAQ", "", "http://192.0.2.1/a"),
        ("Acme | Shipping FAQ", "Shipping FAQ", "http://acme.example/a"),
        ("Acme FAQ | Acme", "", "http://acme.example/a"),
        ("Help - Acme", "Shipping FAQ", "http://acme.example/a"),
        ("Acme FAQ", "", "http://acmefaq.example/"),
    ],
)
def test_a_page_that_names_itself_is_labelled(title, heading, url):
    assert is_labelled("FAQ", title, heading, url)


@pytest.mark.parametrize(
    ("language", "word", "title", "left"),
    [
        ("en", "story", "Short stories", "Short"),
        ("de", "Rezept", "Neue Rezepte", "Neue"),
        ("de", "Rezepte", "Kuchenrezept", "Kuchen"),
        ("de", "Anleitung", "Bedienungsanleitungen", "Bedienungs"),
        ("de", "Forum", "Diskussionsforen", "Diskussions"),
        ("de", "Vortrag", "Alle VORTRÄGE", "Alle"),
        ("de", "Blog", "Reiseblog", "Reise"),
        ("nl", "recept", "Taartrecepten", "Taart"),
        ("sv", "fråga", "Vanliga frågor", "Vanliga"),
        ("fi", "resepti", "Kakkureseptit", "Kakku"),
        ("fr", "question fréquente", "Vos questions fréquentes", "Vos"),
        ("fr", "journal", "Les journaux", "Les"),
        ("es", "opinión", "Sus opiniones", "Sus"),
        ("it", "ricetta", "Le ricette", "Le"),
        ("pl", "przepis", "Nowe przepisy", "Nowe"),
        ("ru", "рецепт", "Новые рецепты", "Новые"),
        ("tr", "tarif", "Yemek tarifleri", "Yemek"),
    ],
)
def test_plurals_and_compounds_are_labelled_and_hidden(language, word, title, left):
    assert is_labelled(word, title, language=language)
    for named in (language, "any"):
        mask = Mask.from_json(Mask((word,), word_languages=(named,)).to_json())
        assert mask.hide_in_text(title).strip() == mask.hide_in_names(title).strip() == left


@pytest.mark.parametrize(
    ("language", "word", "title"),
    [
        ("en", "list", "Listen to a specialist"),
        ("de", "Rezept", "Rezeption"),
        ("de", "Test", "Protest"),
        ("de", "Shop", "Workshop"),
    ],
)
def test_other_words_are_not_labelled(language, word, title):
    assert not is_labelled(word, title, language=language)


def test_a_plain_plural_stays_wholly_hidden_in_names():
    assert Mask(("FAQ",), word_languages=("any",)).hide_in_names("/faqs/").split() == ["/", "/"]


def test_the_heading_of_a_section_labels_no_page(web, tmp_path):
    site = web.site({"/a": page("A", body="<h2>FAQ</h2>"), "/b": page("B").replace("<p>", "<h2>FAQ</h2><p>")})
    source = write_list(tmp_path, "a.txt", map(site.url, site.pages), rule="title")
    assert crawl_sources(tmp_path, [source], FAQ).urls == {site.url("/b")}


def test_a_stored_mask_hides_what_it_always_did():
    stored = {"words": ("Rezept",), "schema_types": (), "url_patterns": ()}
    mask = Mask.from_json(stored)
    assert mask.hide_in_text("Rezepts Rezepte Kuchenrezept").split() == ["Rezepte", "Kuchenrezept"]
    assert mask.hide_in_names("rezepte").strip() == "e"
    assert mask.to_json() == stored


@pytest.mark.parametrize(("settings", "languages"), [({}, ("any",)), ({"language": "de-AT"}, ("de",))])
def test_a_recipe_masks_in_the_languages_that_its_rule_reads(settings, languages, tmp_path):
    source = {"kind": "list", "url": "a.txt", "rule": "title"}
    assert load_recipe(write_recipe(tmp_path, [source], FAQ, **settings)).mask.word_languages == languages


@pytest.mark.parametrize(("cap", "pages"), [(50, 5), (2, 2)])
def test_a_dry_run_says_what_the_rule_will_keep(cap, pages, web, tmp_path):
    site = web.site({f"/{n}": page(f"Notes {n}" if n % 4 else f"FAQ {n}") for n in range(20)})
    source = write_list(tmp_path, "a.txt", map(site.url, site.pages), rule="title")
    found = preview_of(tmp_path, source, genres=FAQ, pages_per_site=cap)
    crawled = crawl_sources(tmp_path, [source], FAQ, pages_per_site=cap)
    assert (found.members, found.pages, len(crawled.pages)) == (20, pages, pages)
    assert set(found.examples) == {f"{url} (faq)" for url in crawled.urls}


def test_a_dry_run_fetches_only_a_sample_and_only_for_a_rule(web, tmp_path):
    site = web.site({f"/{n}": page(f"Notes {n}" if n % 2 else f"FAQ {n}") for n in range(300)})
    source = write_list(tmp_path, "a.txt", map(site.url, site.pages), genre="faq")
    assert preview_of(tmp_path, source).pages == 3
    assert not site.log
    found = preview_of(tmp_path, source | {"rule": "title"}, genres=FAQ, pages_per_site=300)
    assert len(site.page_paths) == found.trial.tried == 100
    assert 120 <= found.pages <= 180
