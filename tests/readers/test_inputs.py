import gzip
import json
import unicodedata
import zipfile
from pathlib import Path

import datasets
import fsspec
import lxml.html
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from bs4 import BeautifulSoup

from genrebench import InputError, Page, read
from genrebench.api.inputs import palette_and_mask, refuse_as_output
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.document.document import parse
from tests.readers.warcs import packed, response

HTML = "<html><title>Tea</title><p>Café</p></html>"


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def texts(inputs):
    return [parse(page).text for page in read(inputs)]


def test_a_folder_of_genres_as_people_keep_it(tmp_path):
    files = {
        "NA/one.HTML": HTML,
        "NA/one_files/frame.html": HTML,
        "NA/._one.HTML": b"\0\5",
        "NA/2024/index.php?p=2": HTML,
        "NA/two.htm.gz": gzip.compress(HTML.encode()),
        "NA/two.htm": HTML,
        "NA/two-Dateien/frame.html": HTML,
        "NA/logo.png": b"\x89PNG\0",
        unicodedata.normalize("NFD", "Blé/ca01"): "Café",
        "1/page.txt": HTML,
        "__MACOSX/NA/one.HTML": HTML,
        ".DS_Store": b"\0",
        "README.txt": "About this corpus",
        "metadata.csv": "file,label\none.HTML,NA\n",
    }
    pages = list(read(make(tmp_path, files)))
    assert [(page.id, page.label) for page in pages] == [
        ("1/page.txt", "1"),
        ("Blé/ca01", "Blé"),
        *((f"NA/{name}", "NA") for name in ("2024/index.php?p=2", "one.HTML", "two.htm", "two.htm.gz")),
    ]
    assert {(parse(page).text, page.url, page.site) for page in pages} == {("Café", None, None)}
    assert palette_and_mask(tmp_path)[0].name == tmp_path.name


def test_ids_are_unique_and_hold_no_full_path(tmp_path, monkeypatch):
    make(tmp_path, {"a/index.html": HTML, "b/index.html": HTML, "b/rows.csv": "text\none\ntwo\n"})
    expected = ["a/index.html", "b/index.html", "rows.csv:1", "rows.csv:2"]
    assert [page.id for page in read(tmp_path / "*" / "*")] == expected
    monkeypatch.chdir(tmp_path)
    assert [page.id for page in read(Path().glob("*/*.html"))] in (expected[:2], expected[1::-1])
    assert [page.id for page in read([["a"], "b/"])] == [*expected[:2], "b/rows.csv:1", "b/rows.csv:2"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *(
            (encoding, "The café’s “naïve” menu, for Müller.")
            for encoding in ("utf-8-sig", "utf-16", "cp1252")
        ),
        ("shift_jis", "これは日本語で書かれた文章です。お茶について説明します。"),
        ("gbk", "这是一个用中文写的句子,我们在这里介绍茶的历史和文化。"),
    ],
)
def test_every_encoding_gives_the_same_text(tmp_path, encoding, text):
    files = {
        "declared.html": f"<meta charset={encoding.replace('cp', 'windows-')}><p>{text}",
        "undeclared.html": f"<p>{text}",
        "plain.txt": f"{text}\r\n",
    }
    assert (
        texts(make(tmp_path, {name: saved.encode(encoding) for name, saved in files.items()})) == [text] * 3
    )


def test_the_header_outranks_the_meta_tag_but_not_text_that_is_already_decoded(tmp_path):
    html = "<meta charset=koi8-r><p>Café"
    header = "text/html; charset=windows-1252"
    make(
        tmp_path,
        {"a.warc.gz": packed([response(html.encode("cp1252"), headers=[f"Content-Type: {header}"])])},
    )
    make(tmp_path, {"b.jsonl": json.dumps({"html": html, "content_type": header})})
    pq.write_table(
        pa.table({"html": [html.encode("cp1252")], "content_type": [header]}), tmp_path / "c.parquet"
    )
    assert texts(tmp_path) == ["Café"] * 3


def test_text_after_the_end_and_under_unclosed_tags_is_kept():
    assert texts("<html><p>One</p></html>Two") == ["One\nTwo"]
    assert texts("<font>" * 300 + "Deep") == ["Deep"]


def test_labels_urls_and_groups_as_tables_hold_them(tmp_path):
    rows = [
        {"id": 0, "text": "a", "label": "NA", "url": "www.a.example/x", "group": 7},
        {"id": "007", "text": "a", "label": 1.0, "url": "/home/ann/a.html"},
        {"text": None, "label": ["OP", "NA"], "url": "file:///a.html"},
        {"html": "", "text": "a", "label": [" IN "], "url": "a.html"},
        {"text": "a", "label": 0, "url": " HTTP://a.example/ ", "site": "s", "group": "g"},
        {"text": "a", "label": [], "url": r"C:\pages\a.html"},
    ]
    pages = read(make(tmp_path, {"t.jsonl": "\n".join(map(json.dumps, rows))}) / "t.jsonl")
    assert [(page.id, page.label, page.url, page.site) for page in pages] == [
        ("0", "NA", "https://www.a.example/x", "7"),
        ("007", "1", None, None),
        ("t.jsonl:3", "NA+OP", None, None),
        ("t.jsonl:4", "IN", None, None),
        ("t.jsonl:5", "0", "HTTP://a.example/", "s"),
        ("t.jsonl:6", None, None, None),
    ]


