"""Web servers on 127.0.0.1, the only loopback address that every system has."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from genrebench.core.page import UTF8_HTML


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    content_type: str = UTF8_HTML
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def redirect(url: str) -> Reply:
    return Reply(status=302, headers={"Location": url})


def plain_text(text: str) -> Reply:
    return Reply(text.encode(), "text/plain; charset=utf-8")


_NOT_FOUND = Reply(b"<title>404 Not Found</title><h1>Not Found</h1>", status=404)


class Host(ThreadingTCPServer):
    """One port. Unlike `HTTPServer` it asks DNS nothing, which offline can take half a minute."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.replies: dict[str, Reply] = {}
        self.requested: list[str] = []

    def add(self, path: str, reply: Reply | str) -> str:
        """Serve a reply, or HTML, and return its URL."""
        self.replies[path] = Reply(reply.encode()) if isinstance(reply, str) else reply
        return self.url + path

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client may hang up at any moment, which is no news for the user."""


class _Handler(BaseHTTPRequestHandler):
    """Speaks HTTP/1.0, so no idle connection counts against macOS's 256 open files."""

    server: Host

    def do_GET(self) -> None:
        self.server.requested.append(self.path)
        replies = self.server.replies
        reply = replies.get(self.path) or replies.get(self.path.partition("?")[0], _NOT_FOUND)
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(reply.body)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, format: str, *args: Any) -> None:
        """`Host.requested` is the log."""


@contextmanager
def running_hosts(count: int) -> Iterator[list[Host]]:
    with ExitStack() as stack:
        hosts = [stack.enter_context(Host()) for _ in range(count)]
        for host in hosts:
            threading.Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(host.shutdown)
        yield hosts
