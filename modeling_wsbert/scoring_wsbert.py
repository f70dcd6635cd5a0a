"""Scoring many rows cheaply: sorted batches, repeated windows and knowledge encoded once. Free of torch."""

import math
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import numpy as np

from .encoding_wsbert import Ids, Layout, Window, cut_batches

LABELS = ("against", "favor", "neutral")
KNOWLEDGE_CACHE_BYTES = 512 * 2**20
KNOWLEDGE_GROUP_TOKENS = 6000  # 440 MB of keys and values in a base-size encoder


def pool(logits: Any, labels: Sequence[str], values: Any = None) -> Any:
    """Average the logits of a row's windows, or other `values` of them, as NumPy arrays or as tensors.

    A window counts by its probability of taking a side, so that pages about other things don't drown the one
    that speaks of the target.
    """
    odds = math.e**logits
    weights = sum(odds[:, n] for n, label in enumerate(labels) if label != "neutral") / odds.sum(-1)
    return (weights[:, None] * (logits if values is None else values)).sum(0) / weights.sum()


def _by_knowledge(windows: list[Window]) -> list[list[Window]]:
    """Split Query's windows into groups whose knowledge fits in the cache, so that none is encoded twice."""
    groups: dict[int, list[Window]] = {}
    places: dict[Ids, int] = {}
    tokens = 0
    for window in windows:
        if window.knowledge not in places:
            tokens += len(window.knowledge) if window.query else 0
            places[window.knowledge] = tokens // KNOWLEDGE_GROUP_TOKENS
        groups.setdefault(places[window.knowledge], []).append(window)
    return list(groups.values())


class Scorer(ABC):
    """Turns rows into probabilities. A backend supplies the two methods that run the network."""

    def __init__(self, layout: Layout, labels: Sequence[str], batch_tokens: int) -> None:
        self.layout = layout
        self.labels = tuple(labels)
        self.batch_tokens = batch_tokens
        self._knowledge: OrderedDict[Ids, Any] = OrderedDict()

    @abstractmethod
    def encode_knowledge(self, ids: Ids) -> Any:
        """What the model keeps of one piece of knowledge, as something with `nbytes`."""

    @abstractmethod
    def run(self, windows: list[Window]) -> np.ndarray:
        """The logits of one batch."""

    def knowledge(self, ids: Ids) -> Any:
        """`encode_knowledge`, through a bounded cache of the most recently used."""
        if ids not in self._knowledge:
            while sum(state.nbytes for state in self._knowledge.values()) > KNOWLEDGE_CACHE_BYTES or (
                len(self._knowledge) > 2048
            ):
                self._knowledge.popitem(last=False)
            self._knowledge[ids] = self.encode_knowledge(ids)
        self._knowledge.move_to_end(ids)
        return self._knowledge[ids]

    def batches(self, windows: list[Window]) -> list[list[int]]:
        """The numbers of the windows to run together. Query holds all of a batch's knowledge, so that is bounded."""
        batches: list[list[int]] = []
        for numbers in cut_batches([[window] for window in windows], self.batch_tokens):
            pages: set[Ids] = set()
            batches.append([])
            for n in numbers:
                pages.add(windows[n].knowledge)
                if windows[n].query and len(pages) * self.layout.max_knowledge_length > 2 * self.batch_tokens:
                    pages = {windows[n].knowledge}
                    batches.append([])
                batches[-1].append(n)
        return [batch for batch in batches if batch]

    def logits(self, texts: Sequence[str], targets: Sequence[str], knowledge: Sequence[str | None]) -> np.ndarray:
        """One row of logits per text, in the order of `labels`."""
        rows = self.layout.windows(texts, targets, knowledge)
        windows = list(dict.fromkeys(window for row in rows for window in row))
        found: dict[Window, np.ndarray] = {}
        for group in _by_knowledge(windows):
            for numbers in self.batches(group):
                batch = [group[n] for n in numbers]
                found.update(zip(batch, self.run(batch).astype(np.float64), strict=True))
        pooled = [pool(np.stack([found[w] for w in row]), self.labels) if row[1:] else found[row[0]] for row in rows]
        return np.array(pooled).reshape(len(rows), len(self.labels))

    def scores(
        self, texts: Sequence[str], targets: Sequence[str], knowledge: Sequence[str | None]
    ) -> list[dict[str, float]]:
        """The probability of each label, for each row."""
        logits = self.logits(texts, targets, knowledge)
        odds = np.exp(logits - logits.max(-1, keepdims=True))
        return [dict(zip(self.labels, row, strict=True)) for row in (odds / odds.sum(-1, keepdims=True)).tolist()]
