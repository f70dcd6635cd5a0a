"""A real MediaWiki and a scripted one, both on loopback."""

import json
import os
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.knowledge.pages import OTHER_LANGUAGES, PAGES, REDIRECTS, write_snapshot
from wsbert.knowledge import api


@pytest.fixture(autouse=True)
def _fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WSBERT_CACHE", str(tmp_path / "cache"))
    for name in ("WSBERT_KNOWLEDGE", "WSBERT_CONTACT", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def snapshot(tmp_path):
    return write_snapshot(tmp_path)


@pytest.fixture
def waits(monkeypatch):
    """The pauses that the client takes, on a clock that only those pauses advance."""
    taken = []
    clock = SimpleNamespace(sleep=lambda s: s and taken.append(s), monotonic=lambda: sum(taken), time=time.time)
    monkeypatch.setattr(api, "time", clock)
    return taken


@pytest.fixture(scope="session")
def _mediawiki(tmp_path_factory):
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    root = Path(os.environ.get("WSBERT_TEST_MEDIAWIKI") or cache / "wsbert-mediawiki") / "usr/share/mediawiki"
    if not shutil.which("php") or not root.is_dir():
        pytest.skip("PHP or MediaWiki is absent; run .ci/install-mediawiki")
    home = tmp_path_factory.mktemp("mediawiki")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def maintain(script, *arguments, env=None):
        subprocess.run(["php", root / "maintenance" / script, *arguments], check=True, capture_output=True, env=env)

    places = ["--dbtype=sqlite", f"--dbpath={home}", f"--confpath={home}", f"--server=http://{address}"]
    maintain(
        "install.php", *places, "--scriptpath=", "--extensions=TextExtracts", "--pass=only-for-tests", "T", "Admin"
    )
    with (home / "LocalSettings.php").open("a") as settings:
        settings.write("$wgHooks['ApiMaxLagInfo'][] = function (&$info) { $info['lag'] = 3; };\n")
    env = {**os.environ, "MW_CONFIG_FILE": str(home / "LocalSettings.php")}
    articles = {
        title: f"{text}\n\n== History ==\nNot in the lead." for title, text in (PAGES | OTHER_LANGUAGES).items()
    }
    articles |= {alias: f"#REDIRECT [[{title}]]" for alias, title in REDIRECTS.items()}
    articles["Wimbledon"] = "#REDIRECT [[Tennis#History]]"
    articles |= {f"Topic {number}": f"Topic {number} is a subject." for number in range(30)}
    for title, text in articles.items():
        (home / f"{title}.txt").write_text(text, encoding="utf-8")
    maintain("importTextFiles.php", *home.glob("*.txt"), env=env)
    maintain("runJobs.php", env=env)
    with subprocess.Popen(["php", "-S", address, "-t", root], env=env, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()  # PHP's first line says that it is listening.
            threading.Thread(target=server.stderr.read, daemon=True).start()
            yield f"http://{address}/api.php"
        finally:
            server.terminate()


@pytest.fixture
def mediawiki(_mediawiki, monkeypatch):
    monkeypatch.setenv("WSBERT_WIKIPEDIA_API", _mediawiki)
    return _mediawiki


@pytest.fixture
def scripted(monkeypatch):
    """Gives `replies` in turn and then repeats the last: JSON, `(status, headers, body)`, or None to hang."""
    wiki, finished = SimpleNamespace(replies=[], requests=[], agents=[]), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            wiki.requests.append(dict(parse_qsl(urlsplit(self.path).query)))
            wiki.agents.append(self.headers["User-Agent"])
            reply = wiki.replies.pop(0) if len(wiki.replies) > 1 else wiki.replies[0]
            if reply is None:
                finished.wait()
                return
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        wiki.url = f"http://127.0.0.1:{server.server_port}/api.php"
        monkeypatch.setenv("WSBERT_WIKIPEDIA_API", wiki.url)
        yield wiki
        finished.set()
        server.shutdown()
