"""A local chat server, which records the path, headers and bytes of each request."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread


def by_title(number, page):
    return 200, json.dumps({"genres": [page["title"].replace("blog", "none")]})


@contextmanager
def chat_server(answer=by_title, **headers):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            requests.append((self.path, self.headers.items(), body))
            page = json.loads(json.loads(body)["messages"][-1]["content"])
            status, text = answer(len(requests), page)
            reply = {"choices": [{"message": {"content": text}}]} if status == 200 else {"error": text}
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Retry-After-Ms": "1", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
        server.shutdown()
