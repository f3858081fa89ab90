"""Each kind of source, and each form that lists take."""

import gzip
import io
import json
import tarfile

import pytest

from genrebench.core.errors import InputError
from genrebench_crawler.sources.feed import read_feed
from tests.crawler.crawls import crawl_sources, preview_of
from tests.crawler.servers import Reply, page, portal, write_list

A, B = "http://a.example.org/x?p=1,2", "http://b.example.org/"
OPML = f"""<?xml version="1.0"?><opml><body><outline text="Tech"><outline xmlUrl="{B}rss" htmlUrl="{A}"/>
<outline htmlUrl="{B}"/></outline></body></opml>"""
LISTS = [
    ("a.txt", f"\ufeff# blogs\r\nURL\r\n\r\n  {A}  \r\nb.example.org\r\n", {}),
    ("a.txt", f"{A}\r{B}\r".encode("utf-16"), {}),
    ("A.TXT", f'"{A}";\n{B} a caf\xe9\n'.encode("cp1252"), {}),
    ("a.txt", f"{A};{B}", {}),
    ("a.txt", f"Name\tURL\nAnn\t{A}\nBob\tb.example.org\n".encode("utf-16"), {}),
    ("a.md", f"- [Ann]({A}) and more\n- <{B}>\n", {}),
    ("a.txt.gz", gzip.compress(f"{A}\n{B}\n".encode()), {}),
    ("a.csv", f'My blogs\n\nName,Link\nAnn,"{A}"\nBob,{B}\n', {}),
    ("a.csv", f"sep=;\nname;URL;\nAnn;{A};\n;;\nBob;b.example.org;\n", {}),
    ("a.csv", f'Ann,"{A}"\nBob,{B}\n', {}),
    ("a.csv", f"{A};Ann\n{B};Bob\n", {}),
    ("a.csv", f"{A}\n{B}\n", {}),
    ("a.tsv", f"{A}\tAnn\n{B}\tBob\n", {}),
    (
        "a.csv",
        f'url,Blog,Land\nx.org,"{A}",US\nx.org,{B},gb\nx.org,c.org,DE\n',
        {"column": "blog", "where": {"land": ["US", "GB"]}},
    ),
    ("a.json", json.dumps([A, B]), {}),
    ("a.json", f'{{"sites": [\n"{A}",\n"{B}"]}}', {}),
    (
        "a.json",
        json.dumps({"url": "http://self.example.org", "sites": [{"URL": A}, {"url": B}]}, indent=1),
        {},
    ),
    ("a.json", json.dumps({"name": "list", "items": [A, B]}), {}),
    ("a.json", json.dumps({"good": [A, B], "bad": ["http://c.example.org"]}), {"column": "good"}),
    ("a.json", f'{{"url": "{A}"}}\n{{"url": "{B}"}}\n', {}),
    ("a.jsonl", f'{{"url": "{A}"}}\n{{"url": "{B}"}}\n', {}),
    (
        "bangs.json",
        json.dumps(
            [
                {"u": A.replace("2", "{{{s}}}"), "c": "Shops"},
                {"u": B, "c": "Shop"},
                {"u": "x.org", "ts": ["a.b"]},
            ]
        ),
        {"column": "u", "where": {"c": "shop.*"}, "fill": {"{{{s}}}": "2"}},
    ),
    ("a.opml", OPML, {}),
    ("feeds.xml", "\n" + OPML, {"where": {"category": "tech"}}),
    ("a.md", f"---\nurl: '{A}'\nrss: {B}rss\nurl: {B}\n", {"extract": r"^url: '?([^'\s]+)"}),
    ("a.txt", f"{A}\n{B}\n{B}tag/1\nhttp://other.org/\n", {"pattern": "example", "exclude": "/tag/"}),
]


def tar_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def saved(folder, name, content, **keys):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return {"kind": "list", "url": name} | keys


@pytest.mark.parametrize(("name", "content", "keys"), LISTS, ids=range(len(LISTS)))
def test_a_list_gives_the_same_members_however_it_is_saved(tmp_path, name, content, keys):
    assert preview_of(tmp_path, saved(tmp_path, name, content, **keys)).examples == [A, B]


@pytest.mark.parametrize(
    ("name", "content", "keys", "cause"),
    [
        ("a.csv", f"name,url\nAnn,{B}\n", {"column": "link"}, "no column 'link'"),
        ("a.csv", f"name,url\nAnn,{B}\n", {"where": {"land": "US"}}, "no column 'land'"),
        ("a.xlsx", b"PK\x03\x04", {}, "save the list as CSV"),
        ("a.html", portal([B]), {}, 'kind = "portal"'),
        ("a.json", f'["{B}",\noops]', {}, "line 2, column 1 is not valid JSON"),
        ("a.tgz", tar_of({"a": B}), {}, "files ="),
        ("a.opml", '<!DOCTYPE o [<!ENTITY e "b.org">]><opml><outline htmlUrl="&e;"/></opml>', {}, "entities"),
    ],
    ids=range(7),
)
def test_a_list_that_cannot_be_read_names_the_cause(tmp_path, name, content, keys, cause):
    with pytest.raises(InputError, match=cause) as raised:
        preview_of(tmp_path, saved(tmp_path, name, content, **keys))
    assert name in str(raised.value)


