import json
from dataclasses import replace

import pytest

import genrebench
from genrebench.benchmark.storage import columns_of, write_config
from genrebench.io.readers.benchmark_folder import benchmark_info
from tests.benchmark.folders import contents, load_everything, rows
from tests.benchmark.pages import page
from tests.crawler.servers import LocalWeb, Reply, redirect

pytestmark = pytest.mark.usefixtures("spiders_in_this_process")

NAME = "lab/genres"
LOCAL = {"allow_networks": ["127.0.0.1/32"], "delay": 0}
NAMES = ("same", "restyled", "changed", "missing", "soft404", "moved", "forbidden", "noai")
ORIGINALS = {name: page(name, fetched_at="2020-05-06T07:08:09Z") for name in NAMES}


@pytest.fixture
def web():
    with LocalWeb() as web:
        yield web


@pytest.fixture
def site(web):
    html = {name: original.markup() for name, original in ORIGINALS.items()}
    return web.site(
        {
            "/robots.txt": Reply("User-agent: *\nDisallow: /forbidden", type="text/plain"),
            "/same": html["same"],
            "/restyled": html["restyled"].replace("<p>", "<p class=new>"),
            "/changed": html["changed"].replace("<p>", "<p>Update: "),
            "/soft404": "<title>404 Not Found</title><h1>Not Found</h1>The page was not found.",
            "/moved": redirect(web.member().url()),
            "/forbidden": html["forbidden"],
            "/noai": Reply(html["noai"], headers={"X-Robots-Tag": "noai"}),
        }
    )


@pytest.fixture
def archive(web, site):
    """Like the Wayback Machine, it redirects to its nearest capture."""
    archive = web.site()
    for name, original in ORIGINALS.items():
        nearest = f"/web/20200501000000id_/{site.url('/' + name)}"
        archive.pages[nearest.replace("20200501000000", "20200506070809")] = redirect(nearest)
        archive.pages[nearest] = original.markup()
    return archive


@pytest.fixture
def built(site, tmp_path):
    pages = [replace(original, url=site.url(f"/{name}")) for name, original in ORIGINALS.items()]
    pages.append(page("offline", "shop", url=None))
    return genrebench.build(pages, tmp_path / "built", views=[], health=False, jobs=1).folder


@pytest.fixture
def published(built, tmp_path):
    return publish_to(tmp_path / "published", built)


def publish_to(output, folder):
    genrebench.publish(folder, NAME, dry_run=True, output=output, release="127.0.0.1")
    return output


def test_a_tag_is_restored_with_its_published_columns(cli, hub, env, site, tmp_path):
    original = replace(ORIGINALS["same"], url=site.url("/same"), columns={"topics": ["cats"]})
    for tag, label in (("v1", "blog"), ("v2", "faq")):
        genrebench.build([original.with_label(label)], tmp_path / "built", views=[], health=False, jobs=1)
        options = ("--tag", tag, "--column", "topics", "--release", "127.0.0.1")
        cli("publish", tmp_path / "built", NAME, *options, env=env)
    options = ("--allow-network", "127.0.0.1/32", "--delay", 0)
    cli("restore", NAME, "--tag", "v1", "-o", tmp_path / "out", *options, env=env)
    row = rows(tmp_path / "out")["same"]
    assert (row["label"], row["topics"], row["status"]) == ("blog", ["cats"], "same")


def statuses(folder):
    return {name: (row["status"], row["status_note"]) for name, row in rows(folder).items()}


