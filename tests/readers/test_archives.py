import gzip
import tracemalloc
import zlib
from itertools import accumulate

import brotli
import pytest
from backports import zstd
from warcio.archiveiterator import ArchiveIterator

from genrebench import InputError, read
from genrebench.api.inputs import open_inputs
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.io.readers.archives import page_at
from genrebench.io.readers.unpacking import DamagedFile
from tests.readers.warcs import packed, record, response

HTML = b"<html><title>Tea</title><p>" + b"A page about tea. " * 30 + b"</html>"
PAGES_IN_REAL_FILES = {
    "iana.warc.gz": 16,
    "httpbin-resource.warc.gz": 0,
    "missing-status-text.warc": 0,
    "example-space-in-target-uri.warc.gz": 0,
}


def pages_of(tmp_path, content, name="a.warc.gz"):
    (tmp_path / name).write_bytes(content)
    return list(read(tmp_path / name))


def chunked(body):
    return b"".join(b"%x;a=b\r\n%b\r\n" % (len(part), part) for part in (body[:20], body[20:], b""))


def test_real_archives_have_the_pages_they_are_known_for(corpora):
    files = sorted((corpora / "warc").iterdir())
    assert len(files) == 15
    for file in files:
        pages = list(read(file))
        assert len(pages) == PAGES_IN_REAL_FILES.get(file.name, 1), file
        for page in pages:
            assert page.url.startswith("http") and page.html.rstrip().endswith(b"</html>")
            assert page_at(page.file, page.offset) == page


def test_bodies_and_offsets_equal_those_of_warcio(corpora):
    file = corpora / "warc/iana.warc.gz"
    reading = open_inputs(file)
    expected = []
    with file.open("rb") as stream:
        for each in (records := ArchiveIterator(stream)):
            http = each.http_headers
            if each.rec_type == "response" and http.get_statuscode() == "200":
                body = each.content_stream().read()
                if "html" in http.get("Content-Type", ""):
                    expected.append((body, records.get_record_offset()))
    assert [(page.html, page.offset) for page in reading] == expected
    assert reading.skipped["revisit records"] == 123


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("Transfer-Encoding: chunked", chunked(HTML)),
        ("Transfer-Encoding: chunked", HTML),
        ("Transfer-Encoding: Chunked\r\ncontent-encoding: GZIP", chunked(gzip.compress(HTML))),
        ("Content-Encoding: br", brotli.compress(HTML)),
        ("Content-Encoding: zstd", zstd.compress(HTML)),
        ("Content-Encoding: deflate", zlib.compress(HTML)),
        ("Content-Encoding: deflate", zlib.compress(HTML, wbits=-15)),
        ("Content-Encoding: gzip, br", brotli.compress(gzip.compress(HTML))),
        ("Content-Encoding: gzip", gzip.compress(HTML)[:-6]),
        ("Content-Encoding: utf-8", HTML),
        ("Server: undeclared", gzip.compress(HTML)),
        *((f"Content-Encoding: {coding}", HTML) for coding in ("gzip", "br", "zstd", "deflate")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_coding_gives_the_page_even_if_the_header_lies(tmp_path, header, body):
    (page,) = pages_of(tmp_path, packed([response(body, headers=["Content-Type: text/html", header])]))
    assert page.html == HTML


def test_only_html_with_status_200_and_wet_texts_are_pages(tmp_path):
    records = [
        response(HTML, "https://a.example/gone", status=404),
        response(b"GIF89a", "https://a.example/a.gif", ["Content-Type: image/gif"]),
        response(HTML, "https://a.example/untyped", []),
        record("revisit", b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"),
        record("resource", HTML, "file:///home/ann/page.html", "text/html"),
        record("conversion", "Thé".encode(), "<https://a.example/wet>", "text/plain"),
    ]
    assert [(page.url, page.html or page.text) for page in pages_of(tmp_path, packed(records))] == [
        ("https://a.example/untyped", HTML),
        (None, HTML),
        ("https://a.example/wet", "Thé"),
    ]


@pytest.mark.parametrize("pack", [packed, b"".join, lambda records: gzip.compress(b"".join(records))])
def test_a_page_is_found_again_by_its_offset(tmp_path, pack):
    pages = pages_of(tmp_path, pack([response(HTML, f"https://a.example/{i}") for i in range(300)]))
    assert len({page.offset for page in pages}) == 300
    assert [page_at(page.file, page.offset) for page in pages[::50]] == pages[::50]
    with pytest.raises(InputError, match="has no page at byte 7"):
        page_at(pages[0].file, 7)


@pytest.mark.parametrize("gzipped", [True, False])
def test_a_cut_anywhere_gives_the_whole_pages_before_it_and_an_error(tmp_path, gzipped):
    body = b"<p>Tea</p>"
    records = [response(body), record("request", b"GET /"), response(body, "https://b.example/")]
    parts = [packed([each]) if gzipped else each for each in records]
    ends, file = list(accumulate(map(len, parts))), tmp_path / "cut.warc"
    harmless = {end - spare for end in ends for spare in range(1 if gzipped else 5)}
    for cut in range(2, ends[-1]):
        file.write_bytes(b"".join(parts)[:cut])
        reading = open_inputs(file)
        pages = list(reading)
        assert all(page.html == body for page in pages)
        assert len(pages) >= (cut >= ends[0])
        assert bool(reading.damage) == (cut not in harmless), cut


def test_a_cut_file_does_not_cost_the_files_after_it(tmp_path):
    whole = packed([response(HTML), response(HTML, "https://b.example/")])
    (tmp_path / "1.warc.gz").write_bytes(whole[:-60])
    (tmp_path / "2.warc.gz").write_bytes(whole + b"\0" * 512)
    seen = []
    with pytest.raises(DamagedFile, match=r"1\.warc\.gz is cut off") as raised:
        seen.extend(read(tmp_path))
    assert (len(seen), raised.value.exit_status) == (3, 1)


def test_a_bomb_costs_one_page_and_little_memory(tmp_path):
    zeros = bytes(6 * MAX_PAGE_BYTES)
    bombs = {
        "gzip": gzip.compress(zeros, 1),
        "br": brotli.compress(zeros, quality=1),
        "zstd": zstd.compress(zeros),
    }
    records = [
        *(
            response(bomb, headers=["Content-Type: text/html", f"Content-Encoding: {c}"])
            for c, bomb in bombs.items()
        ),
        response(zeros),
        response(b"\x1f\x8b\x01 is no gzip"),
        response(HTML),
    ]
    content = packed(records)
    tracemalloc.start()
    problems = [page.problem for page in pages_of(tmp_path, content)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert problems == ["too_large"] * 4 + ["undecodable", None]
    assert peak < 4 * MAX_PAGE_BYTES


def test_a_file_that_is_no_archive_says_so(tmp_path):
    with pytest.raises(InputError, match="is no WARC or ARC file"):
        pages_of(tmp_path, b"<html>403 Forbidden</html>")
