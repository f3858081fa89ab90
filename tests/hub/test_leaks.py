import io
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

import genrebench
from genrebench.benchmark.health.result import stored_health
from genrebench.benchmark.hub.redaction import is_public_name, public_source, public_url
from genrebench.io.readers.benchmark_folder import benchmark_info
from tests.benchmark.folders import assert_baseline_reruns
from tests.benchmark.pages import collection, words
from tests.hub.stand_in import TOKEN

NAME = "lab/genres"
PRIVATE = ["alice", "hunter2", "5e55101d", "me@example.org", TOKEN]
PAGE_WORDS = ["zanzibar", *words("blog", 30).split(), *words("shop", 30).split()]


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://bob:p@ss@a.org/x?id=3&PHPSESSID=abc&page=2", "https://a.org/x?id=3&page=2"),
        ("http://a.org/x;jsessionid=1A2B/y?api_key=k#access_token=t", "http://a.org/x/y"),
        ("http://a.org/(S(lit3py55t21z5v55vlm25s55))/shop.aspx", "http://a.org/shop.aspx"),
        ("http://a.org/?sid=abc123&t=7;osCsid=9", "http://a.org/?t=7"),
        ("http://a.org/?s=0123456789abcdef0123456789abcdef", "http://a.org/"),
        ("http://a.org/?who=me%40example.org&next=%2Fin%3Ftoken%3Dx&p=1", "http://a.org/?p=1"),
        (
            "https://web.archive.org/web/2004/http://u:p@a.org/",
            "https://web.archive.org/web/2004/http://a.org/",
        ),
        ("file:///home/alice/x.html", None),
        ("https://a.org/@me/x?sid=04/01/12&s=cats&author=x&keyword=y&side=left&print#part", ...),
        ("https://a.org/search?q=a%20b&url=http://b.org/c=d#/route", ...),
    ],
)
def test_addresses_lose_what_is_private_and_nothing_else(url, public):
    assert public_url(url) == (url if public is ... else public)


def test_the_names_of_files_are_private():
    assert not any(map(is_public_name, ["clients.csv:3", "a.parquet:12", "Page.HTML", "a page"]))
    assert all(map(is_public_name, ["a1b2", "https://a.org/list.csv", "a.org", "127.0.0.1:80"]))
    assert [public_source(name) for name in ("clients.txt", "Curlie shops")] == [None, "Curlie shops"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def compromised(number, page):
        html = page.html.replace(b"</body>", b"<p>You are genrebench/0.1.0 (+mailto:me@example.org)</body>")
        html = html.replace(b"<title>", b"<title>Zanzibar " if page.label == "blog" else b"<title>")
        url = page.url.replace("://", "://alice:hunter2@") + "?PHPSESSID=5e55101d"
        return replace(
            page,
            html=html,
            label="shop" if number == 1 else page.label,
            id=(f"/home/alice/pages/{number}.html", url, f"C:\\alice\\{number}", f"Zanzibar {number}.html")[
                number % 4
            ],
            url=url if number % 3 else None,
            source=f"/home/alice/{page.label}.txt" if number % 2 else f"{page.source}?token={TOKEN}",
            evidence=('title: the title "Zanzibar"', "Zanzibar", "list: listed in /home/alice/x")[number % 3],
        )

    folder = tmp_path_factory.mktemp("alice")
    genrebench.build(
        [compromised(*pair) for pair in enumerate(collection(24))], folder, export_text=True, jobs=1
    )
    card = (folder / "README.md").read_text("utf-8")
    assert [secret for secret in PRIVATE if secret in card] == []
    (folder / "verdicts.jsonl").write_text('{"id": "/home/alice/x", "verdict": "right"}')
    assert any("zanzibar" in finding.details for finding in stored_health(benchmark_info(folder)).findings)
    return folder


def everything_in(repo):
    def readable(name, content):
        if not name.endswith(".parquet"):
            return content.decode()
        table = pq.read_table(io.BytesIO(content))
        return f"{table.schema.metadata} {table.to_pydict()}"

    return " ".join(f"{name} {readable(name, content)}" for name, content in repo.files.items()).lower()


def test_by_default_nothing_private_or_readable_is_published_and_the_baseline_reruns(cli, hub, env, folder):
    cli("publish", folder, NAME, env=env)
    published = everything_in(hub.repos[NAME])
    assert [secret for secret in (*PRIVATE, *PAGE_WORDS) if secret in published] == []
    assert "https://s0x1.example/p0-1-0" in published

    assert_baseline_reruns(hub.repos[NAME].files["README.md"].decode(), env=env)


def test_with_content_adds_the_pages_and_nothing_private(cli, hub, env, folder):
    cli("publish", folder, NAME, "--with-content", env=env)
    published = everything_in(hub.repos[NAME])
    assert [secret for secret in PRIVATE if secret in published] == []
    assert "<title>zanzibar" in published
