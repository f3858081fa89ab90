import pytest

from benchmarks.rejections import CORPORA, measure
from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch
from genrebench.document.batch import parse_batch
from genrebench.document.document import as_document
from genrebench.document.quality import _inspect, defect_of, defects_of

MENU = "<nav>" + "".join(f"<a href='/{n}'>Department number {n}</a>" for n in range(300)) + "</nav>"
PROSE = "<p>The kiln takes nine hours to reach its heat, and a whole day to cool again.</p>" * 20
ONE_LINE = "The kiln takes nine hours to reach its heat, and a whole day to cool again. " * 25
LOGIN_BOX = "<form><h3>Log in</h3><input name=user><input type=password><button>Log in</button></form>"
BANNER = "<div><p>We use cookies.</p><button>Accept all</button><button>Reject</button></div>"


def page(title, body):
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>"


DEFECTIVE = [
    ("empty", ""),
    ("empty", page("Untitled", "<p>&nbsp;</p>")),
    ("empty", page("Acme", "You are being redirected. <a href='/x'>Click here</a>.")),
    ("script_shell", page("App", "<div id=root></div><script src=app.js></script>")),
    ("script_shell", page("App", "<noscript>You need to enable JavaScript to run this app.</noscript>")),
    (
        "script_shell",
        page("App", "<img src=spin.gif>Loading…<noscript><iframe></iframe></noscript><script></script>"),
    ),
    ("not_found", page("404 Not Found", "<h1>Not Found</h1>")),
    ("not_found", page("Page not found – Kiln Notes", MENU + "<p>Try a search.</p>")),
    ("not_found", page("Kiln Notes", "<h1>Oops! That page can’t be found.</h1>")),
    ("not_found", page("Kiln Notes", "<p>Sorry, the page you are looking for does not exist.</p>")),
    ("not_found", page("Seite nicht gefunden | Töpferei", "<p>Zur Startseite</p>")),
    ("not_found", page("Poterie", "<h1>Page introuvable</h1>")),
    ("not_found", page("Página no encontrada", "<p>Volver</p>")),
    ("not_found", page("Страница не найдена", "<p>На главную</p>")),
    ("error_page", page("Database Error", "<h1>Error establishing a database connection</h1>")),
    ("error_page", page("503 Service Unavailable", "<p>Try later.</p>")),
    ("error_page", page("", "<b>Fatal error</b>: Uncaught Error in /var/www/index.php on line 3")),
    ("parked_domain", page("kiln.example", "<p>This domain may be for sale.</p>")),
    ("parked_domain", page("kiln.example is for sale | Broker", "<p>Make an offer.</p>")),
    ("parked_domain", page("kiln.example", "<h1>Diese Domain steht zum Verkauf!</h1>")),
    ("parked_domain", page("Welcome to nginx!", "<p>Further configuration is required.</p>")),
    (
        "bot_challenge",
        page("Just a moment...", "<noscript>Enable JavaScript and cookies to continue</noscript>"),
    ),
    ("bot_challenge", page("Attention Required! | Cloudflare", "<p>Why have I been blocked?</p>")),
    ("bot_challenge", page("Access denied", "<p>Please verify you are a human.</p>")),
    (
        "consent_wall",
        page("Before you continue to YouTube", BANNER + "<p>Deliver and maintain services.</p>"),
    ),
    ("consent_wall", page("Daily Kiln", "<h1>Daily Kiln</h1>" + BANNER)),
    ("login_wall", page("Sign in · Kiln Club", LOGIN_BOX)),
    ("login_wall", page("Kiln Club", "<p>You must be logged in to view this page.</p>" + LOGIN_BOX)),
    ("login_wall", page("Anmelden", LOGIN_BOX)),
]

REAL = {
    "an article titled like the error": page("404 Not Found - HTTP", "<h1>404 Not Found</h1>" + PROSE),
    "a long one": page("404 Not Found - HTTP", MENU + "<h1>404 Not Found</h1>" + PROSE * 5),
    "a note that quotes the error": page(
        "My 404", "<p>It said “The page could not be found”, so I fixed it.</p>"
    ),
    "an article on captchas": page("Are you a robot?", "<p>Verify you are human, they say.</p>" + PROSE),
    "a tiny home page": page("Ada", "<p>I make pots.</p>"),
    "only a name": page("Ada", "<h1>Ada</h1>"),
    "a tiny page with a banner": page("Ada", "<p>I make pots.</p>" + BANNER),
    "a tiny page with a log-in box": page("Kiln Club", "<p>We fire on Fridays.</p>" + LOGIN_BOX),
    "comments behind a log-in": page(
        "Glaze", "<p>Too runny.</p><p>You must be logged in to post a comment.</p>"
    ),
    "a contact form": page("Contact", "<input><input><input><textarea></textarea>Please prove you are human"),
    "a telephone number": page("Ada - (404) 555 0100", "<p>Call me.</p>"),
    "a frameset": "<title>Ada</title><script></script><frameset><frame src=a><frame src=b></frameset>",
    "an embedded page": page("Ada", "<script></script><iframe src=a.html></iframe>"),
    "pictures only": page(
        "Ada", "<script></script><a href=a><img src=a.gif></a><a href=b><img src=b.gif></a>"
    ),
    "one paragraph that mentions a script": page(
        "Kiln", f"<script></script><p>{ONE_LINE} Please enable JavaScript to watch this video.</p>"
    ),
    "one paragraph that mentions cookies": page(
        "Kiln", f"<p>Bake the cookies. {ONE_LINE}</p><button>Settings</button>"
    ),
    "a script hint beside content": page(
        "Ada", "<noscript>Please enable JavaScript.</noscript><p>I make pots.</p>"
    ),
}


@pytest.mark.parametrize(("reason", "html"), DEFECTIVE, ids=[reason for reason, _ in DEFECTIVE])
def test_a_notice_in_place_of_a_page_is_named(reason, html):
    assert defect_of(as_document(html)) == reason


@pytest.mark.parametrize("name", REAL)
def test_a_real_page_is_kept(name):
    assert defect_of(as_document(REAL[name])) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "empty"),
        ("404 Not Found", "not_found"),
        ("Hello.", None),
        (f"{ONE_LINE} Please enable JavaScript to watch this video.", None),
        ("Please enable JavaScript. Thank you.", "script_shell"),
    ],
)
def test_plain_text(text, reason):
    assert defect_of(as_document(Page("a", text=text))) == reason


def test_a_batch_of_texts_is_screened_without_a_miss():
    documents = [as_document(html) for html in (*(html for _, html in DEFECTIVE), *REAL.values())]
    texts = [
        text
        for each in documents
        for text in (each.text, f"{each.title}\n{each.text}", f"Kiln | {each.title}")
    ]
    batch = parse_batch(PageBatch.of([Page("", text=text) for text in texts]))[0]
    one_by_one = {place: defect for place, document in enumerate(batch) if (defect := _inspect(document))}
    assert len(one_by_one) > 50 and defects_of(batch) == one_by_one


@pytest.mark.parametrize("name", CORPORA)
def test_under_one_percent_of_good_pages_are_rejected(corpora, name):
    result = measure(corpora / "pages" / f"{name}.parquet")
    assert result.wrong_share < 0.01
    assert len(result.rejections) - result.wrong >= 10
