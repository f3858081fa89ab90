"""Crawls behind a proxy. The names are made up, and only the proxy, which is local, knows them."""

import os
import socket
import ssl
from base64 import b64encode

import pytest
import trustme

from genrebench import GenrebenchError
from genrebench_crawler.net.proxies import Proxies
from tests.crawler.crawls import crawl_urls
from tests.crawler.raw_servers import Proxy, serving
from tests.crawler.servers import Reply, page, redirect, write_list, write_recipe

OPEN = {"only_networks": False, "allow_networks": [], "contact": "mailto:me@lab.test"}
LOGIN = b64encode(b"ann:s3cret@!").decode()


@pytest.fixture(autouse=True)
def _no_outside(monkeypatch):
    def look_up(host, port, family=0, kind=0, protocol=0, flags=0):
        host = {"inside.test": "127.0.0.2"}.get(host, host)
        return real(host, port, family, kind, protocol, flags | socket.AI_NUMERICHOST)

    real = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)


def proxy_to(site, login=None):
    return serving(Proxy, target=int(site.origin.rpartition(":")[2]), login=login)


def with_login(proxy, password="s3cret%40!"):
    return proxy.url.replace("//", f"//ann:{password}@")


@pytest.mark.parametrize(
    ("variable", "scheme"), [("HTTP_PROXY", "http"), ("https_proxy", "https"), ("ALL_PROXY", "https")]
)
def test_pages_come_through_the_proxy_and_its_password_stays_there(
    web, tmp_path, monkeypatch, variable, scheme
):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("blog.test").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    site = web.member(tls=context if scheme == "https" else None)
    with proxy_to(site, LOGIN) as proxy:
        monkeypatch.setenv(variable, with_login(proxy))
        assert crawl_urls(tmp_path, [f"{scheme}://blog.test/"], **OPEN).urls == {f"{scheme}://blog.test/"}
    assert site.paths == ["/robots.txt", "/", "/.well-known/tdmrep.json"]
    written = repr(site.log).encode() + b"".join(path.read_bytes() for path in (tmp_path / "crawl").iterdir())
    assert b"s3cret" not in written and LOGIN.encode() not in written


def test_the_proxy_is_not_asked_for_an_address_that_the_guard_refuses(web, tmp_path, monkeypatch):
    hosts = ["127.0.0.2", "[::ffff:127.0.0.2]", "2130706434", "inside.test", "intranet", "wiki.internal"]
    site = web.site({f"/{number}": redirect(f"http://{host}/") for number, host in enumerate(hosts)})
    with proxy_to(site) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removeprefix("http://"))
        result = crawl_urls(tmp_path, [f"http://blog.test{path}" for path in site.pages], **OPEN)
        assert list(result.reasons.values()) == ["blocked_address"] * len(hosts)
        assert all(line.startswith("GET http://blog.test/") for line in proxy.log)

        site.pages["/"] = page("Inside")
        allowed = OPEN | {"allow_networks": ["127.0.0.2/32"]}
        assert crawl_urls(tmp_path, ["http://inside.test/"], **allowed).urls == {"http://inside.test/"}


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_login_may_be_written_as_it_is(web, tmp_path, monkeypatch, scheme):
    login = "ann@lab.test:s3cret#/@!"
    with proxy_to(web.member(), b64encode(login.encode()).decode()) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.replace("http://", f"{scheme}{login}@"))
        assert crawl_urls(tmp_path, ["http://blog.test/"], **OPEN).urls == {"http://blog.test/"}


def test_a_refused_tunnel_is_no_answer_of_the_site(web, tmp_path, monkeypatch):
    with proxy_to(web.member()) as proxy:
        monkeypatch.setenv("https_proxy", proxy.url)
        result = crawl_urls(tmp_path, ["https://forbidden.test/"], **OPEN)
    assert result.reasons == {"https://forbidden.test/": "unreachable"}


def test_a_site_cannot_stop_the_crawl_by_posing_as_the_proxy(web, tmp_path, monkeypatch):
    with proxy_to(web.site({"/": Reply(status=407)})) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert crawl_urls(tmp_path, ["http://blog.test/"], **OPEN).reasons == {
            "http://blog.test/": "http_407"
        }


@pytest.mark.parametrize(
    ("exempt", "url", "is_direct"),
    [
        ("a.test, lab.test", "http://www.lab.test/", True),
        (".lab.test", "http://www.lab.test/", True),
        ("*.lab.test", "http://www.lab.test/", True),
        ("lab.test", "http://otherlab.test/", False),
        ("lab.test:8080", "http://lab.test:8080/", True),
        ("127.0.0.0/8", "http://127.0.0.2:8080/", True),
        ("*", "http://lab.test/", True),
        ("", "http://localhost:8000/", True),
        ("", "https://lab.test/", True),
    ],
)
def test_no_proxy_exempts_hosts(monkeypatch, exempt, url, is_direct):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:3128")
    monkeypatch.setenv("NO_PROXY", exempt)
    assert (Proxies().for_url(url) is None) == is_direct


def test_a_wrong_password_stops_the_command_and_is_not_shown(web, tmp_path, cli):
    source = write_list(tmp_path, "urls.txt", ["https://127.0.0.2/"], genre="blog")
    recipe = write_recipe(tmp_path, [source], allow_networks=["127.0.0.2/32"])
    with proxy_to(web.member(), LOGIN) as proxy:
        environment = os.environ | {"HTTPS_PROXY": with_login(proxy, "wr0ng")}
        done = cli("crawl", recipe, "-o", tmp_path / "crawl", env=environment, status=1)
    assert "refused the log-in; set HTTPS_PROXY" in done.stderr
    assert "wr0ng" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "address", ["http://ann:s3cret@127.0.0.1:{}", "htp://ann:s3cret@127.0.0.1:{}", "ann:s3cret@[:{}"]
)
def test_a_proxy_that_never_works_stops_the_crawl(tmp_path, monkeypatch, address):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTP_PROXY", address.format(deaf.getsockname()[1]))
        with pytest.raises(GenrebenchError, match="correct or unset HTTP_PROXY") as raised:
            crawl_urls(tmp_path, ["http://blog.test/"], **OPEN)
    assert "s3cret" not in str(raised.value)
