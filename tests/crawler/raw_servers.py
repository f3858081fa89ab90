"""Servers that send the very bytes they are given, and a proxy, for what aiohttp's server would not do."""

import select
import socket
import socketserver
import time
from contextlib import contextmanager, suppress
from threading import Thread

NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


def read_head(stream):
    lines = []
    while line := stream.readline().strip():
        lines.append(line.decode("latin-1"))
    return lines


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 256

    def handle_error(self, request, address):
        """Clients hang up when they like."""


@contextmanager
def serving(handler, tls=None, **attributes):
    with _Server(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"http{'s' if tls else ''}://127.0.0.1:{server.server_address[1]}"
        server.log = []
        vars(server).update(attributes)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


class Verbatim(socketserver.StreamRequestHandler):
    """Gives `server.answers[path]`, and hangs up: at once, or if it `lingers` at the next request."""

    lingers = False

    def handle(self):
        path = read_head(self.rfile)[0].split()[1]
        self.server.log.append((path, time.monotonic()))
        self.wfile.write(self.server.answers.get(path, NOT_FOUND))
        if self.lingers and (head := read_head(self.rfile)):
            self.server.log.append((head[0].split()[1], time.monotonic()))


class DropsKeepAlive(Verbatim):
    lingers = True


class Proxy(socketserver.StreamRequestHandler):
    """Leads every request to the local port `server.target`, if it has the log-in `server.login`."""

    def handle(self):
        head = read_head(self.rfile)
        self.server.log.append(head[0])
        method, address, _ = head[0].split()
        if self.server.login and f"Proxy-Authorization: Basic {self.server.login}" not in head:
            self.wfile.write(b"HTTP/1.1 407 Log in\r\nContent-Length: 0\r\n\r\n")
            return
        if "forbidden" in address:
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
            return
        with socket.create_connection(("127.0.0.1", self.server.target)) as site:
            if method == "CONNECT":
                self.wfile.write(b"HTTP/1.1 200 Connected\r\nX-Robots-Tag: noindex\r\n\r\n")
            else:
                kept = [line for line in head[1:] if not line.startswith("Proxy-")]
                lines = [f"GET /{address.split('/', 3)[3]} HTTP/1.1", *kept, "Connection: close", "", ""]
                site.sendall("\r\n".join(lines).encode())
            _relay(self.connection, site)


def _relay(one, other):
    with suppress(OSError):
        while ready := select.select([one, other], [], [], 5)[0]:
            if not (data := ready[0].recv(2**16)):
                return
            (other if ready[0] is one else one).sendall(data)
