"""The inputs that other parts of genrebench write or fetch."""

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import datasets
import pytest

import genrebench
from genrebench.api.inputs import palette_and_mask
from tests.benchmark.pages import collection
from tests.commands import run_python
from tests.hub.stand_in import Repo, running_hub

READ = """
import json, sys, genrebench
from genrebench.api.inputs import palette_and_mask
found = []
for name in sys.argv[1:]:
    try:
        pages = [(page.id, page.label, page.split) for page in genrebench.read(name)]
        found.append([pages, palette_and_mask(name)[0].name])
    except genrebench.InputError as error:
        found.append(str(error))
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def benchmark_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus") / "built"
    genrebench.build(collection(4), folder, views=[], health=False, jobs=1)
    return folder


def test_a_benchmark_is_read_when_named_but_not_as_a_subfolder(benchmark_folder):
    pages = list(genrebench.read(benchmark_folder))
    assert set(palette_and_mask(benchmark_folder)[0].names) == {page.label for page in pages}
    assert all(page.split for page in pages)
    with pytest.raises(genrebench.InputError, match="name each crawl or benchmark"):
        list(genrebench.read(benchmark_folder.parent))
    with pytest.raises(genrebench.InputError, match="in a list"):
        genrebench.read(benchmark_folder.parent.glob("built"))


def test_datasets_on_the_hub(benchmark_folder, tmp_path):
    features = datasets.Features(
        text=datasets.Value("string"), label=datasets.ClassLabel(names=["NA", "blog"])
    )
    datasets.Dataset.from_dict({"text": ["a", "b"], "label": [1, 0]}, features).to_parquet(tmp_path / "a")
    files = (file for file in benchmark_folder.rglob("*") if file.is_file())
    with running_hub() as hub:
        hub.repos["lab/texts"] = Repo(False, [{"test.parquet": (tmp_path / "a").read_bytes()}])
        built = {file.relative_to(benchmark_folder).as_posix(): file.read_bytes() for file in files}
        hub.repos["lab/built"] = Repo(False, [built])
        names = (f"hf://datasets/lab/{name}" for name in ("texts", "texts/*.parquet", "built", "missing"))
        done = run_python("-c", READ, *names, env=hub.environment(tmp_path / "home"))
    assert done.returncode == 0, done.stderr
    texts, by_pattern, built, missing = json.loads(done.stdout)
    assert texts == [[["texts:1", "blog", "test"], ["texts:2", "NA", "test"]], "texts"]
    assert by_pattern[0] == [["test.parquet:1", "blog", None], ["test.parquet:2", "NA", None]]
    local = [[page.id, page.label, page.split] for page in genrebench.read(benchmark_folder)]
    assert built == [local, palette_and_mask(benchmark_folder)[0].name]
    assert "is missing or private" in missing


def test_typed_addresses_go_through_the_crawler_and_keep_their_order(tmp_path):
    for name in ("open.html", "closed.html"):
        (tmp_path / name).write_text(f"<title>Tea</title><p>{'Some words about tea. ' * 40}")
    (tmp_path / "robots.txt").write_text("User-agent: *\nDisallow: /closed")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        urls = [f"http://127.0.0.1:{server.server_port}/{name}.html" for name in ("open", "closed", "open")]
        pages = list(genrebench.read([*urls, tmp_path / "open.html"]))
        server.shutdown()
    assert [page.id for page in pages] == [*urls, "open.html"]
    assert [page.problem is None for page in pages] == [True, False, True, True]
    assert pages[0].markup() == pages[3].markup()
