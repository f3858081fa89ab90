"""Which languages a model labels."""

from collections import Counter

import pytest

import genrebench
from genrebench.core.page import Page
from genrebench.document.language import language_of

SPANISH = (
    "Términos y condiciones. El presente contrato regula el uso del sitio web. El usuario acepta que la "
    "empresa no será responsable de los daños derivados del uso del servicio. Los datos personales se "
    "tratarán conforme a la ley de protección de datos. Cualquier controversia se someterá a los tribunales."
)
GEORGIAN = "ეს არის გრძელი ქართული ტექსტი ამინდისა და მთების შესახებ ქვეყნის სამხრეთში. " * 6


@pytest.fixture(scope="module")
def texts(corpora):
    return list(genrebench.read(corpora / "text" / "registers.parquet"))


def test_a_long_text_always_has_a_language(texts):
    foreign = [page for page in texts if page.columns["language"] != "en" and len(page.text) > 400]
    found = [language_of(page.text) for page in foreign]
    assert "und" not in found
    same = Counter(
        code.replace("ms", "id") == page.columns["language"]
        for code, page in zip(found, foreign, strict=True)
    )
    assert same[True] / len(found) > 0.985


def test_much_text_in_no_known_language_is_foreign_and_little_is_not():
    runes = "ᚠᚢᚦᚨᚱᚲ ᚷᚹᚺᚾᛁ ᛃᛇᛈᛉᛊᛏ " * 30
    rows = list(
        genrebench.predict([Page("", text=runes), Page("", text="SKU 1234 x2 " * 9)], models="formats")
    )
    assert (rows[0]["language"], rows[0]["reason"]) == ("mis", "unknown_language")
    assert rows[1]["reason"] != "unknown_language"


def test_registers_labels_a_language_that_it_never_saw_if_the_subwords_bridge_to_it():
    spanish, georgian = genrebench.predict(
        [Page("", text=SPANISH), Page("", text=GEORGIAN)], models="registers"
    )
    assert (spanish["language"], spanish["best"]) == ("es", "IN")
    assert spanish["reason"] != "unknown_language"
    assert (georgian["language"], georgian["reason"]) == ("ka", "unknown_language")


@pytest.mark.parametrize(("by_genre", "labels_others"), [(True, True), (False, False)])
def test_a_model_labels_new_languages_only_if_it_did_well_on_those_left_out(texts, by_genre, labels_others):
    pages = [page for page in texts if page.labels in ({"IP", "ds"}, {"NA", "ne"})][::6]
    names = (min(page.labels) if by_genre else "ab"[len(page.text) % 2] for page in pages)
    model = genrebench.train([page.with_label(name) for page, name in zip(pages, names, strict=True)])
    assert ("es" in model.other_languages) == labels_others
