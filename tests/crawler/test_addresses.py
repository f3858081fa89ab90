"""Addresses and dates, read as browsers and feed readers do."""

import pytest

from genrebench.io.crawlstore.records import Capture
from genrebench_crawler.net.urls import clean_url, page_key
from genrebench_crawler.parsing.markup import Markup
from genrebench_crawler.sources.dates import date_digits
from genrebench_crawler.sources.feed import Feed, read_feed
from genrebench_crawler.sources.xml_files import child_text, elements
from tests.crawler.crawls import crawl_sources, crawl_urls, preview_of
from tests.crawler.servers import page

BASE = "https://example.org/list/all.html"


def markup_of(html, encoding="utf-8"):
    headers = (("content-type", f"text/html; charset={encoding}"),)
    return Markup(Capture((BASE,), headers, html.encode(encoding, "xmlcharrefreplace"), ""))


@pytest.mark.parametrize(
    ("link", "opened"),
    [
        (r"..\boats\a.html", "https://example.org/boats/a.html"),
        (r"\boats\b.html", "https://example.org/boats/b.html"),
        (r"\\other.example\c", "https://other.example/c"),
        ("http:///other.example/c", "http://other.example/c"),
        ("http:other.example/c", "http://other.example/c"),
        ("more//c.html", "https://example.org/list/more//c.html"),
        ("/a/%2e%2e/b", "https://example.org/b"),
        (" /a\n/b c?d=\\ ", "https://example.org/a/b%20c?d=\\"),
        ("/a|b[1]", "https://example.org/a|b[1]"),
        ("HTTP://me:secret@Straße.example:80", "http://xn--strae-oqa.example/"),
        ("http://192.0.513/", "http://192.0.2.1/"),
        ("http://[2001:DB8:0::1]:81/", "http://[2001:db8::1]:81/"),
        ("http://[broken/", None),
        ("java\nscript:go()", None),
        ("/\ud800", None),
    ],
)
def test_a_link_leads_where_a_browser_goes(link, opened):
    assert clean_url(link, BASE) == opened


def test_optional_escapes_make_no_second_page():
    assert page_key("http://example.org/a|b?c[]=1") == "example.org/a%7Cb?c%5B%5D=1"


@pytest.mark.parametrize(
    ("encoding", "query"), [("utf-8", "%C3%A9%D1%8F"), ("windows-1252", "%E9%26%231103%3B")]
)
def test_a_query_is_sent_in_the_encoding_of_its_page(encoding, query):
    links = markup_of("<a href='/é?q=éя#é'>a</a>", encoding).targets("a")
    assert links == [f"https://example.org/%C3%A9?q={query}"]


@pytest.mark.parametrize("content", ["0; url=ann's.html", "0;URL=&quot;ann's.html&quot;", "0, ann's.html"])
def test_a_refresh_keeps_an_apostrophe(content):
    markup = markup_of(f'<meta http-equiv=refresh content="{content}">')
    assert markup.refresh() == "https://example.org/list/ann's.html"


@pytest.mark.parametrize(
    ("feed", "opened"),
    [
        (r"<rss><channel><item><link>\a\b</link></item></channel></rss>", "https://example.org/a/b"),
        ("<rss><channel><item><link>www.b.example/a</link></item></channel></rss>", "http://www.b.example/a"),
        (
            "<rss><channel><link>http://b.example/</link><item><link>/a</link></item></channel></rss>",
            "http://b.example/a",
        ),
        (
            '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="../blog/"><entry xml:base="2020/">'
            '<link type="application/pdf" href="a.pdf"/><link href="a"/></entry></feed>',
            "https://example.org/blog/2020/a",
        ),
    ],
)
def test_an_entry_leads_where_a_feed_reader_goes(feed, opened):
    (entry,) = read_feed(feed.encode(), BASE).entries
    assert entry.url.partition(":")[2] == opened.partition(":")[2]


