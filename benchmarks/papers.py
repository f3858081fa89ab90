"""Each analysis paper's headline beside ours: python -m benchmarks.papers [core] [explain] [keygrams]"""

import sys
from importlib import import_module
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

import genrebench
from benchmarks.corpora import corpus
from genrebench.analyses.keygrams.deletion import KEY, MAIN_AMOUNT, RANDOM
from genrebench.cli.output import print_table
from genrebench.core.errors import suggest

Row = tuple[str, str, str, str]


def texts_of(name: str, column: str, *values: str) -> pa.Table:
    """Raw text alone: the corpora's own tokens and tags are not used."""
    return pq.read_table(
        corpus(name), columns=["id", "label", "group", "text"], filters=[(column, "in", values)]
    )


def core_rows() -> list[Row]:
    a, b, d = (texts_of("core-genres", "set", name) for name in "ABD")
    with TemporaryDirectory() as folder:
        to_b, to_d = (genrebench.analyze_core(a, folder, test) for test in (b, d))
    by_length = {(scored.pair, scored.words): f"{scored.accuracy:.1%}" for scored in to_b.by_length}
    best = " + ".join(to_b.best_pair)
    for_bnc = "core-genres A (Brown, Switchboard) for the BNC"
    rows = [
        ("pair chosen inside each fold", "", f"{to_b.accuracy:.1%}", for_bnc),
        (f"best pair ({best})", "92.5%", f"{to_b.pairs[0].accuracy:.1%}", for_bnc),
        ("AWL + TTR", "91.6%", by_length[("AWL", "TTR"), None], for_bnc),
        ("NR + PR, first 50 words", "61.8%", by_length[("NR", "PR"), 50], for_bnc),
        ("AWL + TTR, first 50 words", "62.8%", by_length[("AWL", "TTR"), 50], for_bnc),
    ]
    for result, name in (to_b, "B (GUM)"), (to_d, "D (CABNC, FTD)"):
        rows.append(
            ("transfer, best pair", "83.5%", f"{result.transfer.accuracy:.1%}", f"core-genres {name} for LOB")
        )
    return rows


def explain_rows() -> list[Row]:
    return import_module("benchmarks.paper_explain").headline_rows()


def keygrams_rows() -> list[Row]:
    texts = texts_of("chinese-registers", "label", "novel", "news", "academic")
    with TemporaryDirectory() as folder:
        result = genrebench.analyze_keygrams(texts, folder, compare=False)
    stand_in = "chinese-registers (LCMC) for novels, Sogou news and textbooks"
    rows = [(f"sentences, {name}", "", f"{s.accuracy:.1%}", stand_in) for name, s in result.scores.items()]
    for name, lead in result.leads.items():
        ours = "{:+.1%} ({:+.1%} to {:+.1%})".format(lead.gain, *lead.interval)
        rows.append((f"lead over {name}", "significantly higher", ours, stand_in))
    for deletion in result.deletions:
        if deletion.per_genre_and_n == MAIN_AMOUNT and deletion.deleted in (KEY, RANDOM):
            rows.append((f"without {deletion.deleted}", "not tried", f"{deletion.network:.1%}", stand_in))
    return rows


PAPERS = {
    "core": ("Lijffijt and Nevalainen", core_rows),
    "explain": ("Vicente et al.", explain_rows),
    "keygrams": ("the attentive n-gram network", keygrams_rows),
}


def main(names: list[str]) -> None:
    for name in set(names) - set(PAPERS):
        sys.exit(f"There is no analysis '{name}'; {suggest(name, PAPERS)}")
    for name in names or PAPERS:
        paper, rows = PAPERS[name]
        print_table(("measure", "paper", "ours", "corpus"), rows(), f"analyze {name}: {paper}")


if __name__ == "__main__":
    main(sys.argv[1:])
