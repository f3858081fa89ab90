"""Requests in the OpenAI-compatible chat protocol.

OpenAI's own client adds keys and headers from the environment, which were meant for other services. Here a
request holds only what this file puts in it.
"""

import os
import time
from typing import Any

import httpx2

from genrebench import __version__
from genrebench.core.errors import InputError
from genrebench.core.retry_after import seconds_to_wait

KEY_VARIABLE = "GENREBENCH_TEACHER_KEY"  # not OpenAI's own, which must not reach just any server

_RETRIES, _SECONDS = 4, 300
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60  # in seconds
_PASSING_STATUSES = (408, 409, 429)  # and those from 500
_LONGEST_MESSAGE = 300


class ChatFailure(Exception):
    """Its message never holds the key."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def teacher_key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{KEY_VARIABLE} holds a character that no key has; set it to the key alone.")
    return key


class ChatServer:
    def __init__(self, url: httpx2.URL, key: str) -> None:
        self._url, self._key = url.copy_with(path=f"{url.path.rstrip('/')}/chat/completions"), key
        self._client = httpx2.Client(
            # Some servers that need no key still want the header.
            headers={"Authorization": f"Bearer {key or 'none'}", "User-Agent": f"genrebench/{__version__}"},
            timeout=_SECONDS,
            # A redirect or a proxy would take the pages to an address that the user did not give.
            follow_redirects=False,
            trust_env=False,
        )

    def close(self) -> None:
        self._client.close()

    def complete(self, request: dict[str, Any]) -> Any:
        """The server's reply. Raises `ValueError` if that is no JSON."""
        try:
            response = self._post_patiently(request)
        except httpx2.RequestError as error:
            raise ChatFailure(self._without_key(f"{type(error).__name__}: {error}")) from None
        if not response.is_success:
            status = response.status_code
            raise ChatFailure(self._without_key(f"status {status}: {response.text}"), status)
        return response.json()

    def _post_patiently(self, request: dict[str, Any]) -> httpx2.Response:
        for retry in range(_RETRIES):
            pause = _FIRST_PAUSE * 2**retry
            try:
                response = self._client.post(self._url, json=request)
            except httpx2.TransportError:
                pass
            else:
                if not (response.is_server_error or response.status_code in _PASSING_STATUSES):
                    return response
                pause = _pause_asked_for(response) or pause
            time.sleep(min(pause, _LONGEST_PAUSE))
        return self._client.post(self._url, json=request)

    def _without_key(self, message: str) -> str:
        if self._key:
            message = message.replace(self._key, "…")
        return " ".join(message.split())[:_LONGEST_MESSAGE].rstrip(".: ")


def _pause_asked_for(response: httpx2.Response) -> float:
    headers = response.headers
    seconds = seconds_to_wait(headers.get("Retry-After-Ms", "")) / 1000
    return max(seconds or seconds_to_wait(headers.get("Retry-After", ""), headers.get("Date", "")), 0)
