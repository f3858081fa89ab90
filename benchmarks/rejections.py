"""Which pages of two labelled corpora `defect_of` rejects, and how many of them wrongly.

Run: python -m benchmarks.rejections
"""

import time
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow.parquet as pq
from selectolax.lexbor import LexborHTMLParser

import genrebench
from benchmarks.corpora import corpus
from genrebench.cli.output import print_table
from genrebench.core.page import Page
from genrebench.document.document import as_document, parse
from genrebench.document.quality import defect_of

CORPORA = ("ki04", "wcxb-dev")
PLACEHOLDERS = ("<p>Loading…</p>", "<div id=app></div>", "<div class=spinner></div>")

# Model-labelled: pages that were read and found to have the defect, by the start of their id.
# Any other rejection, also of one of these for another reason, counts as wrong.
_CONFIRMED = {
    "error_page": "02adf1 042a93 17f37d 3da370 4c63b9 8f417a 9173a3 97a74d aa13fc",
    "consent_wall": "15bfca 510b7c f9d65b",
    "script_shell": "4959f2 5f50df 6545cf 7e0178 7b98c5 c040dc",
    "empty": """30af32 6b0b6a 94450d 96585b ac6fea ad34ab aee371 c84c8b cef44f
        14547f 14ff6d 57eff9 814bc2 9b36e4 ac7a82 aefa22 f2bc03""",
}


def is_confirmed(page_id: str, reason: str) -> bool:
    return page_id[:6] in _CONFIRMED.get(reason, "").split()


@dataclass(frozen=True)
class Rejection:
    id: str
    reason: str
    excerpt: str

    @property
    def is_confirmed(self) -> bool:
        return is_confirmed(self.id, self.reason)


@dataclass(frozen=True)
class Result:
    pages: int
    rejections: list[Rejection]
    median_microseconds: float

    @property
    def wrong(self) -> int:
        return sum(not rejection.is_confirmed for rejection in self.rejections)

    @property
    def wrong_share(self) -> float:
        """Of the good pages."""
        return self.wrong / (self.pages - len(self.rejections) + self.wrong)


def measure(file: Path) -> Result:
    rejections, times = [], []
    for batch in pq.ParquetFile(file).iter_batches(64):
        for row in batch.to_pylist():
            document = parse(Page(row["id"], row["html"], content_type=row["content_type"]))
            started = time.perf_counter()
            reason = defect_of(document)
            times.append(time.perf_counter() - started)
            if reason:
                rejections.append(
                    Rejection(row["id"], reason, f"{document.title[:30]} | {document.text[:60]}")
                )
    return Result(len(times), rejections, sorted(times)[len(times) // 2] * 1e6)


def shells_found(file: Path) -> Counter[str]:
    """Real menus and footers around each placeholder, and under "pages" how many were tried."""
    found = Counter[str]()
    for page in islice(genrebench.read(file), 0, None, 3):
        tree = LexborHTMLParser(page.markup())
        if len(mains := tree.css("main")) != 1:
            continue
        found["pages"] += 1
        for placeholder in PLACEHOLDERS:
            mains[0].inner_html = placeholder
            shell = as_document(f"{tree.html}<script src=app.js></script>")
            found[placeholder] += defect_of(shell) == "script_shell"
    return found


def main() -> None:
    results = {name: measure(corpus(name)) for name in CORPORA}
    for name, result in results.items():
        rows = [(r.id, r.reason, "yes" if r.is_confirmed else "NO", r.excerpt) for r in result.rejections]
        print_table(
            ("page", "reason", "confirmed", "title | text"), sorted(rows, key=lambda row: row[1]), name
        )
    print_table(
        ("corpus", "pages", "rejected", "wrongly", "of good pages", "median µs a page"),
        [
            (name, r.pages, len(r.rejections), r.wrong, f"{r.wrong_share:.2%}", round(r.median_microseconds))
            for name, r in results.items()
        ],
        "Summary",
    )
    shells = shells_found(corpus("wcxb-dev"))
    title = f"Of {shells.pop('pages')} pages whose <main> was emptied"
    print_table(("placeholder", "rejected as shells"), shells.items(), title)


if __name__ == "__main__":
    main()
