"""Answers that break the rules of HTTP, and bodies that are cut off or have no end."""

import asyncio
import gzip
import os
import ssl
import tracemalloc
import zlib
from contextlib import ExitStack
from itertools import pairwise

import brotli
import trustme
from aiohttp import web as aiohttp_web
from backports import zstd
from OpenSSL import crypto

from genrebench_crawler.net import handler, memory
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.parsing import navigation
from tests.crawler.crawls import crawl_urls
from tests.crawler.raw_servers import DropsKeepAlive, Verbatim, serving
from tests.crawler.servers import Reply, page

OK = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
LENGTH = "Content-Length: {length}\r\n"
CHUNKED = "Transfer-Encoding: chunked\r\n"
SLOPPY = {
    "longer-than-its-length": OK + LENGTH + "\r\n{body}<!-- served in 0.1 s -->",
    "space-in-a-name": OK + "X Powered By: Perl\r\n" + LENGTH + "\r\n{body}",
    "space-before-the-colon": "HTTP/1.1 200 OK\r\nContent-Type : text/html\r\n" + LENGTH + "\r\n{body}",
    "no-name": OK + ": nothing\r\n" + LENGTH + "\r\n{body}",
    "accent-in-a-name": OK + "X-Café: crème\r\n" + LENGTH + "\r\n{body}",
    "control-character": OK + "X-Id: a\x01b\x7f\r\n" + LENGTH + "\r\n{body}",
    "folded-header": OK + "X-Long: one\r\n two\r\n" + LENGTH + "\r\n{body}",
    "long-header": OK + f"Link: {'a' * 80_000}\r\n" + LENGTH + "\r\n{body}",
    "many-headers": OK + "Set-Cookie: a=b\r\n" * 300 + LENGTH + "\r\n{body}",
    "bare-line-feeds": "HTTP/1.1 200 OK\nContent-Type: text/html\nContent-Length: {length}\n\n{body}",
    "no-reason": "HTTP/1.1 200\r\n" + LENGTH + "\r\n{body}",
    "no-length": "HTTP/1.0 200 OK\r\n\r\n{body}",
    "length-twice": OK + LENGTH + LENGTH + "\r\n{body}",
    "length-as-a-list": OK + "Content-Length: {length}, {length}\r\n\r\n{body}",
    "length-and-chunks": OK + "Content-Length: 5\r\n" + CHUNKED + "\r\n{length:x}\r\n{body}\r\n0\r\n\r\n",
    "chunked-twice": OK + CHUNKED + CHUNKED + "\r\n{length:x}\r\n{body}\r\n0\r\n\r\n",
    "padded-chunk-size": OK + CHUNKED + "\r\n{length:x}  \r\n{body}\r\n0\r\n\r\n",
    "junk-after-the-chunks": OK + CHUNKED + "\r\n{length:x}\r\n{body}\r\n0\r\n\r\njunk",
    "identity-coding": OK + "Transfer-Encoding: identity\r\nContent-Encoding: none\r\n\r\n{body}",
    "early-hints": "HTTP/1.1 103 Early Hints\r\nContent-Type: text/css\r\n\r\n" + OK + LENGTH + "\r\n{body}",
}


def filled(template, name):
    return template.format(body=page(name), length=len(page(name))).encode("latin-1")


def test_what_curl_accepts_is_kept(tmp_path):
    answers = {f"/{name}": filled(template, name) for name, template in SLOPPY.items()}
    with ExitStack() as stack:
        urls = [stack.enter_context(serving(Verbatim, answers=answers)).url + path for path in answers]
        result = crawl_urls(tmp_path, urls)
    assert result.reasons == {}
    assert sorted(found.markup() for found in result.pages) == sorted(map(page, SLOPPY))


def test_a_sloppy_header_still_counts_and_a_short_body_is_not_kept(tmp_path):
    answers = {
        "/opts-out": filled(OK + "X Y: z\r\nX-Robots-Tag : noai\r\n" + LENGTH + "\r\n{body}", "a"),
        "/short": filled(OK + LENGTH + "\r\n{body}", "b")[:-100],
    }
    with serving(Verbatim, answers=answers) as site:
        reasons = crawl_urls(tmp_path, [site.url + path for path in answers]).reasons
    assert reasons == {f"{site.url}/opts-out": "noai", f"{site.url}/short": "connection_lost"}


def test_a_redirect_is_followed_despite_a_second_location(tmp_path):
    answers = {
        "/": b"HTTP/1.1 302 Found\r\nLocation: /a\r\nLocation: /b\r\nContent-Length: 0\r\n\r\n",
        "/a": filled(SLOPPY["no-length"], "a"),
    }
    with serving(Verbatim, answers=answers) as site:
        assert [found.markup() for found in crawl_urls(tmp_path, [site.url]).pages] == [page("a")]


