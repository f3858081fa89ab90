"""What the servers' logs show, and what is never fetched."""

import asyncio
import gzip
import json
import ssl
import time
import zlib
from email.utils import formatdate

import brotli
import pytest
import trustme
from aiohttp import web as aiohttp_web

from genrebench.core.limits import MAX_PAGE_BYTES, MAX_REDIRECTS
from genrebench_crawler.net.guard import AddressGuard
from genrebench_crawler.recipes.recipe import load_recipe
from tests.crawler.crawls import crawl_urls, warc_urls
from tests.crawler.servers import Reply, in_turn, page, redirect, write_recipe


def text(body, status=200):
    return Reply(body, status, type="text/plain")


def pages(*names):
    return {f"/{name}": page(f"Page {name}") for name in names}


@pytest.mark.parametrize(
    ("robots", "reason"),
    [
        (text("User-agent: *\nDisallow: /a"), "robots_disallowed"),
        (text("\ufeffUser-agent: *\r\nDisallow: /a\r\n"), "robots_disallowed"),
        (text("User-agent: GenreBench\nDisallow: /\n\nUser-agent: *\nAllow: /"), "robots_disallowed"),
        (text("User-agent: *\nDisallow: /\nAllow: /a$"), None),
        (text("User-agent: example\nDisallow: /"), None),  # a word of the contact is not our name
        (Reply("<html><title>Just a moment...</title>Checking your browser</html>"), None),
        (text("User-agent: genrebench/1.0\rDisallow: /"), "robots_disallowed"),
        (text("User-agent: genre\nAllow: /\n\nUser-agent: *\nDisallow: /"), "robots_disallowed"),
        (text("", 403), None),
        (text("", 500), "robots_unavailable"),
        (text("", 503), "robots_unavailable"),
        (redirect("/rules"), "robots_disallowed"),
        (redirect("/robots.txt"), None),
    ],
)
def test_robots_txt_is_read_as_the_rfc_says(web, tmp_path, robots, reason):
    site = web.site({"/robots.txt": robots, "/rules": text("User-agent: *\nDisallow: /"), **pages("a")})
    result = crawl_urls(tmp_path, [site.url("/a")])
    assert result.reasons.get(site.url("/a")) == reason
    assert ("/a" in site.paths) == bool(result.pages) == (reason is None)


def test_each_hop_of_a_redirect_is_checked_against_its_own_robots_txt(web, tmp_path):
    target = web.site({"/robots.txt": text("User-agent: *\nDisallow: /"), **pages("a")})
    start = web.site({"/a": redirect(target.url("/a"))})
    assert crawl_urls(tmp_path, [start.url("/a")]).reasons == {start.url("/a"): "robots_disallowed"}
    assert target.paths == ["/robots.txt"]


def test_every_request_to_a_host_keeps_the_delay_or_the_longer_crawl_delay(web, tmp_path):
    plain = web.site({"/r": redirect("/c"), **pages("a", "b", "c")})
    slow = web.site({"/robots.txt": text("User-agent: *\nCrawl-delay: 0.4"), **pages("d", "e")})
    urls = [plain.url("/a"), plain.url("/b"), plain.url("/r"), slow.url("/d"), slow.url("/e")]
    assert len(crawl_urls(tmp_path, urls, delay=0.2).pages) == 5
    assert min(plain.gaps) >= 0.2
    assert min(slow.gaps) >= 0.4
    assert all("mailto:me@example.org" in hit.headers["User-Agent"] for hit in plain.log)


def test_a_busy_host_is_left_alone_for_as_long_as_it_asks(web, tmp_path):
    now = time.time()
    dated = {"Retry-After": formatdate(now - 998, usegmt=True), "Date": formatdate(now - 1000, usegmt=True)}
    busy = [Reply("", 429, {"Retry-After": "2"}), Reply("", 503, dated), Reply("", 503)]
    sites = [
        web.site({"*": in_turn(Reply(status=404), reply, page(f"Page {n}"))}) for n, reply in enumerate(busy)
    ]
    assert len(crawl_urls(tmp_path, [site.url() for site in sites]).pages) == 3
    assert [site.gaps[1] >= least for site, least in zip(sites, (2, 2, 1), strict=True)] == [True] * 3


def test_a_long_retry_after_is_neither_waited_for_nor_forgotten_by_the_next_run(web, tmp_path):
    site = web.site({"/a": Reply("", 429, {"Retry-After": "3600"})})
    for _ in range(2):
        assert crawl_urls(tmp_path, [site.url("/a")]).reasons == {site.url("/a"): "wait_too_long"}
        assert site.paths == ["/robots.txt", "/a"]


