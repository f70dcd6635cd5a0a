"""The encoders, for a recipe that meets the same texts again and again."""

import hashlib
import sqlite3
from collections.abc import Sequence

import numpy as np
from safetensors.numpy import load, save

from wsbert.events.backends import open_backend
from wsbert.events.encoders import SETS, public_networks
from wsbert.events.methods.base import Options
from wsbert.storage import cache_dir

FORMAT = 1  # part of the file's name
ROWS_AT_ONCE = 100
SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, parts BLOB);
CREATE TABLE IF NOT EXISTS odds (text TEXT, topic TEXT, odds REAL, PRIMARY KEY (text, topic));
"""


class Remembering:
    """The readers of `default`, which include those of `fast`. What they give is kept in the cache, so that no text
    or topic is read twice, and a run that was stopped loses little.
    """

    def __init__(self, options: Options) -> None:
        networks = public_networks("default", entailment=True)
        self.backend = open_backend(networks, options)
        key = repr((FORMAT, networks.encoders, networks.entailer, self.backend.name))
        path = cache_dir() / f"event-readings-{hashlib.sha256(key.encode()).hexdigest()[:16]}.sqlite"
        self._store = sqlite3.connect(path, timeout=600)
        self._store.executescript(SCHEMA)
        self._vectors = {text: load(parts) for text, parts in self._store.execute("SELECT * FROM vectors")}
        self._odds = {(text, topic): odds for text, topic, odds in self._store.execute("SELECT * FROM odds")}

    def pooled(self, texts: Sequence[str], method: str) -> list[np.ndarray]:
        """What the encoders of `method` give for `texts`."""
        new = sorted(set(texts) - self._vectors.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(new), ROWS_AT_ONCE):
            self._embed(new[start : start + ROWS_AT_ONCE])
        return [np.array([self._vectors[text][name] for text in texts]) for name in SETS[method]]

    def entailment(self, headlines: Sequence[str], topics: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """What `Readers.entailment` gives."""
        asked = list(zip(headlines, topics, strict=True))
        unknown: dict[str, list[str]] = {}
        for text, its_topics in asked:
            for topic in its_topics:
                if (text, topic) not in self._odds and topic not in unknown.setdefault(text, []):
                    unknown[text].append(topic)
        new = sorted(unknown, key=len)
        for start in range(0, len(new), ROWS_AT_ONCE):
            self._entail({text: unknown[text] for text in new[start : start + ROWS_AT_ONCE]})
        return [np.array([self._odds[text, topic] for topic in its]) for text, its in asked]

    def _embed(self, texts: list[str]) -> None:
        by_text = zip(*self.backend.reader.pooled(texts), strict=True)
        found = {text: dict(zip(SETS["default"], its, strict=True)) for text, its in zip(texts, by_text, strict=True)}
        self._vectors |= found
        with self._store:
            rows = ((text, save(parts)) for text, parts in found.items())
            self._store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def _entail(self, topics: dict[str, list[str]]) -> None:
        pairs = [(text, topic) for text, its_topics in topics.items() for topic in its_topics]
        odds = np.concatenate(self.backend.reader.entailment(list(topics), list(topics.values())))
        found = dict(zip(pairs, odds.tolist(), strict=True))
        self._odds |= found
        with self._store:
            rows = ((*pair, its_odds) for pair, its_odds in found.items())
            self._store.executemany("INSERT OR IGNORE INTO odds VALUES (?, ?, ?)", rows)
