"""Fixtures for every test. No test reaches the real Wikipedia or writes to the user's cache."""

import os
import socketserver
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
if "PYTEST_XDIST_WORKER" in os.environ:  # The workers share the cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    os.environ.update(
        WSBERT_KNOWLEDGE="none",
        WSBERT_WIKIPEDIA_API="http://127.0.0.1:9/api.php",
        WSBERT_WIKIDATA_API="http://127.0.0.1:9/api.php",
        WSBERT_CACHE=str(tmp_path_factory.mktemp("cache")),
        HF_UPDATE_DOWNLOAD_COUNTS="0",
    )


@pytest.fixture
def read_only_cache(monkeypatch):
    """A cache in a `folder` that anyone may read, and that can't be written to inside `locked()`, even by root."""
    if os.name == "nt":
        pytest.skip("needs POSIX permissions")

    @contextmanager
    def locked():
        user = os.geteuid()
        subprocess.run(["chmod", "-R", "a+rX,a-w", folder], check=True)
        os.seteuid(user or 65534)
        try:
            yield
        finally:
            os.seteuid(user)
            subprocess.run(["chmod", "-R", "u+w", folder], check=True)

    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("WSBERT_CACHE", f"{folder}/cache")
        yield SimpleNamespace(folder=Path(folder), locked=locked)


@pytest.fixture
def refusing_proxy():
    """A loopback `address` that turns every client away. `received` has the first bytes that each of them sent."""
    received = []

    class Refuse(socketserver.BaseRequestHandler):
        def handle(self):
            received.append(self.request.recv(4096))
            self.request.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refuse) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield SimpleNamespace(address=f"127.0.0.1:{server.server_address[1]}", received=received)
        server.shutdown()


@pytest.fixture(scope="session")
def shared() -> Path:
    """The public benchmark files, which are not part of the repository."""
    path = Path(os.environ.get("WSBERT_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not path.is_dir():
        pytest.skip("the benchmark files are absent; set WSBERT_TEST_DATA to their folder")
    return path


@pytest.fixture(scope="session")
def encoders(tmp_path_factory) -> dict[str, str]:
    """The folder of a tiny random encoder of each kind."""
    from tests.tiny import KINDS, make_encoder

    return {kind: make_encoder(tmp_path_factory.mktemp(kind), kind) for kind in KINDS}


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, encoders) -> Path:
    """A saved tiny random Query model with three labels."""
    from tests.tiny import make_model

    return make_model(tmp_path_factory.mktemp("tiny-model"), "query", encoders["deberta-v2"], joint_layers=1)
