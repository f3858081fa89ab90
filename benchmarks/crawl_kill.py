"""Kill a crawl at random moments, rerun it, and compare it with an unbroken one. All on 127.0.0.1.

python -m benchmarks.crawl_kill [--pages 2000] [--kills 20]
"""

import argparse
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from genrebench.io.crawlstore import crawl_info, read_crawl
from tests.crawler.crawls import warc_urls
from tests.crawler.servers import LocalWeb, Reply, page, portal, redirect, write_list, write_recipe

PAGES_PER_SITE, DELAY = 10, 0.05


@dataclass
class Outcome:
    pages: int
    kills: int
    same_pages: bool
    same_rejections: bool
    warc_holds_each_once: bool
    forbidden_requests: int
    shortest_gap: float


def make_web(web: LocalWeb, folder: Path, pages: int) -> Path:
    """More members than the quotas need, with dead links, mirrors, redirects and conflicts among them."""
    chance, urls = random.Random(0), list[str]()
    for _ in range(pages * 3 // 2 // PAGES_PER_SITE):
        site = web.site({"/robots.txt": "User-agent: *\nDisallow: /private"}, lambda: random.random() / 50)
        for number in range(PAGES_PER_SITE + 4):
            path = f"/private/{number}" if chance.random() < 0.03 else f"/{number}"
            traps = [
                Reply(status=404),
                page(f"Mirror {chance.randrange(9)}"),
                redirect(chance.choice(urls or ["/"])),
            ]
            site.pages[path] = chance.choice(traps) if chance.random() < 0.1 else page(f"Page {len(urls)}")
            urls.append(site.url(path))
    blogs, shops = urls[: len(urls) // 2], urls[len(urls) // 2 - 3 :]
    directory = web.site(
        {f"/{at}": portal(blogs[at : at + 50], f"/{at + 50}") for at in range(0, len(blogs) + 300, 50)}
    )
    sources = [
        {"genre": "blog", "kind": "portal", "url": directory.url("/0"), "links": "ul a", "next": "a.next"},
        write_list(folder, "shops.txt", shops, genre="shop"),
    ]
    return write_recipe(
        folder, sources, pages_per_genre=pages // 2, pages_per_site=PAGES_PER_SITE, delay=DELAY
    )


def measure(folder: Path, pages: int, kills: int, seed: int = 0) -> Outcome:
    with LocalWeb() as web:
        command = [sys.executable, "-m", "genrebench", "crawl", str(make_web(web, folder, pages)), "-o"]
        whole, broken = folder / "whole", folder / "broken"

        def requests() -> int:
            return sum(len(site.page_paths) for site in web.sites)

        subprocess.run([*command, whole], check=True, capture_output=True, timeout=900)
        share, chance, landed = requests() // kills, random.Random(seed), 0
        web.clear_logs()
        for _ in range(kills):
            # Counted in requests, the moments fall all over the crawl on a machine of any speed.
            moment, deadline = requests() + chance.randint(1, 2 * share), time.monotonic() + 300
            with subprocess.Popen(
                [*command, broken], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as run:
                while run.poll() is None and requests() < moment and time.monotonic() < deadline:
                    time.sleep(0.02)
                landed += run.poll() is None
                run.kill()
        subprocess.run([*command, broken], check=True, capture_output=True, timeout=900)

    expected, found = (
        [(page.id, page.url, page.label, page.evidence, page.html) for page in read_crawl(crawl)]
        for crawl in (whole, broken)
    )
    return Outcome(
        pages=len(found),
        kills=landed,
        same_pages=found == expected,
        same_rejections=crawl_info(whole).rejected == crawl_info(broken).rejected,
        warc_holds_each_once=warc_urls(broken) == sorted({page[1] for page in expected}),
        forbidden_requests=sum(path.startswith("/private") for site in web.sites for path in site.paths),
        shortest_gap=round(min(gap for site in web.sites for gap in site.gaps), 4),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        outcome = measure(Path(folder), options.pages, options.kills, options.seed)
    for name, value in vars(outcome).items():
        print(f"{name.replace('_', ' '):22}{value}")
    same = outcome.same_pages and outcome.same_rejections and outcome.warc_holds_each_once
    sys.exit(0 if same and not outcome.forbidden_requests and outcome.shortest_gap >= DELAY else 1)


if __name__ == "__main__":
    main()
