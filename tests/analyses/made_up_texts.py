"""Small corpora whose genres differ in known ways."""

import random

from genrebench.core.page import Page

FILLER = "table window garden river letter morning road paper field door stone cloud bridge chair".split()
CUES = {"recipe": ["simmer", "whisk"], "law": ["hereby", "plaintiff"], "sport": ["goalkeeper", "offside"]}

_STYLES = {
    "chat": ["I saw you.", "We like it.", "You told me.", "They know us.", "She met him.", "I like the {}."],
    "report": [
        "The {} committee published the {} statistics of the {} department.",
        "It covers the {} sector.",
    ],
}


def styled_pages(per_genre=20, sentences=90, seed=0):
    """Chat is full of pronouns, and reports of nouns."""
    draw = random.Random(seed)

    def text(genre):
        return " ".join(draw.choice(_STYLES[genre]).format(*draw.sample(FILLER, 3)) for _ in range(sentences))

    return [
        Page(f"{genre}-{i}", text=text(genre), label=genre) for genre in _STYLES for i in range(per_genre)
    ]


def cued_pages(per_genre=6, sentences=20):
    """One word of each sentence gives the genre away, and the rest is the same everywhere."""
    draw = random.Random(0)

    def sentence(genre):
        words = draw.sample(FILLER, 6)
        words.insert(draw.randrange(1, 7), draw.choice(CUES[genre]))
        return " ".join(words).capitalize() + "."

    return [
        Page(f"{genre}-{i}", text="\n".join(sentence(genre) for _ in range(sentences)), label=genre)
        for genre in CUES
        for i in range(per_genre)
    ]
