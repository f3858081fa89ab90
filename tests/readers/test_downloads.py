"""Data files named by address, and lists of them."""

import gzip
import io
import json
import socket
import ssl
from base64 import b64encode
from itertools import pairwise

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import trustme

from genrebench import GenrebenchError, InputError, predict, read
from genrebench.api.inputs import open_inputs
from genrebench.api.predict import IncompletePredictions
from genrebench.io.readers import download, download_requests
from genrebench.io.readers.archives import page_at
from genrebench.io.readers.path_lists import MIRROR_VARIABLE
from genrebench.io.readers.unpacking import DamagedFile
from tests.readers.file_server import serving
from tests.readers.warcs import packed, response

SNAPSHOT = "crawl-data/CC-MAIN-2024-33"
PATHS = [f"{SNAPSHOT}/segments/1/warc/{number}.warc.gz" for number in range(3)]


def urls(name, count=4):
    return [f"https://{name}.example/{number}" for number in range(count)]


def warc(name, count=4):
    return packed(response(f"<title>Tea</title><p>At {url}".encode(), url) for url in urls(name, count))


def listing(*lines):
    return gzip.compress("".join(f"{line}\n" for line in lines).encode())


def urls_in(inputs):
    return [page.url for page in read(inputs)]


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(download, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(download_requests, "SECONDS_BETWEEN_REQUESTS", 0)


@pytest.fixture
def server(monkeypatch):
    files = {f"/{path}": warc(number) for number, path in enumerate(PATHS)}
    files |= {"/a.warc.gz": warc("a", 40), f"/{SNAPSHOT}/warc.paths.gz": listing(*PATHS)}
    with serving(files | {"/robots.txt": b"User-agent: *\nDisallow: /"}) as server:
        monkeypatch.setenv(MIRROR_VARIABLE, server.url)
        yield server


@pytest.mark.parametrize("has_ranges", [True, False])
def test_every_kind_of_data_file_is_a_download(server, has_ranges):
    rows, parquet = [{"text": "Tea", "url": url} for url in urls("b")], io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), parquet, row_group_size=1)
    lines = gzip.compress("\n".join(map(json.dumps, rows)).encode())
    server.files |= {"/b.parquet": parquet.getvalue(), "/b.JSONL.gz": lines}
    server.has_ranges = has_ranges
    addresses = [f"{server.url}/{name}" for name in ("a.warc.gz", "b.parquet?download=true", "b.JSONL.gz")]
    assert urls_in(addresses) == urls("a", 40) + urls("b") * 2
    assert "/robots.txt" not in server.paths


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_broken_download_goes_on_where_it_stopped(server, has_ranges):
    pages, server.has_ranges = read(f"{server.url}/a.warc.gz"), has_ranges
    server.faults = [1000, (503, {}), 1, 2000]
    assert [page.url for page in pages] == urls("a", 40)
    last = 3001 if has_ranges else 2000
    assert [server.requests[at].headers["Range"] for at in (2, -1)] == ["bytes=1000-", f"bytes={last}-"]


def test_requests_are_spaced_and_pauses_grow_and_obey_retry_after(server, monkeypatch):
    monkeypatch.setattr(download_requests, "SECONDS_BETWEEN_REQUESTS", 0.02)
    urls_in(f"{server.url}/{SNAPSHOT}/warc.paths.gz")
    assert min(later.time - earlier.time for earlier, later in pairwise(server.requests)) >= 0.02

    monkeypatch.setattr(download_requests, "SECONDS_BETWEEN_REQUESTS", 0)
    monkeypatch.setattr(download, "FIRST_PAUSE_SECONDS", 1)
    monkeypatch.setattr(download.time, "sleep", (pauses := []).append)
    server.faults = [(503, {})] * 3 + [(429, {"Retry-After": 90})]
    assert urls_in(f"{server.url}/a.warc.gz") == urls("a", 40)
    *growing, asked = filter(None, pauses)
    assert [2**turn <= pause <= 1.5 * 2**turn for turn, pause in enumerate(growing)] == [True] * 3
    assert asked == 90


def test_a_download_that_cannot_go_on_keeps_its_pages_and_fails(server):
    reading = open_inputs(f"{server.url}/a.warc.gz")
    server.faults = [3000, *[(503, {})] * 20]
    assert 0 < len(list(reading)) < 40
    with pytest.raises(DamagedFile, match=r"cut off at byte 3,000 \(status 503\)"):
        reading.finish()


def test_two_versions_of_a_file_are_not_joined(server):
    pages = read(f"{server.url}/a.warc.gz")
    server.faults, server.files["/a.warc.gz"] = [3000], iter([warc("a", 40), warc("b", 40)]).__next__
    with pytest.raises(DamagedFile, match="changed while"):
        list(pages)


def test_a_wrong_address_is_refused_at_once(server):
    server.files["/view.csv"] = b"<!doctype html><title>Sign in</title>"
    for name, message in [("b.warc.gz", "gives status 404"), ("view.csv", "gives a web page")]:
        with pytest.raises(InputError, match=message):
            read(f"{server.url}/{name}")