def test_robots_txt_names_sitemaps_in_any_way(web, tmp_path):
    site = web.site({f"/{name}.xml": f"<urlset><url><loc>{name}</loc></url></urlset>" for name in "abcd"})
    bare = site.origin.removeprefix("http://")
    lines = ["Sitemap: /a.xml", "sitemap :b.xml # new", f"SITEMAP: //{bare}/c.xml", f"Sitemap: {bare}/d.xml"]
    site.pages["/robots.txt"] = "\r".join(["User-agent: *", "Disallow: /cart", *lines])
    site.pages |= {f"/{name}": page(name) for name in "abcd"}
    found = crawl_sources(tmp_path, [{"kind": "sitemap", "url": site.url("/robots.txt")}], pages_per_site=4)
    assert found.urls == {site.url(f"/{name}") for name in "abcd"}


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("/salt&pepper", "/salt&pepper"),
        ("/?a=1&copy=2&b;c", "/?a=1&copy=2&b;c"),
        ("/caf&eacute;", "/café"),
        ("/a\x0bb", "/ab"),
        ("/a < b", "/a < b"),
        ("<![CDATA[/?a&amp;b&c]]>", "/?a&amp;b&c"),
        ("/a</loc><title>1<br>2</title></x><loc>", "/a"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1"])
def test_one_mistake_costs_no_other_address_of_a_sitemap(written, read, encoding, tmp_path):
    good = "<url><loc>/é?a=1&amp;b=2</loc></url><url><loc><![CDATA[/é?a=1&b=2]]></loc></url>" * 2000
    declaration = f'\n<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    text = f"{declaration}<urlset><url><loc>{written}</loc></url>{good}</urlset>"
    (tmp_path / "map.xml").write_bytes(text.encode(encoding))
    found = [child_text(entry, "loc") for entry in elements(tmp_path / "map.xml", "url")]
    assert found == [read] + ["/é?a=1&b=2"] * 4000


def test_a_bare_ampersand_costs_no_address_of_an_opml_list(tmp_path):
    outlines = f'<outline text="R&D" url="{BASE}?a=1&b=2"/><outline url="{BASE}?a=2&amp;b=2"/>'
    (tmp_path / "a.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    found = preview_of(tmp_path, {"kind": "list", "url": "a.opml"})
    assert found.examples == [f"{BASE}?a=1&b=2", f"{BASE}?a=2&b=2"]


@pytest.mark.parametrize(
    ("written", "digits"),
    [
        ("Oct 25, 2012", "20121025"),
        ("Aug 14, 2019", "20190814"),
        ("Thursday, October 25th, 2012 - 10:00pm Pacific Time", "20121025"),
        ("Thu Oct 25 10:00:00 UTC 2012", "20121025"),
        ("Thu, 05 Oct 12 24:00:00 +0000", "20121005"),
        ("mar., 05 Jun 2012 10:00", "20120605"),
        ("Mar 5 2012", "20120305"),
        ("10/25/2012", "20121025"),
        ("25/10/2012", "20121025"),
        ("05.06.2012 10:00", "20120605"),
        ("2012년 6월 5일", "20120605"),
        ("1351159200", "20121025"),
        ("October 2012", "201210"),
        ("2012-10", "201210"),
        ("2012", "2012"),
        ("05/06/2012", "2012"),
        ("Do, 5 Okt 2012 10:00:00 +0200", "2012"),
        ("Oct 25", ""),
        ("10:00", ""),
        ("yesterday", ""),
        ("", ""),
    ],
)
def test_a_date_is_read_as_far_as_it_is_certain(written, digits):
    assert date_digits(written) == digits


def test_a_bare_year_must_lie_wholly_in_the_range():
    source = Feed(kind="feed", url=BASE, since="2019-01-01", until="2020-06")
    assert [year for year in ("2018", "2019", "2020", "") if source.is_in_range(year)] == ["2019"]


@pytest.mark.parametrize(
    ("kind", "entry"),
    [
        ("feed", "<item><link>{}</link><pubDate>{}</pubDate></item>"),
        ("sitemap", "<url><loc>{}</loc><lastmod>{}</lastmod></url>"),
    ],
)
def test_since_understands_loose_dates(kind, entry, tmp_path):
    entries = entry.format(f"{BASE}?old", "Oct 25, 2012") + entry.format(f"{BASE}?new", "Aug 14, 2019")
    (tmp_path / "a.xml").write_text(f"<rss><channel>{entries}</channel></rss>")
    assert preview_of(tmp_path, {"kind": kind, "url": "a.xml", "since": 2019}).examples == [f"{BASE}?new"]


def test_signs_that_browsers_leave_unescaped_are_sent_so_and_obey_robots_txt(web, tmp_path):
    site = web.site({"/a|b[1]?c={d}": page("A"), "/robots.txt": "User-agent: *\nDisallow: /x%7Cy"})
    found = crawl_urls(tmp_path, [site.url("/a|b[1]?c={d}"), site.url("/x|y")])
    assert found.urls == {site.url("/a|b[1]?c={d}")}
    assert found.reasons == {site.url("/x|y"): "robots_disallowed"}