def test_a_resumed_crawl_keeps_the_crawl_delay_of_the_run_before(web, tmp_path):
    site = web.site({"/robots.txt": text("User-agent: *\nCrawl-delay: 0.5"), **pages("a", "b")})
    crawl_urls(tmp_path, [site.url("/a")])
    crawl_urls(tmp_path, [site.url("/a"), site.url("/b")])
    assert site.page_paths == ["/a", "/b"]
    assert min(site.gaps) >= 0.5


def test_a_host_that_stays_busy_is_given_up(web, tmp_path):
    down, good = web.site({"/robots.txt": text(""), "*": Reply("", 503)}), web.member()
    result = crawl_urls(tmp_path, [good.url(), *(down.url(f"/{number}") for number in range(50))])
    assert result.urls == {good.url()}
    assert set(result.reasons.values()) == {"http_503", "host_down"}
    assert len(set(down.page_paths)) == 5


def test_a_dropped_connection_is_retried_only_after_the_delay(web, tmp_path):
    async def drop(request):
        request.transport.abort()
        return aiohttp_web.Response()

    site = web.site({"/": in_turn(drop, page("Back again"))})
    assert crawl_urls(tmp_path, [site.url()], delay=0.3).urls == {site.url()}
    assert min(site.gaps) >= 0.3


def test_addresses_outside_allow_networks_get_no_request(web, tmp_path):
    site = web.site(pages("a"))
    port = site.origin.rpartition(":")[2]
    hosts = ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433", "0x7f.1", "127.1"]
    urls = [f"http://{host}:{port}/a" for host in hosts]
    result = crawl_urls(tmp_path, urls, allow_networks=["127.0.0.2/32"], only_networks=False)
    assert [result.reasons[url] for url in urls[:2]] == ["blocked_address"] * 2
    assert not result.pages
    assert not site.log


def test_a_redirect_cannot_leave_allow_networks(web, tmp_path):
    try:
        outside = web.member(host="127.0.0.2")
    except OSError:
        pytest.skip("this system has only one loopback address")
    site = web.site({"/": redirect(outside.url())})
    assert crawl_urls(tmp_path, [site.url()], only_networks=False).reasons == {site.url(): "blocked_address"}
    assert not outside.log


