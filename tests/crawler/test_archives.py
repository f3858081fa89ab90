"""The two web archives, against stand-ins written from their documented protocols, and local WARC files."""

import json
from io import BytesIO

from warcio import StatusAndHeaders, WARCWriter

from tests.crawler.crawls import crawl_sources, warc_urls
from tests.crawler.servers import Reply, in_turn, page, redirect, write_recipe

PAPER = "http://www.paper.example.org/"
KEY = "org%2Cexample%2Cpaper%29%2F+20040201000000%21"


def warc_record(url, html, date="2024-08-01T10:00:00Z", headers=()):
    packed = BytesIO()
    writer, body = WARCWriter(packed), html.encode()
    http = StatusAndHeaders("200 OK", [("Content-Type", "text/html"), *headers], "HTTP/1.1")
    writer.write_record(
        writer.create_warc_record(
            url,
            "response",
            BytesIO(body),
            len(body),
            http_headers=http,
            warc_headers_dict={"WARC-Date": date},
        )
    )
    return packed.getvalue()


def test_wayback_captures_are_paged_paced_and_separate_pages(web, tmp_path, monkeypatch):
    monkeypatch.setattr("genrebench_crawler.net.pacing.WAYBACK_PAUSE", 0.1)

    async def index(request):
        assert (request.query["from"], request.query["to"], request.query["url"]) == (
            "2004",
            "2004",
            "paper.example.org",
        )
        resumed = f"resumeKey={KEY}" in request.raw_path
        stamps = ["20040301000000", "20040401000000"] if resumed else ["20040101000000", "20040201000000"]
        rows = [
            ["urlkey", "timestamp", "original"],
            *(["x", stamp, PAPER.replace("org/", "org:80/")] for stamp in stamps),
        ]
        return await Reply(json.dumps(rows + ([] if resumed else [[], [KEY]])))(request)

    async def replay(request):
        stamp = request.path.split("/")[2]
        if stamp == "20040301000000id_":
            return await redirect(f"/web/20040302120000id_/{PAPER}")(request)
        headers = {"X-Archive-Orig-X-Robots-Tag": "noindex"} if stamp.startswith("200404") else {}
        toolbar = "" if stamp.endswith("id_") else "<div id=wm-ipp>Toolbar</div>"
        return await Reply(page(f"News of {stamp}", body=toolbar), headers=headers)(request)

    archive = web.site({"/robots.txt": "", "/cdx/search/cdx": in_turn(Reply(status=429), index), "*": replay})
    source = {"genre": "front", "kind": "wayback", "url": "paper.example.org", "archive": archive.origin}
    result = crawl_sources(
        tmp_path,
        [source | {"pace": 0.1, "since": 2004, "until": 2004, "pages_per_site": 9}],
        pages_per_site=1,
    )
    assert sorted(page.fetched_at[:10] for page in result.pages) == ["2004-01-01", "2004-02-01", "2004-03-02"]
    assert {(page.url, page.site) for page in result.pages} == {(PAPER, "example.org")}
    assert len({page.id for page in result.pages}) == 3
    assert not any(b"Toolbar" in page.html for page in result.pages)
    assert result.info.rejected == {"front": {"noindex": 1}}
    assert min(archive.gaps) >= 0.1


