"""Publish a benchmark on the Hugging Face Hub."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import get_token

from genrebench.benchmark.hub.card import CARD_FILE, owners_part_in, write_card
from genrebench.benchmark.hub.client import check_repo_id
from genrebench.benchmark.hub.public_names import Withheld
from genrebench.benchmark.hub.redaction import Redactor
from genrebench.benchmark.hub.staging import PublicCopy
from genrebench.benchmark.hub.tags import check_tag
from genrebench.benchmark.hub.transfer import files_in, push
from genrebench.core.errors import InputError, suggest
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.outputs import replacing_folder
from genrebench.io.readers.benchmark_folder import benchmark_info
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.objects import as_list
from genrebench.io.readers.streams import decode_text


@dataclass(frozen=True)
class Publication:
    repo_id: str
    pages: int
    with_content: bool
    private: bool
    files: dict[str, int]  # sizes in bytes
    card: str
    withheld: list[Withheld]
    withheld_columns: list[str]
    tag: str | None
    url: str | None = None  # None after a dry run, as is `commit`
    commit: str | None = None
    removed: list[str] = field(default_factory=list)


def publish(
    folder: StrPath,
    repo_id: str,
    *,
    with_content: bool = False,
    public: bool = False,
    dry_run: bool = False,
    output: StrPath | None = None,
    release: StrPath | Sequence[StrPath] = (),
    columns: str | Sequence[str] = (),
    tag: str | None = None,
) -> Publication:
    """Upload a benchmark and its card in one commit, with the token that huggingface_hub finds.

    By default the dataset is private, and holds nothing from which a page's text can be read. An address
    that may be private is withheld, unless `release` has it, its private host, or a file that lists either.
    Of the columns that came with the input, only `columns` are published. `tag` names the commit for good.
    A dry run prepares the same files, in `output` if given, and makes no request.
    """
    check_repo_id(repo_id)
    if tag is not None:
        check_tag(tag)
    source = Path(folder)
    info = benchmark_info(source)
    other_columns = list(map(column_name, as_list(columns)))
    for name in other_columns:
        if name not in info.other_columns:
            remedy = suggest(name, info.other_columns) if info.other_columns else "leave out --column."
            raise InputError(f"No column '{name}' came with the input of {folder}; {remedy}")
    if with_content and not info.has_content:
        raise InputError(f"{folder} holds no page content; fetch it with `genrebench restore` first.")
    if output is not None and not dry_run:
        raise InputError("Only a dry run writes a folder; add --dry-run, or leave out -o.")
    if not dry_run and not get_token():
        raise InputError("There is no token for the Hub; run `hf auth login` or set HF_TOKEN.")
    released = list(_released(release))
    owners = owners_part_in(source)
    if owners.metadata.get("pretty_name") == info.palette.name:  # version 0.1 put the input's name there
        del owners.metadata["pretty_name"]
    with _staging_folder(output, source) as staging:
        copy = PublicCopy(source, Redactor(released), with_content=with_content, other_columns=other_columns)
        if unknown := [name for name in released if not copy.has_address(name)]:
            raise InputError(
                f"'{unknown[0]}' is no file, and no address or host in {folder}; "
                "release an address exactly as `publish --dry-run` lists it."
            )
        copy.write(staging, title=repo_id.partition("/")[2])
        write_card(staging, owners, repo_id, tag)
        pushed = None if dry_run else push(staging, repo_id, owners, public=public, tag=tag)
        return Publication(
            repo_id=repo_id,
            pages=info.size,
            with_content=with_content,
            files=files_in(staging),
            card=(staging / CARD_FILE).read_text("utf-8"),
            withheld=copy.withheld,
            withheld_columns=copy.withheld_columns,
            tag=tag,
            **(asdict(pushed) if pushed else {"private": not public}),
        )


@contextmanager
def _staging_folder(output: StrPath | None, source: Path) -> Iterator[Path]:
    if output is None:
        with TemporaryDirectory(prefix="genrebench-") as scratch:
            yield Path(scratch)
    else:
        refuse_overlap(output, [source])
        with replacing_folder(output, "dry run") as draft:
            yield draft


def _released(release: StrPath | Sequence[StrPath]) -> Iterator[str]:
    for item in map(str, [release] if isinstance(release, str | PathLike) else release):
        if "://" not in item and Path(item).is_file():
            yield from filter(None, map(str.strip, decode_text(Path(item).read_bytes()).splitlines()))
        else:
            yield item
