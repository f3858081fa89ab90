"""`--teacher`, with the real client against a local chat server."""

import json

import pytest

import genrebench
from genrebench.core.errors import GenrebenchError
from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows
from tests.invented import invented_page
from tests.labelling.chat_server import by_title, chat_server

PAGES = [invented_page(g, n, title=g).with_label(None) for g in ("shop", "forum", "blog") for n in range(4)]
KEY = "a-made-up-key"


def taught(folder, url, count):
    return genrebench.label(
        PAGES, folder, genres="shop,forum", teacher=url, teacher_model="tutor", count=count, jobs=1
    )


def test_it_keeps_to_its_budget_retries_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("GENREBENCH_TEACHER_KEY", KEY)

    def unsteady(number, page):
        return {2: (429, "Slow down"), 3: (503, "Busy"), 6: (401, f"Bad key {KEY}")}.get(number) or by_title(
            number, page
        )

    with chat_server(unsteady) as (url, requests):
        with pytest.raises(GenrebenchError, match="set GENREBENCH_TEACHER_KEY") as failure:
            taught(tmp_path, url, 8)
        assert len(Labelling.read(tmp_path).labels()) == 3
        assert [taught(tmp_path, url, 8).labelled for _ in range(2)] == [8, 8]
    assert len(requests) == 8 + 3
    _, headers, sent = requests[0]
    body = json.loads(sent)
    assert dict(headers)["Authorization"] == f"Bearer {KEY}"
    assert body["response_format"]["json_schema"]["schema"]["properties"]["genres"]["items"]["enum"] == [
        "shop",
        "forum",
        "none",
    ]
    assert KEY not in str(failure.value)
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.iterdir())
    assert {(label.origin, label.annotator) for label in Labelling.read(tmp_path).labels().values()} == {
        ("model", "tutor")
    }


def test_answers_outside_the_palette_are_never_saved(tmp_path):
    with (
        chat_server(lambda *_: (200, '{"genres": ["poem"]}')) as (url, requests),
        pytest.raises(GenrebenchError, match="5 pages in a row"),
    ):
        taught(tmp_path, url, 12)
    assert len(requests) == 10
    with chat_server(lambda n, page: (200, "A shop, I think") if n <= 2 else by_title(n, page)) as (url, _):
        assert taught(tmp_path, url, 12).labelled == 11


def test_pages_and_keys_go_nowhere_else(tmp_path, monkeypatch):
    with chat_server() as (elsewhere, strays):
        for name in ("http_proxy", "HTTP_PROXY", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, elsewhere)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID"):
            monkeypatch.setenv(name, KEY)
        with (
            chat_server(lambda *_: (307, "Moved"), Location=f"{elsewhere}/chat/completions") as (
                url,
                requests,
            ),
            pytest.raises(GenrebenchError, match="check the address"),
        ):
            taught(tmp_path, url, 1)
    assert (len(requests), strays) == (1, [])
    assert KEY not in str(requests[0][1])


def test_a_person_audits_and_corrects_the_teacher(tmp_path):
    folder, sheet = tmp_path / "mine", tmp_path / "sheet.csv"
    with chat_server(lambda n, page: by_title(n, {"title": page["title"].replace("blog", "shop")})) as (
        url,
        _,
    ):
        summary = taught(folder, url, 12)
    assert "labels that are model-labelled" in summary.estimate.remarks()[0]
    genrebench.audit(folder, export=sheet)
    wrong = {"blog-0": "none", "blog-1": "forum", "blog-2": None}
    rows = [
        row | {"verdict": row["id"] not in wrong, "correct_label": wrong.get(row["id"])}
        for row in read_rows(sheet)
    ]
    write_rows(sheet, rows)
    [audit] = genrebench.audit(folder, verdicts=sheet, output=folder / "verdicts.jsonl").palettes
    assert (audit.palette, audit.genres["shop"].precision) == ("tutor", 5 / 8)
    read = {page.id: (page.label, page.label_origin) for page in genrebench.read(folder)}
    assert [read[f"blog-{n}"] for n in range(4)] == [
        (None, "person"),
        ("forum", "person"),
        (None, None),
        ("shop", "model"),
    ]
