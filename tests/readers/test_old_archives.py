"""Archives as they exist: wrong lengths, Zstandard dictionaries, and the first years of ARC."""

import gzip
import re

import pytest
from backports import zstd

from genrebench import read
from genrebench.api.inputs import open_inputs
from genrebench.io.readers.archives import page_at
from genrebench.io.readers.unpacking import DamagedFile
from tests.readers.warcs import packed, record, response

PACKINGS = {"plain": b"".join, "members": packed, "whole": lambda records: gzip.compress(b"".join(records))}


def html(number, lines=3):
    return b"<html><title>Tea %d</title>\n%b</html>" % (number, b"<p>A page about tea.\n\n" * lines)


def pages_of(tmp_path, content):
    (tmp_path / "a.warc").write_bytes(content)
    pages = list(read(tmp_path / "a.warc"))
    assert [page_at(page.file, page.offset) for page in pages] == pages
    return pages


def clueweb(body, url="http://a.example/"):
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nServer: x\r\n\r\n" + body.replace(b"\n", b"\r\n")
    head = f"WARC/0.18\nWARC-Type: response\nWARC-Target-URI: {url}\nWARC-Date: 2009-03-65T08:43:19-0800\n"
    return f"{head}Content-Length: {len(block)}\n\n".encode() + block.replace(b"\r", b"") + b"\n\n"


def with_length_off(record, error):
    return re.sub(rb"(?<=Content-Length: )\d+", lambda length: b"%d" % (int(length[0]) + error), record)


def arc(block, kind="text/html", url="http://a.example:80/", date="19961231235959", error=0):
    return f"{url} 192.0.2.1 {date} {kind} {len(block) + error}\n".encode() + block + b"\n"


ARC_START = arc(b"1 0 Alexa\nURL IP-address Archive-date Content-type Archive-length\n", url="filedesc://a")


@pytest.mark.parametrize("packing", PACKINGS)
def test_clueweb_gives_every_page_whole(tmp_path, packing):
    bodies = [html(number, lines) for number, lines in enumerate([0, 1, 2, 5, 30, 400, 0, 0, 0, 9])]
    bodies.insert(3, b"<pre>\n\nWARC/1.0\nWARC-Type: response\n\nWARC/0.18\nis the draft\n</pre>")
    pages = pages_of(tmp_path, PACKINGS[packing](list(map(clueweb, bodies))))
    assert [page.html for page in pages] == bodies
    assert pages[0].fetched_at == "2009-03-06T16:43:19Z"


def test_a_clueweb_length_that_ends_just_where_the_next_record_does(tmp_path):
    second = clueweb(b"<p>Tea")
    for lines in range(len(second) - 8, len(second)):
        bodies = [b"<p>" + b"\n" * lines + b"Tea", b"<p>Tea"]
        assert [page.html for page in pages_of(tmp_path, clueweb(bodies[0]) + second)] == bodies


def test_line_breaks_in_a_clueweb_url_do_not_end_the_header(tmp_path):
    pages = pages_of(tmp_path, clueweb(html(0), "http://a.example/\n\nb") + clueweb(html(1)))
    assert [page.html for page in pages] == [html(0), html(1)]


def test_a_cut_clueweb_file_is_still_an_error(tmp_path):
    (tmp_path / "a.warc").write_bytes(clueweb(html(0)) + clueweb(html(1, 30))[:-200])
    reading = open_inputs(tmp_path / "a.warc")
    assert [page.html for page in reading] == [html(0)]
    assert "is cut off" in reading.damage[0]


@pytest.mark.parametrize("packing", PACKINGS)
def test_any_wrong_length_costs_no_page(tmp_path, packing):
    first, *later = (response(html(number), f"https://a.example/{number}") for number in range(4))
    at_a_later_end = {len(later[0]) * times + spare for times in (1, 2, 3) for spare in range(5)}
    for error in sorted({*range(-100, 60), *range(60, 500, 7), 10**6} - at_a_later_end):
        (tmp_path / "a.warc").write_bytes(PACKINGS[packing]([with_length_off(first, error), *later]))
        assert [page.html.rstrip() for page in read(tmp_path / "a.warc")] == list(map(html, range(4))), error


