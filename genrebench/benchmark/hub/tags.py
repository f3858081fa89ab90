"""Tags: names for versions of a dataset, which never move."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi
from huggingface_hub.errors import RemoteEntryNotFoundError

from genrebench.benchmark.hub.client import download
from genrebench.core.errors import InputError
from genrebench.io.readers.benchmark_folder import INFO_FILE

# Those of git's names that need no escaping in an address, and that no client takes for a commit.
_TAG = re.compile(r"(?!main$|HEAD$|[0-9a-f]{40}$|.*\.lock$)\w[\w-]*(?:\.[\w-]+)*", re.ASCII)


def check_tag(tag: str) -> None:
    if not _TAG.fullmatch(tag):
        raise InputError(f"'{tag}' cannot be a tag; use letters, digits, dots and hyphens, as in v1.0.")


def tags_of(repo_id: str) -> list[str]:
    return [tag.name for tag in HfApi().list_repo_refs(repo_id, repo_type="dataset").tags]


def is_tagged(repo_id: str, tag: str, staging: Path) -> bool:
    """Whether the tag names this very benchmark already. One that names anything else is refused."""
    refs = HfApi().list_repo_refs(repo_id, repo_type="dataset")
    if tag in (branch.name for branch in refs.branches):
        raise InputError(f"{repo_id} has a branch '{tag}'; choose another --tag.")
    if tag not in (known.name for known in refs.tags):
        return False
    if _info_at(repo_id, tag) != (staging / INFO_FILE).read_bytes():
        raise InputError(
            f"The tag '{tag}' of {repo_id} names another version, which others may cite; choose a new --tag."
        )
    return True


def _info_at(repo_id: str, tag: str) -> bytes | None:
    with TemporaryDirectory() as scratch:
        try:
            return download(repo_id, INFO_FILE, tag, Path(scratch)).read_bytes()
        except RemoteEntryNotFoundError:
            return None
