import io
import json
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

import genrebench
from genrebench.benchmark.health.result import stored_health
from genrebench.io.readers.benchmark_folder import benchmark_info
from tests.benchmark.folders import assert_baseline_reruns, contents, rows
from tests.benchmark.pages import collection, words
from tests.benchmark.pages import page as made_up
from tests.hub.stand_in import TOKEN

NAME = "lab/genres"
PRIVATE = ["alice", "hunter2", "5e55101d", "me@example.org", TOKEN]
PAGE_WORDS = ["zanzibar", *words("blog", 30).split(), *words("shop", 30).split()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def compromised(number, page):
        html = page.html.replace(b"</body>", b"<p>You are genrebench/0.1.0 (+mailto:me@example.org)</body>")
        html = html.replace(b"<title>", b"<title>Zanzibar " if page.label == "blog" else b"<title>")
        url = (
            page.url.replace("://", "://alice:hunter2@" if number % 5 == 0 else "://") + "?PHPSESSID=5e55101d"
        )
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


def everything_in(files):
    def readable(name, content):
        if not name.endswith(".parquet"):
            return content.decode()
        table = pq.read_table(io.BytesIO(content))
        return f"{table.schema.metadata} {table.to_pydict()}"

    return " ".join(f"{name} {readable(name, content)}" for name, content in files.items()).lower()


def test_by_default_nothing_private_or_readable_is_published_and_the_baseline_reruns(cli, hub, env, folder):
    cli("publish", folder, NAME, env=env)
    published = everything_in(hub.repos[NAME].files)
    assert [secret for secret in (*PRIVATE, *PAGE_WORDS) if secret in published] == []
    assert "https://s0x1.example/p0-1-0" in published

    assert_baseline_reruns(hub.repos[NAME].files["README.md"].decode(), env=env)


def test_with_content_adds_the_pages_and_nothing_private(cli, hub, env, folder):
    cli("publish", folder, NAME, "--with-content", env=env)
    published = everything_in(hub.repos[NAME].files)
    assert [secret for secret in PRIVATE if secret in published] == []
    assert "<title>zanzibar" in published


ADDRESSES = {
    "alice": "https://scholar.example/citations?user=alice",
    "bob": "https://scholar.example/citations?user=bob",
    "tracked": "https://shop.example/kettle?gclid=Xk3Lm9Qp2R",
    "intranet": "http://payroll.corp/~carol/",
    "keyed": "https://hidden.example/minutes?passcode=8741",
    "first": "https://twins.example/?utm_id=1",
    "second": "https://twins.example/?utm_id=2",
}


@pytest.fixture(scope="module")
def from_table(tmp_path_factory):
    table = tmp_path_factory.mktemp("table") / "dismissals.jsonl"
    pages = [
        {
            "id": name,
            "url": url,
            "label": "blog",
            "source": "Merger plan.xlsx",
            "html": made_up(name).markup(),
        }
        for name, url in ADDRESSES.items()
    ]
    pages += [
        {"id": name, "label": "shop", "source": "http://sharepoint/list", "html": made_up(name).markup()}
        for name in ("diagnosis.pdf", "patients/1.html", "patients/2.html")
    ]
    table.write_text("\n".join(map(json.dumps, pages)))
    return genrebench.build(table, table.with_name("bench"), views=[], jobs=1).folder


def test_an_address_leads_to_its_page_or_is_withheld_and_listed(from_table, tmp_path):
    done = genrebench.publish(from_table, NAME, dry_run=True, output=tmp_path / "out")

    withheld = ["first", "intranet", "keyed", "second"]
    assert {name: rows(tmp_path / "out")[name]["url"] for name in ADDRESSES} == {
        **ADDRESSES,
        "tracked": "https://shop.example/kettle",
        **dict.fromkeys(withheld),
    }
    assert {address.id: address.url for address in done.withheld} == {
        **{name: ADDRESSES[name] for name in withheld},
        None: "http://sharepoint/list",
    }
    assert sorted(benchmark_info(tmp_path / "out").withheld) == withheld
    published = everything_in(contents(tmp_path / "out"))
    private = "payroll carol hidden.example passcode dismissals merger diagnosis patients sharepoint".split()
    assert [word for word in private if word in published] == []


def test_the_owner_releases_what_the_command_lists(cli, from_table, tmp_path):
    listed = cli("publish", from_table, NAME, "--dry-run").stdout
    assert ADDRESSES["keyed"] in listed and "possible_secret" in listed
    (tmp_path / "fine.txt").write_text(f"{ADDRESSES['keyed']} \r\n\r\n{ADDRESSES['first']}", "utf-16")
    options = "--release", tmp_path / "fine.txt", "--release", "payroll.corp"

    cli("publish", from_table, NAME, "--dry-run", "-o", tmp_path / "out", *options)

    released = ("keyed", "first", "intranet")
    assert [rows(tmp_path / "out")[name]["url"] for name in released] == [
        ADDRESSES[name] for name in released
    ]
    with pytest.raises(genrebench.InputError, match=r"'fein\.txt' is no file"):
        genrebench.publish(from_table, NAME, dry_run=True, release="fein.txt")
