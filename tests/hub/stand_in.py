"""A local stand-in for the parts of the Hub's API that huggingface_hub and datasets use."""

import base64
import hashlib
import json
import os
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

TOKEN = "hf_" + "standin" * 5

_REPO, _REVISION = r"(?P<name>[^/]+/[^/]+)", r"(?P<revision>[^/]+)"


@dataclass
class Repo:
    private: bool
    commits: list = field(default_factory=lambda: [{".gitattributes": b"*.parquet filter=lfs\n"}])
    gated: bool = False  # its files are listed, but given to nobody
    tags: dict = field(default_factory=dict)  # the place of each one's commit

    @property
    def files(self):
        return self.commits[-1]

    @property
    def sha(self):
        return self.sha_at(len(self.commits) - 1)

    def sha_at(self, place):
        return hashlib.sha1(repr((id(self), place)).encode()).hexdigest()

    def place_of(self, revision):
        shas = {self.sha_at(place): place for place in range(len(self.commits))}
        return {"main": len(self.commits) - 1, **self.tags, **shas}.get(revision)

    def edit(self, name, content):
        self.commits.append({**self.files, name: content})


class Hub(ThreadingHTTPServer):
    """`faults` holds (pattern of "METHOD /path", fault), each used once.

    A fault is a status, "drop" (hang up), "drop_after" (do the work, then hang up) or a function to call.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.blobs, self.faults, self.requests = {}, {}, [], []

    def environment(self, home, token=TOKEN):
        clean = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
        ours = {"HF_ENDPOINT": self.url, "HF_HOME": str(home), "HF_TOKEN": token, "HF_HUB_DISABLE_XET": "1"}
        return {**clean, **ours, "HF_UPDATE_DOWNLOAD_COUNTS": "0", "HF_HUB_DISABLE_TELEMETRY": "1"}


@contextmanager
def running_hub():
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()


def _oid(name, content):
    if name.endswith(".parquet"):
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()


def _error(status, code, message="Refused"):
    return status, {"error": message}, {"X-Error-Code": code, "X-Error-Message": message}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def respond(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = f"{self.command} {unquote(urlsplit(self.path).path)}"
        self.server.requests.append(request)
        fault = next((fault for fault in self.server.faults if re.search(fault[0], request)), None)
        if fault:
            self.server.faults.remove(fault)
            fault = fault[1]() if callable(fault[1]) else fault[1]
        if isinstance(fault, int):
            self.send(fault, b"<html>Not now</html>", {"Retry-After": "0"})
        elif fault != "drop":
            answer = self.route(request)
            if fault != "drop_after":
                self.send(*answer)

    do_GET = do_HEAD = do_POST = do_PUT = respond

    def send(self, status, body, headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def route(self, request):
        token = self.headers.get("Authorization")
        if token not in (None, f"Bearer {TOKEN}"):
            return _error(401, "", "Invalid credentials in Authorization header")
        for pattern, action in {
            "POST /api/validate-yaml": self.validate,
            "POST /api/repos/create": self.create,
            r"PUT /blobs/(?P<oid>\w+)": self.put,
            rf"POST /datasets/{_REPO}\.git/info/lfs/objects/batch": self.batch,
            rf"POST /api/datasets/{_REPO}/preupload/main": self.preupload,
            rf"POST /api/datasets/{_REPO}/commit/main": self.commit,
            rf"POST /api/datasets/{_REPO}/paths-info/{_REVISION}": self.paths,
            rf"POST /api/datasets/{_REPO}/tag/{_REVISION}": self.tag,
            rf"GET /api/datasets/{_REPO}/refs": self.refs,
            rf"GET /api/datasets/{_REPO}/tree/{_REVISION}/?(?P<folder>.*)": self.tree,
            rf"GET /api/datasets/{_REPO}(?:/revision/{_REVISION})?": self.info,
            rf"(?:GET|HEAD) /datasets/{_REPO}/resolve/{_REVISION}/(?P<file>.+)": self.resolve,
        }.items():
            if found := re.fullmatch(pattern, request):
                arguments = found.groupdict()
                if name := arguments.pop("name", None):
                    self.name, self.repo = name, self.server.repos.get(name)
                    if not self.repo or (self.repo.private and not token):
                        return _error(404 if token else 401, "RepoNotFound")
                    self.place = self.repo.place_of(arguments.pop("revision", None) or "main")
                    if self.place is None:
                        return _error(404, "RevisionNotFound")
                    self.files, self.sha = self.repo.commits[self.place], self.repo.sha_at(self.place)
                return action(**arguments)
        return _error(404, "")

    def validate(self):
        metadata = yaml.safe_load(json.loads(self.body)["content"].split("---\n")[1])
        if metadata.get("license", "mit") not in ("mit", "cc-by-4.0"):
            return 400, {"errors": [{"message": '"license" must be one of [mit, cc-by-4.0]'}]}
        return 200, {"errors": [], "warnings": []}

    def create(self):
        asked = json.loads(self.body)
        name = f"{asked['organization']}/{asked['name']}"
        status = 409 if name in self.server.repos else 200
        self.server.repos.setdefault(name, Repo(asked.get("private") or asked.get("visibility") == "private"))
        return status, {"url": f"{self.server.url}/datasets/{name}"}

    def preupload(self):
        files = [
            {
                "path": name,
                "uploadMode": "lfs" if name.endswith(".parquet") else "regular",
                "shouldIgnore": False,
                "oid": _oid(name, self.repo.files[name]) if name in self.repo.files else None,
            }
            for name in (file["path"] for file in json.loads(self.body)["files"])
        ]
        return 200, {"files": files}

    def batch(self):
        objects = json.loads(self.body)["objects"]
        for blob in objects:
            if blob["oid"] not in self.server.blobs:
                blob["actions"] = {"upload": {"href": f"{self.server.url}/blobs/{blob['oid']}"}}
        return 200, {"transfer": "basic", "objects": objects}

    def put(self, oid):
        if hashlib.sha256(self.body).hexdigest() != oid:
            return _error(400, "BadDigest")
        self.server.blobs[oid] = self.body
        return 200, b""

    def commit(self):
        files = dict(self.repo.files)
        for line in map(json.loads, self.body.splitlines()):
            kind, value = line["key"], line["value"]
            if kind == "header" and value.get("parentCommit", self.repo.sha) != self.repo.sha:
                return _error(412, "", "A commit has happened since")
            if kind == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile":
                files[value["path"]] = self.server.blobs[value["oid"]]
            elif kind == "deletedFile":
                del files[value["path"]]
        self.repo.commits.append(files)
        url = f"{self.server.url}/datasets/{self.name}/commit/{self.repo.sha}"
        return 200, {"commitUrl": url, "commitOid": self.repo.sha}

    def tag(self):
        if (name := json.loads(self.body)["tag"]) in self.repo.tags:
            return _error(409, "", "Tag reference exists already")
        self.repo.tags[name] = self.place
        return 200, {}

    def refs(self):
        def listed(kind, places):
            return [
                {"name": name, "ref": f"refs/{kind}/{name}", "targetCommit": self.repo.sha_at(place)}
                for name, place in places.items()
            ]

        branches = listed("heads", {"main": self.place})
        return 200, {"branches": branches, "tags": listed("tags", self.repo.tags), "converts": []}

    def info(self):
        siblings = [{"rfilename": name} for name in self.files]
        return 200, {
            "id": self.name,
            "sha": self.sha,
            "private": self.repo.private,
            "siblings": siblings,
        }

    def entries(self):
        found = {}
        for name, content in self.files.items():
            for slash in re.finditer("/", name):
                found[name[: slash.start()]] = {"type": "directory", "oid": "0" * 40}
            found[name] = {"type": "file", "oid": _oid(name, content), "size": len(content)}
        return [{"path": name, **entry} for name, entry in found.items()]

    def tree(self, folder):
        recursive = "recursive=true" in self.path.lower()
        inside = re.compile(re.escape(folder and f"{folder}/") + (".+" if recursive else "[^/]+"))
        entries = [entry for entry in self.entries() if inside.fullmatch(entry["path"])]
        return (200, entries) if entries else _error(404, "EntryNotFound")

    def paths(self):
        asked = json.loads(self.body) if self.body.startswith(b"{") else parse_qs(self.body.decode())
        return 200, [entry for entry in self.entries() if entry["path"] in asked["paths"]]

    def resolve(self, file):
        if self.repo.gated and file != "README.md":
            return _error(403 if "Authorization" in self.headers else 401, "GatedRepo")
        if file not in self.files:
            return _error(404, "EntryNotFound")
        content = self.files[file]
        headers = {"ETag": f'"{_oid(file, content)}"', "X-Repo-Commit": self.sha}
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            return 206, content[int(span[1]) : int(span[2] or len(content)) + 1], headers
        return 200, content, headers
