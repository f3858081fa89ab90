"""Time links, read off tenses, prepositions and connectives.

An event is linked to the time of writing, to the times and events that it governs, and, if it heads a
sentence, to the head of the next.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from genrebench.analyses.explain.annotation import lexicon
from genrebench.analyses.explain.annotation.times import Time

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

RELATIONS = (
    "BEFORE", "AFTER", "IBEFORE", "IAFTER", "INCLUDES", "IS_INCLUDED", "BEGINS", "BEGUN_BY", "ENDED_BY",
    "ENDS", "SIMULTANEOUS", "NONE", "VAGUE", "UNKNOWN", "OVERLAP", "BEFORE_OR_OVERLAP", "OVERLAP_OR_AFTER",
)  # fmt: skip
TIME_OF_WRITING = -1
FUTURE_MODALS = lexicon.words("will shall 'll ’ll wo")

_BY_CONNECTIVE = {
    "before": "BEFORE", "after": "AFTER", "following": "AFTER", "once": "IAFTER", "since": "BEGUN_BY",
    "until": "ENDED_BY", "till": "ENDED_BY", "during": "IS_INCLUDED", "while": "IS_INCLUDED",
    "when": "SIMULTANEOUS", "as": "SIMULTANEOUS", "because": "AFTER", "if": "VAGUE", "unless": "VAGUE",
}  # fmt: skip
_BY_PREPOSITION = _BY_CONNECTIVE | {
    "by": "BEFORE",
    "from": "BEGUN_BY",
    "through": "ENDED_BY",
    "to": "ENDED_BY",
}
_AT_ONCE = lexicon.words("just immediately right shortly soon directly")
_ONLY_JUST = lexicon.words("hardly scarcely barely sooner")
_TO_WRITING = {
    "pluperfect": "BEFORE", "past": "BEFORE", "perfect": "BEFORE", "lasting": "BEFORE_OR_OVERLAP",
    "progressive": "INCLUDES", "present": "OVERLAP", "modal": "OVERLAP_OR_AFTER", "future": "AFTER",
    "conditional": "VAGUE",
}  # fmt: skip
_ORDER_OF_TENSES = {
    "pluperfect": 0, "past": 1, "perfect": 1, "lasting": 2, "progressive": 2, "present": 2, "modal": 3,
    "conditional": 3, "future": 3,
}  # fmt: skip
_MOST_STEPS_TO_GOVERNOR = 4


class TemporalLink(NamedTuple):
    """`source` stands in `relation` to `target`. Both are token indices; a time is given by its head."""

    source: int
    target: int
    relation: str


def find_links(doc: "Doc", events: dict[int, str], times: list[Time]) -> list[TemporalLink]:
    return [
        *_to_time_of_writing(doc, events),
        *_to_times(events, times),
        *_within_sentences(doc, events),
        *_between_sentences(doc, events),
    ]


def tense_of(word: "Token") -> str | None:
    """The tense of the clause that a verb or predicative adjective heads, or None if it is not finite."""
    verb = word.head if word.dep_ == "acomp" else word
    helpers = _auxiliaries(verb)
    finite = helpers[0] if helpers else verb
    if finite.tag_ == "MD":
        if finite.lower_ in FUTURE_MODALS:
            return "future"
        return "modal" if finite.lower_ in ("can", "ca", "must", "should", "may") else "conditional"
    is_perfect = finite is not verb and finite.lemma_ in ("have", "'ve", "’ve")
    if finite.tag_ == "VBD":
        return "pluperfect" if is_perfect else "past"
    if finite.tag_ not in ("VBP", "VBZ"):
        return None
    if is_perfect:
        return "lasting" if verb.tag_ == "VBG" or verb.lemma_ == "be" else "perfect"
    return "progressive" if verb.tag_ == "VBG" else "present"


def _auxiliaries(verb: "Token") -> list["Token"]:
    """A conjunct without a tense of its own shares those of the verb before it."""
    while True:
        helpers = [child for child in verb.lefts if child.dep_ in ("aux", "auxpass")]
        if helpers or verb.dep_ != "conj" or verb.tag_ in ("VBD", "VBP", "VBZ"):
            return helpers
        verb = verb.head


def _to_time_of_writing(doc: "Doc", events: dict[int, str]) -> Iterator[TemporalLink]:
    for index, kind in events.items():
        tense = tense_of(doc[index])
        if tense is None:
            continue
        relation = _TO_WRITING[tense]
        if any(child.dep_ == "neg" for child in doc[index].children):
            relation = "NONE"  # what does not happen has no place in time
        elif tense == "present" and kind in ("STATE", "I_STATE"):
            relation = "INCLUDES"
        elif tense == "present" and kind == "REPORTING":
            relation = "BEFORE"
        yield TemporalLink(index, TIME_OF_WRITING, relation)


def _to_times(events: dict[int, str], times: list[Time]) -> Iterator[TemporalLink]:
    for time in times:
        head = time.span.root
        event = _governing_event(head, events)
        if event is None:
            continue
        usual = "SIMULTANEOUS" if time.type == "DURATION" else "IS_INCLUDED"
        yield TemporalLink(event.i, head.i, _signalled(head.head, _BY_PREPOSITION) or usual)


def _within_sentences(doc: "Doc", events: dict[int, str]) -> Iterator[TemporalLink]:
    for index in events:
        governor = _governing_event(doc[index], events)
        if governor is not None:
            yield TemporalLink(governor.i, index, _to_dependant(governor, doc[index], events[governor.i]))


def _between_sentences(doc: "Doc", events: dict[int, str]) -> Iterator[TemporalLink]:
    heads = [sentence.root for sentence in doc.sents if sentence.root.i in events]
    for first, second in pairwise(heads):
        kinds = {events[first.i], events[second.i]}
        usual = "BEFORE" if tense_of(first) == "past" and not kinds & {"STATE", "I_STATE"} else "VAGUE"
        yield TemporalLink(first.i, second.i, _by_tense(first, second) or usual)


def _governing_event(token: "Token", events: dict[int, str]) -> "Token | None":
    ancestors = zip(token.ancestors, range(_MOST_STEPS_TO_GOVERNOR), strict=False)
    return next((ancestor for ancestor, _ in ancestors if ancestor.i in events), None)


def _to_dependant(governor: "Token", event: "Token", kind: str) -> str:
    signals = [child for child in event.lefts if child.dep_ == "mark" or child.tag_ == "WRB"]
    is_sudden = any(signal.lower_ in ("when", "than", "before") for signal in signals)
    if is_sudden and any(child.lower_ in _ONLY_JUST for child in governor.children):
        return "IBEFORE"  # she had hardly left when it rang
    if event.dep_ in ("pobj", "pcomp"):
        signals.append(event.head)
    for signal in signals:
        if relation := _signalled(signal, _BY_CONNECTIVE):
            return relation
    if event.dep_ in ("xcomp", "ccomp", "dobj", "nsubj") and (
        relation := _to_argument(governor, event, kind)
    ):
        return relation
    if any(child.tag_ == "TO" for child in event.lefts):
        return "BEFORE"  # a purpose or an aim lies ahead
    if event.dep_ == "conj":
        return _by_tense(governor, event) or "BEFORE"
    if event.dep_ == "advcl" and event.tag_ == "VBG":
        return "SIMULTANEOUS"
    return _by_tense(governor, event) or "UNKNOWN"


def _to_argument(governor: "Token", event: "Token", kind: str) -> str | None:
    if kind == "ASPECTUAL":
        lemma = governor.lemma_.lower()
        return (
            "BEGINS" if lemma in lexicon.BEGINNING else "ENDS" if lemma in lexicon.ENDING else "IS_INCLUDED"
        )
    if kind == "PERCEPTION":
        return "SIMULTANEOUS"
    if kind == "REPORTING":
        order = _ORDER_OF_TENSES.get(tense_of(event) or "past", 1)
        return "AFTER" if order < 2 else "IS_INCLUDED" if order == 2 else "BEFORE"
    return None


def _signalled(signal: "Token", relations: dict[str, str]) -> str | None:
    relation = relations.get(signal.lower_)
    if signal.i and signal.nbor(-1).lower_ in _AT_ONCE:
        if signal.lower_ == "as":  # as soon as
            return "IAFTER"
        if relation in ("BEFORE", "AFTER"):
            return f"I{relation}"
    return relation


def _by_tense(first: "Token", second: "Token") -> str | None:
    one, other = (_ORDER_OF_TENSES.get(tense_of(word) or "") for word in (first, second))
    if one is None or other is None or one == other:
        return None
    return "BEFORE" if one < other else "AFTER"
