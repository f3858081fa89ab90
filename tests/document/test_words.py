import pytest

import genrebench
from genrebench.document.outline import END, START
from genrebench.document.words import KEY, unicode_alphabet, words_of


def spelt(text):
    return [text.encode()[word[START] : word[END]].decode() for word in words_of(text, unicode_alphabet())]


def keys(text):
    return words_of(text, unicode_alphabet())[:, KEY].tolist()


@pytest.mark.parametrize(
    ("first", "second"),
    [("Über", "über"), ("МОСКВА", "москва"), ("ΟΔΟΣ", "οδος"), ("İzmir", "izmir"), ("it’s ٣٤", "it's 12")],
)
def test_case_quotes_and_digits_are_folded_in_any_script(first, second):
    assert keys(first) == keys(second)


def test_different_words_and_signs_have_different_keys():
    assert len(set(keys("über uber öber 茶 水 😀 🙁 € £"))) == 9


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Größe: 42cm, addToCart", "Größe : 42 cm , add To Cart"),
        ("ชาเขียวร้อน", "ชา เขี ย ว ร้ อ น"),
        ("今日はtea。", "今 日 は tea 。"),
        ("दाल बनाएँ।", "दाल बनाएँ ।"),
        ("공지 사항", "공지 사항"),
    ],
)
def test_words(text, words):
    assert spelt(text) == words.split()


def test_thai_genres_are_told_apart_by_words_inside_unseen_sentences():
    shop, diary = "ราคา ส่งฟรี สินค้า ตะกร้า ลดราคา".split(), "วันนี้ ฉัน เดินเล่น รู้สึก เมื่อวาน".split()

    def texts(words, step):
        return [
            genrebench.Page("", text="".join(words[(n + k * step) % 5] for k in range(3))) for n in range(5)
        ]

    view = genrebench.HashedView("text").fit([])
    known, fresh = (view.transform(texts(shop, step) + texts(diary, step)) for step in (1, 2))
    assert ((fresh @ known.T).toarray().argmax(axis=1) // 5).tolist() == [0] * 5 + [1] * 5
