"""Score the rule-based annotators of `analyze explain` against people's annotation.

    python -m benchmarks.annotators [--split train]

The rules were developed on the train splits of `timeml` and `gum-docs`, and are scored on the test splits.
"""

import argparse
from collections import Counter, defaultdict

import numpy as np
import pyarrow.parquet as pq
from scipy.optimize import linear_sum_assignment
from scipy.stats import spearmanr

from benchmarks.corpora import corpus
from genrebench.analyses.explain.annotation.coreference import find_chains, pronoun_of
from genrebench.analyses.explain.annotation.events import find_events
from genrebench.analyses.explain.annotation.links import TIME_OF_WRITING, find_links
from genrebench.analyses.explain.annotation.parser import parse_english, require_spacy
from genrebench.analyses.explain.annotation.times import find_times
from genrebench.analyses.explain.features import chain_features
from genrebench.cli.output import print_table
from genrebench.core.progress import track

HEADERS = ("task", "precision", "recall", "F1", "baseline F1")

_OPPOSITES = {
    "BEFORE": "AFTER", "IBEFORE": "IAFTER", "INCLUDES": "IS_INCLUDED", "BEGINS": "BEGUN_BY",
    "ENDS": "ENDED_BY",
}  # fmt: skip
_INVERSE = _OPPOSITES | {second: first for first, second in _OPPOSITES.items()}
_MERGED = {"IDENTITY": "SIMULTANEOUS", "DURING": "SIMULTANEOUS"}


class Annotated:
    """A corpus row and its parse, which has the same characters but for white space."""

    def __init__(self, row, doc):
        self.row, self.doc = row, doc
        self._visible_before = np.cumsum([0, *(not character.isspace() for character in row["text"])])
        self._token_at = [token.i for token in doc for character in token.text if not character.isspace()]

    def span(self, start, end):
        first, last = self._visible_before[start], self._visible_before[end] - 1
        return self.doc[self._token_at[first] : self._token_at[last] + 1]


def load(name, split):
    rows = pq.read_table(corpus(name), filters=[("split", "=", split)]).to_pylist()
    return [Annotated(row, parse_english(row["text"])) for row in track(rows, f"Parsing {name}")]


def overlap(found, gold):
    """Precision, recall and F1 of one set against another."""
    return with_f1(len(found & gold) / max(len(found), 1), len(found & gold) / len(gold))


def with_f1(precision, recall):
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def event_rows(texts):
    """The baseline calls every verb an occurrence."""
    gold, found, verbs = set(), set(), set()
    for number, text in enumerate(texts):
        gold |= {((number, text.span(e["start"], e["end"]).root.i), e["class"]) for e in text.row["events"]}
        found |= {((number, index), kind) for index, kind in find_events(text.doc).items()}
        verbs |= {((number, token.i), "OCCURRENCE") for token in text.doc if token.pos_ == "VERB"}
    return _found_and_typed("events", gold, found, verbs)


def time_rows(texts):
    """A time is found if it overlaps a true one. The baseline is spaCy's dates and times as they come."""
    gold, found, entities = set(), set(), set()
    for number, text in enumerate(texts):
        spans = [(text.span(time["start"], time["end"]), time["type"]) for time in text.row["timexes"]]
        starts = {token.i: span.start for span, _ in spans for token in span}
        plain = [(entity, entity.label_) for entity in text.doc.ents if entity.label_ in ("DATE", "TIME")]
        for times, places in ((spans, gold), (find_times(text.doc), found), (plain, entities)):
            for span, kind in times:
                place = next((starts[token.i] for token in span if token.i in starts), span.start)
                places.add(((number, place), kind))
    return _found_and_typed("time expressions", gold, found, entities)


def _found_and_typed(task, gold, found, baseline):
    places = [{place for place, _ in items} for items in (gold, found, baseline)]
    return [
        (f"{task}, found", *overlap(places[1], places[0]), overlap(places[2], places[0])[2]),
        (f"{task}, found and classed", *overlap(found, gold), overlap(baseline, gold)[2]),
    ]


