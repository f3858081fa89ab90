"""Compiled code checks no index. Python does, so each kernel is fuzzed there and the two are compared."""

import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genrebench.core import kernels
from genrebench.core.mask import Mask
from genrebench.core.page import UTF8_HTML, Page
from genrebench.document.outline import ATTRIBUTES, TAGS
from genrebench.models.model import load_model
from genrebench.models.predictions import Predictor

texts = st.text(max_size=8) | st.sampled_from(
    ["faq", " hot list ", "常见", "\xa0", "é" * 70, "e\u0301", "\0", '"@type":"', "<!--", "/t/12", "\n"]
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
    return Predictor([model, replace(model, mask=mask)], explain=True)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(page=pages)
def test_kernels_stay_in_bounds_and_agree_on_any_page(predictor, page):
    def rows(bytes_worth_compiling):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(kernels, "_BYTES_WORTH_COMPILING", bytes_worth_compiling)
            return predictor.rows(page)

    assert rows(math.inf) == rows(0)
