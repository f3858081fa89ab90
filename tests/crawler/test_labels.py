"""Which pages earn which label."""

import json
import time
from itertools import count

import pytest

from genrebench.core.sampling import CrawlOrder
from genrebench.io.crawlstore import BY_RULE
from genrebench.io.crawlstore.records import Capture
from genrebench_crawler.net.urls import clean_url, home_of, page_key
from genrebench_crawler.parsing.markup import Markup
from tests.crawler.crawls import crawl_sources, crawl_urls, preview_of, warc_urls
from tests.crawler.servers import Reply, page, portal, redirect, write_list

TITLES = {"listing": {"title_words": ["hot list"]}, "faq": {"title_words": ["FAQ"]}}


def portal_source(site, path="/", **keys):
    return {
        "genre": "blog",
        "kind": "portal",
        "url": site.url(path),
        "links": "ul.members a",
        "next": "a.next",
    } | keys


def test_a_portal_is_paged_through_a_loop_and_past_bad_links(web, tmp_path):
    urls = [web.member().url() for _ in range(4)]
    site = web.site(
        {"/": portal([urls[0], "http://[bad", "mailto:a@b.c", urls[1]], "/2"), "/2": portal(urls[2:], "/")}
    )
    result = crawl_sources(tmp_path, [portal_source(site)])
    assert result.labels == dict.fromkeys(urls, "blog")
    assert result.info.rejected == {"blog": {"bad_link": 2}}
    assert site.page_paths == ["/", "/2"]
    assert {page.evidence for page in result.pages} == {
        f"portal: listed in {site.url(path)}" for path in site.pages
    }


def test_endless_paging_ends(web, tmp_path):
    member = web.member()

    async def calendar(request):
        return await Reply(portal([member.url()], f"/?month={len(site.log)}"))(request)

    site = web.site({"/": calendar})
    assert crawl_sources(tmp_path, [portal_source(site)]).urls == {member.url()}
    assert len(site.page_paths) == 6


def test_only_members_are_labelled_also_behind_the_portals_redirect(web, tmp_path):
    direct, hidden, refreshed, advert, friend = (web.member() for _ in range(5))
    furniture = f"""<nav><a href="/about">About</a></nav><footer><a href="{friend.url()}">Host</a></footer>
        <div class="ad"><a href="{advert.url()}">Buy</a></div><a href="https://twitter.com/portal">Follow</a>"""
    site = web.site(
        {
            "/": portal([direct.url(), "/out?id=1", "/out?id=2", "/out?id=3", "/submit"], extra=furniture),
            "/out?id=1": redirect(hidden.url()),
            "/out?id=2": f'<meta http-equiv="Refresh" content="0; URL={refreshed.url()}">',
            "*": page("A page of the portal"),
        }
    )
    result = crawl_sources(tmp_path, [portal_source(site, links="a")])
    assert result.urls == {direct.url(), hidden.url(), refreshed.url()}
    assert result.info.rejected == {"blog": {"portal_link": 6}}
    assert not advert.log + friend.log


def test_a_portal_may_host_its_members(web, tmp_path):
    site = web.site({"/": portal(["/a", "/b", "/"]), "/a": page("A"), "/b": page("B")})
    assert crawl_sources(tmp_path, [portal_source(site)]).urls == {site.url("/a"), site.url("/b")}


def test_a_member_that_now_leads_to_a_home_page_is_rejected(web, tmp_path):
    buyer, new_host = web.member(), web.site({"/blog": page("Moved")})
    sold, moved = web.site({"/": redirect(buyer.url())}), web.site({"/": redirect(new_host.url("/blog"))})
    gone = web.site({"/old/post": redirect("/"), "/": page("Home")})
    site = web.site(
        {
            "/": portal([sold.url(), moved.url(), gone.url("/old/post"), "/out?id=1"]),
            "/out": redirect(sold.url()),
        }
    )
    result = crawl_sources(tmp_path, [portal_source(site)])
    assert result.urls == {new_host.url("/blog")}
    assert result.info.rejected["blog"] == {"redirected_elsewhere": 2, "redirected_home": 1}


