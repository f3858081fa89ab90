import csv
import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import genrebench
from genrebench.benchmark.health.result import stored_health
from genrebench.benchmark.hierarchy import rolled_up_page, rolled_up_palette
from genrebench.core.page import Page
from genrebench.core.palette import Genre, Palette
from genrebench.io.readers.benchmark_folder import SPLITS, benchmark_info, read_benchmark
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows
from tests.benchmark.folders import assert_baseline_reruns, contents, load_everything, offline, rows
from tests.benchmark.pages import collection, copy_of, page, words
from tests.commands import run_python
from tests.crawler.servers import LocalWeb, write_list, write_recipe


def build(pages, folder, **options):
    return genrebench.build(pages, folder, **{"views": [], "health": False, "jobs": 1, **options})


def splits_of_sites(folder):
    pairs = {(row["site"], row["split"]) for row in rows(folder).values()}
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def test_datasets_opens_every_config_without_genrebench(cli, tmp_path):
    pages = collection(12, 2)
    write_rows(
        tmp_path / "pages.jsonl", ({"url": p.url, "label": p.label, "html": p.markup()} for p in pages)
    )
    printed = cli("build", tmp_path / "pages.jsonl", "-o", tmp_path / "out").stdout
    assert "72 pages" in printed and "Health check" in printed and (tmp_path / "out/report.html").is_file()

    loaded = load_everything(tmp_path / "out", offline(tmp_path / "home"))

    assert list(loaded) == ["default", "counts", "set1", "set2", "set3"]
    order = [[(row["id"], row["label"]) for row in loaded["default"][split]] for split in SPLITS]
    for config in loaded.values():
        assert [[(row["id"], row["label"]) for row in config[split]] for split in SPLITS] == order
    card = (tmp_path / "out/README.md").read_text("utf-8")
    assert_baseline_reruns(card, cwd=tmp_path / "out", env=offline(tmp_path / "home"))
    stored = {
        row["url"]: (row["label"], row["html"]) for split in loaded["default"].values() for row in split
    }
    assert stored == {p.url: (p.label, p.markup()) for p in pages}


def test_a_tiny_benchmark_of_texts_loads_and_names_its_thin_genres(tmp_path):
    texts = [Page(label, text=f"{words(label, 30)} \0 \ud800", label=label) for label in ("NA", "1")]
    benchmark = genrebench.build(texts, tmp_path / "out", jobs=1)
    loaded = load_everything(tmp_path / "out", offline(tmp_path / "home"))["default"]
    assert sorted(row["label"] for split in loaded.values() for row in split) == ["1", "NA"]
    assert (
        "'NA' has too few sites" in benchmark.warnings[1]
        and "add pages from more sites" in benchmark.warnings[1]
    )
    assert [found.text for found in genrebench.read(tmp_path / "out")] == [
        r["text"] for r in rows(tmp_path / "out").values()
    ]


def test_the_seed_that_a_warning_suggests_fills_every_split(tmp_path):
    warning = build(collection(4), tmp_path).warnings[0]
    assert not build(collection(4), tmp_path, seed=int(warning.split("--seed ")[1].split(",")[0])).warnings


def test_the_bytes_depend_on_neither_order_nor_jobs_nor_place(tmp_path):
    pages = collection(10, 2)
    pages.append(copy_of(pages[0], "copy"))
    genrebench.build(pages, tmp_path / "a", export_text=True, jobs=1)
    genrebench.build(random.Random(0).sample(pages, len(pages)), tmp_path / "b", export_text=True, jobs=2)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_later_pages_move_no_site_even_in_a_new_folder(tmp_path):
    for name, pages in {"few": collection(2), "more": collection(9, 2), "most": collection(30, 3)}.items():
        build(pages, tmp_path / name)
    few, more, most = (splits_of_sites(tmp_path / name) for name in ("few", "more", "most"))
    assert few.items() < more.items() < most.items()
    assert set(most.values()) == set(SPLITS)


def test_a_rebuild_inherits_the_seed(tmp_path):
    build(collection(), tmp_path / "a")
    by_default = splits_of_sites(tmp_path / "a")
    build(collection(), tmp_path / "a", seed=7)
    seeded = splits_of_sites(tmp_path / "a")
    build(collection(), tmp_path / "a")
    build(tmp_path / "a", tmp_path / "b")
    assert by_default != seeded == splits_of_sites(tmp_path / "a") == splits_of_sites(tmp_path / "b")


