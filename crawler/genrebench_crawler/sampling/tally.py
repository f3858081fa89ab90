"""How much of each quota is taken."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from genrebench_crawler.sampling.plan import CrawlPlan, Stratum

_TRIES_ON_TRUST = 20


class QuotaTally:
    def __init__(self, plan: CrawlPlan) -> None:
        self._quotas = plan.quotas
        self._taken: defaultdict[Hashable, float] = defaultdict(float)
        self.kept: Counter[Stratum] = Counter()
        self.tried: Counter[Stratum] = Counter()

    def is_full(self, stratum: Stratum, label: str | None = None) -> bool:
        if stratum in self._quotas and self._taken[stratum] >= self._quotas[stratum]:
            return True
        return all(
            self._taken[name] >= self._quotas[name] for name in ((label,) if label else stratum.labels)
        )

    def has_room(self, stratum: Stratum, site: str, label: str | None = None) -> bool:
        """Whether the site may give another page. Its cap holds for each genre apart."""
        for name in (label,) if label else stratum.labels:
            if self._taken.get((name, site), 0) < stratum.per_site and self._taken[name] < self._quotas[name]:
                return True
        return False

    def take(self, stratum: Stratum, site: str, label: str) -> None:
        self.kept[stratum] += 1
        for key in (stratum, label, (label, site)):
            self._taken[key] += 1

    def reserve(self, stratum: Stratum, site: str) -> None:
        """Hold a place for a page not yet fetched, so that no more is asked of servers than is needed.

        Where most pages fail, each holds only part of a place, or few would be under way at once.
        """
        chance = min(1, (2 * self.kept[stratum] + _TRIES_ON_TRUST) / (self.tried[stratum] + 1))
        self._taken[stratum] += chance
        for label in stratum.labels:
            self._taken[label] += chance / len(stratum.labels)
            self._taken[label, site] += chance