def test_stray_bytes_between_records_are_counted(tmp_path):
    (tmp_path / "a.warc").write_bytes(response(html(0)) + b"a log line\n" + response(html(1)))
    reading = open_inputs(tmp_path / "a.warc")
    assert [page.html for page in reading] == [html(0), html(1)]
    assert reading.skipped == {"stray bytes between records": 1}


def skippable(content, kind=0x5D):
    return bytes([kind]) + b"\x2a\x4d\x18" + len(content).to_bytes(4, "little") + content


@pytest.mark.parametrize("pack_dictionary", [bytes, zstd.compress])
def test_zstandard_with_a_dictionary_and_extension_frames(tmp_path, pack_dictionary):
    records = [response(html(number), f"https://a.example/{number}") for number in range(60)]
    dictionary = zstd.train_dict(records, 1024)
    parts = [part for each in records[:5] for part in (each[:90], each[90:])]
    frames = [zstd.compress(part, zstd_dict=dictionary) + skippable(b"index", 0x50) for part in parts]
    content = skippable(pack_dictionary(dictionary.dict_content)) + b"".join(frames)
    assert [page.html for page in pages_of(tmp_path, content)] == list(map(html, range(5)))
    for cut in (6, 100, len(content) - 30):
        with pytest.raises(DamagedFile, match="cut off"):
            pages_of(tmp_path, content[:cut])


def test_zstandard_that_starts_with_another_skippable_frame(tmp_path):
    (page,) = pages_of(tmp_path, skippable(b"size", 0x50) + zstd.compress(response(html(0))))
    assert page.html == html(0)


@pytest.mark.parametrize("packing", ["plain", "members"])
def test_the_oldest_arc_records(tmp_path, packing):
    page, ok = html(0), b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n"
    records = [
        arc(page),  # HTTP/0.9
        arc(page, "no-type"),
        arc(b"HTTP 200 Document follows\nContent-type: text/html\n\n" + page),
        arc(b"HTTP/1.0 200 OK\rContent-type: text/html\r\r" + page, "no-type"),
        arc(b"HTTP/1.0 200 OK\nContent-type: text/html\n" + page),
        arc(b"Content-type: text/html\n\n" + page, "unk"),
        arc(b"HTTP/1.1 100 Continue\r\n\r\n" + ok + page),
        arc(ok + page, "text/html; charset=iso-8859-1 a b c d e f"),
        arc(ok + page, ""),
        arc(ok + page, "text/html 200 - - 0 a.arc"),  # version 2
        arc(ok + page, url="http://a.example/a b", date="199612312359"),
        *(arc(ok + page, error=error) for error in (-9, 2, 30, 90)),
        arc(b"HTTP 404 Not found\n\n" + page),
        arc(b"19961231235959\na.example. 60 IN A 192.0.2.1", "text/dns", "dns:a.example"),
        arc(b"GIF89a", "no-type"),
        arc(b"<H1>Tea</H1>", "no-type"),
    ]
    pages = pages_of(tmp_path, PACKINGS[packing]([ARC_START, *records]))
    assert [each.html for each in pages] == [page] * 15 + [b"<H1>Tea</H1>"]
    assert all(each.url.startswith("http://a.example") for each in pages)


@pytest.mark.parametrize("field", [b"WARC-Truncated: length", b"WARC-Segment-Number: 1"])
def test_a_record_that_its_writer_cut_short_is_cut_off(tmp_path, field):
    records = [
        response(html(0)),
        record("resource", html(1), content_type="text/html"),
        record("conversion", b"Tea", content_type="text/plain"),
    ]
    marked = [each.replace(b"WARC-Date", field + b"\r\nWARC-Date") for each in records]
    assert [page.problem for page in pages_of(tmp_path, packed(marked))] == ["cut_off"] * 3
