"""A crawl's speed beside a stock Scrapy project, and its memory with a long list.

python -m benchmarks.crawl_speed [--hosts 500] [--pages-per-host 10] [--delay 1] [--only speed|memory]

Each host is a loopback address 127.0.x.y, which Linux has and macOS lacks.
"""

import argparse
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from genrebench.cli.output import print_table
from genrebench.io.crawlstore import crawl_info
from tests.crawler.servers import LocalWeb, Reply, page, write_list, write_recipe

LATENCY = 0.2
PARAGRAPH = (
    "<div><h2>Day {0}</h2><p>We walked to the harbour, and <a href='/{0}'>talked</a> all day.</p></div>"
)
FILLER = "".join(map(PARAGRAPH.format, range(200)))  # for pages of 20 kB
STOCK_SPIDER = """
import scrapy

class Pages(scrapy.Spider):
    name = "pages"
    start_urls = open("../urls.txt").read().split()

    def parse(self, response):
        yield {"url": response.url, "html": response.text}
"""


@dataclass
class Run:
    seconds: float = 0  # from the first request to the end of the command
    cpu_seconds: float = 0  # in that time
    whole_seconds: float = 0
    peak_bytes: int = 0


async def any_page(request):
    is_page = request.path.startswith("/page/")
    return await (Reply(page(str(request.url), body=FILLER)) if is_page else Reply(status=404))(request)


def run(web: LocalWeb, *command: object, cwd: Path | None = None) -> Run:
    web.clear_logs()
    result, begun, cpu, cpu_before = Run(), time.monotonic(), dict[int, float](), 0.0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen([sys.executable, "-m", *map(str, command)], cwd=cwd, **quiet) as process:
        while process.poll() is None:
            if time.monotonic() > begun + 900:
                process.kill()
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
                result.peak_bytes = max(result.peak_bytes, sum(member.memory_info().rss for member in family))
            if not any(site.log for site in web.sites):
                cpu_before = sum(cpu.values())
            time.sleep(0.1)
    if process.returncode:
        sys.exit(f"{command} failed with status {process.returncode}")
    result.seconds = time.monotonic() - min(site.log[0].time for site in web.sites if site.log)
    result.whole_seconds, result.cpu_seconds = time.monotonic() - begun, sum(cpu.values()) - cpu_before
    return result


def crawl(web: LocalWeb, folder: Path, urls: int, pages: int, delay: float) -> Run:
    sites = len(web.sites)
    listed = (web.sites[n % sites].url(f"/page/{n // sites}") for n in range(urls))
    source = write_list(folder, "urls.txt", listed, genre="blog")
    settings = {"pages_per_genre": pages, "pages_per_site": pages, "allow_networks": ["127.0.0.0/8"]}
    output = folder / f"crawl-{urls}"
    result = run(
        web, "genrebench", "crawl", write_recipe(folder, [source], delay=delay, **settings), "-o", output
    )
    assert crawl_info(output).kept == {"blog": pages}
    return result


def stock_scrapy(web: LocalWeb, folder: Path, pages: int, delay: float) -> Run:
    """What `scrapy startproject` writes, with only the delay set and its two control ports closed."""
    subprocess.run(
        [sys.executable, "-m", "scrapy", "startproject", "stock"], cwd=folder, check=True, capture_output=True
    )
    (folder / "stock/stock/spiders/pages.py").write_text(STOCK_SPIDER)
    settings = [
        f"DOWNLOAD_DELAY={delay}",
        "TELNETCONSOLE_ENABLED=0",
        "REMOTE_CONTROL_ENABLED=0",
        "LOG_LEVEL=ERROR",
    ]
    options = [word for setting in settings for word in ("-s", setting)]
    result = run(web, "scrapy", "crawl", "pages", "-o", "pages.jsonl", *options, cwd=folder / "stock")
    assert (folder / "stock/pages.jsonl").read_bytes().count(b"\n") == pages
    return result


def speed(web: LocalWeb, folder: Path, pages_per_host: int, delay: float) -> None:
    pages = len(web.sites) * pages_per_host
    ours = crawl(web, folder, pages, pages, delay)
    shortest_gap = min(gap for site in web.sites for gap in site.gaps)
    requests = max(len(site.log) for site in web.sites)  # with robots.txt and tdmrep.json
    stock = stock_scrapy(web, folder, pages, delay)
    rows = [
        (name, pages / r.whole_seconds, r.whole_seconds, r.cpu_seconds)
        for name, r in (("genrebench", ours), ("stock Scrapy", stock))
    ]
    print_table(["crawler", "pages/s", "seconds", "CPU seconds"], rows, f"{pages:,} pages, whole command")
    print(f"\n{stock.whole_seconds / ours.whole_seconds:.1f} times the speed of stock Scrapy")
    print(f"Shortest gap between two requests to a host: {shortest_gap:.3f} s")
    limits = {
        "delay, from answer to request": (requests - 1) * (delay + LATENCY) + LATENCY,
        "delay, from request to request": (requests - 1) * max(delay, LATENCY) + LATENCY,
        "CPU": ours.cpu_seconds,
    }
    rows = [(name, seconds, f"{seconds / ours.seconds:.0%}") for name, seconds in limits.items()]
    print_table(["limit", "allows, s", "reached"], rows, f"From the first request: {ours.seconds:.1f} s")


def memory(web: LocalWeb, folder: Path) -> None:
    runs = {urls: crawl(web, folder, urls, pages=500, delay=0) for urls in (10_000, 100_000, 1_000_000)}
    rows = [(urls, result.peak_bytes >> 20, result.whole_seconds) for urls, result in runs.items()]
    print_table(["URLs listed", "peak MiB", "seconds"], rows, "500 pages from a list")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=500)
    parser.add_argument("--pages-per-host", type=int, default=10)
    parser.add_argument("--delay", type=float, default=1.0)
    parser.add_argument("--only", choices=["speed", "memory"])
    options = parser.parse_args()
    with TemporaryDirectory() as folder, LocalWeb() as web:
        for number in range(options.hosts):
            web.site({"*": any_page}, LATENCY, host=f"127.0.{1 + number // 250}.{1 + number % 250}")
        if options.only != "memory":
            speed(web, Path(folder), options.pages_per_host, options.delay)
        if options.only != "speed":
            memory(web, Path(folder))


if __name__ == "__main__":
    main()
