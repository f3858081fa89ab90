"""Varied pages to predict, and a predictor that misbehaves on some."""

import ctypes
import os
import random
import signal

from genrebench import Page
from genrebench.models.predictor import Predictor
from tests.processes import hang

_BLOCKS = (
    "<article><h1>Why the harbour froze</h1><p>The council said on Monday that it had known.</article>",
    "<div class=product><span class=price>$19.99</span><button>Add to cart</button> It ships in a day.</div>",
    "<div class=post><a class=user href=/u/1>ann</a> wrote: who else saw it? <a href=#r>Reply</a></div>",
    "<h2>Parameters</h2><pre><code>open(path, mode)</code></pre><p>Returns the file, or raises an error.",
    "<ul><li><a href=/a>Ten walks for the winter</a><li><a href=/b>What we cooked in May</a></ul>",
)


def _page(number):
    chosen = random.Random(number).choices(_BLOCKS, weights=[9 ** (i == number % 5) for i in range(5)], k=12)
    html = f"<html><title>Page {number}</title><body>{''.join(chosen)}"
    return Page(str(number), html.encode(), url=f"https://site{number}.example/{number}")


PAGES = [_page(number) for number in range(40)]
ODD_PAGES = [
    Page("empty", b""),
    Page("text", text="Once upon a time there was a king who had three daughters. " * 9),
    Page("german", text="Es war einmal ein König, der hatte drei Töchter und ein großes Schloss. " * 9),
    Page("surrogate \ud800", text="A lone \ud800 and a \0 in the middle of the text. " * 9),
    Page("binary", bytes(range(256)) * 4),
    Page("deep", b"<div>" * 20_000),
    Page("unfetched", problem="robots"),
]


class Misbehaving(Predictor):
    """Page 3 hangs, page 4 crashes, and page 30 kills the Dask worker that runs it, once."""

    mark, dask_workers = None, ()

    def __call__(self, batch):
        if PAGES[3].url in batch.urls:
            hang()
        if PAGES[4].url in batch.urls:
            ctypes.string_at(0)
        if PAGES[30].url in batch.urls and os.getppid() in self.dask_workers and not self.mark.exists():
            self.mark.touch()
            os.kill(os.getppid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        return super().__call__(batch)
