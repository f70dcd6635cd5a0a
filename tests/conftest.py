"""Fixtures for every test. No test reaches the real Wikipedia or writes to the user's cache."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    os.environ.update(
        WSBERT_KNOWLEDGE="none",
        WSBERT_WIKIPEDIA_API="http://127.0.0.1:9/api.php",
        WSBERT_WIKIDATA_API="http://127.0.0.1:9/api.php",
        WSBERT_CACHE=str(tmp_path_factory.mktemp("cache")),
        HF_UPDATE_DOWNLOAD_COUNTS="0",
    )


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
