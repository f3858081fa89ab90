"""Build a benchmark from labelled pages."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from genrebench.api.inputs import Inputs, as_list, palette_and_mask, read, refuse_as_output
from genrebench.benchmark.assembly import Plan, assemble
from genrebench.benchmark.export import export_texts
from genrebench.benchmark.features import views_to_store, write_features
from genrebench.benchmark.health.check import check_health
from genrebench.benchmark.health.result import Health
from genrebench.benchmark.hub.card import owners_part_in, write_card
from genrebench.benchmark.replacing import replacing_benchmark
from genrebench.benchmark.settings import Settings, language_codes
from genrebench.benchmark.versions import predecessor_among, succeed
from genrebench.core.errors import InputError
from genrebench.core.mask import NO_MASK, Mask
from genrebench.core.progress import say
from genrebench.document.main_text import TextChoice, check_text_choice
from genrebench.io.files import StrPath
from genrebench.io.readers.benchmark_folder import BenchmarkInfo, benchmark_info, is_benchmark, write_info
from genrebench.io.readers.benchmark_records import Rebuild
from genrebench.io.readers.objects import is_location
from genrebench.labelling.auditing.benchmark_verdicts import read_audits
from genrebench.labelling.auditing.reports import audit_of_benchmark
from genrebench.report.overview import write_benchmark_report

_THIN_GENRES_NAMED = 3
_OPTIONS = {
    "languages": "--language",
    "pages_per_site": "--pages-per-site",
    "balance": "--balance",
    "roll_up": "--roll-up",
}


@dataclass(frozen=True)
class Benchmark:
    folder: Path
    info: BenchmarkInfo
    health: Health | None
    warnings: list[str]
    changes: Rebuild | None = None  # None after a first build, and if no page changed


def build(
    inputs: Inputs,
    output: StrPath,
    *,
    views: str | Sequence[str] | None = None,
    verdicts: StrPath | Sequence[StrPath] = (),
    languages: str | Sequence[str] = (),
    pages_per_site: int | None = None,
    balance: bool = False,
    roll_up: bool = False,
    mask: str | Sequence[str] = (),
    export_text: bool = False,
    text: TextChoice = "main",
    health: bool = True,
    resplit: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
) -> Benchmark:
    """Clean labelled pages, split them by site, and store them with features, a health check and a card.

    Pages keep the splits that they came with, unless `resplit` is set.
    Verdicts that `audit` saved in the output folder, or in a benchmark among the inputs, always apply.
    Those in the files `verdicts` join them in the output's ledger. The seed is by default that of those
    benchmarks, or 0. `mask` adds words to their masks and those of the other inputs.
    """
    check_text_choice(text)
    folder = Path(output)
    refuse_as_output(folder, inputs)
    with replacing_benchmark(folder, export_text) as draft:
        replaced = _info_of(folder)
        if replaced and replaced.restored:  # its pages may never be fetched again
            raise InputError(f"{folder} holds a benchmark's restored pages; build to another folder.")
        earlier = [
            Path(item) for item in (folder, *as_list(inputs)) if is_location(item) and is_benchmark(item)
        ]
        settings = Settings(
            seed=_inherited_seed(earlier) if seed is None else seed,
            languages=language_codes(as_list(languages)),
            pages_per_site=pages_per_site,
            balance=balance,
            roll_up=roll_up,
        )
        stored_views = views_to_store(None if views is None else as_list(views))
        pages = read(inputs)
        palette, stored_mask = palette_and_mask(inputs)
        asked_mask = stored_mask | Mask(tuple(as_list(mask)))
        audits = read_audits(as_list(verdicts), earlier, folder)
        plan = Plan(
            palette=palette,
            mask=asked_mask | (replaced.mask if replaced else NO_MASK),
            settings=settings,
            audits=audits.audits,
            earlier=earlier,
            earlier_masks=audits.masks,
            resplit=resplit,
            replaced_seeds=[] if seed is None else _seeds_of([at for at in earlier if at != folder]),
        )
        if replaced:
            _compare_with(replaced, plan, asked_mask)
        owners = owners_part_in(folder)
        assembly = assemble(pages, plan, draft, jobs)
        _warn(assembly.thin_genres, assembly.other_warnings)
        write_info(draft, assembly.info)  # from here on the draft reads as a benchmark
        learnt_columns = write_features(draft, assembly.pages, stored_views, jobs)
        checked = check_health(draft, assembly, jobs) if health else None
        audited = audit_of_benchmark(draft, assembly.verdicts.ledger)
        info = replace(
            assembly.info,
            learnt_columns=learnt_columns,
            health=asdict(checked) if checked else None,
            audit=asdict(audited[0].total) if audited else None,
        )
        if predecessor := predecessor_among(folder, earlier):
            info = succeed(predecessor, draft, info)
        write_info(draft, info)
        if export_text:
            export_texts(draft, assembly.pages, jobs, text)
        write_benchmark_report(draft, audited)
        write_card(draft, owners)
    audits.save_in(folder, assembly.verdicts)
    changes = info.rebuilds[-1] if predecessor and info.version > predecessor.info.version else None
    if predecessor and not changes:
        say(f"No page differs from version {info.version}.")
    warnings = assembly.thin_genres + assembly.other_warnings
    return Benchmark(folder=folder, info=info, health=checked, warnings=warnings, changes=changes)


def _info_of(folder: Path) -> BenchmarkInfo | None:
    with suppress(InputError):  # no benchmark yet, or a damaged one
        return benchmark_info(folder)
    return None


def _compare_with(replaced: BenchmarkInfo, plan: Plan, asked: Mask) -> None:
    if kept := sorted(set(replaced.mask.words) - set(asked.words)):
        say(f"The earlier build's mask still hides {', '.join(kept)}; a new folder starts without it.")
    settings = asdict(plan.settings)
    if left := [
        option for name, option in _OPTIONS.items() if replaced.settings.get(name) and not settings[name]
    ]:
        say(f"The earlier build had {' and '.join(left)}, and this one has not.")


def _warn(thin_genres: list[str], others: list[str]) -> None:
    if len(thin_genres) > _THIN_GENRES_NAMED + 1:
        rest = f"{len(thin_genres) - _THIN_GENRES_NAMED} more genres are missing from a split."
        thin_genres = [*thin_genres[:_THIN_GENRES_NAMED], rest]
    for warning in thin_genres + others:
        say(warning)


def _inherited_seed(benchmarks: list[Path]) -> int:
    for folder in benchmarks:
        with suppress(InputError):  # building again is the remedy for a damaged output
            return benchmark_info(folder).seed
    return 0


def _seeds_of(benchmarks: list[Path]) -> list[int]:
    return [benchmark_info(folder).seed for folder in benchmarks]