def test_a_list_on_the_web_may_be_packed_and_have_no_suffix(web, tmp_path):
    packed = Reply(
        gzip.compress(json.dumps([A, B]).encode()), headers={"Content-Encoding": "gzip"}, type="text/plain"
    )
    tar = tar_of({"lists/shop/domains": "b.example.org\n", "lists/blog/domains": "c.example.org\n"})
    site = web.site({"/list": packed, "/all": Reply(tar), "/page": portal([B])})
    assert preview_of(tmp_path, {"kind": "list", "url": site.url("/list")}).examples == [A, B]
    assert preview_of(
        tmp_path, {"kind": "list", "url": site.url("/all"), "files": "shop/domains"}
    ).examples == [B]
    assert preview_of(tmp_path, {"kind": "list", "url": site.url("/page")}).note.startswith(
        "it is a web page"
    )


def sitemap(tag, entries):
    rows = "".join(
        f"<{tag}><loc> {url} </loc><lastmod>{date}</lastmod></{tag}>" for url, date in entries.items()
    )
    root = "urlset" if tag == "url" else "sitemapindex"
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</{root}>'


def test_sitemaps_are_found_through_robots_txt_and_indexes(web, tmp_path):
    site = web.site({f"/{name}": page(name) for name in ("docs/1", "docs/2", "docs/old", "news")})
    dates = {"/docs/1": "2024-01-31", "/docs/old": "2019-05-01", "/news": "2024-01-01"}
    site.pages |= {
        "/robots.txt": f"User-agent: *\nSitemap: {site.url('/index.xml')}\n",
        "/index.xml": sitemap(
            "sitemap", dict.fromkeys(map(site.url, ["/a.xml.gz", "/b.xml", "/index.xml", "/lost.xml"]), "")
        ),
        "/a.xml.gz": gzip.compress(
            sitemap("url", {site.url(path): date for path, date in dates.items()}).encode()
        ),
        "/b.xml": sitemap("url", {site.url("/docs/2"): "2023-02-03T10:00:00Z"}),
    }
    source = {
        "genre": "docs",
        "kind": "sitemap",
        "url": site.url("/robots.txt"),
        "pattern": "/docs/",
        "since": 2020,
        "until": "2024-01",
    }
    result = crawl_sources(tmp_path, [source])
    assert result.urls == {site.url("/docs/1"), site.url("/docs/2")}
    assert result.info.mask.url_patterns == ("/docs/",)
    assert "lost.xml" in result.info.sources[0].note


def test_a_sitemap_resolves_no_entity_and_is_no_bomb(web, tmp_path):
    site = web.site()
    entity = f'<!DOCTYPE u [<!ENTITY e SYSTEM "{site.url("/secret")}">]><u><url><loc>{B}&e;</loc></url></u>'
    site.pages = {"/entity": entity, "/bomb": gzip.compress(b"<urlset>" + b"<a/>     " * 12_000_000, 1)}
    for path, cause in (("/entity", "entities"), ("/bomb", "100 MiB")):
        found = preview_of(tmp_path, {"kind": "sitemap", "url": site.url(path)})
        assert not found.members
        assert cause in found.note
    assert "/secret" not in site.paths


def rss(home, entries):
    items = "".join(
        f"<item><link>{url}</link><pubDate>Tue, 01 Jun {year} 10:00:00 GMT</pubDate></item>"
        for url, year in entries.items()
    )
    own = '<a:link xmlns:a="http://www.w3.org/2005/Atom" rel="self" href="/feed"/>'
    return Reply(
        f"<rss><channel><title>Tea & cake</title>{own}<link>{home}</link>{items}</channel></rss>",
        type="text/xml",
    )


