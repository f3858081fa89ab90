"""Rank systems that answered for the same pages, and keep their scores with a benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from genrebench import __version__
from genrebench.benchmark.evaluation.result import Answers, Standing, difference, scores_of
from genrebench.io.readers.benchmark_folder import BenchmarkInfo
from genrebench.io.readers.benchmark_records import SavedScore
from genrebench.models.estimator import Examples


def rank(tested: Examples, systems: Mapping[str, Answers]) -> list[Standing]:
    """By micro-F1 for a multi-label palette, and else by accuracy."""
    standings = []
    for system, answers in systems.items():
        scores, is_multi_label = scores_of(tested, answers), tested.palette.multi_label
        standing = Standing(
            system=system,
            score=scores.micro_f1 if is_multi_label else scores.accuracy,
            interval=scores.micro_f1_interval if is_multi_label else scores.accuracy_interval,
            accuracy=scores.accuracy,
            macro_f1=scores.macro_f1,
        )
        standings.append(standing)
    leader, *others = sorted(standings, key=lambda standing: -standing.score)
    leading = systems[leader.system]
    return [leader, *(replace(s, behind=difference(tested, leading, systems[s.system])) for s in others)]


def with_scores(info: BenchmarkInfo, standings: Sequence[Standing], pages: int) -> BenchmarkInfo:
    """A system's new score replaces its earlier one on this version."""
    new = [
        SavedScore(
            system=standing.system,
            version=info.version,
            digest=info.digest,
            scored_by=f"genrebench {__version__}",
            pages=pages,
            score=standing.score,
            interval=standing.interval,
            macro_f1=standing.macro_f1,
        )
        for standing in standings
    ]
    latest = {(row.version, row.system): row for row in (*info.leaderboard, *new)}
    return replace(info, leaderboard=sorted(latest.values(), key=lambda row: (-row.version, -row.score)))
