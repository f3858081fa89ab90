"""Talk to the Hub through huggingface_hub: retry what may pass, and explain what will not."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from json import JSONDecodeError
from pathlib import Path
from typing import TypeVar

import httpx2
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import parse_ratelimit_headers, validate_repo_id

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.core.progress import say

T = TypeVar("T")

_TRIES = 5
_LONGEST_WAIT = 330  # seconds; the Hub counts requests in windows of five minutes
_LOG_IN = "run `hf auth login` or set HF_TOKEN"


def check_repo_id(repo_id: str) -> None:
    with suppress(HFValidationError):
        validate_repo_id(repo_id)
        if "/" in repo_id:
            return
    raise InputError(f"'{repo_id}' is no name of a dataset on the Hub; write it as OWNER/NAME.")


def download(repo_id: str, name: str, revision: str | None, folder: Path) -> Path:
    return Path(hf_hub_download(repo_id, name, repo_type="dataset", revision=revision, local_dir=folder))


def with_retries(work: Callable[[], T], repo_id: str) -> T:
    """The client retries uploads but not its other calls, so the work as a whole must be repeatable."""
    for attempt in range(1, _TRIES + 1):
        try:
            return work()
        except GenrebenchError:
            raise
        except (httpx2.HTTPError, OSError, RuntimeError, ValueError) as error:
            cause = next(
                (c for c in _causes(error) if isinstance(c, httpx2.HTTPError | HfHubHTTPError)), None
            )
            if cause is None and isinstance(error, OSError):
                raise
            problem, wait = _diagnose(cause or error, repo_id)
            wait = 2 ** (attempt - 1) if wait is None else wait
            if attempt == _TRIES or wait > _LONGEST_WAIT:
                break
            say(f"{problem}; trying again in {wait} s.")
            time.sleep(wait)
    raise GenrebenchError(f"{problem}; run the same command again later.")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _diagnose(error: BaseException, repo_id: str) -> tuple[str, int | None]:
    """What went wrong and how long to wait, if trying again can help."""
    if isinstance(error, httpx2.TransportError):
        return "The connection to the Hub failed", None
    if isinstance(error, JSONDecodeError):  # the client parses some answers before it looks at their status
        return "The Hub gave an answer that cannot be read", None
    if not isinstance(error, HfHubHTTPError):
        raise GenrebenchError(f"The Hub client failed on {repo_id}: {' '.join(str(error).split())}")
    status, headers = error.response.status_code, error.response.headers
    if status == 429:
        limit, after = parse_ratelimit_headers(headers), headers.get("Retry-After", "")
        wait = int(after) if after.isdecimal() else limit.reset_in_seconds if limit else None
        return "The Hub is limiting requests (429)", wait
    if status in (408, 409, 412) or status >= 500:
        return f"The Hub is busy ({status})", None
    if isinstance(error, RepositoryNotFoundError) and error.response.request.method in ("GET", "HEAD"):
        raise InputError(
            f"The Hub shows no dataset {repo_id}; check the name, or if it is private, {_LOG_IN}."
        )
    if status in (401, 403):
        raise GenrebenchError(
            f"The Hub refused the token for {repo_id} ({status}); {_LOG_IN} with one that has access."
        )
    reason = error.server_message or error.response.text[:300]
    raise GenrebenchError(f"The Hub refused {repo_id} ({status}): {' '.join(reason.split())}")
