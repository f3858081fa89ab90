"""Push a staged benchmark to the Hub in one commit, and pull one from there."""

import re
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import EntryNotFoundError, RevisionNotFoundError

from genrebench.benchmark.hub.card import CARD_FILE, write_card
from genrebench.benchmark.hub.client import download, with_retries
from genrebench.benchmark.hub.readme import OwnersPart, owners_part
from genrebench.benchmark.hub.tags import is_tagged, tags_of
from genrebench.core.errors import InputError, suggest
from genrebench.core.progress import say, track
from genrebench.io.readers.benchmark_folder import DATA_FOLDER, INFO_FILE, SPLITS, benchmark_info

_SHARD = re.compile(rf"{DATA_FOLDER}/[\w-]+/(?:{'|'.join(SPLITS)})-\d+\.parquet")
_DATA_FILE = re.compile(rf"{DATA_FOLDER}/.*|.*\.(?:parquet|arrow|jsonl?|csv|tsv|zip|gz)")


@dataclass(frozen=True)
class Pushed:
    url: str
    commit: str
    private: bool
    removed: list[str]


def files_in(staging: Path) -> dict[str, int]:
    """Sizes by the name that each file has on the Hub. The mark on a dry run's folder is none of them."""
    paths = sorted(path for path in staging.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(staging).as_posix(): path.stat().st_size for path in paths}


def push(staging: Path, repo_id: str, owners: OwnersPart, *, public: bool, tag: str | None) -> Pushed:
    return with_retries(lambda: _push(staging, repo_id, owners, public=public, tag=tag), repo_id)


def pull(repo_id: str, revision: str | None, folder: Path) -> None:
    with_retries(lambda: _pull(repo_id, revision, folder), repo_id)


def _files_of(repo_id: str, revision: str | None) -> set[str]:
    try:
        return set(HfApi().list_repo_files(repo_id, repo_type="dataset", revision=revision))
    except EntryNotFoundError:  # an empty repository has no tree
        return set()


def _push(staging: Path, repo_id: str, owners: OwnersPart, *, public: bool, tag: str | None) -> Pushed:
    api, info = HfApi(), benchmark_info(staging)
    url = api.create_repo(repo_id, repo_type="dataset", private=not public, exist_ok=True)
    repo = api.dataset_info(repo_id)
    there = _files_of(repo_id, repo.sha)
    if INFO_FILE not in there and any(map(_DATA_FILE.fullmatch, there)):
        raise InputError(f"{repo_id} holds a dataset that genrebench did not publish; choose another name.")
    if info.has_content and repo.private is False and not public:
        raise InputError(f"{repo_id} is public; add --public if everyone may have the pages' content.")
    needs_tag = tag and not is_tagged(repo_id, tag, staging)
    had_content = False
    with TemporaryDirectory() as scratch:
        if CARD_FILE in there:
            card = download(repo_id, CARD_FILE, repo.sha, Path(scratch)).read_bytes()
            owners = owners.merged_into(owners_part(card, f"the card of {repo_id}"))
        if INFO_FILE in there:
            had_content = benchmark_info(
                download(repo_id, INFO_FILE, repo.sha, Path(scratch)).parent
            ).has_content
    write_card(staging, owners, repo_id, tag)
    files = files_in(staging)
    stale = sorted(name for name in there - set(files) if _SHARD.fullmatch(name))
    commit = api.create_commit(
        repo_id,
        [*(CommitOperationAdd(name, staging / name) for name in files), *map(CommitOperationDelete, stale)],
        commit_message=f"Publish {info.size:,} pages ({info.digest[:16]})",
        repo_type="dataset",
        parent_commit=repo.sha,  # an edit made meanwhile is refused, and merged on the next try
    )
    if tag and needs_tag:
        api.create_tag(repo_id, tag=tag, revision=commit.oid, repo_type="dataset")
    if had_content and not info.has_content:
        say(f"Earlier commits of {repo_id} still hold the pages; squash its history and delete its tags.")
    if public and repo.private:
        say(f"{repo_id} stays private, as its history was; make it public in its settings on the Hub.")
    return Pushed(str(url), commit.oid, bool(repo.private), stale)


def _pull(repo_id: str, revision: str | None, folder: Path) -> None:
    try:
        repo = HfApi().dataset_info(repo_id, revision=revision)
    except RevisionNotFoundError:
        remedy = suggest(str(revision), tags) if (tags := tags_of(repo_id)) else "it has no tags."
        raise InputError(f"{repo_id} has no revision '{revision}'; {remedy}") from None
    there = _files_of(repo_id, repo.sha)
    if INFO_FILE not in there:
        raise InputError(f"{repo_id} has no {INFO_FILE}; give a dataset that genrebench published.")
    wanted = [name for name in sorted(there) if name in (INFO_FILE, CARD_FILE) or _SHARD.fullmatch(name)]
    for name in track(wanted, "Downloading"):
        download(repo_id, name, repo.sha, folder)