def test_pages_without_content_are_rejected_and_small_ones_kept(web, tmp_path):
    site = web.site(
        {
            "/missing": "<title>404 Not Found</title><h1>Not Found</h1>",
            "/shell": '<title>App</title><div id="root"></div><script src="app.js"></script>',
            "/furnished": "<nav><a href=/a>Shop</a> <a href=/b>News</a></nav><main>Loading…</main>"
            "<footer>Acme, Leeds</footer><script src=app.js></script>",
            "/about-404": page("Why your site should have a 404 page"),
            "/small": "<title>Ann</title><p>I keep bees.",
        }
    )
    result = crawl_urls(tmp_path, map(site.url, site.pages))
    assert result.reasons == {
        site.url("/missing"): "not_found",
        site.url("/shell"): "script_shell",
        site.url("/furnished"): "script_shell",
    }
    assert warc_urls(tmp_path / "crawl") == [site.url("/about-404"), site.url("/small")]


def test_spellings_and_mirrors_of_a_page_are_one_page(web, tmp_path):
    site, mirror = (
        web.site({"*": page("Bees"), "/old": redirect("/a")}),
        web.site({"/b": page("Bees", body="<!-- copy -->")}),
    )
    spellings = [
        "/a",
        "/a#top",
        "/a?utm_source=x",
        "/a/",
        "/a/index.html",
        "/a;jsessionid=1?PHPSESSID=2",
        "/old",
    ]
    result = crawl_urls(tmp_path, [*map(site.url, spellings), mirror.url("/b")])
    assert len(result.pages) == 1
    assert result.info.rejected == {"blog": {"duplicate": 7}}


@pytest.mark.parametrize(
    "spelling",
    [
        "https://www.Example.org:443/a/?y=2&x=1",
        "example.org/b/../a?x=1&utm_medium=m&y=2#z",
        "http://u:p@example.org/a?x=1&y=2",
    ],
)
def test_a_key_ignores_scheme_www_and_parameter_order(spelling):
    assert page_key(clean_url(spelling)) == "example.org/a?x=1&y=2"


def test_the_home_of_a_platforms_member_is_its_own():
    assert home_of("http://uni.example.org/~Ann/cv.html") == "http://uni.example.org/~Ann/"
    assert home_of("https://a.blogspot.com/2020/01/post.html") == "https://a.blogspot.com/"


def test_a_page_that_two_genres_claim_is_excluded_and_replaced(web, tmp_path):
    shared = web.site({"/both": page("Both"), "/target": page("Target"), "/alias": redirect("/target")})
    original, mirror = web.member("Copied"), web.member("Copied")
    blog, shop = web.member(), web.member()
    blogs = [shared.url("/both"), shared.url("/target"), original.url(), blog.url()]
    shops = [shared.url("/both#top"), shared.url("/alias"), mirror.url(), shop.url()]
    sources = [
        write_list(tmp_path, "a.txt", blogs, genre="blog"),
        write_list(tmp_path, "b.txt", shops, genre="shop"),
    ]
    # The undisputed pages are drawn last, so they can only be kept as replacements.
    keys = [[page_key(clean_url(url)) for url in urls] for urls in (blogs, shops)]
    seed = next(
        seed for seed in count() if all(CrawlOrder(seed).shuffled(own)[-1] == own[-1] for own in keys)
    )
    result = crawl_sources(tmp_path, sources, pages_per_genre=2, seed=seed)
    assert result.labels == {blog.url(): "blog", shop.url(): "shop"}
    assert result.info.rejected == {"blog": {"conflict": 3}, "shop": {"conflict": 3}}
    assert warc_urls(tmp_path / "crawl") == sorted(result.urls)


