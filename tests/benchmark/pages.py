"""Made-up pages, in words that mean nothing."""

import random
from dataclasses import replace

from genrebench.core.page import UTF8_HTML, Page

GENRES = ("blog", "faq", "shop")

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_BLOCKS = {"blog": "<p>{}.</p>", "faq": "<dl><dd>{}?</dd></dl>", "shop": "<ul><li><a href=#>{}</a></li></ul>"}


def words(seed, count):
    draw = random.Random(str(seed))
    return " ".join("".join(draw.choices(_SYLLABLES, k=3)) for _ in range(count))


def page(name, label="blog", site=None, body=None, title=None, **facts):
    """Each genre has its own markup and some words of its own."""
    if body is None:
        draw, typical = random.Random(name), words(label, 30).split()
        lines = (
            f"{words((name, n), 8)} {' '.join(draw.sample(typical, 4))}" for n in range(draw.randint(4, 12))
        )
        body = "".join(_BLOCKS.get(label, "<p>{}</p>").format(line) for line in lines)
    html = f"<html><head><title>{title or words(name, 3)}</title></head><body>{body}</body></html>"
    facts.setdefault("url", f"https://{site or name}.example/{name}")
    return Page(name, html.encode(), content_type=UTF8_HTML, label=label, **facts)


def collection(sites=20, pages=1, genres=GENRES):
    """Sites of one genre each, which two portals a genre list in turn."""
    found = []
    for kind, genre in enumerate(genres):
        for site in range(sites):
            portal = f"https://portal{kind}{site % 2}.example/members"
            for number in range(pages):
                made = page(f"p{kind}-{site}-{number}", genre, f"s{kind}x{site}", source=portal)
                found.append(replace(made, evidence=f"portal: {portal}", fetched_at="2026-03-01T10:00:00Z"))
    return found


def copy_of(original, name, old=b"", new=b"", **facts):
    facts.setdefault("url", f"https://a-later-{name}.example/{name}/copy")
    return replace(original, id=name, html=original.html.replace(old, new, 1), **facts)


def hybrid(name, labels, **facts):
    """It has some of each of its genres."""
    body = "".join(page(f"{name}{genre}", genre).markup().partition("<body>")[2][:-14] for genre in labels)
    made = page(name, body=body, **facts)
    return replace(made, labels=frozenset(labels))


def overlapping(size=10):
    """Three main genres, of which IN is the rarest, with the subgenre ne and hybrids of NA and OP."""
    sets = [["NA"], ["NA", "ne"], ["NA", "OP"], ["OP"], ["OP"], ["IN"]]
    return [hybrid(f"h{kind}x{n}", labels) for kind, labels in enumerate(sets) for n in range(size)]
