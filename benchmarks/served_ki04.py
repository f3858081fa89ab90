"""The whole job on real pages: serve KI-04 behind local portals, crawl, build, train, evaluate, predict.

Fails unless every page is stored with its label or rejected for a reason that the corpus bears out,
and accuracy in folds by site is at least 88%. Nothing but 127.0.0.1 is asked for anything.

Run: python -m benchmarks.served_ki04 [FOLDER]
"""

import re
import sys
import tempfile
import zlib
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import genrebench
from benchmarks.corpora import corpus
from benchmarks.rejections import is_confirmed
from genrebench.cli.output import print_table
from genrebench.core.page import Page
from genrebench.core.sites import site_of
from genrebench.document.document import parse
from genrebench.io.crawlstore import read_crawl
from genrebench.io.crawlstore.database import connect
from genrebench.io.readers.rows import read_rows
from genrebench.miniweb.portal import Member, add_portal
from genrebench.miniweb.server import Host, Reply, running_hosts

LEAST_ACCURACY = 0.88

_HOSTS = 17
_RECIPE = """
[crawl]
contact = "mailto:you@example.org"
pages_per_genre = 2000
pages_per_site = 2000
delay = 0
allow_networks = ["127.0.0.1/32"]
only_networks = true  # the pages' frames and refreshes point at the real web
"""
_GENRE = """
[palette.genres.{genre}]

[[sources]]
genre = "{genre}"
kind = "portal"
url = "{url}"
links = "ul.members a"
next = "a.next"
"""
_REFRESH = rb"<meta[^>]+refresh"
# What a page's own markup must hold for the reason to be true. The corpus has neither the targets of
# refreshes nor the frames of framesets.
_SIGNS = {
    "noindex": rb"<meta[^>]+(noindex|none)",
    "redirected_elsewhere": _REFRESH,
    "http_404": _REFRESH,
    "empty": rb"<noframes>\s*<body>\s*</body>",
}


def serve(pages: list[Page], hosts: list[Host]) -> dict[str, Page]:
    """Each site becomes a /~name, and each page keeps its real path there."""
    served = {}
    for page in pages:
        site, parts = _slug(site_of(page)).replace("/", "-"), urlsplit(page.url or "")
        path = f"/~{site}/{page.id[:8]}/{_slug(f'{parts.path} {parts.query}'.strip('/ '))}"
        host = hosts[zlib.crc32(site.encode()) % len(hosts)]
        served[host.add(path, Reply(page.html or b"", page.content_type or "text/html"))] = page
    return served


def recipe_for(served: dict[str, Page], portal: Host) -> str:
    members = defaultdict(list)
    for url, page in served.items():
        members[page.label].append(Member(page.id, url))
    return _RECIPE + "".join(
        _GENRE.format(genre=genre, url=add_portal(portal, f"/{genre}/", listed, page_size=25))
        for genre, listed in members.items()
    )


def check_crawl(folder: Path, served: dict[str, Page]) -> list[str]:
    """Print what became of the pages, and return the faults."""
    kept = {page.url or "": page for page in read_crawl(folder)}
    with closing(connect(folder)) as database:
        rejected = dict(database.execute("SELECT url, reason FROM rejections"))
    faults = [f"{url} is no page of the corpus" for url in kept.keys() - served.keys()]
    texts = {url: parse(page).outline.text.tobytes() for url, page in served.items()}
    fates: Counter[str] = Counter()
    for url, page in served.items():
        twins = {
            other: served[other].label for other in served if other != url and texts[other] == texts[url]
        }
        if url in kept:
            fate, is_true = "stored", _is_intact(kept[url], page)
        elif (fate := rejected.get(url, "lost")) == "duplicate":
            is_true = any(twin in kept for twin in twins)
        elif fate == "conflict":
            is_true = bool(set(twins.values()) - {page.label})
        else:
            has_sign = fate in _SIGNS and bool(re.search(_SIGNS[fate], page.html or b"", re.IGNORECASE))
            is_true = has_sign or is_confirmed(page.id, fate)
        fates[fate] += 1
        if not is_true:
            faults.append(f"{page.id}: '{fate}' is not borne out")
    print_table(("fate", "pages"), [*fates.most_common(), ("all", len(served))], "Crawl")
    sites = {(site_of(served[url]), page.site) for url, page in kept.items() if url in served}
    if not len(sites) == len({real for real, _ in sites}) == len({local for _, local in sites}):
        faults.append("the crawl's sites are not the corpus's sites")
    return faults


def run(folder: Path) -> list[str]:
    crawl, benchmark, model = folder / "crawl", folder / "benchmark", folder / "ki04.model"
    with running_hosts(_HOSTS) as (portal, *hosts):
        served = serve(list(genrebench.read([corpus("ki04")])), hosts)
        (folder / "recipe.toml").write_text(recipe_for(served, portal), "utf-8")
        genrebench.crawl(folder / "recipe.toml", crawl)
    faults = check_crawl(crawl, served)

    built = genrebench.build([crawl], benchmark)
    print_table(("dropped by build", "pages"), built.info.dropped.items(), "Benchmark")
    accuracy = genrebench.evaluate(benchmark, folds=10, split="site").accuracy
    print(f"\nAccuracy in 10 folds by site: {accuracy:.1%} (at least {LEAST_ACCURACY:.0%} wanted)")
    if accuracy < LEAST_ACCURACY:
        faults.append("the accuracy is too low")

    genrebench.train([benchmark], model)
    genrebench.predict([corpus("random-crawl")], models=[model], output=folder / "predictions.parquet")
    labels = Counter(
        row["label"] or f"({row['reason']})" for row in read_rows(folder / "predictions.parquet")
    )
    print_table(("label", "pages"), [*labels.most_common(), ("all", labels.total())], "Random crawl")
    return faults


def _is_intact(stored: Page, original: Page) -> bool:
    """A frameset is stored joined with its frames, so its bytes differ."""
    is_frameset = b"<frameset" in (original.html or b"").lower()
    return stored.label == original.label and (is_frameset or stored.html == original.html)


def _slug(text: str) -> str:
    return re.sub(r"[^a-zA-Z0-9./_-]|(?<=/)\.", "-", text)[:200]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch)
        folder.mkdir(parents=True, exist_ok=not sys.argv[1:])
        if faults := run(folder):
            sys.exit("\n".join(["FAILED", *faults]))


if __name__ == "__main__":
    main()
