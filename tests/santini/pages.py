"""Small pages of three genres."""

import random

from genrebench.core.page import Page

_PARTS = {
    "blog": ("<p>I walked to the {0} yesterday and I thought about my {1}.</p>", "<p>Posted in my diary</p>"),
    "faq": (
        "<h2>How do I clean the {0}?</h2><p>You should rinse the {1}.</p>",
        "<p>Unanswered questions</p>",
    ),
    "shop": (
        "<li><img src=a><a href=/{0}>Red {0}</a> $12.50 <button>Add to cart</button>",
        "<p>Free shipping</p>",
    ),
}
_THINGS = "lamp river table garden bottle window market bicycle kettle carpet".split()


def make_pages(each=12, seed=0):
    chance, pages = random.Random(seed), []
    for genre, (part, footer) in _PARTS.items():
        for number in range(each):
            body = "".join(part.format(*chance.sample(_THINGS, 2)) for _ in range(chance.randint(3, 9)))
            url = f"https://site{seed}-{len(pages)}.example/"
            pages.append(Page(f"{genre}-{seed}-{number}", (body + footer).encode(), url=url, label=genre))
    return pages
