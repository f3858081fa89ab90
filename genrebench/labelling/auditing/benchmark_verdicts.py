"""The verdicts that `build` and `train` apply, and how a benchmark keeps them when it is built again."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.core.fingerprints import content_sha256, fingerprint_of
from genrebench.core.mask import Mask
from genrebench.core.matching import PageIndex, PageKey
from genrebench.core.page import Page
from genrebench.io.files import StrPath
from genrebench.io.readers.benchmark_folder import benchmark_info, is_benchmark, read_benchmark
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS, read_verdict_sheet
from genrebench.labelling.auditing.store import VerdictStore
from genrebench.ledger.annotations import Queue, Verdict
from genrebench.ledger.repairs import as_collected
from genrebench.ledger.sheets import Sheet, SheetRow, with_pages_as_first_read
from genrebench.ledger.tying import Audits, TiedVerdicts
from genrebench.models.model import SHIPPED, load_model


@dataclass(frozen=True)
class EarlierAudits:
    audits: Audits
    with_hashes: dict[Verdict, Verdict]  # those saved in the output, as `audits` has them
    masks: list[Mask]  # of the benchmarks that they were given on

    def save_in(self, benchmark: Path, tied: TiedVerdicts) -> None:
        """The benchmark's ledger then holds all that was applied to it."""
        store = VerdictStore(benchmark / BENCHMARK_VERDICTS)
        if not store.is_writable():
            return
        store.restate(
            {
                old: [replace(each, palette=old.palette) for each in tied.saved[hashed]]
                for old, hashed in self.with_hashes.items()
                if any(
                    (new.fingerprint, new.label) != (old.fingerprint, old.label) for new in tied.saved[hashed]
                )
            }
        )
        store.extend(tied.added)


def read_audits(
    files: Iterable[StrPath], inputs: Sequence[Path], output: Path | None = None
) -> EarlierAudits:
    """`inputs` and `output` are benchmarks. Nothing says that a plain table's pages were drawn at random."""
    given, ledgers = [Path(file) for file in files], [folder for folder in (*inputs, output) if folder]
    saved = _saved_in(output) if output else {}
    inherited = [
        Sheet(
            str(folder), str(folder), [SheetRow(each, is_history=True) for each in _saved_in(folder).values()]
        )
        for folder in inputs
        if not (output and folder.resolve() == output.resolve())
    ]
    own_files = {(folder / BENCHMARK_VERDICTS).resolve() for folder in ledgers}
    ledger = Audits(list(saved.values()), inherited).verdicts
    sheets = [read_with_hashes(file, "suspects", ledger) for file in given if file.resolve() not in own_files]
    masks = []
    for folder in filter(is_benchmark, {*ledgers, *(file.parent for file in given)}):
        with suppress(InputError):
            masks.append(benchmark_info(folder).mask)
    return EarlierAudits(
        Audits(list(saved.values()), inherited, sheets, shipped_genres(sheets)), saved, masks
    )


def read_with_hashes(path: StrPath, usual_queue: Queue, ledger: Sequence[Verdict]) -> Sheet[Verdict]:
    sheet = with_pages_as_first_read(read_verdict_sheet(path, usual_queue), ledger)
    hashed = _hashed([row.annotation for row in sheet.rows], Path(path).parent)
    return sheet.mapped(lambda verdict: [hashed[verdict]])


def shipped_genres(sheets: Iterable[Sheet[Verdict]]) -> dict[str, tuple[str, ...]]:
    """By palette. Empty unless a verdict is under one of them."""
    if not any(row.annotation.palette in SHIPPED for sheet in sheets for row in sheet.rows):
        return {}
    return {name: load_model(name).palette.names for name in SHIPPED}


def _saved_in(benchmark: Path) -> dict[Verdict, Verdict]:
    history = VerdictStore(benchmark / BENCHMARK_VERDICTS).read()
    # An answer that was given twice counts at its later place.
    return dict(reversed(_hashed(history[::-1], benchmark).items()))


def _hashed(verdicts: Sequence[Verdict], folder: Path) -> dict[Verdict, Verdict]:
    """Verdicts that name a page only by its id get its hashes from the benchmark that holds their file."""
    bare = [verdict.key for verdict in verdicts if not verdict.key.hashes]
    pages = PageIndex[Page](bare)
    with suppress(InputError):  # building again is the remedy for a damaged benchmark
        for page in read_benchmark(folder) if bare and is_benchmark(folder) else ():
            if not page.problem:
                pages.add(PageKey(page.id, page.url), page)

    def with_hashes(verdict: Verdict) -> Verdict:
        if verdict.key.hashes or not (found := pages.find(verdict.key).items):
            return verdict
        page = found[0]
        verdict = verdict.on_label(verdict.label or as_collected(page).label)
        return replace(verdict, fingerprint=fingerprint_of(page), content_sha256=content_sha256(page))

    return {verdict: with_hashes(verdict) for verdict in verdicts}
