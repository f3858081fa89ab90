"""Files at fsspec URLs, such as s3:// and hf://, whose many kinds of failure become one sentence."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import BadZipFile

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.io.readers.addresses import full_url, without_login


class RemoteFile(io.RawIOBase):
    def __init__(self, url: str) -> None:
        self._url, self._file = url, io.BytesIO()
        self._system, path = file_system(url)  # that of a zip file closes when nothing refers to it
        with self._failures():
            self._file = self._system.open(path, "rb")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._file.seekable()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def readinto(self, buffer: Any) -> int:
        with self._failures():
            return self._file.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, IsADirectoryError):
            raise
        except Exception as error:  # each file system has its own kinds
            raise remote_failure(self._url, error) from error


def file_system(url: str) -> tuple[Any, str]:
    """The fsspec file system of a URL, and the path within it."""
    import fsspec

    if re.search(r"(^|::)https?://", url, re.IGNORECASE):
        raise InputError(f"{url} lies inside a file on the web; download that file first.")
    try:
        return fsspec.core.url_to_fs(full_url(url))
    except Exception as error:
        raise remote_failure(url, error) from error


def remote_failure(url: str, error: Exception) -> GenrebenchError:
    """One sentence for whatever a file system or the Hub's client raised."""
    if url.startswith("hf://") and (refusal := _hub_refusal(error)):
        return InputError(f"{url} {refusal}")
    reason = " ".join(without_login(str(error)).split())[:300].rstrip(".")
    is_mistake = isinstance(error, ValueError | ImportError | FileNotFoundError | BadZipFile)
    return (InputError if is_mistake else GenrebenchError)(
        f"{url} cannot be opened ({reason}); check the address and your access to it."
    )


def _hub_refusal(error: BaseException | None) -> str | None:
    from huggingface_hub import errors

    while error and not isinstance(error, errors.HfHubHTTPError):  # `datasets` and fsspec wrap it
        error = error.__cause__
    if not isinstance(error, errors.HfHubHTTPError):
        return None
    if isinstance(error, errors.GatedRepoError):
        log_in = ", and run `hf auth login`" if error.response.status_code == 401 else ""
        return f"is gated; ask for access on the dataset's page on the Hub{log_in}."
    if isinstance(error, errors.DisabledRepoError):
        return "has been disabled on the Hub; see the dataset's page."
    if isinstance(error, errors.RevisionNotFoundError):
        return "names a revision that the dataset does not have; check what follows the @."
    is_hidden = error.response.status_code in (401, 403, 404)
    return "is missing or private; check it, or run `hf auth login`." if is_hidden else None
