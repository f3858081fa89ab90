"""Serve a labelling or an audit to one person on this machine."""

import os
import re
import secrets
import webbrowser
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from socketserver import TCPServer
from threading import Thread
from typing import Any
from urllib.parse import parse_qs

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.core.progress import say
from genrebench.labelling.browser.page_views import page_html
from genrebench.labelling.browser.task import Redirect, Request, Task, render

_COMMON = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
_OWN = "script-src 'self'; connect-src 'self'; frame-src 'self'; form-action 'self'"
_SCREEN_POLICY = f"{_COMMON}; {_OWN}; frame-ancestors 'none'"
# The origin is kept so that the screen can hear keys pressed in the frame. Scripts stay forbidden.
_PAGE_POLICY = f"{_COMMON}; font-src data:; form-action 'none'; sandbox allow-same-origin"
_ROUTE = re.compile(r"(?P<action>[a-z.]*)-?(?P<position>[0-9]{1,9})?(?:\?(?P<query>.*))?")
_SCRIPTS = ("workbench.js", "frame.js")
_MOST_FORM_BYTES = 100_000
_OLD_ADDRESS = (
    "This address belongs to a session that has ended. Every answer that was shown as saved is kept. "
    "To go on, open the new address that genrebench printed in your terminal."
)


def serve(task: Task, port: int, browser: bool) -> None:
    """Return when the person ends the session or presses Ctrl-C."""
    with WorkbenchServer(task, port) as server, suppress(KeyboardInterrupt):
        say(f"Open {server.url} to begin. End the session there, or press Ctrl-C here.")
        if browser:
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever(0.1)


class WorkbenchServer(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would share a port that is in use

    def __init__(self, task: Task, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"Port {port} cannot be used ({error.strerror}); leave out --port.") from None
        self.task = task
        self.secret = secrets.token_urlsafe(16)  # keeps out other users of a shared machine
        self.url = f"http://127.0.0.1:{self.server_address[1]}/{self.secret}/"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # without the name look-up of HTTPServer, which can take many seconds


class _Handler(BaseHTTPRequestHandler):
    server: WorkbenchServer
    timeout = 60
    wbufsize = -1  # one write for the headers and the body

    def do_GET(self) -> None:
        secret, _, route = self.path[1:].partition("/")
        with suppress(ConnectionError):  # the browser moved on
            form = self._form()
            if not self._is_own(secret):
                self._tell(HTTPStatus.FORBIDDEN, "This tab is out of date", _OLD_ADDRESS)
                return
            try:
                self._answer(_ROUTE.fullmatch(route), form)
            except InputError as error:
                self._tell(HTTPStatus.BAD_REQUEST, "That was not saved", str(error))
            except (GenrebenchError, OSError) as error:
                self._tell(HTTPStatus.INTERNAL_SERVER_ERROR, "That was not saved", f"{error} Try again.")

    do_POST = do_GET

    def _form(self) -> str:
        length = self.headers.get("Content-Length", "")
        size = min(int(length), _MOST_FORM_BYTES) if length.isdecimal() else 0
        return self.rfile.read(size).decode("utf-8", "replace")

    def _is_own(self, secret: str) -> bool:
        """Another site can reach loopback through the browser, also under a host name of its own."""
        host = self.headers.get("Host", "")
        return (
            re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", host) is not None  # any port, for SSH tunnels
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
            and secrets.compare_digest(secret.encode(), self.server.secret.encode())
        )

    def _answer(self, route: re.Match[str] | None, form: str) -> None:
        if route is None:
            self._send_outcome(None)
            return
        task = self.server.task
        request = Request(route["action"], int(route["position"] or 0), parse_qs(form or route["query"]))
        if self.command == "POST" and request.action == "finish":
            self._tell(
                HTTPStatus.OK, "Session ended", "The results are in your terminal. You can close this tab."
            )
            self.wfile.flush()
            Thread(target=self.server.shutdown, daemon=True).start()
        elif self.command == "POST":
            self._send_outcome(task.act(request))
        elif request.action in _SCRIPTS:
            self._send(files(__package__).joinpath(request.action).read_text("utf-8"), "text/javascript")
        elif request.action in ("page", "text") and (page := task.page_at(request.position)):
            self._send(page_html(page, as_text=request.action == "text"), policy=_PAGE_POLICY)
        else:
            self._send_outcome(task.show(request))

    def _send_outcome(self, outcome: str | Redirect | None) -> None:
        if isinstance(outcome, Redirect):
            self.send_response(HTTPStatus.SEE_OTHER)
            self.send_header("Location", outcome.route)
            self.send_header("Content-Length", "0")
            self.end_headers()
        elif outcome is None:
            self._tell(HTTPStatus.NOT_FOUND, "No such page", "Open the address that genrebench printed.")
        else:
            self._send(outcome)

    def _tell(self, status: HTTPStatus, heading: str, message: str) -> None:
        self._send(render("message.html", heading=heading, message=message), status=status)

    def _send(
        self, text: str, kind: str = "text/html", policy: str = _SCREEN_POLICY, status: int = HTTPStatus.OK
    ) -> None:
        body = text.encode("utf-8", "replace")
        self.send_response(status)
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
