"""Serve an annotation task to one person on this machine."""

import os
import re
import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from socketserver import TCPServer
from threading import Thread
from typing import Any

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.io.readers.verdicts import ANSWERS
from genrebench.labelling.auditing.task import AnnotationTask

_COMMON = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
_FORM_POLICY = f"{_COMMON}; script-src 'self'; frame-src 'self'; form-action 'self'; frame-ancestors 'none'"
# The origin is kept so that the form can hear keys pressed in the frame. Scripts stay forbidden.
_PAGE_POLICY = f"{_COMMON}; font-src data:; form-action 'none'; sandbox allow-same-origin"
_ROUTE = re.compile(r"(?P<action>[a-z.]*)-?(?P<position>[0-9]{1,9})?")


class AuditServer(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would share a port that is in use

    def __init__(self, task: AnnotationTask, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"Port {port} cannot be used ({error.strerror}); leave out --port.") from None
        self.task = task
        self.secret = secrets.token_urlsafe(16)  # keeps out other users of a shared machine
        self.url = f"http://127.0.0.1:{self.server_address[1]}/{self.secret}/"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # without the name look-up of HTTPServer, which can take many seconds

    def serve_until_finished(self) -> None:
        """Return when the person clicks Finish or presses Ctrl-C."""
        with self, suppress(KeyboardInterrupt):
            self.serve_forever(0.1)


class _Handler(BaseHTTPRequestHandler):
    server: AuditServer
    timeout = 60

    def do_GET(self) -> None:
        secret, _, route = self.path[1:].partition("/")
        match = _ROUTE.fullmatch(route)
        with suppress(ConnectionError):  # the browser moved on
            if not self._is_own(secret):
                self.send_error(HTTPStatus.FORBIDDEN, "Open the address that genrebench audit printed")
            elif not match:
                self.send_error(HTTPStatus.NOT_FOUND)
            else:
                try:
                    act = self._change if self.command == "POST" else self._show
                    act(match["action"], int(match["position"] or 0))
                except (GenrebenchError, OSError) as error:
                    explanation = f"{error} Mend that, then reload this page"
                    self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, "The verdict file failed", explanation)

    do_POST = do_GET

    def _is_own(self, secret: str) -> bool:
        """Another site can reach loopback through the browser, also under a host name of its own."""
        host = self.headers.get("Host", "")
        return (
            re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", host) is not None  # any port, for SSH tunnels
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
            and secrets.compare_digest(secret.encode(), self.server.secret.encode())
        )

    def _show(self, action: str, position: int) -> None:
        task = self.server.task
        size = len(task)
        if not action:
            self._go_to(task.next_unjudged())
        elif action == "judge" and position <= size:
            self._send(task.form_html(position))
        elif action in ("page", "text") and position < size:
            self._send(task.page_html(position, as_text=action == "text"), policy=_PAGE_POLICY)
        elif action == "keys.js":
            self._send(files(__package__).joinpath("keys.js").read_text("utf-8"), "text/javascript")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _change(self, action: str, position: int) -> None:
        task = self.server.task
        if action in ANSWERS and position < len(task):
            task.judge(position, action)
            self._go_to(task.next_unjudged(position + 1))
        elif action == "finish":
            self._send(task.form_html(None))
            Thread(target=self.server.shutdown, daemon=True).start()
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _go_to(self, position: int) -> None:
        self.send_response(HTTPStatus.SEE_OTHER)
        self.send_header("Location", f"judge-{position}")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def _send(self, text: str, kind: str = "text/html", policy: str = _FORM_POLICY) -> None:
        body = text.encode("utf-8", "replace")
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", policy)
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "same-origin")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        """The terminal is for the results."""
