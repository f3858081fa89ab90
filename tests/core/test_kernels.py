"""Compiled code checks no index. Python does, so each kernel is fuzzed there and the two are compared."""

import math
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genrebench
from genrebench.core import kernels
from genrebench.core.mask import Mask
from genrebench.core.page import UTF8_HTML, Page
from genrebench.core.page_batch import PageBatch
from genrebench.document.outline import ATTRIBUTES, TAGS
from genrebench.encoders.encoder import encode_objects
from genrebench.encoders.hashed.encoder import BYTE_CUES, SUBWORD_CUES
from genrebench.models.model import load_model
from genrebench.models.predictor import Predictor
from tests.invented import invented_pages

texts = st.text(max_size=8) | st.sampled_from(
    [
        "faq",
        " hot list ",
        "常见",
        "\xa0",
        "é" * 70,
        "e\u0301",
        "\0",
        '"@type":"',
        "<!--",
        "/t/12",
        "\n",
        "ÜBER",
        "เก้า",
        "😀",
        "/A.b/",
    ]
)
tags = st.sampled_from([*TAGS, "x-y", "plaintext", 'script type="application/ld+json"'])
attributes = st.sampled_from([*ATTRIBUTES, "xlink:href", "data-a-name-of-many-letters"])
pieces = texts | st.builds("<{}{}>".format, st.sampled_from(["", "/"]), tags)
pieces |= st.builds('<{} {}="{}">'.format, tags, attributes, texts)
markup = st.lists(pieces, max_size=25).map("".join)
urls = st.none() | texts.map("https://example.org/{}".format)
pages = st.builds(Page, st.just(""), html=markup.map(str.encode), content_type=st.just(UTF8_HTML), url=urls)
pages |= st.builds(Page, st.just(""), text=markup, url=urls)


@pytest.fixture(scope="module")
def predictor():
    model = load_model("ki04")
    mask = Mask(("faq", "hot list", "常见"), ("Product",), (r"/t/\d+",))
    return Predictor(
        [model, replace(model, mask=mask), genrebench.train(invented_pages(count=3))], explain=True
    )


@settings(max_examples=70, deadline=None, derandomize=True, database=None)
@given(pages=st.lists(pages, max_size=3))
def test_kernels_stay_in_bounds_and_agree_on_any_page(predictor, pages):
    def rows(bytes_worth_compiling):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(kernels, "_BYTES_WORTH_COMPILING", bytes_worth_compiling)
            return list(predictor(PageBatch.of(pages)).rows())

    assert rows(math.inf) == rows(0)


@pytest.mark.parametrize(
    "page",
    [
        Page("", text="." * 9000, url="https://" + "a." * 3000 + "/" + "😀/" * 300),
        Page("", text="q" * 9000 + " " + "漢字ไม่" * 3000),
        Page("", f"<title>{'😀' * 300}</title><h1>{'. ' * 900}</h1>".encode(), url="https://x/" + "İ/" * 300),
        Page(
            "",
            b"<title>" + b"\x80\xf0" * 900 + b"</title>" + b"<p class='a1b2c3'>x" * 7000,
            content_type=UTF8_HTML,
        ),
    ],
    ids=["address", "long words", "title", "broken and many"],
)
def test_the_room_for_a_page_holds_the_extremes(page, monkeypatch):
    monkeypatch.setattr(kernels, "_BYTES_WORTH_COMPILING", math.inf)
    features = encode_objects([page], SUBWORD_CUES.views + BYTE_CUES.views)
    assert all(rows.columns.max(initial=0) < view.width for view, rows in features.matrices.items())


@pytest.fixture
def run_kernel(tmp_path):
    """Run a kernel whose constant and helper are in another file, compiled, in a new process."""
    (tmp_path / "loop.py").write_text(
        "from genrebench.core.kernels import expect_work, kernel\n"
        "from other import scaled\n"
        "import other\n"
        "@kernel\n"
        "def result(number): return scaled(number) + other.OFFSET\n"
        "expect_work()\n"
        "print(result(1))\n"
    )

    def run(factor, offset=0, **variables):
        (tmp_path / "other.py").write_text(
            f"FACTOR, OFFSET = {factor}, {offset}\ndef scaled(x): return FACTOR * x"
        )
        environment = os.environ | {"NUMBA_DEBUG_CACHE": "1"} | variables
        return subprocess.check_output(
            [sys.executable, "-B", tmp_path / "loop.py"], env=environment, text=True
        )

    return run


def test_the_cache_is_used_but_never_stale(run_kernel):
    assert run_kernel(2).endswith("\n2\n")
    assert "data loaded" in run_kernel(2)
    assert run_kernel(3).endswith("\n3\n")
    assert run_kernel(3, offset=4).endswith("\n7\n")


def test_code_is_compiled_where_no_cache_can_be_written(run_kernel):
    assert run_kernel(2, NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator", NUMBA_CACHE_DIR="") == "2\n"