def test_pages_come_back_from_the_hub_marked_and_counted(cli, env, built, site, tmp_path):
    cli("publish", built, NAME, "--release", "127.0.0.1", env=env)
    out = tmp_path / "out"
    options = "--allow-network", "127.0.0.1/32", "--delay", 0, "--contact", "mailto:me@example.org"

    result = json.loads(cli("restore", NAME, "-o", out, "--json", *options, env=env).stdout)

    assert (result["same"], result["changed"], result["gone"]) == (2, 1, 6)
    assert statuses(out) == {
        "same": ("same", "live"),
        "restyled": ("same", "live"),
        "changed": ("changed", "live"),
        "missing": ("gone", "http_404"),
        "soft404": ("gone", "not_found"),
        "moved": ("gone", "redirected_elsewhere"),
        "forbidden": ("gone", "robots_disallowed"),
        "noai": ("gone", "noai"),
        "offline": ("gone", "no_url"),
    }
    assert "/forbidden" not in site.paths and "me@example.org" in site.log[0].headers["User-Agent"]
    assert {name: (r["split"], r["label"]) for name, r in rows(out).items()} == {
        name: (r["split"], r["label"]) for name, r in rows(built).items()
    }
    assert rows(out, "counts") == rows(built, "counts")
    loaded = {row["id"]: row for split in load_everything(out, env)["default"].values() for row in split}
    assert loaded["same"]["html"] == ORIGINALS["same"].markup() and loaded["noai"]["html"] is None
    assert {found.id for found in genrebench.read(out) if not found.problem} == {
        "same",
        "restyled",
        "changed",
    }


def test_the_archive_gives_the_originals(published, site, archive, tmp_path):
    result = genrebench.restore(published, tmp_path / "out", origin="wayback", archive=archive.url(), delay=0)
    assert (result.same, result.changed, result.reasons) == (len(NAMES), 0, {"no_url": 1})
    assert not site.log


def test_an_archived_copy_carries_the_date_of_its_capture(published, archive, tmp_path):
    genrebench.restore(published, tmp_path / "out", origin="wayback", archive=archive.url(), delay=0)
    copy = rows(tmp_path / "out")["same"]
    assert (copy["fetched_at"], copy["original_fetched_at"]) == (
        "2020-05-01T00:00:00Z",
        "2020-05-06T07:08:09Z",
    )
    assert rows(publish_to(tmp_path / "again", tmp_path / "out")) == rows(published)


def test_the_archive_fills_gaps_but_is_no_way_around_an_opt_out(published, archive, tmp_path):
    genrebench.restore(published, tmp_path / "out", origin="both", archive=archive.url(), **LOCAL)
    found = statuses(tmp_path / "out")
    repaired = {name for name in found if found[name] == ("same", "wayback")}
    assert repaired == {"changed", "missing", "soft404", "moved"}
    assert {path.rpartition("/")[2] for path in archive.page_paths} == repaired


def test_dated_captures_come_from_the_archive_by_default(web, tmp_path):
    site, archive = web.member(), web.site()
    captures = [page(f"d{day}", url=site.url(), fetched_at=f"2004-05-0{day}T00:00:00Z") for day in (1, 2)]
    archive.pages = {f"/web/2004050{c.id[1]}000000id_/{site.url()}": c.markup() for c in captures}
    genrebench.build(captures, tmp_path / "built", views=[], health=False)
    assert genrebench.restore(tmp_path / "built", tmp_path / "out", archive=archive.url(), **LOCAL).same == 2
    assert not site.log


def test_a_dataset_cannot_point_the_fetcher_at_a_private_address(published, site, tmp_path):
    with pytest.raises(genrebench.GenrebenchError, match="blocked_address: 8"):
        genrebench.restore(published, tmp_path / "out")
    assert not site.log and not (tmp_path / "out").exists()