def test_a_list_is_read_by_address_from_disk_and_in_a_copy_of_the_tree(server, tmp_path):
    expected = [url for number in range(3) for url in urls(number)]
    assert urls_in(f"{server.url}/{SNAPSHOT}/warc.paths.gz") == expected
    (tmp_path / "wet.paths.gz").write_bytes(listing(*PATHS, "", PATHS[0]))
    assert urls_in(tmp_path / "wet.paths.gz") == expected
    (tmp_path / "first.txt").write_text("\r\n".join(PATHS[:2]), "utf-8-sig")
    assert urls_in(tmp_path / "first.txt") == expected[:8]
    for path in (PATHS[0], PATHS[2], f"{SNAPSHOT}/warc.paths.gz"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(server.files[f"/{path}"])
    server.requests.clear()
    assert urls_in(tmp_path / SNAPSHOT / "warc.paths.gz") == expected
    assert server.paths == [f"/{PATHS[1]}"]


def test_each_listed_file_is_a_shard_and_a_rerun_asks_only_for_the_missing(server, tmp_path):
    address, missing = f"{server.url}/{SNAPSHOT}/warc.paths.gz", server.files.pop(f"/{PATHS[1]}")
    with pytest.raises(IncompletePredictions, match=r"1\.warc\.gz gives status 404"):
        predict(address, tmp_path / "labels", models="ki04", jobs=2)
    server.files[f"/{PATHS[1]}"] = missing
    server.requests.clear()
    result = predict(address, tmp_path / "labels", models="ki04", jobs=2)
    assert (result.pages, result.shards_written, result.shards_reused) == (12, 1, 2)
    assert [path for path in server.paths if path.endswith(".warc.gz")] == [f"/{PATHS[1]}"]


def test_no_list_redirect_or_prediction_leads_to_a_private_host_that_was_not_typed(server, tmp_path):
    with serving({"/a.warc.gz": warc("private")}) as private:
        target = f"{private.url}/a.warc.gz"
        server.files |= {"/moved.warc.gz": (302, {"Location": target}), "/warc.paths.gz": listing(target)}
        server.files["/other.paths.gz"] = listing(target.removeprefix("http:"))
        (tmp_path / "warc.paths.gz").write_bytes(listing(target.replace("127.0.0.1", "localhost")))
        served = [f"{server.url}/{name}" for name in ("moved.warc.gz", "warc.paths.gz", "other.paths.gz")]
        for location in (*served, tmp_path / "warc.paths.gz"):
            with pytest.raises(InputError, match="private host"):
                urls_in(location)
        with pytest.raises(InputError, match="private host"):
            page_at(target, 0)
        assert not private.requests


def test_a_name_that_turns_private_after_its_check_gets_no_request(server, tmp_path, monkeypatch):
    look_up = socket.getaddrinfo

    def rebinding(host, port, *others, **options):
        # Only the check asks without a port, and nothing connects to what it is told.
        return look_up("127.0.0.1", port, *others, **options) if port else [(2, 1, 6, "", ("1.2.3.4", 0))]

    monkeypatch.setattr(socket, "getaddrinfo", rebinding)
    (tmp_path / "warc.paths.gz").write_bytes(listing(f"http://data.test:{server.server_port}/a.warc.gz"))
    with pytest.raises(InputError, match="private host"):
        urls_in(tmp_path / "warc.paths.gz")
    assert not server.requests


@pytest.mark.parametrize("entry", ["file:///a.warc", "zip://a.warc::a.zip", "notes.txt"])
def test_a_list_chooses_no_file_system(server, entry):
    server.files["/warc.paths.gz"] = listing(entry)
    with pytest.raises(InputError, match="line 1"):
        read(f"{server.url}/warc.paths.gz")


def test_certificates_are_checked(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with serving({"/a.warc.gz": warc("a")}, context) as server:
        with pytest.raises(GenrebenchError, match="CERTIFICATE_VERIFY_FAILED"):
            read(f"{server.url}/a.warc.gz")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert urls_in(f"{server.url}/a.warc.gz") == urls("a")


def test_proxies_are_used(server, monkeypatch):
    look_up = socket.getaddrinfo

    def only_local(host, *others, **options):
        if host != "127.0.0.1":
            raise socket.gaierror
        return look_up(host, *others, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_local)
    for name, value in {"http_proxy": server.url, "https_proxy": server.url, "no_proxy": "a.test"}.items():
        monkeypatch.setenv(name, value)
    server.files["/warc.paths.gz"] = listing("http://other.test/a.warc.gz")
    assert urls_in("http://data.test/warc.paths.gz") == urls("a", 40)
    with pytest.raises(GenrebenchError, match="403"):
        read("https://data.test/a.warc.gz")
    assert server.requests[-1].target == "data.test:443"
    server.files["/warc.paths.gz"] = listing("http://intranet/a.warc.gz")
    with pytest.raises(InputError, match="private host"):
        urls_in("http://data.test/warc.paths.gz")


def test_credentials_reach_their_server_and_no_output(server, tmp_path, capfd):
    origin, server.faults = server.url.replace("//", "//ann:s3cret@"), [(503, {})]
    inputs = [f"{origin}/a.warc.gz?token=s3cret", f"{origin}/{SNAPSHOT}/warc.paths.gz"]
    rows = list(predict(inputs, tmp_path / "labels", models="ki04", jobs=2))
    assert {asked.headers["Authorization"] for asked in server.requests} == {
        f"Basic {b64encode(b'ann:s3cret').decode()}"
    }
    assert server.requests[0].target.endswith("?token=s3cret")
    assert f"{server.url}/a.warc.gz" in {row["file"] for row in rows}
    errors = []
    for wrong in (f"{origin}/b.warc.gz?token=s3cret", f"{origin}x/a.warc", "nosuch://ann:s3cret@a/a.warc"):
        with pytest.raises(InputError) as raised:
            read(wrong)
        errors.append(str(raised.value))
    page = list(read(f"{origin}/page.html"))
    assert "s3cret" not in repr((rows, errors, page, list(tmp_path.rglob("*")), capfd.readouterr()))
