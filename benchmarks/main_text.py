"""Main-text extractors: how much content each keeps, how much boilerplate, and how quickly.

main_text_passages.tsv names four lines of the visible text of each of some English pages. A line's chance to
be drawn followed its number of words. They are model-labelled, without sight of any extractor's output, as
content, boilerplate or unclear; the unclear ones are not scored. The development sample (16 pages of each
genre of wcxb-dev, and 3 of each of ki04) chose the extractor and its settings. The test sample (10 other
pages of each genre of wcxb-dev) was drawn afterwards. Extractors that are not installed are left out.
"""

import argparse
import re
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from resiliparse.extract.html2text import extract_plain_text

import genrebench
from benchmarks.corpora import corpus
from genrebench.cli.output import print_table
from genrebench.core.page import Page
from genrebench.document.document import parse
from genrebench.document.main_text import text_of
from genrebench.io.readers.rows import read_rows

PASSAGES = Path(__file__).with_name("main_text_passages.tsv")
LISTS = ("collection", "listing", "link_collection", "shop")
FORUMS = ("forum", "discussion")

Trigram = tuple[str, ...]


class Passage(NamedTuple):
    page: Page
    is_content: bool
    trigrams: set[Trigram]  # those that overlap it, so that a line of one word is known by its neighbours


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def trigrams_of(words: list[str]) -> set[Trigram]:
    return set(zip(words, words[1:], words[2:], strict=False))


def passages(sample: str) -> Iterator[Passage]:
    rows = [row for row in read_rows(PASSAGES) if row["sample"] == sample]
    wanted = {row["id"] for row in rows}
    corpora = map(corpus, {row["corpus"] for row in rows})
    pages = {page.id: page for page in genrebench.read(list(corpora)) if page.id in wanted}
    for row in rows:
        lines, at = parse(pages[row["id"]]).text.split("\n"), int(row["line"])
        before, after = words_of(" ".join(lines[:at])), words_of(" ".join(lines[at + 1 :]))
        words = words_of(lines[at])
        if row["label"] != "unclear" and words:
            trigrams = trigrams_of(words if len(words) > 3 else before[-2:] + words + after[:2])
            yield Passage(pages[row["id"]], row["label"] == "content", trigrams)


def extractors() -> dict[str, Callable[[Page], str | None]]:
    found: dict[str, Callable[[Page], str | None]] = {"all visible text": lambda page: parse(page).text}
    found["genrebench"] = lambda page: text_of(page).text
    found["Resiliparse as it comes"] = lambda page: extract_plain_text(page.markup(), main_content=True)
    if find_spec("trafilatura"):
        from trafilatura import extract

        found["trafilatura"] = lambda page: extract(page.markup())
        found["trafilatura, fast"] = lambda page: extract(page.markup(), fast=True)
        found["trafilatura, for recall"] = lambda page: extract(page.markup(), favor_recall=True)
    if find_spec("rs_trafilatura"):
        import rs_trafilatura

        found["rs-trafilatura"] = lambda page: rs_trafilatura.extract(page.markup()).main_content
    if find_spec("turbohtml"):
        import turbohtml

        found["turbohtml"] = lambda page: turbohtml.parse(page.markup()).main_text()
    if find_spec("readability"):
        from readability import Document

        found["readability-lxml"] = lambda page: (
            parse(Page("", Document(page.markup()).summary().encode())).text
        )
    if find_spec("justext"):
        from justext import get_stoplist, justext

        english = get_stoplist("English")
        found["jusText"] = lambda page: "\n".join(
            block.text for block in justext(page.markup(), english) if not block.is_boilerplate
        )
    return found


def measure(extract: Callable[[Page], str | None], sample: list[Passage]) -> list[object]:
    """A passage is kept if half of its trigrams are."""
    pages = {passage.page.id: passage.page for passage in sample}
    extract(sample[0].page)
    start = time.process_time()
    texts = {id: extract(page) or "" for id, page in pages.items()}
    speed = len(pages) / (time.process_time() - start)
    found = {id: trigrams_of(words_of(text)) for id, text in texts.items()}
    kept = [each for each in sample if 2 * len(each.trigrams & found[each.page.id]) >= len(each.trigrams)]
    content = [each for each in sample if each.is_content]
    recall, precision = mean(each in kept for each in content), mean(each.is_content for each in kept)
    of_kinds = [mean(each in kept for each in content if each.page.label in kind) for kind in (FORUMS, LISTS)]
    boilerplate = mean(each in kept for each in sample if not each.is_content)
    shares = (2 * recall * precision / (recall + precision), recall, *of_kinds, boilerplate)
    return [*(f"{share:.1%}" for share in shares), sum(not text for text in texts.values()), round(speed)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", choices=["development", "test"], default="test")
    sample = list(passages(parser.parse_args().sample))
    headers = (
        "extractor",
        "F1",
        "content kept",
        "of forums",
        "of lists",
        "boilerplate kept",
        "empty",
        "pages/s",
    )
    content = sum(passage.is_content for passage in sample)
    rows = ([name, *measure(extract, sample)] for name, extract in extractors().items())
    print_table(headers, rows, f"{content} passages of content, and {len(sample) - content} of boilerplate")


if __name__ == "__main__":
    main()
