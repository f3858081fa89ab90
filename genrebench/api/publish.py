"""Publish a benchmark on the Hugging Face Hub."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import get_token

from genrebench.benchmark.hub.card import CARD_FILE, owners_part_in, write_card
from genrebench.benchmark.hub.client import check_repo_id
from genrebench.benchmark.hub.staging import stage
from genrebench.benchmark.hub.transfer import files_in, push
from genrebench.core.errors import InputError
from genrebench.io.files import StrPath
from genrebench.io.readers.benchmark_folder import benchmark_info


@dataclass(frozen=True)
class Publication:
    repo_id: str
    pages: int
    with_content: bool
    private: bool
    files: dict[str, int]  # sizes in bytes
    card: str
    url: str | None = None  # None after a dry run, as is `commit`
    commit: str | None = None
    removed: list[str] = field(default_factory=list)


def publish(
    folder: StrPath, repo_id: str, *, with_content: bool = False, public: bool = False, dry_run: bool = False
) -> Publication:
    """Upload a benchmark and its card in one commit, with the token that huggingface_hub finds.

    By default the dataset is private, and holds nothing from which a page's text can be read.
    A dry run prepares the same files and makes no request.
    """
    check_repo_id(repo_id)
    source = Path(folder)
    if not benchmark_info(source).has_content and with_content:
        raise InputError(f"{folder} holds no page content; fetch it with `genrebench restore` first.")
    if not dry_run and not get_token():
        raise InputError("There is no token for the Hub; run `hf auth login` or set HF_TOKEN.")
    owners = owners_part_in(source)
    with TemporaryDirectory(prefix="genrebench-") as scratch:
        staging = Path(scratch)
        info = stage(source, staging, with_content)
        write_card(staging, owners, repo_id)
        pushed = None if dry_run else push(staging, repo_id, owners, public)
        return Publication(
            repo_id=repo_id,
            pages=info.size,
            with_content=with_content,
            files=files_in(staging),
            card=(staging / CARD_FILE).read_text("utf-8"),
            **(asdict(pushed) if pushed else {"private": not public}),
        )
