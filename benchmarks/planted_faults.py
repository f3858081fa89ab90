"""Plant faults in KI-04, and see whether `build` reports each, and none in the corpus as it is."""

import random
import re
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory

import typer

import genrebench
from benchmarks.corpora import corpus
from genrebench.benchmark.health.result import Health
from genrebench.cli.output import print_table
from genrebench.core.page import Page

FLIPPED_SHARE = 0.05


@dataclass(frozen=True)
class Flips:
    """How well the list of suspects finds flipped labels."""

    flipped: int
    listed: int
    caught: int
    caught_at_top: int  # among as many suspects as labels were flipped


def health_of(pages: list[Page]) -> Health:
    with TemporaryDirectory() as folder:
        return genrebench.build(pages, folder, views=[]).health


def with_portals(pages: list[Page]) -> list[Page]:
    """KI-04 names no sources, so each site is dealt to one of two made-up portals of its genre."""
    return [
        replace(page, source=f"https://{page.label}-{random.Random(page.site).randrange(2)}.example/")
        for page in pages
    ]


def one_portal(pages: list[Page]) -> list[Page]:
    return [replace(page, source="https://only.example/") if page.label == "shop" else page for page in pages]


def title_word(pages: list[Page]) -> list[Page]:
    def titled(page: Page) -> Page:
        return replace(page, html=re.sub(rb"(?i)<title>", b"<title>Hotlist: ", page.html, count=1))

    return [titled(page) if page.label == "link_collection" else page for page in pages]


def mirrored_site(pages: list[Page]) -> list[Page]:
    sites = [page.site for page in pages]
    site = max(sorted(set(sites) - {None}), key=sites.count)
    banner = b"<p>This is a mirror, kept by volunteers."
    return pages + [
        replace(
            page,
            id=f"m{page.id}",
            url=f"https://mirror.example/{page.id}",
            site=None,
            html=page.html + banner,
        )
        for page in pages
        if page.site == site
    ]


def flip_labels(pages: list[Page], seed: int) -> Flips:
    """A flipped page that `build` drops as empty or as a conflict still counts as missed."""
    chance, genres = random.Random(seed), sorted({page.label for page in pages})
    chosen = chance.sample(pages, round(FLIPPED_SHARE * len(pages)))
    wrong = {page.id: chance.choice([genre for genre in genres if genre != page.label]) for page in chosen}
    health = health_of([replace(page, label=wrong.get(page.id, page.label)) for page in pages])
    hits = [suspect.id in wrong for suspect in health.suspects]
    return Flips(len(wrong), len(hits), sum(hits), sum(hits[: len(wrong)]))


def main(seeds: int = 5) -> None:
    pages = list(genrebench.read(corpus("ki04")))
    rows = []
    for plant in (list, one_portal, title_word, mirrored_site):
        health = health_of(plant(with_portals(pages)))
        found = ", ".join(f"{finding.kind} {finding.genre or ''}".strip() for finding in health.findings)
        rows.append(["nothing" if plant is list else plant.__name__, found or "none", len(health.suspects)])
    print_table(["Planted", "Findings", "Suspects"], rows)
    rows = [
        [seed, f.flipped, f.listed, f"{f.caught / f.flipped:.0%}", f"{f.caught_at_top / f.flipped:.0%}"]
        for seed, f in ((seed, flip_labels(pages, seed)) for seed in range(seeds))
    ]
    print_table(["Seed", "Flipped", "Suspects", "Caught", "Caught at the top"], rows, "Flipped labels")


if __name__ == "__main__":
    typer.run(main)
