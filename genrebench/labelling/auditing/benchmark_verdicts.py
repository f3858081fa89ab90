"""Keep the verdicts on a benchmark tied to their pages when it is built again."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.io.files import StrPath
from genrebench.io.readers.benchmark_folder import benchmark_info, is_benchmark, read_benchmark
from genrebench.io.readers.judged_pages import JudgedPages, PageKeys, content_sha256, once_each
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS, Verdict, read_verdicts
from genrebench.labelling.auditing.store import VerdictStore


@dataclass(frozen=True)
class EarlierAudits:
    given: list[Verdict]  # for this build only
    saved: dict[Verdict, Verdict]  # in benchmarks, the latest first: as saved, and with their hashes
    masks: list[Mask]

    @property
    def verdicts(self) -> list[Verdict]:
        return [*self.given, *once_each(list(self.saved.values()))]

    def saved_as_built(self, as_built: Mapping[Verdict, Verdict]) -> list[Verdict]:
        return once_each([as_built.get(hashed, hashed) for hashed in self.saved.values()])

    def save_in(self, benchmark: Path, as_built: Mapping[Verdict, Verdict]) -> None:
        """Give the saved verdicts their pages' new ids, and bring along those of other benchmarks."""
        updated = {old: as_built.get(hashed, hashed) for old, hashed in self.saved.items()}

        def update(in_file: list[Verdict]) -> list[Verdict]:
            own = [updated.get(verdict, verdict) for verdict in in_file]  # an audit may have added some
            return once_each([*reversed(own), *updated.values()])[::-1]

        store = VerdictStore(benchmark / BENCHMARK_VERDICTS)
        if updated and store.is_writable():
            store.amend(update)


def read_audits(files: Iterable[StrPath], benchmarks: Iterable[Path]) -> EarlierAudits:
    given = [Path(file) for file in files]
    saved = [file for folder in benchmarks if (file := folder / BENCHMARK_VERDICTS).is_file()]
    masks = []
    for folder in {file.parent for file in (*given, *saved) if is_benchmark(file.parent)}:
        with suppress(InputError):
            masks.append(benchmark_info(folder).mask)
    return EarlierAudits(
        given=[verdict for file in given for verdict in read_with_hashes(file)],
        saved={old: hashed for file in saved for old, hashed in reversed(_hashed(file).items())},
        masks=masks,
    )


def read_with_hashes(path: StrPath) -> list[Verdict]:
    return list(_hashed(path).values())


def _hashed(path: StrPath) -> dict[Verdict, Verdict]:
    """Verdicts that name a page only by its id get its hash from the benchmark that holds their file."""
    verdicts, folder = read_verdicts(path), Path(path).parent
    if not is_benchmark(folder) or all(verdict.content_sha256 for verdict in verdicts):
        return {verdict: verdict for verdict in verdicts}
    pages = JudgedPages[Page](verdicts)
    with suppress(InputError):  # building again is the remedy for a damaged benchmark
        for page in read_benchmark(folder):
            if not page.problem:
                pages.add(PageKeys(page.id, page.url), page)

    def with_hash(verdict: Verdict) -> Verdict:
        if verdict.content_sha256 or not (found := pages.of(verdict)):
            return verdict
        return replace(
            verdict, label=verdict.label or found[0].label, content_sha256=content_sha256(found[0])
        )

    return {verdict: with_hash(verdict) for verdict in verdicts}
