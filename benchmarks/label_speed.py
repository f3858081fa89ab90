"""How long a person waits for the next page of a large pile, while the model retrains behind the scenes.

python -m benchmarks.label_speed [--pages 100000] [--answers 100]
"""

import argparse
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

import genrebench
from benchmarks.corpora import corpus
from genrebench.core.page import Page

GENRES = ["shop", "discussion", "download", "help"]
# From the key's press until the next page has loaded in its frame, by the browser's clock.
_TIMED_PRESS = """(key) => new Promise((done) => {
    const before = document.querySelector("#screen"), start = performance.now();
    new MutationObserver(() => {
        const now = document.querySelector("#screen[data-shown]");
        if (now && now !== before) done(performance.now() - start);
    }).observe(document.body, {subtree: true, attributeFilter: ["data-shown"]});
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true, view: window}));
})"""


def numbered_copies(count: int) -> Iterator[Page]:
    """Of KI-04's pages. Each has its genre in its id, which the page shows in place of an address."""
    pages = [page for page in genrebench.read(corpus("ki04")) if page.html]
    for number, page in enumerate(islice(cycle(pages), count)):
        html = (page.html or b"") + f"<p>{number}".encode()
        yield replace(page, id=f"{page.label} {number}", html=html, url=None, labels=frozenset())


def waits(url: str, answers: int) -> list[float]:
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(url)
        milliseconds = []
        for _ in range(answers):
            tab.wait_for_selector("#screen[data-ready]")
            genre = tab.inner_text("#address").split()[0]
            milliseconds.append(
                tab.evaluate(_TIMED_PRESS, str(GENRES.index(genre) + 1) if genre in GENRES else "n")
            )
        return milliseconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--answers", type=int, default=100)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder, start = Path(scratch, "pile"), time.perf_counter()
        pages = numbered_copies(options.pages)
        summary = genrebench.label(pages, folder, genres=GENRES, export=Path(scratch, "sheet.csv"))
        print(f"A pile of {summary.pages:,} pages, and its first sheet: {time.perf_counter() - start:.0f} s")
        command = [sys.executable, "-m", "genrebench", "label", "-o", str(folder), "--no-browser"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                url = next(
                    found[0] for line in server.stderr or () if (found := re.search(r"http://\S+", line))
                )
                median, slow, slowest = np.percentile(waits(url, options.answers), [50, 95, 100])
            finally:
                server.kill()
    print(f"The next page: median {median:.0f} ms, 95th percentile {slow:.0f} ms, slowest {slowest:.0f} ms")


if __name__ == "__main__":
    main()
