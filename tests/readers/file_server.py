"""A local server of files, with ranges, faults and a log. It also answers as a proxy."""

import re
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlsplit
from zlib import crc32


class Asked(NamedTuple):
    target: str
    headers: dict
    time: float


class FileServer(ThreadingHTTPServer):
    """Each request uses up one of `faults`: (status, headers), or the bytes to send before hanging up."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.files = f"http://127.0.0.1:{self.server_port}", files
        self.faults, self.requests, self.has_ranges = [], [], True

    @property
    def paths(self):
        return [urlsplit(asked.target).path for asked in self.requests]


@contextmanager
def serving(files, tls=None):
    with FileServer(files) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http", "https")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        server = self.server
        server.requests.append(Asked(self.path, dict(self.headers), time.monotonic()))
        fault = server.faults.pop(0) if server.faults else None
        content = fault if isinstance(fault, tuple) else server.files.get(urlsplit(self.path).path, (404, {}))
        content = content() if callable(content) else content
        if isinstance(content, tuple):
            return self.send(*content, b"")
        status, headers = 200, {"ETag": f'"{crc32(content)}"'}
        if server.has_ranges and (asked := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))):
            first, last = int(asked[1]), min(int(asked[2] or len(content)), len(content) - 1)
            status, headers["Content-Range"] = 206, f"bytes {first}-{last}/{len(content)}"
            content = content[first : last + 1]
        return self.send(status, headers, content, fault)

    def send(self, status, headers, content, most_bytes=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        with suppress(OSError):  # the reader may have had enough
            self.end_headers()
            self.wfile.write(content[:most_bytes])

    def do_CONNECT(self):
        self.server.requests.append(Asked(self.path, dict(self.headers), time.monotonic()))
        self.send(403, {}, b"")
