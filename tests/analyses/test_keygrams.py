import csv
import json

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import genrebench
from benchmarks.papers import texts_of
from genrebench.analyses.corpus import Corpus
from genrebench.analyses.keygrams import deletion
from genrebench.analyses.keygrams.profiles import describe, herdan_ttr, syllables
from genrebench.analyses.keygrams.ranking import log_likelihood, rank
from genrebench.analyses.keygrams.sentences import sample, sentences_of
from genrebench.analyses.keygrams.tagging import tagged_text
from genrebench.core.errors import InputError, UnreadablePage
from genrebench.core.page import Page
from genrebench.document.document import parse
from genrebench.io.tables import write_rows
from tests.analyses.made_up_texts import CUES, cued_pages
from tests.commands import run_python


@pytest.fixture(scope="module")
def validation():
    pytest.importorskip("optax")
    from genrebench.analyses.keygrams import validation

    return validation


def tagged(text):
    return tagged_text(parse(Page("a", text=text)))


def sentences_in(pages):
    genres = sorted({page.label for page in pages})
    return sentences_of(Corpus("sample", genres, pages, [tagged(page.text) for page in pages], {}))


def labelled(**texts):
    return sentences_in([Page(f"{g}{i}", text=t, label=g) for g in texts for i, t in enumerate(texts[g])])


def test_chinese_is_segmented_into_sentences_and_tagged_words():
    text = tagged("他说：“我喜欢音乐。”\n１９９０年经济增长！")
    assert text["forms"] == [
        "他",
        "说",
        "：",
        "“",
        "我",
        "喜欢",
        "音乐",
        "。",
        "”",
        "1990",
        "年",
        "经济",
        "增长",
        "！",
    ]
    assert text["lengths"] == [9, 5]
    assert text["classes"][4:8] == ["pronoun", "verb", "noun", "punctuation"]


def test_english_keeps_its_spacing_and_endless_sentences_are_cut():
    text = tagged("She doesn't like dogs, I think.")
    assert "".join(text["forms"]) == "She doesn't like dogs, I think."
    assert text["classes"][:2] == ["pronoun", "verb"]
    assert tagged("word " * 300)["lengths"] == [128, 128, 44]


def test_japanese_is_not_taken_for_chinese():
    with pytest.raises(UnreadablePage, match="cannot be segmented"):
        tagged("私は昨日、東京の図書館で面白い本を読みました。とても楽しかったです。" * 5)


def test_ngrams_stay_inside_sentences_and_ignore_case():
    sentences = labelled(a=["Red fox, red fox.\nRed hen"])
    places, keys = sentences.ngrams(2, words_only=True)
    assert [sentences.written(place, place + 2) for place in places] == ["Red fox", "red fox", "Red hen"]
    assert keys[0] == keys[1] != keys[2]


def test_sampling_thins_long_texts_first_and_can_balance():
    sentences = labelled(a=["One line.\n" * 50, "One line.\n" * 3], b=["One line.\n" * 9])
    assert np.bincount(sample(sentences, 13, False, 0).texts).tolist() == [5, 3, 5]
    assert np.bincount(sample(sentences, 1000, True, 0).labels).tolist() == [9, 9]