def link_rows(texts):
    """From raw text, with no inference over links. The baseline calls each of our links BEFORE."""
    gold, found = {}, {}
    for number, text in enumerate(texts):
        times = find_times(text.doc)
        heads = {token.i: time.span.root.i for time in times for token in time.span}
        nodes = {text.row["dct_id"]: TIME_OF_WRITING}
        for item in (*text.row["events"], *text.row["timexes"]):
            head = text.span(item["start"], item["end"]).root.i
            nodes[item["id"]] = heads.get(head, head)
        for link in text.row["tlinks"]:
            if link["source"] in nodes and link["target"] in nodes:
                relation = _MERGED.get(link["rel"], link["rel"])
                gold[number, nodes[link["source"]], nodes[link["target"]]] = relation
        for source, target, relation in find_links(text.doc, find_events(text.doc), times):
            found[number, source, target] = relation
    gold_links, links, constant = map(_in_text_order, (gold, found, dict.fromkeys(found, "BEFORE")))
    # Gold links are sparse: a pair without one is unjudged, not wrong.
    judged = {pair for pair, _ in gold_links}
    links, constant = ({link for link in some if link[0] in judged} for some in (links, constant))
    return [
        (
            "time links, of pairs that people linked",
            *overlap(links, gold_links),
            overlap(constant, gold_links)[2],
        )
    ]


def _in_text_order(links):
    return {
        ((number, source, target), relation)
        if source < target
        else ((number, target, source), _INVERSE.get(relation, relation))
        for (number, source, target), relation in links.items()
    }


def gold_chains(text):
    """Chains as head tokens. Where mentions share a head, the shortest has it."""
    mentions = [
        (end - start, start, end, n) for n, chain in enumerate(text.row["chains"]) for start, end in chain
    ]
    chain_of = {text.span(start, end).root.i: n for _, start, end, n in sorted(mentions, reverse=True)}
    return _grouped(chain_of)


def same_word_chains(doc):
    """The baseline: a noun or pronoun refers to what the same word did."""
    heads = {phrase.root for phrase in doc.noun_chunks} | set(filter(pronoun_of, doc))
    return _grouped({token.i: pronoun_of(token) or token.lower_ for token in heads})


def _grouped(chain_of):
    chains = defaultdict(list)
    for head in sorted(chain_of):
        chains[chain_of[head]].append(head)
    return [chain for chain in chains.values() if len(chain) > 1]


def coreference_scores(gold, found):
    """MUC, B³ and CEAF-e over documents, each given as its chains."""
    sums = defaultdict(lambda: np.zeros(4))  # right and total for precision, then for recall
    for key, response in zip(gold, found, strict=True):
        sizes, key_sizes = (np.array([len(chain) for chain in chains]) for chains in (response, key))
        row_of = {head: row for row, chain in enumerate(response) for head in chain}
        shared = np.zeros((len(response), len(key)))
        for column, chain in enumerate(key):
            for row, count in Counter(row_of[head] for head in chain if head in row_of).items():
                shared[row, column] = count
        links, squares = (shared - 1).clip(0).sum(), shared**2
        likeness = 2 * shared / np.add.outer(sizes, key_sizes)
        aligned = likeness[linear_sum_assignment(likeness, maximize=True)].sum()
        sums["MUC"] += links, (sizes - 1).sum(), links, (key_sizes - 1).sum()
        sums["B-cubed"] += (
            (squares.T / sizes).sum(),
            sizes.sum(),
            (squares / key_sizes).sum(),
            key_sizes.sum(),
        )
        sums["CEAF-e"] += aligned, len(response), aligned, len(key)
    return {name: with_f1(float(a / b), float(c / d)) for name, (a, b, c, d) in sums.items()}


def coreference_rows(texts):
    gold = [gold_chains(text) for text in texts]
    ours = coreference_scores(gold, [find_chains(text.doc) for text in texts])
    baseline = coreference_scores(gold, [same_word_chains(text.doc) for text in texts])
    return [(f"coreference, {name}", *ours[name], baseline[name][2]) for name in ours]


def chain_feature_rows(texts):
    """Whether the features put documents in the order that the true chains do."""
    gold = [chain_features(gold_chains(text)) for text in texts]
    ours = [chain_features(find_chains(text.doc)) for text in texts]
    return [
        (name, float(spearmanr([row[name] for row in gold], [row[name] for row in ours]).statistic))
        for name in gold[0]
    ]


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--split", default="test", choices=["train", "test"])
    split = options.parse_args().split
    require_spacy()
    news, gum = load("timeml", split), load("gum-docs", split)
    rows = [*event_rows(news), *time_rows(news), *link_rows(news)]
    print_table(HEADERS, rows, f"timeml, {len(news)} {split} documents")
    print_table(HEADERS, coreference_rows(gum), f"gum-docs, {len(gum)} {split} documents")
    print_table(("feature", "rank correlation"), chain_feature_rows(gum), "Our chains against the true ones")


if __name__ == "__main__":
    main()