def test_an_interrupted_restore_fetches_no_page_twice(published, site, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("genrebench.api.restore.write_card", interrupt)
        genrebench.restore(published, tmp_path / "out", **LOCAL)
    assert genrebench.restore(published, tmp_path / "out", **LOCAL).same == 2
    assert site.paths.count("/same") == 1
    assert not list(tmp_path.glob(".*"))


BUSY = Reply(status=503, headers={"Retry-After": "3600"})


def test_a_rerun_keeps_every_stored_page_while_the_host_fails(published, site, tmp_path):
    genrebench.restore(published, tmp_path / "out", **LOCAL)
    stored = {name: row for name, row in rows(tmp_path / "out").items() if row["html"]}
    site.pages = {"*": BUSY}

    genrebench.restore(published, tmp_path / "out", **LOCAL)

    assert len(stored) == 3 and {name: rows(tmp_path / "out")[name] for name in stored} == stored


def test_a_passing_failure_is_not_yet_and_the_next_run_asks_again(cli, web, tmp_path):
    failures = {
        "fine": None,
        "busy": BUSY,
        "limited": replace(BUSY, status=429),
        "broken": Reply(status=501),
    }
    originals = {name: page(name) for name in failures}
    sites = {name: web.site({"/": failures[name] or originals[name].markup()}) for name in failures}
    pages = [replace(originals[name], url=sites[name].url()) for name in failures]
    built = genrebench.build(pages, tmp_path / "built", views=[], health=False, jobs=1).folder
    command = (
        "restore",
        built,
        "-o",
        tmp_path / "out",
        "--allow-network",
        "127.0.0.1/32",
        "--delay",
        0,
        "--json",
    )

    first = cli(*command, status=1)

    counts = json.loads(first.stdout)
    assert (counts["same"], counts["gone"], counts["not_yet"]) == (1, 0, 3) and "again" in first.stderr
    assert statuses(tmp_path / "out")["broken"] == ("not_yet", "http_501")
    assert [found.problem for found in genrebench.read(tmp_path / "out")].count("not_yet") == 3
    for name, site in sites.items():
        site.pages["/"] = originals[name].markup()
    assert json.loads(cli(*command).stdout)["same"] == 4
    assert sites["fine"].page_paths == ["/"]


def test_a_page_is_not_gone_until_the_archive_has_answered(published, archive, tmp_path):
    captures, archive.pages = archive.pages, {"*": BUSY}
    options = {"origin": "both", "archive": archive.url(), **LOCAL}
    first = genrebench.restore(published, tmp_path / "out", **options)
    assert (first.same, first.changed, first.not_yet, first.to_retry) == (2, 1, 3, 4)
    archive.pages = captures
    second = genrebench.restore(published, tmp_path / "out", **options)
    assert (second.same, second.to_retry) == (6, 0)


def test_the_original_benchmark_is_never_restored_over(published, built, site):
    before = contents(built)
    with pytest.raises(genrebench.InputError, match="original pages"):
        genrebench.restore(published, built, **LOCAL)
    assert contents(built) == before and not site.log


def test_another_version_takes_over_the_stored_pages_unless_it_would_drop_one(
    published, built, site, tmp_path
):
    out = tmp_path / "out"
    genrebench.restore(published, out, **LOCAL)
    site.pages = {}
    relabelled = [replace(found, id=f"v2-{found.id}", label="faq") for found in genrebench.read(built)]
    for name, pages in {"whole": relabelled, "fewer": [p for p in relabelled if p.id != "v2-same"]}.items():
        genrebench.build(pages, tmp_path / name, views=[], health=False, jobs=1)

    with pytest.raises(genrebench.InputError, match=r"pages that this benchmark lacks \(1\)"):
        genrebench.restore(tmp_path / "fewer", out, **LOCAL)
    assert genrebench.restore(tmp_path / "whole", out, **LOCAL).same == 2
    assert rows(out)["v2-same"]["html"] == ORIGINALS["same"].markup()


def test_pages_that_the_first_release_restored_are_kept(published, site, tmp_path):
    out = tmp_path / "out"
    genrebench.restore(published, out, **LOCAL)
    columns = columns_of(out, "default")
    del columns["original_fetched_at"]
    write_config(out, "default", columns, benchmark_info(out).palette, list(rows(out).values()))
    site.pages = {}
    assert genrebench.restore(published, out, **LOCAL).same == 2


def test_a_withheld_page_keeps_its_row_and_is_asked_for_nowhere(built, site, tmp_path):
    genrebench.publish(built, NAME, dry_run=True, output=tmp_path / "some", release=site.url("/same"))
    result = genrebench.restore(tmp_path / "some", tmp_path / "out", **LOCAL)
    assert (result.same, result.to_retry, result.reasons) == (1, 0, {"withheld": 7, "no_url": 1})
    assert site.page_paths == ["/same"] and rows(tmp_path / "out", "counts") == rows(built, "counts")


def test_a_benchmark_without_pages_says_how_to_get_them(published):
    with pytest.raises(genrebench.InputError, match="genrebench restore"):
        list(genrebench.read(published))


def test_a_missing_dataset_is_explained(cli, env, tmp_path):
    assert (
        "no dataset lab/none" in cli("restore", "lab/none", "-o", tmp_path / "out", env=env, status=2).stderr
    )
