"""Common Crawl's index names and records, against a stand-in."""

import gzip
import json

import pytest

from genrebench import InputError
from tests.crawler.crawls import crawl_sources
from tests.crawler.servers import Reply, page
from tests.readers.warcs import response

FORBIDDING = "User-agent: *\nDisallow: /"


def test_a_mistyped_index_is_an_error(web, tmp_path):
    index = web.site({"/collinfo.json": '[{"id": "CC-MAIN-2024-33"}]', "/robots.txt": FORBIDDING})
    source = {"kind": "commoncrawl", "url": "*.example.org", "archive": index.origin, "data": index.origin}
    with pytest.raises(InputError, match="no index 'CC-MAIN-2024-3'; did you mean 'CC-MAIN-2024-33'"):
        crawl_sources(tmp_path, [source | {"genre": "blog", "index": "CC-MAIN-2024-3"}])


@pytest.mark.parametrize("kind", ["commoncrawl", "warc"])
def test_a_truncated_record_is_cut_off(web, tmp_path, kind):
    urls = ["https://whole.example/", "https://cut.example/"]
    whole, cut = (response(page(url).encode(), url) for url in urls)
    members = [
        gzip.compress(whole),
        gzip.compress(cut.replace(b"WARC-D", b"WARC-Truncated: length\r\nWARC-D")),
    ]
    (tmp_path / "a.warc.gz").write_bytes(content := b"".join(members))
    common = {"timestamp": "20240801100000", "status": "200", "mime": "text/html", "filename": "a.warc.gz"}
    rows = [
        common | {"url": url, "offset": content.index(member), "length": len(member)}
        for url, member in zip(urls, members, strict=True)
    ]

    async def search(request):
        lines = [{"pages": 1}] if "showNumPages" in request.query else rows
        return await Reply("\n".join(map(json.dumps, lines)))(request)

    async def ranged(request):
        return await Reply(content[request.http_range], 206, type="application/octet-stream")(request)

    site = web.site({"/CC-index": search, "/a.warc.gz": ranged, "/robots.txt": FORBIDDING})
    keys = {
        "commoncrawl": {
            "url": "*.example.org",
            "archive": site.origin,
            "data": site.origin,
            "index": "CC",
            "pace": 0,
        },
        "warc": {"url": "a.warc.gz"},
    }
    result = crawl_sources(tmp_path, [{"genre": "blog", "kind": kind, **keys[kind]}])
    assert [each.url for each in result.pages] == urls[:1]
    assert result.info.rejected == {"blog": {"cut_off": 1}}