def test_a_labelled_page_is_not_also_unlabelled(web, tmp_path):
    first, second = web.member().url(), web.member().url()
    sources = [
        write_list(tmp_path, "all.txt", [first, second]),
        write_list(tmp_path, "a.txt", [first], genre="blog"),
    ]
    assert crawl_sources(tmp_path, sources).labels == {first: "blog", second: None}


def test_the_title_rule_knows_spelling_variants(web, tmp_path):
    site = web.site(
        {
            "/1": page("Insects Hotlist"),
            "/2": page("My HOT-LISTS"),
            "/3": page("Bees", body="<h1>Beekeeping FAQs</h1>"),
            "/4": page("A snapshot list", body="<p>See the FAQ.</p>"),
            "/5": page("The FAQ hotlist"),
        }
    )
    source = write_list(tmp_path, "pages.txt", map(site.url, site.pages), rule="title")
    result = crawl_sources(tmp_path, [source], TITLES)
    assert result.labels == {site.url("/1"): "listing", site.url("/2"): "listing", site.url("/3"): "faq"}
    assert result.info.rejected[BY_RULE] == {"no_rule_match": 1, "conflict": 1}
    assert 'title: the main heading "Beekeeping FAQs" says "FAQs"' in [page.evidence for page in result.pages]
    assert result.info.mask.words == ("FAQ", "hot list")
    assert crawl_sources(tmp_path, [source | {"genre": "faq"}], TITLES).labels == {site.url("/3"): "faq"}

    wider = TITLES | {"album": {"title_words": ["snapshot"]}}
    assert crawl_sources(tmp_path, [source], wider).labels[site.url("/4")] == "album"


def test_the_schema_rule_reads_json_ld_and_microdata(web, tmp_path):
    graph = json.dumps({"@graph": [{"@type": "WebSite"}, {"@type": ["Thing", "NewsArticle"]}]})
    site = web.site(
        {
            "/1": page("One", f'<script type="application/ld+json">{graph}</script>'),
            "/2": page(
                "Two", body='<div itemscope itemtype="https://schema.org/DiscussionForumPosting">Hi</div>'
            ),
            "/3": page("About NewsArticle markup"),
        }
    )
    genres = {
        "news": {"schema_types": ["NewsArticle"]},
        "forum": {"schema_types": ["DiscussionForumPosting"]},
    }
    result = crawl_sources(
        tmp_path, [write_list(tmp_path, "a.txt", map(site.url, site.pages), rule="schema")], genres
    )
    assert result.labels == {site.url("/1"): "news", site.url("/2"): "forum"}
    assert result.info.mask.schema_types == ("DiscussionForumPosting", "NewsArticle")


@pytest.mark.parametrize(
    ("json_ld", "types"),
    [
        (
            '{"@type": ["Article",\n "NewsArticle", "Report"], "name": "Recipe"}',
            ["Article", "NewsArticle", "Report"],
        ),
        ('{"@type": "Article", "keywords": ["Recipe", "Review"]}', ["Article"]),
        ('{"@context": {"type": "@type", "Recipe": "schema:Recipe"}, "@type": "Article"}', ["Article"]),
        ('{"@type": "Article", "@type": "http:\\/\\/schema.org\\/Report",}', ["Article", "Report"]),
    ],
)
def test_only_the_names_of_types_count_as_types(json_ld, types):
    markup = markup_of(f'<script type="application/ld+json">{json_ld}</script>')
    assert markup.schema_types() == types


def test_a_long_menu_is_parsed_in_linear_time():
    start = time.process_time()
    markup = markup_of("<select>" + "<option>a" * 32_000)
    assert time.process_time() - start < 0.5  # with DOM events, several seconds
    assert len(markup.tree.css("option")) == 32_000


def markup_of(html):
    return Markup(Capture(("http://example.org/",), (), html.encode(), ""))


