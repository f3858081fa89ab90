"""Scrapy's settings. What a recipe decides reaches the components through the spider's `manners`."""

import sys

BOT_NAME = "genrebench"
SPIDER_MODULES = ["genrebench_crawler.spiders"]
LOG_LEVEL = "ERROR"

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = "asyncio.SelectorEventLoop"  # libcurl needs it, and Windows has another default
EXTENSIONS_BASE: dict[str, int] = {}  # two of them would open ports
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
DOWNLOAD_HANDLERS = {
    **dict.fromkeys(("http", "https"), "genrebench_crawler.net.handler.GuardedHandler"),
    **dict.fromkeys(("data", "file", "ftp", "ftps", "s3")),
}
# docs/crawling.md gives the reason for each part of Scrapy that is replaced.
DOWNLOADER_MIDDLEWARES_BASE = {
    "genrebench_crawler.net.robots.RobotsMiddleware": 100,
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "genrebench_crawler.net.pacing.PacingMiddleware": 900,
}
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate, br, zstd",
}
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True

# Hosts are paced by the middleware. All requests then share one slot, which bounds the open transfers.
CONCURRENT_REQUESTS = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 120 if sys.platform == "win32" else 256  # there, select() takes 512 sockets
RESPONSE_MAX_ACTIVE_SIZE = 0
