"""The dataset card: metadata for `load_dataset` and the Hub, and a description for people."""

import html
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from jinja2 import Environment, StrictUndefined

from genrebench.benchmark.cleaning import REASONS
from genrebench.benchmark.health.result import Health, stored_health
from genrebench.benchmark.hub.hosts import is_public_host
from genrebench.benchmark.hub.readme import OwnersPart, compose, owners_part
from genrebench.benchmark.hub.redaction import Redactor
from genrebench.benchmark.lengths import lengths_table
from genrebench.benchmark.splits import SHARES
from genrebench.benchmark.storage import LABEL, columns_of, configs_of
from genrebench.core.label_origins import describe_origins
from genrebench.document.language import UNKNOWN
from genrebench.io.files import replacing_file
from genrebench.io.readers.benchmark_folder import (
    DATA_FOLDER,
    PAGES_CONFIG,
    SPLITS,
    BenchmarkInfo,
    benchmark_info,
    shards_of,
)

CARD_FILE = "README.md"

_SIZES = ((10**3, "n<1K"), (10**4, "1K<n<10K"), (10**5, "10K<n<100K"), (10**6, "100K<n<1M"))
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])")


def owners_part_in(folder: Path) -> OwnersPart:
    path = folder / CARD_FILE
    return owners_part(path.read_bytes(), str(path)) if path.is_file() else OwnersPart()


def write_card(folder: Path, owners: OwnersPart, repo_id: str = "", tag: str | None = None) -> None:
    """Describe the benchmark in this folder. Without a `repo_id`, its examples read the folder."""
    info = benchmark_info(folder)
    environment = Environment(finalize=_as_text, undefined=StrictUndefined, trim_blocks=True)
    # What is published has been redacted already. But people pass a folder's card on by other ways too.
    environment.filters["public"] = str if repo_id else Redactor().text
    environment.tests["public_host"] = is_public_host
    template = environment.from_string(files(__package__).joinpath("card.md.jinja").read_text("utf-8"))
    health = stored_health(info)
    body = template.render(
        info=info,
        health=health,
        baselines_saw_validation=_baselines_saw_validation(info, health),
        repo_id=_Verbatim(repo_id),
        dataset=_Verbatim(f'"{repo_id}"' if repo_id else "os.getcwd()"),  # load_dataset fails on "."
        revision=_Verbatim(f', revision="{tag}"' if tag else ""),
        at_tag=_Verbatim(f"@{tag}" if tag else ""),
        lengths=lengths_table(info.lengths),
        configs={config: len(columns_of(folder, config)) - 2 for config in configs_of(folder)[1:]},
        origins=describe_origins(info.label_origins),
        shares=SHARES,
        reasons=REASONS,
    )
    card = compose(_metadata(folder, info, owners.metadata), body, owners)
    with replacing_file(folder / CARD_FILE) as draft:
        draft.write_text(card, "utf-8", "replace", newline="\n")


def _baselines_saw_validation(info: BenchmarkInfo, health: Health | None) -> bool:
    """Those of a benchmark that version 0.1 built were trained on `train` alone."""
    outside_test = info.size - info.split_sizes["test"]
    return all(row.train_pages == outside_test for row in health.baselines) if health else True


class _Verbatim(str):
    """Text of our own, for a code block."""


def _as_text(value: object) -> str:
    """Whatever a name holds, it shows as typed: never as HTML, a link or another table cell."""
    if isinstance(value, _Verbatim):
        return value
    text = " ".join(("" if value is None else str(value)).split())
    return html.escape(_MARKDOWN.sub(r"\\\g<0>", text), quote=False)


def _metadata(folder: Path, info: BenchmarkInfo, owners: dict[str, Any]) -> dict[str, Any]:
    configs = configs_of(folder)
    defaults = {"task_categories": ["text-classification"], "tags": ["genre", "web", "genrebench"]}
    languages = [
        code for code, pages in info.languages.items() if code != UNKNOWN and pages * 100 >= info.size
    ]
    foreign = [config for config in owners.get("configs") or () if not _is_ours(config)]
    return {
        **defaults,
        **owners,
        "language": languages,
        "size_categories": [next((name for limit, name in _SIZES if info.size < limit), "1M<n<10M")],
        "configs": [*(_config(folder, config) for config in configs), *foreign],
        "dataset_info": [_dataset_info(folder, config, info) for config in configs],
    }


def _pattern(config: object, split: str) -> str:
    return f"{DATA_FOLDER}/{config}/{split}-*.parquet"


def _is_ours(config: Any) -> bool:
    name = config.get("config_name") if isinstance(config, dict) else PAGES_CONFIG
    return name == PAGES_CONFIG or any(_pattern(name, split) in str(config) for split in SPLITS)


def _config(folder: Path, config: str) -> dict[str, Any]:
    splits = [split for split in SPLITS if shards_of(folder, config, split)]
    return {"config_name": config, "data_files": [{"split": s, "path": _pattern(config, s)} for s in splits]}


def _dataset_info(folder: Path, config: str, info: BenchmarkInfo) -> dict[str, Any]:
    shards = {split: found for split in SPLITS if (found := shards_of(folder, config, split))}
    splits = [{"name": split, **_sizes(paths)} for split, paths in shards.items()]
    label = {LABEL: {"names": {str(code): name for code, name in enumerate(info.palette.names)}}}
    label_type = {"sequence" if info.palette.multi_label else "dtype": label}
    features = [
        {"name": name, **(label_type if kind == LABEL else {"dtype": kind})}
        for name, kind in columns_of(folder, config).items()
    ]
    return {
        "config_name": config,
        # The files describe their columns too. A feature set's hundreds would bury the card, and those that
        # came with the input may be of any type.
        **({"features": features} if config == PAGES_CONFIG and not info.other_columns else {}),
        "splits": splits,
        "download_size": sum(path.stat().st_size for paths in shards.values() for path in paths),
        "dataset_size": sum(split["num_bytes"] for split in splits),
    }


def _sizes(shards: list[Path]) -> dict[str, int]:
    footers = [pq.read_metadata(shard) for shard in shards]
    groups = [footer.row_group(number) for footer in footers for number in range(footer.num_row_groups)]
    return {
        "num_bytes": sum(g.total_byte_size for g in groups),
        "num_examples": sum(g.num_rows for g in groups),
    }
