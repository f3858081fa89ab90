"""Small made-up pages of four genres, for tests that need something to learn."""

import random

from genrebench.core.page import Page, page_from_html

WORDS = {
    "shop": "basket price delivery order stock sale buy size colour checkout discount returns",
    "forum": "reply quote member thread posts joined thanks moderator topic question help solved",
    "blog": "today morning wrote garden weekend thought walked comments archive remember felt home",
    "recipe": "flour butter oven minutes stir bake spoon sugar onion simmer serve salt",
}
COMMON = "the a and of to in it is was for on with that this we you they have from are but not".split()
BLOCKS = {
    "shop": '<div class="product"><img src="p.png"><a href="/item/{n}">{few}</a> ${n}.99</div>',
    "forum": '<table class="post"><tr><td><a href="/user/{n}">{few}</a></td><td>{many}?</td></tr></table>',
    "blog": '<article class="entry"><h2>{few}</h2><p>{many}. {many}.</p></article>',
    "recipe": '<ol class="steps"><li>{n} {few}</li><li>{many}.</li></ol>',
}


def invented_page(genre, number, title=None):
    draw = random.Random(f"{genre} {number}")

    def say(count):
        return " ".join(
            draw.choice(WORDS[genre].split() if draw.random() < 0.4 else COMMON) for _ in range(count)
        )

    blocks = (
        BLOCKS[genre].format(n=draw.randrange(99), few=say(4), many=say(30))
        for _ in range(draw.randint(4, 9))
    )
    html = f"<title>{title or say(4)}</title><nav><a href='/'>Home</a></nav><p>{say(40)}</p>{''.join(blocks)}"
    url = f"https://site{draw.randrange(10**6)}.org/{draw.choice(WORDS[genre].split())}"
    page = page_from_html(html, f"{genre}-{number}", url)
    return Page(page.id, page.html, content_type=page.content_type, url=url, label=genre)


def invented_pages(genres=("shop", "forum", "blog"), count=20, first=0):
    return [invented_page(genre, number) for genre in genres for number in range(first, first + count)]


def as_rows(pages):
    return [{"id": p.id, "url": p.url, "label": p.label, "html": p.markup(), "split": p.split} for p in pages]
