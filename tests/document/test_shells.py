"""Script shells that come with menus and a footer, and the real pages that are most like them."""

import pytest

import genrebench
from genrebench.core.page import Page
from genrebench.document.document import as_document
from genrebench.document.quality import defect_of

SCRIPT = "<script src=app.js></script>"
SMALL_PRINT = (
    "Acme Ltd is registered in England. Its offices are at 4 Kiln Lane, and open from nine to five. "
)


def links(count, text="Section"):
    return " ".join(f"<a href='/{n}'>{text} {n}</a>" for n in range(count))


FRAMES = {
    "tags": f"<header><h1>Acme</h1><nav>{links(6)}</nav></header>%s<footer>© 2024 Acme {links(3)}</footer>",
    "classes": f"<div class=navbar>{links(6)}</div>%s<div id=footer><p>Made in Leeds.</p></div>",
    "unmarked": f"<div><img src=a.png alt='Acme logo'>{links(6)}</div>%s<p>© 2024 Acme. All rights reserved.",
    "roles": (
        f"<div role=banner><img alt=Acme></div><div role=navigation>{links(20)}</div>%s"
        "<div role=contentinfo>Acme, 4 Kiln Lane</div>"
    ),
    "a huge menu": f"<nav>{links(400)}</nav>%s<footer>{links(40)}</footer>",
    "a long footer": f"<nav>{links(2)}</nav>%s<div class=site-footer>{SMALL_PRINT * 6}</div>",
    "a search box and a cookie banner": (
        f"<header><form><input name=q><button>Search</button></form>{links(8)}</header>%s"
        "<footer>Acme</footer><div class=cookie-bar>We use cookies. <button>Accept all</button></div>"
    ),
}

PLACEHOLDERS = [
    "<div id=app>Loading…</div>",
    "<main><h1>Products</h1><p>Loading products, please wait.</p></main>",
    "<div><img src=wait.gif> Loading</div>",
    "<p>Inhalte werden geladen</p>",
    "<p>Chargement en cours</p>",
    "<p>Загрузка</p>",
    "<p>読み込み中です</p>",
    "<p>جاري التحميل</p>",
    "<p>Loading…</p><p>This may take a few seconds.</p>",
    "<p>Loading 0%. If this page does not load, please refresh.</p>",
    "<div id=app><h1>{{ name }}</h1><p>{{ price }}</p><p>Loading…</p></div>",
    "<noscript>Ta strona wymaga JavaScript.</noscript>",
    "<div id=root></div>",
    "<div id=__next></div>",
    "<main></main>",
    "<div class='spinner-border' role=status></div>",
    "<main><h2>Orders</h2><div class='MuiSkeleton-root'></div><div class='MuiSkeleton-root'></div></main>",
]

CONTENTS = {
    "one sentence": "<p>I make pots.</p>",
    "a price": "<h1>Blue mug</h1><p>$9</p>",
    "a picture with a heading": "<h1>Blue mug</h1><img src=mug.jpg>",
    "a gallery": "<img src=a.jpg><img src=b.jpg>",
    "a film": "<video src=kiln.mp4></video>",
    "a form": "<form><label>Name <input></label><label>Town <input></label></form>",
    "a directory": links(30),
    "a few links": f"<main>{links(5)}</main>",
    "headlines": links(3, "The kiln takes nine hours to reach its heat, part"),
    "a thread for readers without scripts": "<noscript><p>My glaze runs. What now?</p></noscript>",
    "a short line": "<h1>loading</h1><p>cargo, freight</p>",
    "two headings": "<h1>Ada Lee</h1><h2>Potter</h2>",
    "a waiting word in a line": "<p>Front loading washer, 8 kg, $499</p>",
    "a waiting word in German": "<p>Wir laden Sie herzlich ein</p>",
    "a name that starts with one": "<p>Loading dock</p>",
    "a line that ends in dots": "<p>Waiting for spring...</p>",
    "a line on JavaScript": "<p>We need a JavaScript developer.</p>",
    "a line on cookies": "<p>Bake the cookies for 12 minutes.</p>",
    "a line on copyright": "<p>Copyright lasts for 70 years.</p>",
    "a picture that is loaded late": "<img class='lazy loading placeholder' data-src=a.jpg alt=Beach>",
    "a row of logos": "<img alt='Bolt logo'><img alt='Kiln logo'>",
    "links under a heading": f"<h1>Partners</h1>{links(2)}",
    "a restaurant's menu": f"<div class=menu>{'<p>Leek soup with bread, $5</p>' * 4}</div>",
    "a header that says much": f"<header><h1>Ada</h1><p>{SMALL_PRINT}</p></header>",
    "a short menu under a heading": "<h1>Lunch</h1><ul class=menu><li>Soup 5<li>Cake 4</ul>",
    "a profile": "<div class=profile-header><h1>Ada Lee</h1><p>Potter, Leeds</p></div>",
    "a link that runs a script": "<h1>Glazes</h1><a onclick=get()>Download</a>",
    "a picture in a box that is loading": "<h1>Dawn</h1><div class=loading><img data-src=a.jpg></div>",
    "a licence": "<p>Copyright 2020 Ada Lee. You may copy these pictures.</p>",
    "a second list of links": f"<p>{links(4)}</p>",
    "a logo on show": "<h1>Our work for Bolt</h1><img alt='Bolt logo'>",
    "a picture for readers without scripts": "<noscript><img src=a.jpg alt=Sunset></noscript>",
    "a table of contents": f"<h1>Glazes</h1><nav>{links(5)}</nav>",
    "a banner": "<div class='hero banner'>We fire pots for schools.</div>",
    "a column beside a sidebar": "<div class=leftSidebarLayout>We fire on Fridays.</div>",
    "an article's own header": "<article><header>We fire on Fridays.</header></article>",
}


