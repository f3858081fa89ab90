"""Where a label comes from, and how cards and reports say so."""

from collections.abc import Mapping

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
