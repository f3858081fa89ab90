"""A page that hangs or crashes the parser costs one row."""

import os
from contextlib import closing
from functools import partial

import pytest

from genrebench_crawler.net.guard import AddressGuard
from genrebench_crawler.net.manners import Manners, Refused
from genrebench_crawler.parsing import isolation
from tests.crawler.crawls import crawl_sources, crawl_urls, items_of
from tests.crawler.servers import portal

# Within every stated limit, yet lexbor looks through all earlier attributes for each one.
HANGS = "<title>Choose</title><p " + " ".join(f"a{number}" for number in range(200_000)) + ">"


@pytest.fixture(scope="module")
def impatient_parser():
    with closing(isolation.ParserProcess(seconds=0.5)) as parser:
        yield parser


@pytest.fixture(autouse=True)
def _use_it(impatient_parser, monkeypatch):
    monkeypatch.setattr(isolation, "shared_parser", lambda: impatient_parser)


def test_a_page_that_hangs_the_parser_is_rejected_once_and_for_all(web, tmp_path):
    bad, good = web.site({"/": HANGS}), [web.member().url(), web.member(latency=0.5).url()]
    for _ in range(2):
        result = crawl_urls(tmp_path, [bad.url(), *good])
        assert (result.urls, result.reasons) == (set(good), {bad.url(): "parser_timeout"})
    assert bad.page_paths == ["/"]


def test_a_portal_page_that_hangs_the_parser_costs_only_the_pages_from_there(web, tmp_path):
    member = web.member()
    site = web.site({"/": portal([member.url()], "/2"), "/2": HANGS})
    source = {"genre": "blog", "kind": "portal", "url": site.url(), "links": "ul a", "next": "a.next"}
    result = crawl_sources(tmp_path, [source])
    assert result.urls == {member.url()}
    assert result.info.sources[0].note == f"{site.url('/2')} was not read (parser_timeout)"


def test_fetch_goes_on_past_a_page_that_hangs_the_parser(web):
    urls = [web.site({"/": HANGS}).url(), web.member().url()]
    pages = items_of("fetch", urls=urls, manners=Manners(delay=0, guard=AddressGuard(["127.0.0.1"])))
    assert {page.id: page.problem for page in pages} == {urls[0]: "parser_timeout", urls[1]: None}


def test_a_crash_or_an_exception_costs_only_its_own_call(impatient_parser):
    calls = [partial(os._exit, 1), partial(int, "x"), partial(int, "7")]
    crash, fault, good = map(impatient_parser.submit, calls)
    assert [(type(call.exception()), str(call.exception())) for call in (crash, fault)] == [
        (Refused, "parser_crash"),
        (Refused, "error_ValueError"),
    ]
    assert good.result() == 7
