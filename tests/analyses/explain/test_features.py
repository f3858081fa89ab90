import math

import pytest

from genrebench.analyses.explain.catalogue import FEATURES, GROUPS, NAMES
from genrebench.analyses.explain.features import COLUMNS, chain_features, measure
from tests.analyses.explain.test_annotation import LINKS

RICH_TEXT = """
In Paris, Mary Smith said that she saw the French president. However, he tried to hide, and he wanted food!
What he wrote was eaten by rats (two of them). "Who knows when it opens?" she asked.
The Royal Society for the Protection of Birds hired her. She left Google to see New South Wales.
She met John Ronald Reuel Tolkien.
Martin Luther King runs every day at 9:30 p.m. and is happy. There is a problem, and he has solved it.
"""


def test_the_catalogue_follows_table_10():
    assert len(set(NAMES)) == len(NAMES) == 153
    numbered = {
        1: "c_events", 14: "c_nsubj", 21: "E_c_events", 41: "c_tlinks", 59: "wordsXsent", 73: "chain_amount",
        83: "predominant_pers_pron", 93: "NE", 112: "numbers", 122: "vform_future", 142: "DiscM",
        153: "word_length_min_7",
    }  # fmt: skip
    assert {number: NAMES[number - 1] for number in numbered} == numbered
    assert len(GROUPS) == 13
    assert (len(GROUPS["derived"]), len(GROUPS["derived + structural"])) == (34, 17)  # as the paper counts


def test_no_feature_is_a_constant(parse):
    rich = measure(parse(" ".join([RICH_TEXT, *(text for text, *_ in LINKS)])))
    assert [name for name in NAMES if not rich[name]] == []


def test_features_of_a_text_counted_by_eye(parse):
    values = measure(
        parse('In London, I bought two red hats. "Do you like them?" I asked. Mary will wear one!')
    )
    expected = {
        "words": 17, "wordsXsent": 17 / 4, "pers_pronouns_1P": 2, "E_1P_prop": 0.5, "pers_pronouns_2P": 1,
        "pers_pronouns_3P": 1, "predominant_pers_pron": 1, "vform_past": 2, "vform_future": 1,
        "predominant_time": 1, "c_dobj": 3, "B-LOC": 1, "B-PER": 1, "NER_NP": 1, "numbers": 2, "synsetAdj": 1,
        "quotation_marks": 2, "E_quotation_marks": 1, "sent_exclamative": 1, "sent_interrogative_prop": 0.25,
        "c_commas": 1, "intr_ph": 1, "intr_with_PN_NER": 1, "intr_with_adverb": 0, "word_length_1": 2,
        "chain_amount": 2,
    }  # fmt: skip
    assert {name: values[name] for name in expected} == pytest.approx(expected)


def test_counts_double_with_the_text_and_ratios_stay(parse):
    sentence = "Yesterday, the old farmer sold three cows to Mary Smith. "
    once, twice = measure(parse(sentence)), measure(parse(sentence * 2))
    for feature in FEATURES:
        if not any(word in feature.name for word in ("chain", "concentration", "uniq", "tlinks", "BEFORE")):
            assert twice[feature.name] == pytest.approx(once[feature.name] * (1 + feature.is_count)), feature


def test_chain_features():
    assert chain_features([[0, 4, 9], [3, 4]]) == pytest.approx(
        {
            "chain_amount": 2,
            "mean_chain_len": 2.5,
            "chain_spread_mean": 5,
            "maximal_len_chains_amount": 1,
            "entity_concentration_mean": (3 / 10 + 2 / 2) / 2,
        }
    )


@pytest.mark.parametrize("text", ["...", "when", "(", "as", "\u200b", "你好", "every day", '"'])
def test_odd_texts_give_finite_values(parse, text):
    values = measure(parse(text))
    assert tuple(values) == COLUMNS
    assert all(math.isfinite(value) and value >= 0 for value in values.values())
