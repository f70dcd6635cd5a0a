"""A Hub on loopback: as much of its HTTP API as pushing and loading use, with access control and Git LFS."""

import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from huggingface_hub import RepoCard

TOKEN = "hf_loopback"
LARGE = (".safetensors", ".onnx", ".parquet")
PART_BYTES = 20_000
REPO = r"(?P<name>[\w.-]+/[\w.-]+)"
API = rf"/api/(?P<kind>model|dataset|space)s/{REPO}"
WEB = rf"/(?:(?P<kind>dataset|space)s/)?{REPO}"
#: The client does not wait between retries.
PREAMBLE = "import time; time.sleep = lambda seconds: None\n"
NO_DATASET_VIEWER = "import datasets; datasets.config.USE_PARQUET_EXPORT = False\n"


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass
class Repo:
    private: bool
    files: dict[str, bytes] = field(default_factory=lambda: {".gitattributes": b""})

    @property
    def sha(self) -> str:
        return sha256(repr(sorted((name, sha256(content)) for name, content in self.files.items())).encode())[:40]


class Hub(ThreadingHTTPServer):
    """`repos` is keyed by (type, id). `faults` maps a piece of a path to an HTTP status, or to None to hang up."""

    def __init__(self, home: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.home = f"http://127.0.0.1:{self.server_port}", home
        self.repos, self.blobs, self.faults, self.requests = {}, {}, {}, []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def python(self, code: str, *arguments, token: str = TOKEN, cwd=None) -> subprocess.CompletedProcess:
        """Run code in a process that knows no other Hub. The client reads its endpoint on import."""
        env = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
        env |= {"HF_ENDPOINT": self.url, "HF_HOME": str(self.home), "HF_TOKEN": token, "HF_HUB_DISABLE_XET": "1"}
        env |= {"HF_UPDATE_DOWNLOAD_COUNTS": "0", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
        command = [sys.executable, "-c", PREAMBLE + code, *map(str, arguments)]
        return subprocess.run(command, env=env, cwd=cwd or self.home, capture_output=True, text=True)

    def wsbert(self, *arguments, **options) -> subprocess.CompletedProcess:
        return self.python("import sys, wsbert.cli; sys.exit(wsbert.cli.main())", *arguments, **options)


class Handler(BaseHTTPRequestHandler):
    server: Hub
    ROUTES = (
        ("POST", "/api/repos/create", "create"),
        ("POST", "/api/validate-yaml", "validate"),
        ("PUT", r"/storage/(?P<oid>\w+)/(?P<part>\d+)", "store"),
        ("POST", r"/storage/(?P<oid>\w+)", "join"),
        ("POST", rf"{API}/preupload/main", "preupload"),
        ("POST", rf"{API}/commit/main", "commit"),
        ("PUT", rf"{API}/settings", "settings"),
        ("GET", rf"{API}(/revision/\w+)?", "info"),
        ("GET", rf"{API}/tree/\w+(/(?P<folder>.+))?", "tree"),
        ("POST", rf"{WEB}\.git/info/lfs/objects/batch", "batch"),
        ("GET HEAD", rf"{WEB}/resolve/\w+/(?P<file>.+)", "resolve"),
    )

    def log_message(self, *arguments):
        pass

    def dispatch(self):
        path = unquote(urlsplit(self.path).path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, path))
        for piece, status in self.server.faults.items():
            if piece in path:
                return status and self.reply({"error": "Not today"}, status)
        for methods, pattern, action in self.ROUTES:
            if self.command in methods and (match := re.fullmatch(pattern, path)):
                return self.authorise(action, match.groupdict())
        return self.reply({"error": "No such route"}, 404)

    do_GET = do_HEAD = do_POST = do_PUT = dispatch

    def authorise(self, action, values):
        owner = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if "name" in values:
            self.key = values.pop("kind") or "model", values.pop("name")
            self.repo = self.server.repos.get(self.key)
            if not self.repo or (self.repo.private and not owner):
                return self.reply({"error": "Repository not found"}, 404, {"X-Error-Code": "RepoNotFound"})
        if self.command in ("POST", "PUT") and "oid" not in values and not owner:
            return self.reply({"error": "Invalid username or password."}, 401)
        return getattr(self, action)(**values)

    def reply(self, content, status=200, headers=None):
        headers = headers or {}
        if not isinstance(content, bytes):
            content, headers = json.dumps(content).encode(), headers | {"Content-Type": "application/json"}
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def create(self):
        asked = json.loads(self.body)
        kind, name = key = asked.get("type", "model"), f"{asked['organization']}/{asked['name']}"
        status = 409 if key in self.server.repos else 200
        self.server.repos.setdefault(key, Repo(asked.get("private") or asked.get("visibility") == "private"))
        self.reply({"url": f"{self.server.url}/{'' if kind == 'model' else kind + 's/'}{name}"}, status)

    def settings(self):
        asked = json.loads(self.body)
        self.repo.private = asked.get("private") or asked.get("visibility") == "private"
        self.reply({})

    def validate(self):
        RepoCard(json.loads(self.body)["content"])
        self.reply({})

    def preupload(self):
        names = [file["path"] for file in json.loads(self.body)["files"]]
        modes = [(name, "lfs" if name.endswith(LARGE) else "regular") for name in names]
        self.reply({"files": [{"path": name, "uploadMode": mode, "shouldIgnore": False} for name, mode in modes]})

    def batch(self):
        objects = json.loads(self.body)["objects"]
        for item in objects:
            href, parts = f"{self.server.url}/storage/{item['oid']}", -(-item["size"] // PART_BYTES)
            header = {"chunk_size": str(PART_BYTES)} | {str(n): f"{href}/{n}" for n in range(1, parts + 1)}
            item["actions"] = {"upload": {"href": href, "header": header} if parts > 1 else {"href": f"{href}/0"}}
        self.reply({"objects": objects})

    def store(self, oid, part):
        self.server.blobs[(oid, int(part)) if int(part) else oid] = self.body
        self.reply({}, headers={"ETag": part})

    def join(self, oid):
        parts = json.loads(self.body)["parts"]
        self.server.blobs[oid] = b"".join(self.server.blobs.pop((oid, part["partNumber"])) for part in parts)
        self.reply({})

    def commit(self):
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                self.repo.files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                self.repo.files[value["path"]] = self.server.blobs[value["oid"]]
            elif line["key"] == "deletedFile":
                del self.repo.files[value["path"]]
        self.reply({"commitUrl": f"{self.server.url}/{self.key[1]}/commit/{self.repo.sha}", "commitOid": self.repo.sha})

    def info(self):
        siblings = [{"rfilename": name} for name in self.repo.files]
        self.reply({"id": self.key[1], "sha": self.repo.sha, "private": self.repo.private, "siblings": siblings})

    def tree(self, folder):
        prefix, entries = f"{folder}/" if folder else "", {}
        for name, content in self.repo.files.items():
            if name.startswith(prefix):
                first, _, below = name.removeprefix(prefix).partition("/")
                if below:
                    entries[prefix + first] = {"type": "directory", "oid": self.repo.sha}
                if not below or "recursive=true" in self.path.lower():
                    entries[name] = {"type": "file", "oid": sha256(content)[:40], "size": len(content)}
        if not entries:
            return self.reply({"error": "Entry not found"}, 404, {"X-Error-Code": "EntryNotFound"})
        return self.reply([{"path": path, **entry} for path, entry in entries.items()])

    def resolve(self, file):
        headers = {"X-Repo-Commit": self.repo.sha}
        if (content := self.repo.files.get(file)) is None:
            return self.reply({"error": "Entry not found"}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        headers["ETag"] = f'"{sha256(content)}"'
        if span := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
            return self.reply(content[int(span[1]) : int(span[2]) + 1], 206, headers)
        return self.reply(content, 200, headers)