def test_log_likelihood_is_dunnings_on_the_ngram_cells():
    uses = np.array([[30, 5], [99_970, 199_995]])
    full = chi2_contingency(uses, correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood(uses)[0] == pytest.approx([full, -full], rel=1e-3)


def test_a_key_ngram_belongs_to_a_genre_that_really_uses_it():
    sentences = labelled(
        news=["The economy grew.\n" * 30, "The economy grew.\n" * 30 + "The Smith grew.\n" * 9],
        novel=["The economy wept.\n" * 3 + "The girl wept.\n" * 40] * 2,
    )
    words = np.array(sentences.lexicon.words)[sentences.words]
    in_novel = sentences.labels[sentences.sentence_of] == 1
    ranking = rank(sentences, 1, np.where(np.isin(words, ["economy", "smith"]), 2.0 + in_novel, 0.5))
    news, novel = ranking.key_ngrams()
    assert (len(news), len(novel)) == (1, 0)
    entry = describe(sentences, ranking, 0, news[0], 1)
    assert (entry.ngram, entry.importance, entry.uses, entry.uses_elsewhere) == ("economy", 2, 60, 6)
    assert entry.examples[0][1:] == ("The ", "economy", " grew.")


def test_random_ngrams_are_others_of_like_frequency():
    uses = np.repeat([5, 20, 300], 10)
    rows = np.array([0, 10, 11, 20])
    others = deletion.of_like_frequency(rows, uses, np.random.default_rng(0))
    assert sorted(uses[others]) == [5, 20, 20, 300]
    assert len({*rows, *others}) == 8


def test_herdan_ttr_compares_samples_of_one_size():
    ratios = herdan_ttr(labelled(poor=["go on " * 50], rich=["one two three four five six seven eight."]), 0)
    assert ratios == pytest.approx({"poor": 1 / 3, "rich": 1})


def test_syllables():
    assert [syllables(word) for word in ("经济", "社会主义制度", "1990")] == ["2", "5 or more", "other"]
    assert "".join(map(syllables, ("the", "make", "table", "walked", "wanted", "Economy"))) == "112124"


def test_the_network_is_seeded_and_shares_out_its_attention_at_every_length(validation):
    sentences = labelled(
        a=["Go.\nThe cat sat on the old mat today."] * 2, b=["A dog ran. " + "far " * 60] * 2
    )
    sizes = (1, 6)
    scores, attention = validation.fit(sentences, sizes, 1, seed=0).read(sentences)
    assert np.exp(scores).sum(axis=1) == pytest.approx(1, abs=1e-5)
    for n in sizes:
        totals = np.bincount(sentences.sentence_of, attention[n])
        assert totals == pytest.approx((sentences.lengths - n + 1).clip(0), rel=1e-4)
    assert (validation.fit(sentences, sizes, 1, seed=0).read(sentences)[0] == scores).all()
    assert (validation.fit(sentences, sizes, 1, seed=1).read(sentences)[0] != scores).any()


def test_the_command_finds_planted_words_and_deleting_them_hurts(validation, cli, tmp_path):
    rows = [
        {"id": p.id, "label": p.label, "group": i % 3, "text": p.text} for i, p in enumerate(cued_pages())
    ]
    write_rows(tmp_path / "texts.jsonl", rows)
    out = tmp_path / "out"
    printed = cli("analyze", "keygrams", tmp_path / "texts.jsonl", "-o", out, "--no-compare", "--json").stdout
    result = json.loads((out / "result.json").read_text("utf-8"))
    assert json.loads(printed)["accuracy"] == result["accuracy"] > 0.95
    assert {genre: sorted(found["1"]) for genre, found in result["key_ngrams"].items()} == CUES
    after = {row["deleted"]: row["network"] for row in result["deletions"]}
    assert after[deletion.KEY] < 0.45
    assert after[deletion.RANDOM] > 0.9
    examples = csv.DictReader((out / "examples.csv").read_text("utf-8").splitlines())
    texts = {row["id"]: row["text"] for row in rows}
    assert {row["before"] + row["ngram"] + row["after"] in texts[row["id"]] for row in examples} == {True}
    assert "Map of key 2-grams" in (out / "report.html").read_text("utf-8")


def test_a_corpus_too_small_for_any_key_ngram_still_gets_a_report(validation, tmp_path, monkeypatch):
    monkeypatch.setattr(validation, "COMPARED_SIZES", [(1,)])
    monkeypatch.setattr(
        "genrebench.analyses.keygrams.network.STEPS_PER_ROUND", 2
    )  # there is nothing to learn
    pages = [Page(f"{g}{i}", text="Hello", label=g) for g in "ab" for i in range(3)]
    result = genrebench.analyze_keygrams(pages, tmp_path, ngrams=[3])
    assert list(result.by_ngrams) == ["words", "3-grams"]
    assert result.key_ngrams == {"a": {3: []}, "b": {3: []}}
    assert "not clearly better than guessing" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("ngrams", [[], [0], [1, 7]])
def test_lengths_outside_one_to_six_are_refused(tmp_path, ngrams):
    with pytest.raises(InputError, match="from 1 to 6"):
        genrebench.analyze_keygrams(cued_pages(), tmp_path, ngrams=ngrams)


def test_without_the_extra_the_command_says_how_to_install_it(tmp_path):
    script = "import sys; sys.modules['jax'] = None; from genrebench.cli import main; main()"
    done = run_python("-c", script, "analyze", "keygrams", "texts.csv", "-o", tmp_path)
    assert done.returncode == 1
    assert 'pip install ".[keygrams]"' in done.stderr


def test_accuracy_and_key_words_on_chinese_registers(validation, corpora):
    rows = texts_of("chinese-registers", "label", "novel", "news", "academic").to_pylist()
    sentences = sentences_in([Page(row["id"], text=row["text"], label=row["label"]) for row in rows])
    in_test = sentences.groups % 5 == 0
    training, held_out = (sentences.take(np.flatnonzero(side)) for side in (~in_test, in_test))
    network = validation.fit(training, (1, 2), 12, seed=0)
    rankings = validation.rankings_of(network, training)
    rests = {None: held_out, **dict(deletion.thinned(held_out, rankings, deletion.MAIN_AMOUNT, seed=0))}
    accuracies = {kind: (network.predict(rest) == rest.labels).mean() for kind, rest in rests.items()}
    assert accuracies[None] > 0.8
    assert accuracies[deletion.KEY] < accuracies[deletion.RANDOM] - 0.02
