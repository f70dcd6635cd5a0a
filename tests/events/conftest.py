"""Stand-ins for the encoders, and a small Wikidata."""

import zlib
from types import SimpleNamespace

import numpy as np
import pytest

from modeling_wsbert.event_networks_wsbert import Readers
from modeling_wsbert.event_words_wsbert import stems, words
from tests.events.wikidata import write_dump
from tests.knowledge.conftest import scripted  # noqa: F401
from wsbert.events import backends, pretrained


@pytest.fixture(autouse=True)
def _fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WSBERT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setattr(backends, "cpu_ranking", lambda: ["fp32"])


@pytest.fixture
def embedded(monkeypatch):
    """Replaces the encoders by bags of words of the right widths, and lists every text that they are given."""
    seen = []

    def bag(sentence, width):
        seeds = [zlib.crc32(word.encode()) for word in words(sentence)] or [0]
        return sum(np.random.default_rng(seed).standard_normal(width, np.float32) for seed in seeds)

    def pooled(self, texts, encoders=slice(None)):
        seen.extend(texts if encoders.stop is None else [])  # The larger encoders get no text that the smallest lacks.
        widths = [768 if "mpnet" in each.model else 384 for each in self.encoders[encoders]]
        return [np.array([bag(text, width) for text in texts]) for width in widths]

    def entailment(self, headlines, topics):
        pairs = zip(headlines, topics, strict=True)
        return [np.array([2.0 if stems(text) & stems(topic) else -8.0 for topic in its]) for text, its in pairs]

    monkeypatch.setattr(pretrained, "load", lambda kind, name, options: (name, SimpleNamespace(backend_tokenizer=None)))
    monkeypatch.setattr(backends, "cpu_ranking", lambda: ["fp32"])  # Stand-ins can't be converted.
    monkeypatch.setattr(Readers, "pooled", pooled)
    monkeypatch.setattr(Readers, "entailment", entailment)
    return seen


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "dump.json.gz")