def test_a_frameset_is_judged_with_its_same_site_frames(web, tmp_path):
    foreign = web.member("Foreign")
    frameset = '<title>Bees</title><frameset><frame src="{}"><frame src="{}"></frameset>'
    site = web.site(
        {
            "/": frameset.format("inner", foreign.url()),
            "/inner": frameset.format("main", "/"),
            "/main": page("Main", body="<h1>Bee FAQ</h1>"),
            "/hollow": frameset.format("gone", foreign.url()),
        }
    )
    source = write_list(tmp_path, "a.txt", [site.url(), site.url("/hollow")], rule="title")
    (kept,) = crawl_sources(tmp_path, [source], TITLES).pages
    assert (kept.url, kept.label) == (site.url(), "faq")
    assert "<title>Bees</title>" in kept.markup() and "We walked" in kept.markup()
    assert not foreign.log


def test_a_page_is_stored_as_it_was_sent(web, tmp_path):
    body = page("Café").encode("cp1252")
    site = web.site(
        {"/é x": Reply(body, type="text/html; charset=windows-1252", headers={"Set-Cookie": "a=b"})}
    )
    (kept,) = crawl_urls(tmp_path, [site.url("/é%20x")]).pages
    assert (kept.html, kept.content_type, kept.url) == (
        body,
        "text/html; charset=windows-1252",
        site.url("/%C3%A9%20x"),
    )


def test_subgenres_roll_up(web, tmp_path):
    food, tech, both = (web.member().url() for _ in range(3))
    genres = {
        "blog": {},
        "food": {"parent": "blog", "words": ["recipe"]},
        "tech": {"parent": "blog", "level": "sub"},
    }
    sources = [
        write_list(tmp_path, f"{name}.txt", [url, both], genre=name)
        for name, url in (("food", food), ("tech", tech))
    ]
    result = crawl_sources(tmp_path, sources, genres)
    assert result.labels == dict.fromkeys([food, tech, both], "blog")
    assert [(genre.name, genre.words) for genre in result.info.palette.genres] == [("blog", ("recipe",))]
    assert "list: listed in food.txt (as food)" in [page.evidence for page in result.pages]


def test_a_dry_run_reads_one_page_and_suggests_a_selector(web, tmp_path):
    members = [web.member() for _ in range(3)]
    site = web.site({"/": portal([member.url() for member in members], "/2")})
    assert preview_of(tmp_path, portal_source(site)).examples == [member.url() for member in members]
    assert "'ul.members a' would match 3" in preview_of(tmp_path, portal_source(site, links="ol a")).note
    assert site.page_paths == ["/", "/"]
    assert not any(member.log for member in members)


def test_a_last_page_with_only_its_menus_adds_no_member(web, tmp_path):
    member, friend = web.member(), web.member()
    footer = f'<footer><a href="{friend.url()}">Our host</a></footer>'
    site = web.site(
        {"/": portal([member.url()], "/2", footer), "/2": portal([], extra=footer), "/3": page("Own")}
    )
    assert crawl_sources(tmp_path, [portal_source(site, links="a")]).urls == {member.url()}


def test_an_unmarked_menu_does_not_make_a_portal_its_own_member(web, tmp_path):
    member, own = web.member(), ["/", "/about", "/contact-us/", "/add.php", "/terms.html"]
    menu = "".join(f'<a href="{path}">menu</a>' for path in own)
    pages = {path: page(path) for path in own} | {"/out": redirect(member.url())}
    site = web.site(pages | {"/list": portal(["/out?id=1"], extra=menu)})
    source = {"genre": "blog", "kind": "portal", "url": site.url("/list")}
    assert crawl_sources(tmp_path, [source]).urls == {member.url()}


def test_a_recipes_accents_match_however_they_were_saved(web, tmp_path):
    site = web.member("Carnet d'\u00e9t\u00e9")
    source = write_list(tmp_path, "a.txt", [site.url()], rule="title")
    result = crawl_sources(tmp_path, [source], {'"e\u0301te\u0301"': {"title_words": ["e\u0301te\u0301"]}})
    assert result.labels == {site.url(): "\u00e9t\u00e9"}
