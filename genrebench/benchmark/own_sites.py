"""A page without a site is split by itself. By its row number, it would move whenever a row is added."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from genrebench.benchmark.spool import Entry
from genrebench.core.errors import InputError
from genrebench.core.fingerprints import key_of
from genrebench.core.matching import PageIndex, is_positional
from genrebench.core.sites import OWN_SITE, has_site
from genrebench.io.readers.benchmark_folder import read_benchmark


def name_own_sites(entries: Sequence[Entry], benchmarks: Sequence[Path]) -> None:
    """By their content. A page of an earlier benchmark keeps its name there, and so its split."""
    numbered = [each for each in entries if each.page.site == each.page.id and is_positional(each.page.id)]
    earlier = PageIndex[str]()
    for folder in benchmarks if numbered else ():
        with suppress(InputError):  # building again is the remedy for a damaged benchmark
            for page in read_benchmark(folder):
                if not has_site(page):
                    earlier.add(key_of(page), str(page.site).removeprefix(OWN_SITE))
    for entry in numbered:
        name = next(iter(earlier.find(entry.key).items), entry.fingerprint)
        entry.page = replace(entry.page, site=OWN_SITE + name)
