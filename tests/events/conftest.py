"""Stand-ins for the sentence encoders, and a small Wikidata."""

import zlib

import numpy as np
import pytest

from tests.events.wikidata import write_dump
from tests.knowledge.conftest import scripted  # noqa: F401
from wsbert.events import encoders, text


@pytest.fixture(autouse=True)
def _fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WSBERT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)


@pytest.fixture
def embedded(monkeypatch):
    """Replaces the encoders by bags of words of the right widths, and lists every text that they are given."""
    seen = []

    def bag(sentence, width):
        seeds = [zlib.crc32(word.encode()) for word in text.words(sentence)] or [0]
        return sum(np.random.default_rng(seed).standard_normal(width, np.float32) for seed in seeds)

    def pooled(self, texts):
        seen.extend(texts)
        return [np.array([bag(t, 768 if "mpnet" in name else 384) for t in texts]) for name in self.names]

    monkeypatch.setattr(encoders.pretrained, "load", lambda *arguments: None)
    monkeypatch.setattr(encoders.Encoders, "pooled", pooled)
    return seen


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "dump.json.gz")
