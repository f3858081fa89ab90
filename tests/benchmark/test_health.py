from dataclasses import replace

import pytest

import genrebench
from benchmarks import planted_faults
from genrebench.benchmark.health import check
from genrebench.benchmark.health.result import stored_health
from genrebench.io.readers.benchmark_folder import benchmark_info
from tests.benchmark.pages import collection, copy_of, page, words

CLEAN = collection(30)


@pytest.fixture
def health_of(tmp_path):
    return lambda pages, **options: genrebench.build(pages, tmp_path, views=[], jobs=1, **options).health


def kinds(health):
    return {(finding.kind, finding.genre) for finding in health.findings}


def changing(genre, change):
    return [change(found) if found.label == genre else found for found in CLEAN]


def titled(found):
    html = found.html.replace(b"<title>", b"<title>Hot-lists: ")
    return replace(found, html=html, evidence='title: the title says "Hot-lists"')


def test_clean_pages_have_no_finding_and_the_check_is_stored(health_of, tmp_path):
    health = health_of(CLEAN)
    assert health.findings == [] and health.suspects == []
    assert [(genre.sites, genre.sources) for genre in health.genres] == [(30, 2)] * 3
    assert len(health.held_out_sources) == 6
    scores = {baseline.method: baseline.accuracy for baseline in health.baselines}
    assert scores["majority"] < 0.5 < scores["character 4-grams"] <= scores["multiview"]
    assert stored_health(benchmark_info(tmp_path)) == health


def test_a_one_portal_genre_is_named_in_the_card(health_of, tmp_path):
    health = health_of(changing("faq", lambda found: replace(found, source="https://only.org/")))
    assert kinds(health) == {("one_source", "faq")}
    assert "100% of the 'faq' pages come from one portal" in (tmp_path / "README.md").read_text("utf-8")


def test_one_source_for_all_genres_is_no_fault(health_of):
    assert not health_of([replace(found, source="my corpus") for found in CLEAN]).findings


def test_a_title_word_leaks_until_it_is_masked(health_of):
    def left_in_page(health):
        return next(cue.accuracy for cue in health.shortcuts if cue.cue == "evidence left in the masked page")

    leaking, masked = health_of(changing("faq", titled)), health_of(changing("faq", titled), mask="hotlist")
    assert kinds(leaking) == {("title_leak", "faq")} and "hot" in leaking.findings[0].details
    assert not masked.findings
    assert left_in_page(leaking) > 0.6 > 0.4 > left_in_page(masked)


def test_leaks_in_one_source_and_in_addresses_are_found(health_of):
    pages = changing("faq", lambda found: titled(found) if "portal10" in found.source else found)
    pages = [replace(found, url=f"{found.url}/cart") if found.label == "shop" else found for found in pages]
    assert kinds(health_of(pages)) == {("title_leak", "faq"), ("url_leak", "shop")}


def test_a_mirrored_site_is_named(health_of):
    originals = [page(f"o{n}", site="original") for n in range(3)]
    copies = [
        copy_of(found, f"m{n}", b"<p>", b"<p>Mirror: ", url=f"https://the-mirror.net/{n}")
        for n, found in enumerate(originals)
    ]
    (finding,) = health_of(CLEAN + originals + copies).findings
    assert (finding.kind, finding.details) == ("mirror", "Mirrors: original.example and the-mirror.net.")
    assert "crosses no split" in finding.text


def test_a_dominant_site_and_platform_are_named(health_of):
    pages = changing("blog", lambda found: replace(found, url=f"https://{found.id}.blogspot.com/"))
    pages += [page(f"big{n}", "shop", "big") for n in range(40)]
    assert kinds(health_of(pages)) == {("one_platform", "blog"), ("one_site", "shop")}


def test_length_that_gives_the_label_away_is_named(health_of):
    lengths = {"blog": 50, "faq": 200, "shop": 800}
    pages = [page(found.id, found.label, body=words(found.id, lengths[found.label])) for found in CLEAN]
    assert ("length", None) in kinds(health_of(pages))