def test_common_crawl_is_paged_and_read_by_range(web, tmp_path):
    urls = ["https://a.blogspot.com/", "https://b.blogspot.com/", "https://c.co.uk/", "https://d.co.uk/"]
    records = [
        warc_record(url, page(url), headers=[("X-Robots-Tag", "noai")] if url == urls[3] else [])
        for url in urls
    ]
    warc = b"".join(records)
    rows = [
        {
            "url": url,
            "timestamp": "20240801100000",
            "status": "200",
            "mime": "text/html",
            "filename": "crawl-data/a.warc.gz",
        }
        | {"offset": str(warc.index(record)), "length": str(len(record))}
        for url, record in zip(urls, records, strict=True)
    ]
    rows.append(rows[0] | {"url": "https://a.blogspot.com/moved", "status": "301"})

    async def search(request):
        if request.query["url"] == "nothing.example.org":
            return await Reply('{"message": "No Captures found"}', 404)(request)
        lines = [{"pages": 2}] if "showNumPages" in request.query else rows[int(request.query["page"]) :: 2]
        return await Reply("\n".join(map(json.dumps, lines)))(request)

    async def ranged(request):
        return await Reply(warc[request.http_range], 206, type="application/octet-stream")(request)

    index = web.site(
        {
            "/collinfo.json": '[{"id": "CC-NEW"}, {"id": "CC-OLD"}]',
            "/CC-NEW-index": in_turn(Reply(status=503), search),
        }
    )
    data = web.site({"/crawl-data/a.warc.gz": ranged, "/robots.txt": "User-agent: *\nDisallow: /"})
    (tmp_path / "hosts.txt").write_text("nothing.example.org\n*.com\n")
    source = {
        "genre": "blog",
        "kind": "commoncrawl",
        "url": "hosts.txt",
        "archive": index.origin,
        "data": data.origin,
        "pace": 0.05,
    }
    obeying = crawl_sources(tmp_path, [source | {"obey_robots": True}])
    assert obeying.info.rejected == {"blog": {"robots_disallowed": 4}}
    assert not data.page_paths

    result = crawl_sources(tmp_path, [source])
    assert {page.url: page.html for page in result.pages} == {url: page(url).encode() for url in urls[:3]}
    assert (result.info.sites, result.info.platforms) == ({"blog": 3}, {"blog": {"blogspot.com": 2}})
    assert result.info.rejected == {"blog": {"noai": 1}}
    assert min(data.gaps[1:]) >= 0.05


def test_rules_label_the_pages_of_a_local_warc_file(tmp_path):
    records = [
        warc_record(f"http://site{n}.org/", page(f"Bee FAQ {n}" if n % 2 else f"Bees {n}")) for n in range(10)
    ]
    (tmp_path / "pages.warc.gz").write_bytes(b"".join(records))
    sources = [
        {"kind": "warc", "url": "pages.warc.gz", "rule": "title"},
        {"kind": "warc", "url": "pages.warc.gz"},
    ]
    for quota in (2, 4):
        result = crawl_sources(tmp_path, sources, {"faq": {"title_words": ["faq"]}}, pages_per_genre=quota)
        assert result.info.kept == {"faq": quota, "(unlabelled)": 10 - quota}
        assert len(result.pages) == 10
        assert all(b"FAQ" in page.html for page in result.pages if page.label)


def test_a_local_warc_files_headers_can_opt_out(tmp_path):
    headers = {"noai": ("X-Robots-Tag", "noai"), "tdm_reserved": ("TDM-Reservation", "1"), "kept": ("A", "1")}
    records = [warc_record(f"http://{n}.example/", page(n), headers=[pair]) for n, pair in headers.items()]
    (tmp_path / "pages.warc.gz").write_bytes(b"".join(records))
    result = crawl_sources(tmp_path, [{"genre": "blog", "kind": "warc", "url": "pages.warc.gz"}])
    assert result.info.rejected == {"blog": {"noai": 1, "tdm_reserved": 1}}
    assert warc_urls(tmp_path / "crawl") == ["http://kept.example/"]


def test_a_cut_warc_file_gives_the_pages_before_the_cut_and_status_1(tmp_path, cli):
    urls = [f"http://site{n}.example/" for n in range(4)]
    (tmp_path / "cut.warc.gz").write_bytes(b"".join(warc_record(url, page(url)) for url in urls)[:-100])
    recipe = write_recipe(tmp_path, [{"genre": "blog", "kind": "warc", "url": "cut.warc.gz"}])
    for _ in range(2):
        messages = cli("crawl", recipe, "-o", tmp_path / "crawl", status=1).stderr
        assert "cut.warc.gz: it is cut off" in messages
        assert warc_urls(tmp_path / "crawl") == urls[:3]