def test_python_objects():
    forms = [HTML, HTML.encode(), BeautifulSoup(HTML, "lxml"), lxml.html.fromstring(HTML), {"HTML": HTML}]
    forms += [Page("own", HTML.encode()), lxml.html.fromstring(HTML).getroottree()]
    assert all(texts(form) == ["Café"] for form in forms)
    assert [page.id for page in read(iter(forms))] == ["0", "1", "2", "3", "4", "own", "6"]
    assert [page.id for page in read([[HTML, HTML], HTML])] == ["0", "1", "2"]
    assert texts([HTML, ""]) == ["Café", ""]
    with pytest.raises(InputError, match="not int"):
        list(read(5))


def test_tables_of_other_libraries(tmp_path):
    columns = {"text": ["a", "b"], "label": ["blog", None]}
    features = datasets.Features(
        text=datasets.Value("string"), label=datasets.ClassLabel(names=["a", "blog"])
    )
    dataset = datasets.Dataset.from_dict(columns, features)
    dataset.to_parquet(tmp_path / "a.parquet")
    make(tmp_path, {"b.parquet.gz": gzip.compress((tmp_path / "a.parquet").read_bytes())})
    both = datasets.DatasetDict(train=dataset)
    for table in (pd.DataFrame(columns), pa.table(columns), dataset, both, *tmp_path.iterdir()):
        assert [(page.text, page.label) for page in read(table)] == [("a", "blog"), ("b", None)]
    assert next(read(both)).split == "train"
    assert texts(pd.Series([HTML])) == texts(datasets.Dataset.from_dict({"h": [HTML]})["h"]) == ["Café"]


def test_fsspec_files_folders_and_patterns(tmp_path):
    root = f"memory://{tmp_path.name}"
    system = fsspec.filesystem("memory")
    system.pipe(
        {f"{root}/blog/a.warc.gz": packed([response(HTML.encode())]), f"{root}/shop/b.html": HTML.encode()}
    )
    assert [page.label for page in read(root)] == ["blog", "shop"]
    assert texts(f"{root}/*/*.gz") == texts(f"{root}/shop/b.html") == ["Café"]
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("blog/a.html", HTML)
    assert texts(f"zip://*/*.html::{tmp_path / 'a.zip'}") == ["Café"]
    assert [page.label for page in read(f"zip://::{tmp_path / 'a.zip'}")] == ["blog"]


def test_a_page_past_the_limit_is_one_row_with_its_reason(tmp_path):
    big = b"<p>" + b"a" * MAX_PAGE_BYTES
    make(tmp_path, {"a.html.gz": gzip.compress(big * 4, 1), "b.csv": b"html\n" + big + b"\n<p>b\n"})
    assert [page.problem for page in read(tmp_path)] == ["too_large", "too_large", None]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("pgae.html", "did you mean 'page.html'"),
        ("www.a.example/about", "put https:// before"),
        ("*.warc", "matches no file"),
        ("report.pdf", "in no format that genrebench reads"),
        ("nosuch://bucket/a.warc", "cannot be opened"),
        ("hf://datasets/", "cannot be opened"),
        ("zip://a.html::report.pdf", "cannot be opened"),
        ("zip://a.html::http://127.0.0.1:9/a.zip", "inside a file on the web"),
        ("run", "holds genrebench's results"),
    ],
)
def test_a_wrong_input_is_refused_before_any_page_is_read(tmp_path, monkeypatch, typed, message):
    files = {"page.html": HTML, "report.pdf": "%PDF", "run/.genrebench": "run", "run/report.html": HTML}
    monkeypatch.chdir(make(tmp_path, files))
    with pytest.raises(InputError, match=message):
        read(["page.html", typed])


def test_a_folder_without_pages_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no pages"):
        list(read(make(tmp_path, {".DS_Store": b"\0"})))


def test_no_output_replaces_an_input(tmp_path):
    make(tmp_path, {"pages.csv": "text\na\n", "predictions.csv": "id,best\n1,blog\n"})
    for inputs in (tmp_path / "p*s.csv", [HTML, tmp_path / "pages.csv"]):
        with pytest.raises(InputError, match="choose another output"):
            refuse_as_output(tmp_path / "pages.csv", inputs)
    refuse_as_output(tmp_path / "predictions.csv", tmp_path)


@pytest.mark.parametrize("slip", ["Front_Page", "front page", "front_page.", "\uff46ront_page"])
def test_a_slip_in_a_label_is_named_once(capsys, slip):
    labels = ["front_page", "1", "-1", "1.5", slip, slip]
    assert [page.label for page in read([{"text": "a", "label": label} for label in labels])] == labels
    (message,) = capsys.readouterr().err.splitlines()
    assert f"'front_page' and '{slip}' (page 4)" in message


def test_odd_tables_end_in_no_traceback(tmp_path):
    table = pa.table({"text": ["a"]}).replace_schema_metadata({"huggingface": "{cut"})
    pq.write_table(table, tmp_path / "a.parquet")
    with pytest.raises(InputError, match="not whole Parquet"):
        list(read(tmp_path / "a.parquet"))
    make(tmp_path, {"a.jsonl": '{"text": "a", "label": ' + "[" * 600 + "]" * 600 + "}"})
    assert [page.text for page in read(tmp_path / "a.jsonl")] == ["a"]