def test_a_rebuild_keeps_the_users_files_and_text_and_nothing_stale(tmp_path):
    build(collection(4), tmp_path, export_text=True, views=["set3"])
    (tmp_path / "notes.txt").write_text("mine")
    with (tmp_path / "README.md").open("a") as card:
        card.write("\nThanks to all.\n")
    build(collection(1), tmp_path)
    assert not [name for name in contents(tmp_path) if "texts" in name or "set3" in name]
    assert not (tmp_path / "texts").exists() and (tmp_path / "notes.txt").read_text() == "mine"
    assert (tmp_path / "README.md").read_text("utf-8").count("Thanks to all.") == 1


def test_a_killed_build_leaves_the_old_benchmark_whole(tmp_path):
    build(collection(2), tmp_path / "out")
    before = contents(tmp_path / "out")
    die_at_the_end = (
        "import os, sys, genrebench.api.build as api; from tests.benchmark.pages import collection\n"
        "api.write_card = lambda *_: os._exit(9)\n"
        "api.build(collection(3), sys.argv[1], views=[], health=False)"
    )
    assert run_python("-c", die_at_the_end, tmp_path / "out").returncode == 9
    assert contents(tmp_path / "out") == before
    assert build(collection(3), tmp_path / "out").info.size == 9
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_no_input_or_foreign_folder_is_replaced(tmp_path):
    build(collection(1), tmp_path / "out")
    with pytest.raises(genrebench.InputError, match="would replace"):
        build(tmp_path / "out", tmp_path / "out")
    with pytest.raises(genrebench.InputError, match="no genrebench benchmark"):
        build(collection(1), tmp_path)


def test_the_mask_reaches_text_and_features_and_is_stored(tmp_path):
    def pages(word):
        return [
            replace(p, html=p.html.replace(b"<body>", b"<body><p>Our " + word + b" page</p>"))
            for p in collection(6)
        ]

    build(pages(b"Hot-Lists"), tmp_path / "masked", mask="hotlist", views=["set1"], export_text=True)
    build(pages(b""), tmp_path / "absent", views=["set1"])
    assert rows(tmp_path / "masked", "set1") == rows(tmp_path / "absent", "set1")
    assert all(row["text"].startswith("Our page\n") for row in rows(tmp_path / "masked").values())
    assert all(
        b"Hot-Lists" in text for name, text in contents(tmp_path / "masked").items() if name.endswith(".txt")
    )
    assert build(tmp_path / "masked", tmp_path / "again").info.mask.words == ("hotlist",)


def test_vocabulary_is_learnt_on_train_alone(tmp_path):
    build(collection(), tmp_path / "plain", views=["set1", "set2"])
    held_out = {name for name, row in rows(tmp_path / "plain").items() if row["split"] != "train"}
    loud = [
        copy_of(p, p.id, b"<body>", f"<body>{words(p.label * 2, 9)} ".encode(), url=p.url)
        for p in collection()
    ]
    build(
        [b if a.id in held_out else a for a, b in zip(collection(), loud, strict=True)],
        tmp_path / "loud",
        views=["set1", "set2"],
    )
    for config in ("set1", "set2"):
        plain, changed = rows(tmp_path / "plain", config), rows(tmp_path / "loud", config)
        assert {name for name in plain if plain[name] != changed[name]} == held_out
    assert benchmark_info(tmp_path / "plain").learnt_columns["set1"]


def test_exported_files_stay_inside_and_apart_and_cells_stay_text(tmp_path):
    ids = ["../../up", "A", "a", "con", "c:\\x", "x" * 300, "页面", "caf\udce9"]
    pages = [replace(page(f"p{n}", "../g", title="=1+1"), id=name) for n, name in enumerate(ids)]
    build(pages, tmp_path / "out", export_text=True)
    with (tmp_path / "out/texts/metadata.csv").open(encoding="utf-8", newline="") as file:
        listed = list(csv.DictReader(file))
    assert (
        len({row["file"].lower() for row in listed})
        == len(list(tmp_path.glob("out/texts/*/*.txt")))
        == len(ids)
    )
    for row in listed:
        assert row["title"] == "'=1+1"
        assert (tmp_path / "out/texts" / row["file"]).read_text("utf-8").strip() == rows(tmp_path / "out")[
            row["id"]
        ]["text"]


