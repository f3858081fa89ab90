"""Time and peak memory of the commands that work on a collection, at several sizes. Unix only.

The markup is WCXB's, so its size and structure are real. Every copy gets other words, or `build` would
drop it as a duplicate; one page in twenty is left as a true near-duplicate.
"""

import argparse
import os
import random
import re
import sys
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from selectolax.lexbor import LexborHTMLParser

import genrebench
from benchmarks.corpora import corpus
from benchmarks.scale import peak_mebibytes, start
from genrebench.cli.output import print_table
from genrebench.io.tables import Row, write_rows

_TEXT = re.compile(r"(?<=>)([^<>{}]*[a-z] [a-z][^<>{}]*)(?=<)")
_PAGES_PER_SITE = 5
_COPY_EVERY = 20
COMMANDS = {
    "predict": "predict pages.parquet -o predictions.parquet",
    "features": "features pages.parquet -o features.parquet",
    "train": "train pages.parquet -o model",
    "build": "build pages.parquet -o bench",
    "evaluate": "evaluate bench --split benchmark",
    "publish": "publish bench lab/genres --dry-run",
}


def made_up_pages(count: int, largest: int) -> Iterator[Row]:
    pages = [page for page in genrebench.read(corpus("wcxb-dev")) if len(page.html) <= largest]
    moulds = [(page.label, _TEXT.split(page.markup())) for page in pages]
    words = [word for _, parts in moulds for text in parts[1::2] for word in text.split()]
    chance, html, label = random.Random(0), "", ""
    for number in range(count):
        if number % _COPY_EVERY == _COPY_EVERY - 1:
            html, site = f"{html}<p>Mirrored", f"mirror{number}"
        else:
            site = f"site{number // min(_PAGES_PER_SITE, 1 + count // 100)}"
            label, parts = random.Random(site).choice(moulds)
            parts[1::2] = (" ".join(chance.choices(words, k=len(text.split()))) for text in parts[1::2])
            html = "".join(parts)
        yield {"id": str(number), "url": f"https://{site}.example/{number}", "label": label, "html": html}


def seconds_to_read_and_parse(path: Path) -> float:
    started = time.process_time()
    for page in genrebench.read(path):
        LexborHTMLParser(page.html or b"")
    return time.process_time() - started


def measure(command: str, folder: Path) -> tuple[float, int]:
    """CPU seconds and peak memory, both with those of the workers."""
    before = sum(os.times()[2:4])
    with chdir(folder):
        mebibytes = peak_mebibytes(start(*command.split()))
    return sum(os.times()[2:4]) - before, mebibytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[10, 10_000, 100_000])
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--largest-page", type=int, default=100_000, help="in bytes")
    options = parser.parse_args()
    for count in options.pages:
        rows = []
        with TemporaryDirectory() as folder:
            write_rows(Path(folder, "pages.parquet"), made_up_pages(count, options.largest_page))
            floor = seconds_to_read_and_parse(Path(folder, "pages.parquet"))
            for name in options.commands:
                seconds, mebibytes = measure(COMMANDS[name], Path(folder))
                rows.append((name, f"{seconds:.1f}", f"{seconds / floor:.1f}", mebibytes))
        headers = ("command", "CPU seconds", "times reading and parsing", "peak MiB")
        print_table(headers, rows, f"{count:,} pages")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