def test_an_error_or_redirect_without_a_length_is_not_waited_out(tmp_path):
    answers = {
        "/robots.txt": b"HTTP/1.1 404 Not Found\r\n\r\n",
        "/": b"HTTP/1.1 302 Found\r\nLocation: /a\r\n\r\n",
        "/a": filled(SLOPPY["length-twice"], "a"),
    }
    with serving(DropsKeepAlive, answers=answers) as site:
        assert len(crawl_urls(tmp_path, [site.url], timeout=5).pages) == 1
    assert site.log[2][1] - site.log[0][1] < 5


def test_a_host_that_drops_every_kept_connection_gives_all_its_pages_at_the_delay(tmp_path):
    answers = {f"/{n}": filled(OK + LENGTH + "\r\n{body}", f"Page {n}") for n in range(6)}
    with serving(DropsKeepAlive, answers=answers) as site:
        assert len(crawl_urls(tmp_path, [site.url + path for path in answers], delay=0.05).pages) == 6
    assert len(site.log) == 9  # with robots.txt, tdmrep.json and one dropped request
    assert min(after[1] - before[1] for before, after in pairwise(site.log)) >= 0.05


def test_a_body_may_end_without_the_closing_message_of_tls(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with serving(Verbatim, context, answers={"/": filled(SLOPPY["no-length"], "a")}) as site:
        assert [found.markup() for found in crawl_urls(tmp_path, [site.url]).pages] == [page("a")]


def test_a_python_without_certificates_uses_certifi(web, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setattr(handler.certifi, "where", lambda: str(tmp_path / "ca.pem"))
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "missing"))
    assert len(crawl_urls(tmp_path, [web.member(tls=context).url()]).pages) == 1


def test_a_folder_of_certificates_is_trusted(web, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    name = crypto.load_certificate(crypto.FILETYPE_PEM, authority.cert_pem.bytes()).subject_name_hash()
    authority.cert_pem.write_to_path(tmp_path / f"{name:08x}.0")
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    assert len(crawl_urls(tmp_path, [web.member(tls=context).url()]).pages) == 1


def test_a_compressed_body_that_stops_early_is_cut_off(web, tmp_path):
    packers = [
        ("gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("br", lambda body: brotli.compress(body, quality=4)),
        ("zstd", zstd.compress),
    ]
    site, cut = web.site(), []
    for number, (coding, pack) in enumerate(packers):
        for size in (10, 200_000):  # within one block, and over several
            packed = pack(page(f"Page {number} {size}", body=f"<!--{os.urandom(size).hex()}-->").encode())
            headers = {"Content-Encoding": coding}
            site.pages[f"/whole/{number}/{size}"] = Reply(packed, headers=headers)
            site.pages[f"/cut/{number}/{size}"] = Reply(packed[: len(packed) * 2 // 3], headers=headers)
            cut.append(site.url(f"/cut/{number}/{size}"))
    site.pages["/no-checksum"] = Reply(
        gzip.compress(page("a").encode())[:-8], headers={"Content-Encoding": "gzip"}
    )
    result = crawl_urls(tmp_path, map(site.url, site.pages))
    assert result.reasons == dict.fromkeys(cut, "cut_off")
    assert len(result.pages) == 11


def peak_bytes(call):
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_endless_bodies_do_not_pile_up_in_memory(web, tmp_path, monkeypatch):
    async def endless(request):
        response = aiohttp_web.StreamResponse(headers={"Content-Type": "text/html"})
        await response.prepare(request)
        while request.transport and not request.transport.is_closing():
            await response.write(b" " * 2**16)
            await asyncio.sleep(0.002)
        return response

    monkeypatch.setattr(handler, "MAX_PAGE_BYTES", 2**22)
    urls = [web.site({"/": endless}).url() for _ in range(20)]
    result, peak = peak_bytes(lambda: crawl_urls(tmp_path, urls))
    assert result.reasons == dict.fromkeys(urls, "too_large")
    assert peak < 20 * 2**22 / 3


def test_large_bodies_wait_for_room_while_the_parser_is_busy(web, tmp_path, monkeypatch):
    async def slow_parser(*_):
        await asyncio.sleep(0.2)
        raise Refused("parser_timeout")

    monkeypatch.setattr(navigation, "isolated", slow_parser)
    monkeypatch.setattr(memory, "_MOST_BYTES", 2**24)
    large = Reply(gzip.compress(b" " * 2**22), headers={"Content-Encoding": "gzip"})
    urls = [web.site({"/": large}).url() for _ in range(20)]
    result, peak = peak_bytes(lambda: crawl_urls(tmp_path, urls))
    assert result.reasons == dict.fromkeys(urls, "parser_timeout")
    assert peak < 20 * 2**22 / 2