def test_names_stay_text_in_the_card(tmp_path):
    hostile = "<script>alert(1)<b> | [x](javascript:x) ![i](i) `=1+1`"
    pages = [replace(p, source=hostile, label=p.label + hostile) for p in collection(10)]
    genrebench.build(pages, tmp_path, views=[], mask=hostile, jobs=1)
    body = (tmp_path / "README.md").read_text("utf-8").split("\n---\n", 1)[1]
    shown = MarkdownIt("commonmark").enable("table").render(body)
    assert not [tag for tag in ("<script", "<a ", "<img") if tag in shown]
    assert "<td>&lt;script&gt;alert(1)&lt;b&gt; | [x](javascript:x) ![i](i) `=1+1`</td>" in shown


def test_subgenres_roll_up_to_their_parents():
    genres = Genre("diary", parent="blog"), Genre("linklog", words=("via",), parent="blog"), Genre("shop")
    fine = Palette("web", genres, "sub")
    palette = rolled_up_palette(fine)
    assert [rolled_up_page(page(g.name, g.name), fine).label for g in genres] == ["blog", "blog", "shop"]
    assert (palette.level, palette.genres[1]) == ("basic", Genre("blog", "diary, linklog", ("via",)))
    with pytest.raises(genrebench.InputError, match="names a parent"):
        rolled_up_palette(palette)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        (
            "benchmark.json",
            lambda old: json.dumps({**json.loads(old), "format_version": 99}).encode(),
            "newer",
        ),
        ("benchmark.json", lambda old: json.dumps({**json.loads(old), "pages": []}).encode(), "damaged"),
        ("benchmark.json", lambda old: old[:50], "damaged"),
        ("data/default/train-00000.parquet", lambda old: old[:-50], "damaged"),
        ("data/default/train-00000.parquet", None, "incomplete"),
    ],
)
def test_a_damaged_or_newer_benchmark_is_explained(tmp_path, file, change, message):
    build(collection(2), tmp_path)
    path = tmp_path / file
    path.write_bytes(change(path.read_bytes())) if change else path.unlink()
    with pytest.raises(genrebench.InputError, match=message):
        list(read_benchmark(tmp_path))


@pytest.mark.usefixtures("spiders_in_this_process")
def test_crawl_shards_merge_into_the_benchmark_of_the_whole_crawl(tmp_path):
    with LocalWeb() as web:
        lists = {
            genre: [web.member(f"{genre} {n}").url() for n in range(12)] for genre in ("diary", "linklog")
        }
        sources = [write_list(tmp_path, f"{genre}.txt", urls, genre=genre) for genre, urls in lists.items()]
        recipe = write_recipe(tmp_path, sources, {genre: {"parent": "blog"} for genre in lists})
        shards = [tmp_path / "shard1", tmp_path / "shard2"]
        for number, shard in enumerate(shards, 1):
            genrebench.crawl(recipe, shard, shard=f"{number}/2")
    build(shards, tmp_path / "out")
    merged = {(row["url"], row["label"], row["evidence"][:5]) for row in rows(tmp_path / "out").values()}
    assert merged == {(url, genre, "list:") for genre, urls in lists.items() for url in urls}
    assert build(tmp_path / "out", tmp_path / "rolled", roll_up=True).info.palette.names == ("blog",)


def test_the_stored_benchmark_of_format_1_opens_whole(tmp_path):
    folder = Path(__file__).parents[1] / "stored/v1/benchmark"
    info, pages = benchmark_info(folder), list(genrebench.read(folder))
    assert (info.size, info.palette.names, info.mask.words) == (18, ("blog", "faq", "shop"), ("hotlist",))
    assert {(p.id, p.label, p.html) for p in pages} == {(p.id, p.label, p.html) for p in collection(6)}
    assert {found.split for found in pages} == set(SPLITS)
    assert len(rows(folder, "counts")) == 18
    assert len(stored_health(info).baselines) == 4
    assert genrebench.publish(folder, "lab/stored", dry_run=True).pages == 18
    assert build(folder, tmp_path).info.digest == info.digest


@pytest.mark.parametrize(("text", "kind"), [("main", "main"), ("all", "visible")])
def test_exported_texts_have_no_menus_unless_asked(tmp_path, text, kind):
    pages = [replace(page, html=page.html + b"<nav>Our sitemap</nav>") for page in collection(3)]
    genrebench.build(pages, tmp_path / "b", views=[], health=False, export_text=True, text=text, jobs=1)
    rows = list(read_rows(tmp_path / "b/texts/metadata.csv"))
    texts = [(tmp_path / "b/texts" / row["file"]).read_text("utf-8") for row in rows]
    assert {row["text_kind"] for row in rows} == {kind}
    assert {"Our sitemap" in each for each in texts} == {text == "all"}
