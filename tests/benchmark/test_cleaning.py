from collections import Counter
from dataclasses import replace

import pytest

import genrebench
from genrebench.core.page import Page
from tests.benchmark.folders import dropped, rows
from tests.benchmark.pages import collection, copy_of, page, words

ARTICLE = words("article", 400)
TEMPLATE = f"<nav>{words('menu', 1500)}</nav>"


@pytest.fixture
def drops_of(tmp_path):
    def build(pages, **options):
        genrebench.build(pages, tmp_path, views=[], health=False, jobs=1, **options)
        assert len(rows(tmp_path)) + len(dropped(tmp_path)) == len(pages)
        return dropped(tmp_path)

    return build


def edited(text, every):
    return " ".join("changed" if n % every == 5 else word for n, word in enumerate(text.split()))


def test_copies_go_and_the_earliest_fetch_stays(drops_of):
    first = page("first", body=ARTICLE, url="https://a.org/a/long/address", fetched_at="2020-01-01T00:00:00Z")
    pages = [
        page("restyled", body=f"<b>{ARTICLE.upper()}</b>"),
        page("edited", body=edited(ARTICLE, 40)),
        page("syndicated", body=f"<p>{words(1, 20)}</p>{ARTICLE}<p>{words(2, 20)}</p>"),
        page("half", body=f"{ARTICLE[:1400]} {words(3, 200)}"),
        first,
    ]
    assert drops_of(pages) == {
        "restyled": "duplicate",
        "edited": "near_duplicate",
        "syndicated": "near_duplicate",
    }


@pytest.mark.parametrize("change", ["Visitor 1044 on Tuesday", f"Visitor 17 on Monday {words(0, 15)}"])
def test_a_page_with_a_new_counter_or_sentence_is_a_copy_within_its_site(drops_of, change):
    endings = {"a": "Visitor 17 on Monday", "b": change}
    pages = [page(name, site="one", title="Same", body=f"{ARTICLE} {end}") for name, end in endings.items()]
    assert drops_of(pages) == {"b": "near_duplicate"}


@pytest.mark.parametrize("title", [None, "One title for the whole site"])
def test_pages_that_share_a_template_are_no_copies(drops_of, title):
    pages = [page(f"p{n}", site="one", title=title, body=TEMPLATE + words(n, 25)) for n in range(12)]
    assert drops_of([page("a", site="one", title=title, body=TEMPLATE), *pages]) == {}


def test_two_sites_with_one_template_lose_only_what_they_both_have(drops_of):
    def site(name, numbers):
        return [
            page(f"{name}{n}", f"genre{n}", name, f"{name} {TEMPLATE} {words(n, 80)}", "Shop")
            for n in numbers
        ]

    assert drops_of(site("a", range(4)) + site("b", range(2, 6))) == dict.fromkeys(
        ["b2", "b3"], "near_duplicate"
    )


def test_dated_captures_of_a_front_page_stay(drops_of):
    pages = [
        page(
            f"d{day}",
            title="News",
            body=f"{ARTICLE} {day} May",
            url="http://news.org/",
            fetched_at=f"2004-05-0{day}",
        )
        for day in range(1, 6)
    ]
    assert drops_of(pages) == {}


def test_chinese_copies_are_found(drops_of):
    text = "".join(chr(0x4E00 + n * n % 1999) for n in range(600))
    pages = [Page("a", text=text, label="news"), Page("b", text=text[:300] + "的" + text[300:], label="news")]
    assert drops_of(pages) == {"b": "near_duplicate"}


def test_short_notices_do_not_make_pages_copies(drops_of):
    assert drops_of([page(name, name, body="This page needs frames.") for name in "abc"]) == {}


def test_a_page_with_two_labels_is_excluded(drops_of):
    pages = [
        page("a", "blog", body=ARTICLE),
        page("b", "shop", body=edited(ARTICLE, 90)),
        page("c", "blog", url="http://www.one.org/?a=1&b=2"),
        page("d", "shop", url="https://one.org/?b=2&a=1#top"),
        page("e"),
    ]
    assert drops_of(pages) == dict.fromkeys("abcd", "conflict")


def test_verdicts_drop_wrong_labels_with_their_copies_and_settle_conflicts(drops_of, tmp_path_factory):
    a, b, c, d = (page(name) for name in "abcd")
    pages = [a, copy_of(a, "a2"), b, copy_of(b, "b2", label="shop"), c, d]
    verdicts = tmp_path_factory.mktemp("audit") / "verdicts.csv"
    verdicts.write_text("id,verdict,label\na,wrong,\nb,right,\nc,unsure,\nd,wrong,an_older_label\n")
    assert drops_of(pages, verdicts=verdicts) == {"a": "judged_wrong", "a2": "judged_wrong", "b2": "conflict"}


def test_verdicts_saved_in_the_folder_apply_to_every_later_build(drops_of, tmp_path):
    pages = [page("a"), page("b")]
    assert drops_of(pages) == {}
    (tmp_path / "verdicts.jsonl").write_text('{"id": "a", "verdict": "wrong"}\n')
    assert drops_of(pages) == drops_of(pages) == {"a": "judged_wrong"}


def test_pages_that_cannot_be_used_are_listed(drops_of):
    pages = [page("a"), page("b", None), Page("c", b"<p> ", label="blog"), Page("d", problem="too_large")]
    assert drops_of(pages) == {"b": "unlabelled", "c": "empty", "d": "too_large"}


def test_inputs_that_use_the_same_ids_keep_all_their_pages(drops_of, tmp_path):
    assert drops_of([page("1"), replace(page("other", "shop"), id="1")]) == {}
    assert {row["label"] for row in rows(tmp_path).values()} == {"blog", "shop"}


def test_languages_are_filtered_only_on_request(drops_of):
    pages = [
        page("en", body="The weather was fine, and we walked along the river until the evening came. " * 3),
        page("de", body="Das Wetter war schön, und wir gingen am Fluss entlang, bis der Abend kam. " * 3),
    ]
    assert drops_of(pages) == {}
    assert drops_of(pages, languages="EN-gb") == {"de": "language"}
    with pytest.raises(genrebench.InputError, match="no language code"):
        drops_of(pages, languages="english")


def test_sites_are_capped_and_genres_balanced_on_request(drops_of, tmp_path):
    pages = collection(2, 3)[:-3]
    assert drops_of(pages) == {}
    assert Counter(drops_of(pages, pages_per_site=2, balance=True).values()) == {"site_cap": 5, "balance": 4}
    assert Counter(row["label"] for row in rows(tmp_path).values()) == {"blog": 2, "faq": 2, "shop": 2}


def test_an_input_without_labels_is_refused(drops_of):
    with pytest.raises(genrebench.InputError, match="no labelled page"):
        drops_of([page("a", None)])


def test_a_script_shell_is_dropped(drops_of):
    body = "<nav><a href=/>Home</a></nav><div id=app>Loading…</div><script src=a.js></script>"
    assert drops_of([page("a"), page("shell", body=body)]) == {"shell": "script_shell"}
