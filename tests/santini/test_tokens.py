import textwrap

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.tagger import accuracy
from genrebench.core.page import Page
from genrebench.document.document import as_document, parse
from genrebench.document.keys import KeyIndex, word_keys
from genrebench.document.tagger import POS_TAGS, WEIGHTS_FILE, tag
from genrebench.document.tokens import Tokens, tokenize


def sentences(tokens):
    return [" ".join(tokens.words[part]) for part in tokens.sentences()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't think it's John’s; we cannot.", "I do n't think it 's John ’s ; we can not ."),
        ("A well-known e-mail (a.b@c.example).", "A well - known e-mail ( a.b@c.example ) ."),
        ("See http://x.example/a?b=1, now!!", "See http://x.example/a?b=1 , now !!"),
        ("$1,200.50 or 3.5% at 10:30 in the U.S. :)", "$ 1,200.50 or 3.5 % at 10:30 in the U.S. :)"),
        ("😀 naïve Привет", "😀 naïve Привет"),
    ],
)
def test_tokens_follow_the_treebank(text, expected):
    assert tokenize(text).words == expected.split()


def test_sentences():
    text = 'Mr. J. Smith left. "Why?" she asked. "Go." He sold pens, etc. The end... or not'
    assert sentences(tokenize(text)) == [
        "Mr. J. Smith left .",
        '" Why ? " she asked .',
        '" Go . "',
        "He sold pens , etc.",
        "The end ... or not",
    ]


def test_a_block_ends_a_sentence_in_markup_however_even_the_lines():
    line = "a line of the menu that is as long as all the others"
    assert sentences(as_document(f"<li>{line}" * 8).tokens) == [line] * 8


@pytest.mark.parametrize("width", [40, 72, 120])
def test_wrapping_plain_text_changes_no_sentence(width):
    paragraph = (
        "The committee met in London on Monday, and Anna said that nothing at all had been decided. " * 9
    )
    plain, wrapped = (f"A heading\n\n{body}" for body in (paragraph, textwrap.fill(paragraph, width)))
    found = sentences(parse(Page("", text=wrapped)).tokens)
    assert found == sentences(tokenize(plain))
    assert found[0] == "A heading" and len(found) == 10


def test_lines_of_a_transcript_stay_apart():
    turns = ["yeah", "so we went down to the shop and it was shut again", "oh", "was it", "mm", "it was"] * 3
    assert sentences(tokenize("\n".join(turns))) == turns


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*"aAn1.'’:-@/)\"!\n 😀İ", "http:", "www.", "n't", "Mr", "dont", "\ud800"])).map(
        "".join
    )
)
def test_every_visible_character_is_in_one_token(text):
    tokens = tokenize(text)
    assert "".join(tokens.words) == "".join(text.split()) and all(tokens.words)
    assert sum(len(tokens.words[part]) for part in tokens.sentences()) == len(tokens) == len(tag(tokens))


@pytest.mark.parametrize("unit", ["a", "a.", ".", "a@", "'", "www.", "http:)", "\n", "e-", '." '])
def test_a_million_repeats_do_not_stall(unit):
    tokens = tokenize(unit * 1_000_000)
    assert (tokens.ends - tokens.starts).sum() == len(unit.strip()) * 1_000_000


def test_words_are_found_whatever_their_case_or_quotes():
    index = KeyIndex(word_keys(["été", "n't"]))
    assert index.find(tokenize("ÉTÉ isn’t").keys).tolist() == [0, -1, 1]


def test_tagger_uses_context():
    tags = tag(tokenize("They can book a flight. She read the book."))
    assert " ".join(POS_TAGS[code] for code in tags) == "PRP MD VB DT NN . PRP VBD DT NN ."
    assert tags.dtype == np.uint8 and len(tag(Tokens.from_sentences([]))) == 0
    assert WEIGHTS_FILE.path.stat().st_size < 3_000_000


@pytest.mark.parametrize(("treebank", "floor"), [("ud-ewt", 0.95), ("ud-gum", 0.945)])
def test_tagger_accuracy(corpora, treebank, floor):
    assert accuracy(treebank) >= floor


def test_tokens_match_the_treebanks(corpora):
    found = gold = shared = 0
    for row in pq.read_table(
        corpora / "text" / "ud-ewt.parquet", filters=[("split", "=", "test")]
    ).to_pylist():
        tokens = tokenize(row["text"])
        spans = set(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))
        shared += len(spans & set(zip(row["token_start"], row["token_end"], strict=True)))
        found, gold = found + len(spans), gold + len(row["tokens"])
    assert 2 * shared / (found + gold) >= 0.98
