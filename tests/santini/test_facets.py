import pytest

from genrebench.document.tagger import tag
from genrebench.document.tokens import tokenize
from genrebench.encoders.santini.facets import FACETS, linguistic_facets
from genrebench.encoders.santini.patterns import Matcher

# A sentence with one instance of each facet that is counted by pattern.
EXAMPLES = {
    "past_tense": "She walked home.",
    "perfect_aspect": "They have never seen it.",
    "present_tense": "She walks home.",
    "place_adverbials": "They live abroad.",
    "time_adverbials": "He left yesterday.",
    "first_person_pronouns": "We left the US.",
    "second_person_pronouns": "Take your time.",
    "third_person_pronouns": "They left.",
    "pronoun_it": "It rained.",
    "demonstrative_pronouns": "This is the end of this book.",
    "indefinite_pronouns": "Nobody came.",
    "pro_verb_do": "I do not know why she did it.",
    "wh_questions": "Where did you go?",
    "nominalizations": "The investigation of the city ended.",
    "gerunds": "He left without paying.",
    "other_nouns": "The government bought a horse.",
    "agentless_passives": "The house was sold.",
    "by_passives": "The house was sold by her.",
    "be_as_main_verb": "She is a doctor.",
    "existential_there": "There is a cat over there.",
    "that_verb_complements": "She said that he left.",
    "that_adjective_complements": "I am glad that you came.",
    "wh_clauses": "I know what you want.",
    "infinitives": "I want to go to London.",
    "present_participial_clauses": "Taking his coat, he left.",
    "past_participial_clauses": "Built in a week, the house fell.",
    "past_participial_postmodifiers": "The report written by her is long.",
    "present_participial_postmodifiers": "The man standing there is tall.",
    "that_subject_relatives": "I want a car that is fast.",
    "that_object_relatives": "The dog that I saw ran.",
    "wh_subject_relatives": "The man who likes tea left.",
    "wh_object_relatives": "The man whom we saw left.",
    "pied_piping_relatives": "The way in which he spoke was odd.",
    "sentence_relatives": "He left, which was rude.",
    "causative_subordinators": "I left because it rained.",
    "concessive_subordinators": "I left although it rained.",
    "conditional_subordinators": "Call if it rains.",
    "other_subordinators": "Stay as long as you like.",
    "prepositions": "If it rains, sit in the car.",
    "attributive_adjectives": "The big horse is old.",
    "predicative_adjectives": "The big horse is old.",
    "adverbs": "He did not run quickly.",
    "conjuncts": "For example, he ran.",
    "downtoners": "He barely ran.",
    "hedges": "This kind of tea is more or less free.",
    "amplifiers": "It is extremely cold.",
    "emphatics": "I do believe it.",
    "discourse_particles": "Well, he sings well.",
    "demonstratives": "This is the end of this book.",
    "possibility_modals": "You may come in May.",
    "necessity_modals": "You must come.",
    "predictive_modals": "She'll come.",
    "public_verbs": "She denied the report.",
    "private_verbs": "She thought about it.",
    "suasive_verbs": "They begged him.",
    "seem_and_appear": "It seems fine.",
    "contractions": "John's dog isn't here.",
    "that_deletion": "I think he left.",
    "stranded_prepositions": "That is what I was thinking of.",
    "split_infinitives": "We want to really know.",
    "split_auxiliaries": "They have clearly shown it.",
    "phrasal_coordination": "We like cats and dogs.",
    "clausal_coordination": "It rained, and we left.",
    "synthetic_negation": "No answer came.",
    "analytic_negation": "He didn't come.",
    "activity_verbs": "She bought a play.",
    "communication_verbs": "She told him.",
    "mental_verbs": "She loves him.",
    "causative_verbs": "It caused a fire.",
    "occurrence_verbs": "It occurred twice.",
    "existence_verbs": "It contains salt.",
    "aspectual_verbs": "The rain stopped.",
    "progressive_aspect": "She is running.",
    "phrasal_verbs": "She picked it up.",
    "comparatives": "This one is bigger.",
    "superlatives": "This is the biggest one.",
    "proper_nouns": "We went to Paris.",
    "numerals": "We have 3 cats.",
    "noun_sequences": "The car door fell off.",
    "imperatives": "Please close the door.",
    "yes_no_questions": "Did you see it?",
    "exclamations": "What a day!",
}
MEASURES = {
    "type_token_ratio": 6 / 7,
    "word_length": 24 / 7,
    "sentence_length": 7 / 2,
    "verbless_sentences": 1 / 2,
}


def facets_of(text):
    tokens = tokenize(text)
    return dict(zip(FACETS, linguistic_facets(tokens, tag(tokens)), strict=True))


def test_all_86_facets_are_tested():
    assert (*EXAMPLES, *MEASURES) == FACETS and len(FACETS) == 86


@pytest.mark.parametrize("facet", EXAMPLES)
def test_facet_counts_its_example(facet):
    assert facets_of(EXAMPLES[facet])[facet] == pytest.approx(1000 / len(tokenize(EXAMPLES[facet])))
    assert facets_of("Hello.")[facet] == 0


def test_measures():
    found = facets_of("The cat sat down. The red house.")
    assert {name: found[name] for name in MEASURES} == pytest.approx(MEASURES)


def test_a_pattern_stays_in_its_sentence_and_counts_once_at_a_place():
    groups = [["a b"], ["a x? b", "b"], ["# b"], ["a !b"], ["a !b !a"]]
    tokens = tokenize("a b a\nb a x b", may_be_wrapped=False)
    assert Matcher(groups, {}, {}).count(tokens, tag(tokens)).tolist() == [1, 3, 1, 2, 1]
