"""A crawl folder: WARC files of the kept pages, and one SQLite database for everything else."""

from genrebench.io.crawlstore.database import is_crawl
from genrebench.io.crawlstore.info import BY_RULE, UNLABELLED, CrawlInfo, SourceInfo
from genrebench.io.crawlstore.reading import crawl_info, read_crawl

__all__ = ["BY_RULE", "UNLABELLED", "CrawlInfo", "SourceInfo", "crawl_info", "is_crawl", "read_crawl"]