def test_a_source_of_other_pages_fails_when_held_out(health_of):
    strays = [replace(page(f"x{n}", "wiki"), label="faq", source="https://stray.org/") for n in range(20)]
    (finding,) = health_of(CLEAN + strays).findings
    assert (finding.kind, finding.details) == ("source_effect", "The source is https://stray.org/.")


@pytest.mark.parametrize(
    "middle", ["<main>Hang tight…</main>", "<main><h1>Welcome</h1><img src=a.jpg><img src=b.jpg></main>"]
)
def test_a_genre_of_pages_with_only_menus_is_named(health_of, middle):
    def hollow(found):
        body = f"<nav>{words(found.id, 40)}</nav>{middle}<footer>{words((found.id, 1), 40)}</footer>"
        return page(found.id, found.label, body=body)

    health = health_of(changing("shop", hollow))
    (finding,) = (finding for finding in health.findings if finding.kind == "no_content")
    assert finding.text.startswith("30 of 30 'shop' pages") and "https://p2-" in finding.details
    assert {bare.id for bare in health.bare_pages} == {found.id for found in CLEAN if found.label == "shop"}


def test_a_few_bare_pages_are_listed_with_their_reasons(health_of, tmp_path):
    text = replace(page("text"), html=None, text=f"{words('menu', 20)}\nLoading…\n© Acme")
    health = health_of([*CLEAN, text, page("gone", title="404 Not Found", body="<h1>Not Found</h1>")])
    assert [(bare.id, bare.reason) for bare in health.bare_pages] == [
        ("gone", "not_found"),
        ("text", "little_text"),
    ]
    assert health.findings == [] and stored_health(benchmark_info(tmp_path)) == health
    assert "Pages with next to no content (2)" in (tmp_path / "report.html").read_text("utf-8")


def test_flipped_labels_are_the_suspects(health_of):
    health = health_of(
        [replace(found, label="shop") if n in (3, 40) else found for n, found in enumerate(CLEAN)]
    )
    assert {(suspect.id, suspect.likely) for suspect in health.suspects} == {
        (CLEAN[3].id, "blog"),
        (CLEAN[40].id, "faq"),
    }


@pytest.mark.parametrize("sample_pages", [50, 2500])
def test_the_baselines_are_those_of_evaluate(health_of, monkeypatch, tmp_path, sample_pages):
    monkeypatch.setattr(check, "SAMPLE_PAGES", sample_pages)
    noisy = [
        replace(found, label=CLEAN[n * 7 % 90].label) if n % 2 else found for n, found in enumerate(CLEAN)
    ]
    stated = {baseline.method: baseline for baseline in health_of(noisy, seed=3).baselines}
    evaluation = genrebench.evaluate(tmp_path, split="benchmark", jobs=1)
    for method, scores in {"multiview": evaluation, **evaluation.baselines}.items():
        assert (stated[method].accuracy, stated[method].macro_f1) == (scores.accuracy, scores.macro_f1)
    assert stated["multiview"].accuracy_interval == evaluation.accuracy_interval
    assert {(row.train_pages, row.test_pages) for row in stated.values()} == {
        (90 - evaluation.pages, evaluation.pages)
    }


def test_a_large_benchmark_is_sampled_and_states_no_baseline_of_a_sample(health_of, monkeypatch):
    monkeypatch.setattr(check, "SAMPLE_PAGES", 50)
    monkeypatch.setattr(check, "BASELINE_PAGES", 80)
    health = health_of(CLEAN)
    assert (health.sampled_pages, sum(genre.pages for genre in health.genres)) == (50, 90)
    assert [row.method for row in health.baselines] == ["majority", "logistic regression on counts"]


def test_ki04_has_no_finding_and_its_flipped_labels_are_caught(corpora):
    pages = planted_faults.with_portals(list(genrebench.read(corpora / "pages/ki04.parquet")))
    assert planted_faults.health_of(pages).findings == []
    flips = planted_faults.flip_labels(pages, seed=0)
    assert flips.caught >= 0.8 * flips.flipped and flips.listed < 2 * flips.flipped