def test_feeds_list_their_entries(web, tmp_path):
    atom = f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="/e"/><link href="{A}"/>
        <updated>2021-01-01T00:00:00Z</updated></entry></feed>"""
    site = web.site({"/rss": rss(B, {A: 2021, B: 2010}), "/atom": atom})
    for path in site.pages:
        assert preview_of(tmp_path, {"kind": "feed", "url": site.url(path), "since": 2020}).examples == [A]


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (f"<link>{B}?a=1&b=2</link>", [f"{B}?a=1&b=2"]),
        (f"<link>{B}?a=1&amp;copy=2</link>", [f"{B}?a=1&copy=2"]),
        (f"<title>Tea & cake</title><link>{B}?a=1&amp;copy=2</link>", [f"{B}?a=1&copy=2"]),
        (f"<link>{B}thé</link>", [f"{B}th%C3%A9"]),
        (f"<guid>{B}</guid>", [B]),
        ("<guid>17.5</guid>", []),
        (f"<link>{A}</link><feedburner:origLink>{B}</feedburner:origLink>", [B]),
        (f"<link>{B}</link><description><![CDATA[<!ENTITY is XML]]></description>", [B]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_an_entry_has_the_address_that_a_feed_reader_opens(item, expected, encoding):
    feed = f"""<?xml version="1.0" encoding="{encoding}"?>
        <rss xmlns:feedburner="http://rssnamespace.org/feedburner/ext/1.0"><channel><item>{item}</item></channel></rss>"""
    assert [entry.url for entry in read_feed(feed.encode(encoding), A).entries if entry.url] == expected


@pytest.mark.parametrize(
    "date",
    [
        "2020-06-05T23:00:00-08:00",
        "2020/6/5",
        "2020年06月05日",
        "20200605",
        "5 Jun 2020",
        "Fr, 05 Jun 2020 00:30 +0200",
    ],
)
@pytest.mark.parametrize("tag", ["pubDate", "updated"])
def test_an_entry_has_the_day_that_its_feed_states(tag, date):
    feed = f"<rss><channel><item><link>{B}</link><{tag}>{date}</{tag}></item></channel></rss>"
    assert read_feed(feed.encode(), A).entries == [(B, "20200605")]


def test_a_feed_resolves_no_entity_and_makes_no_request(web, tmp_path):
    site = web.site()
    feed = f"<rss><channel><item><link>{B}&e;</link></item></channel></rss>"
    site.pages = {
        "/inner": f'<!DOCTYPE rss [<!ENTITY e "expanded">]>{feed}'.encode("utf-16"),
        "/outer": f'<!DOCTYPE rss [<!ENTITY e SYSTEM "{site.url("/secret")}">]>{feed}',
        "/hidden": f'<!-- <a> --><!DOCTYPE rss [<!ENTITY e "expanded">]>{feed}',
        "/dtd": f'<!DOCTYPE rss SYSTEM "{site.url("/secret")}">{feed}',
        "/address": site.url("/secret"),
    }
    found = {path: preview_of(tmp_path, {"kind": "feed", "url": site.url(path)}) for path in site.pages}
    assert "entities" in found["/inner"].note and "entities" in found["/outer"].note
    assert not any("expanded" in url for preview in found.values() for url in preview.examples)
    assert "/secret" not in site.paths


@pytest.mark.parametrize(
    ("listed", "keys", "expected"),
    [
        ("/post/1", {}, ["/post/1"]),
        ("/post/1", {"pick": "home"}, ["/"]),
        ("feed", {"pick": "feed_home"}, ["/blog/"]),
        ("feed", {"pick": "entries"}, ["/post/1", "/post/2"]),
        ("/blog/", {"pick": "entries"}, ["/post/1", "/post/2"]),
        ("/", {"pick": "matching", "pattern": "/faq"}, ["/faq"]),
    ],
)
def test_a_source_says_which_page_of_a_member_counts(web, tmp_path, listed, keys, expected):
    site, feeds, other = web.site(), web.site(), web.site({"/faq": page("Elsewhere")})
    feeds.pages["/"] = rss(
        site.url("/blog/"), dict.fromkeys([site.url("/post/1"), site.url("/post/2"), other.url("/faq")], 2020)
    )
    site.pages = {path: page(path) for path in ("/post/1", "/post/2", "/faq")} | {
        "/": page("Home", body=portal(["/faq", "/post/1", other.url("/faq")])),
        "/blog/": page("Blog", f'<link rel="alternate" type="application/rss+xml" href="{feeds.url()}">'),
    }
    source = write_list(
        tmp_path, "a.txt", [feeds.url() if listed == "feed" else site.url(listed)], genre="blog", **keys
    )
    assert crawl_sources(tmp_path, [source]).urls == set(map(site.url, expected))


def test_curlie_is_read_by_category_and_downloaded_once(web, tmp_path):
    forum, shop, books, adult = (web.member().url() for _ in range(4))
    dump = {
        "curlie-rdf/rdf-Top-c.tsv": f'{forum}\tA "forum\t\t1\n{shop}\tShop\tSells\t2\n'
        f"{books}\tB\tC\t3\n{adult}\tD\tE\t4\n",
        "curlie-rdf/rdf-Top-s.tsv": "1\tArts/Chats_and_Forums\t1\t\n2\tShopping\t1\t\n"
        "3\tShopping/Books\t1\t\n4\tAdult/Chats_and_Forums\t1\t\n",
    }
    site = web.site({"/dump": tar_of(dump)})
    categories = {"forum": "*/Chats and Forums", "shop": ["Shopping"], "none": "Shop"}
    sources = [
        {"genre": genre, "kind": "curlie", "url": site.url("/dump"), "category": path}
        for genre, path in categories.items()
    ]
    result = crawl_sources(tmp_path, sources)
    assert result.labels == {forum: "forum", shop: "shop", books: "shop"}
    assert "curlie: listed in Curlie's category Shopping/Books" in [page.evidence for page in result.pages]
    assert result.info.sources[2].note == "the dump has no category Shop"
    assert site.page_paths == ["/dump"]