def page(body, script=SCRIPT):
    return f"<html><head><title>Acme</title></head><body>{body}{script}</body></html>"


@pytest.mark.parametrize("frame", FRAMES)
def test_a_placeholder_between_menu_and_footer_is_a_shell(frame):
    passed = [
        placeholder
        for placeholder in PLACEHOLDERS
        if defect_of(as_document(page(FRAMES[frame] % placeholder))) != "script_shell"
    ]
    assert passed == []


@pytest.mark.parametrize(
    "other",
    [
        "<div id=map></div>",
        "<div id=ad-slot></div>",
        "<div id=modal-root></div>",
        "<div class=progress></div>",
        "<like-button></like-button>",
        "<h1>Loading dock</h1>",
        "<h1>My page keeps loading</h1>",
        "<h1>Waiting for spring...</h1>",
    ],
)
def test_other_boxes_and_lines_are_no_placeholders(other):
    assert defect_of(as_document(page(FRAMES["tags"] % other))) is None


@pytest.mark.parametrize(
    "extra",
    [
        "<div class=announcement-bar>Free shipping over $50!</div>",
        f"<div class=breadcrumbs>{links(2)} > Item 123</div>",
        "<div>Cart (0)</div>",
        "<a href=#app>Skip to content</a>",
        "<div id=error hidden>It did not work. <a href=/help>Help</a></div>",
        "<iframe src=about:blank hidden></iframe>",
        "<form class=newsletter><h3>Our news</h3><input type=email><button>Go</button></form>",
    ],
)
def test_what_a_site_adds_to_each_page_does_not_save_a_shell(extra):
    body = FRAMES["tags"] % f"<div id=app>Loading…</div>{extra}"
    assert defect_of(as_document(page(body))) == "script_shell"


@pytest.mark.parametrize(
    "content", ["<iframe src=film.html></iframe>", "<form class=newsletter><input></form>"]
)
def test_a_frame_or_a_newsletter_is_the_content_unless_a_mount_point_waits(content):
    for middle in (f"{content}<p>Please wait…</p>", f"<main>{content}<p>Please wait…</p></main>"):
        assert defect_of(as_document(page(FRAMES["tags"] % middle))) is None


def test_short_links_are_a_menu_only_where_none_is_marked():
    assert defect_of(as_document(page(f"{links(8)}<p>Loading…</p>{links(10)}"))) == "script_shell"
    assert defect_of(as_document(page(FRAMES["tags"] % f"{links(8)}<p>Loading…</p>"))) is None


def test_a_waiting_message_needs_no_script():
    assert defect_of(as_document(page(FRAMES["tags"] % "<p>Loading…</p>", script=""))) == "script_shell"


def test_what_lies_around_main_is_furniture_unless_it_has_the_heading():
    around = f"<div>Free delivery from $20. {links(30)}</div><main>Loading…</main><div>{SMALL_PRINT}</div>"
    assert defect_of(as_document(page(around))) == "script_shell"
    assert defect_of(as_document(page(f"<h1>Delivery</h1>{around}"))) is None
    assert defect_of(as_document(page(around.replace("Loading…", "")))) is None


@pytest.mark.parametrize("content", CONTENTS)
def test_a_little_content_beside_a_placeholder_makes_a_page(content):
    bodies = [
        frame % (CONTENTS[content] + placeholder)
        for frame in FRAMES.values()
        for placeholder in ("<p>Loading…</p>", "<div class=spinner></div>", "<div id=app></div>")
    ]
    assert [body for body in bodies if defect_of(as_document(page(body)))] == []


@pytest.mark.parametrize(
    "html",
    [
        page(FRAMES["tags"] % "<div id=app></div>", '<script type="application/ld+json">{}</script>'),
        page(f"<div id=fb-root></div><header><h1>Ada</h1><p>I make pots.</p>{links(4)}</header>"),
        page(f"<div class=spinner></div><div class=has-sidebar><p>I make pots for schools.{links(4)}</div>"),
        page(f"<div class=spinner></div><header>{links(4)}<p>{SMALL_PRINT * 30}"),
    ],
    ids=["no script runs", "all is in the header", "a wrapper", "a header that is never closed"],
)
def test_furniture_alone_makes_no_shell(html):
    assert defect_of(as_document(html)) is None


@pytest.mark.parametrize("text", ["Загрузка…", "読み込み中"])
def test_a_text_that_only_waits_is_empty_in_other_languages_too(text):
    assert defect_of(as_document(Page("a", text=text))) == "empty"


def test_predict_labels_no_shell_of_a_batch_and_refuses_no_page():
    pages = [
        page(frame % middle) for frame in FRAMES.values() for middle in (*PLACEHOLDERS, *CONTENTS.values())
    ]
    rows = genrebench.predict([html.encode() for html in pages], models="modern", jobs=1)
    assert [row["reason"] == "script_shell" for row in rows] == (
        [True] * len(PLACEHOLDERS) + [False] * len(CONTENTS)
    ) * len(FRAMES)
