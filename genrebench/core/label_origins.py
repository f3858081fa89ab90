"""Where a label comes from, and how cards and reports say so."""

from collections import Counter
from collections.abc import Iterable, Mapping

from genrebench.core.page import Page

SOURCE = "source"  # objective evidence, such as the portal that lists the page
PERSON = "person"
MODEL = "model"  # a language model's answer, or another model's prediction
ORIGINS = (SOURCE, PERSON, MODEL)
UNSTATED = "unstated"  # in counts, for the labels of an input that does not say

WORDING = {
    SOURCE: "from an objective source",
    PERSON: "given by a person",
    MODEL: "model-labelled",
    UNSTATED: "of unstated origin",
}


def describe_origins(pages: Mapping[str, int]) -> str:
    """Ends "The labels are …", given the number of pages of each origin."""
    found = [origin for origin in WORDING if pages.get(origin)]
    if len(found) <= 1:
        return WORDING[found[0] if found else UNSTATED]
    return "of mixed origin: " + ", ".join(f"{pages[origin]:,} {WORDING[origin]}" for origin in found)


def count_origins(pages: Iterable[Page]) -> dict[str, int]:
    counts = Counter(page.label_origin or UNSTATED for page in pages)
    return {origin: counts[origin] for origin in WORDING if counts[origin]}


def gold_labels_sentence(pages: Mapping[str, int]) -> str:
    """What scores against these labels mean."""
    caveat = " Against a model's labels, a score measures agreement with that model." * bool(pages.get(MODEL))
    return f"The gold labels are {describe_origins(pages)}.{caveat}"