@pytest.mark.parametrize(
    "address", ["127.0.0.9", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"]
)
def test_the_guard_sees_through_the_spellings_of_loopback(address):
    assert not AddressGuard().allows(address, 80)
    assert AddressGuard(["127.0.0.0/8", "::1"]).allows(address, 80)


def test_proxy_variables_do_not_lead_round_the_guard(web, tmp_path, monkeypatch):
    proxy, site = web.site(), web.member()
    monkeypatch.setenv("http_proxy", proxy.origin)
    monkeypatch.setenv("no_proxy", "")
    assert crawl_urls(tmp_path, [site.url()]).urls == {site.url()}
    assert not proxy.log


def test_only_http_is_fetched(web, tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text(page("Secret"))
    others = [secret.as_uri(), "data:text/html,<p>Hello", "ftp://127.0.0.1/", "s3://bucket/key"]
    site = web.site({f"/{number}": redirect(url) for number, url in enumerate(others)})
    result = crawl_urls(tmp_path, [*others, *map(site.url, site.pages)])
    assert result.info.rejected["blog"] == {"bad_link": 4, "bad_url": 4}


def test_certificates_are_verified(web, tmp_path, cli, monkeypatch):
    def serve(authority, name):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(context)
        return web.member(tls=context)

    trusted = trustme.CA()
    good, misnamed, unknown = (
        serve(trusted, "127.0.0.1"),
        serve(trusted, "a.test"),
        serve(trustme.CA(), "127.0.0.1"),
    )
    trusted.cert_pem.write_to_path(tmp_path / "ca.pem")
    assert set(crawl_urls(tmp_path, [good.url(), misnamed.url(), unknown.url()]).reasons.values()) == {
        "tls_error"
    }
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    info = json.loads(cli("crawl", tmp_path / "recipe.toml", "-o", tmp_path / "crawl", "--json").stdout)
    assert (info["kept"], info["rejected"]) == ({"blog": 1}, {"blog": {"tls_error": 2}})
    assert not misnamed.log + unknown.log


def test_answers_past_the_limits_are_refused(web, tmp_path):
    def endless(chunk, pause):
        async def handle(request):
            response = aiohttp_web.StreamResponse(headers={"Content-Type": "text/html"})
            await response.prepare(request)
            while request.transport and not request.transport.is_closing():
                await response.write(chunk)
                await asyncio.sleep(pause)
            return response

        return handle

    async def onwards(request):
        return await redirect(f"/{int(request.path[1:] or 0) + 1}")(request)

    cases = [
        (
            "too_large",
            Reply(gzip.compress(b" " * (MAX_PAGE_BYTES + 1)), headers={"Content-Encoding": "gzip"}),
        ),
        ("too_large", endless(b" " * 2**20, 0)),
        ("too_deep", "<div>" * 50_000),
        ("too_many_redirects", onwards),
        ("too_many_redirects", redirect("/")),
        ("not_html", Reply(b"%PDF-1.4", type="application/pdf")),
        ("undecodable", Reply(b"no gzip", headers={"Content-Encoding": "gzip"})),
    ]
    sites = [web.site({"/robots.txt": text(""), "*": reply}) for _, reply in cases]
    reasons = crawl_urls(tmp_path, [site.url() for site in sites]).reasons
    assert [reasons[site.url()] for site in sites] == [reason for reason, _ in cases]
    assert len(sites[3].page_paths) == MAX_REDIRECTS + 1
    drip = web.site({"/": endless(b" ", 0.05)})
    assert crawl_urls(tmp_path, [drip.url()], timeout=1).reasons == {drip.url(): "timeout"}


def test_a_body_is_unpacked_even_under_a_wrong_header_and_a_location_keeps_its_bytes(web, tmp_path):
    packers = [("gzip", gzip.compress), ("br", brotli.compress), ("deflate", zlib.compress), ("gzip", bytes)]
    sites = [
        web.site({"/": Reply(pack(page(f"Page {n}").encode()), headers={"Content-Encoding": coding})})
        for n, (coding, pack) in enumerate(packers)
    ]

    async def latin_redirect(request):
        request.transport.write(b"HTTP/1.1 302 Found\r\nLocation: /caf\xe9\r\nConnection: close\r\n\r\n")
        request.transport.close()
        return await Reply()(request)

    sites.append(web.site({"/": latin_redirect, "/caf%E9": page("Page 4")}))
    result = crawl_urls(tmp_path, [site.url() for site in sites])
    assert sorted(found.markup() for found in result.pages) == [page(f"Page {n}") for n in range(5)]
    assert "gzip" in sites[0].log[-1].headers["Accept-Encoding"]


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


RESERVED = [{"location": "/free/*", "tdm-reservation": 0}, {"location": "/", "tdm-reservation": 1}]
OPT_OUTS = [
    (meta("ROBOTS", "NOINDEX, follow"), {}, None, "noindex"),
    (meta("genrebench", "none"), {}, None, "noindex"),
    (meta("robots", "noai, noimageai"), {}, None, "noai"),
    (meta("robots", "index, noimageai, max-image-preview: none"), {}, None, None),
    (meta("googlebot", "noindex"), {}, None, None),
    ("", {"X-Robots-Tag": "noindex"}, None, "noindex"),
    ("", {"X-Robots-Tag": "max-snippet: 20, noai"}, None, "noai"),
    ("", {"X-Robots-Tag": "otherbot: nofollow, noindex"}, None, None),
    ("", {"X-Robots-Tag": "genrebench: noindex"}, None, "noindex"),
    ("", {}, RESERVED, "tdm_reserved"),
    ("", {}, [{"location": "/*.pdf$", "tdm-reservation": 1}], None),
    ("", {}, {"not": "a list"}, None),
    ("", {"tdm-reservation": "0"}, RESERVED, None),
    ("", {"tdm-reservation": "1"}, None, "tdm_reserved"),
    (meta("tdm-reservation", "0"), {"tdm-reservation": "1"}, RESERVED, None),
    (meta("tdm-reservation", "1"), {"tdm-reservation": "0"}, None, "tdm_reserved"),
]


def test_pages_that_opt_out_are_counted_and_not_stored(web, tmp_path):
    expected = {}
    for number, (head, headers, rules, reason) in enumerate(OPT_OUTS):
        file = Reply(json.dumps(rules), type="application/json") if rules else None
        title = f"Withheld {number}" if reason else f"Page {number}"
        site = web.site({"/": Reply(page(title, head), headers=headers), "/.well-known/tdmrep.json": file})
        expected[site.url()] = reason
    result = crawl_urls(tmp_path, expected)
    assert result.reasons == {url: reason for url, reason in expected.items() if reason}
    assert warc_urls(tmp_path / "crawl") == sorted(url for url, reason in expected.items() if not reason)
    assert b"Withheld" not in (tmp_path / "crawl" / "crawl.sqlite").read_bytes()

    assert "noindex" not in crawl_urls(tmp_path, expected, ignore_opt_outs=["noindex"]).reasons.values()
    assert crawl_urls(tmp_path, expected).urls == result.urls


def test_a_recipe_with_the_placeholder_contact_stays_in_its_networks(tmp_path):
    settings = {"contact": "mailto:you@example.org", "only_networks": False}
    guard = load_recipe(write_recipe(tmp_path, [], **settings)).manners.guard
    assert guard.may_look_up("localhost")
    assert not guard.may_look_up("example.org")
