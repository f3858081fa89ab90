import pytest

from genrebench.analyses.explain.annotation.coreference import find_chains
from genrebench.analyses.explain.annotation.events import find_events
from genrebench.analyses.explain.annotation.links import RELATIONS, TIME_OF_WRITING, find_links
from genrebench.analyses.explain.annotation.times import find_times

LINKS = [
    ("She locked the door before she left.", "locked", "BEFORE", "left"),
    ("She will leave.", "leave", "AFTER", "now"),
    ("She had hardly arrived when the bell rang.", "arrived", "IBEFORE", "rang"),
    ("He called as soon as he landed.", "called", "IAFTER", "landed"),
    ("They are building a bridge.", "building", "INCLUDES", "now"),
    ("They arrived on Monday.", "arrived", "IS_INCLUDED", "Monday"),
    ("The boy began to sing.", "began", "BEGINS", "sing"),
    ("She has worked here since 1990.", "worked", "BEGUN_BY", "1990"),
    ("They danced until the sun rose.", "danced", "ENDED_BY", "rose"),
    ("She finished reading the book.", "finished", "ENDS", "reading"),
    ("We walked for three hours.", "walked", "SIMULTANEOUS", "hours"),
    ("She did not leave.", "leave", "NONE", "now"),
    ("She might leave.", "leave", "VAGUE", "now"),
    ("I met the man who painted it.", "met", "UNKNOWN", "painted"),
    ("She sells houses.", "sells", "OVERLAP", "now"),
    ("She has been selling houses.", "selling", "BEFORE_OR_OVERLAP", "now"),
    ("You must leave.", "leave", "OVERLAP_OR_AFTER", "now"),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The boy began to sing.", {"began": "ASPECTUAL", "sing": "OCCURRENCE"}),
        (
            "She said that she saw the explosion.",
            {"said": "REPORTING", "saw": "PERCEPTION", "explosion": "OCCURRENCE"},
        ),
        (
            "He tried to leave because he wanted food.",
            {"tried": "I_ACTION", "leave": "OCCURRENCE", "wanted": "I_STATE"},
        ),
        ("The nation was sad.", {"sad": "STATE"}),
        ("We have to leave.", {"leave": "OCCURRENCE"}),
    ],
)
def test_events_have_their_classes(parse, text, expected):
    doc = parse(text)
    assert {doc[index].text: kind for index, kind in find_events(doc).items()} == expected


def test_times_have_their_types_and_ages_are_none(parse):
    doc = parse(
        "She is 40 years old. On Monday she left at 9:30 p.m. and walked for three hours. He runs every day."
    )
    assert [time.type for time in find_times(doc)] == ["DATE", "TIME", "DURATION", "SET"]


@pytest.mark.parametrize(("text", "source", "relation", "target"), LINKS)
def test_time_link(parse, text, source, relation, target):
    doc = parse(text)
    names = {token.i: token.text for token in doc} | {TIME_OF_WRITING: "now"}
    links = find_links(doc, find_events(doc), find_times(doc))
    assert (source, relation, target) in [
        (names[link.source], link.relation, names[link.target]) for link in links
    ]


def test_every_relation_has_an_example():
    assert sorted(relation for _, _, relation, _ in LINKS) == sorted(RELATIONS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The king met a woman. She gave him a ring. The ring lost its shine.",
            [["king", "him"], ["woman", "She"], ["ring", "ring", "its"]],
        ),
        ("Mary Smith arrived. Later Smith spoke.", [["Smith", "Smith"]]),
        ("A dog barked. A dog slept.", []),
        ("The king saw him.", []),
        ('I waited with my bag. "I lost my key," said Tom.', [["I", "my"], ["I", "my"]]),
    ],
)
def test_coreference(parse, text, expected):
    doc = parse(text)
    assert [[doc[head].text for head in chain] for chain in find_chains(doc)] == expected


def test_a_heading_ends_a_sentence_and_a_wrapped_line_does_not(parse):
    doc = parse("Our shop\nWe sell the tools that every gardener in this town\nneeds in spring.")
    assert [sentence.text for sentence in doc.sents] == [
        "Our shop",
        "We sell the tools that every gardener in this town needs in spring.",
    ]


def test_a_long_text_is_parsed_in_pieces_and_nothing_is_lost(parse):
    text = " ".join(["The administration acknowledged extraordinary misunderstandings."] * 400)
    doc = parse(text)
    assert doc.text == text
    assert len(list(doc.sents)) == 400


def test_annotators_beat_their_baselines_on_held_out_gold(parse, corpora):
    from benchmarks import annotators

    news, gum = annotators.load("timeml", "test"), annotators.load("gum-docs", "test")
    rows = [
        *annotators.event_rows(news),
        *annotators.time_rows(news),
        *annotators.link_rows(news),
        *annotators.coreference_rows(gum),
    ]
    assert [task for task, _, _, f1, baseline in rows if f1 <= baseline] == []


def test_coreference_scores_match_a_worked_example():
    from benchmarks.annotators import coreference_scores

    scores = coreference_scores([[[1, 2, 3], [4, 5, 6, 7]]], [[[1, 2], [3, 4], [6, 7, 8, 9]]])
    assert scores["MUC"][:2] == pytest.approx((2 / 5, 2 / 5))
    assert scores["B-cubed"][:2] == pytest.approx((4 / 8, (4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7))
    assert scores["CEAF-e"][:2] == pytest.approx((1.3 / 3, 1.3 / 2))
