"""The arithmetic of `default` and `fast`, shared by the methods and by the recipe that fits their weights.

A *kind* is one of the built-in classes or one of the other kinds of news. Every headline is first scored against the
kinds. That is the answer for the built-in classes. For any other classes it is one more piece of evidence: it says, in
the words of the kinds' definitions, what the headline is about.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors import safe_open

from wsbert.events import text
from wsbert.events.catalogue import DATA, EventClass
from wsbert.events.methods.base import Scores
from wsbert.storage import check_format

FORMAT = 1
WEIGHTS = DATA / "weights.safetensors"

Signals = list[np.ndarray]  # One (headline, class) table per scorer.


def softmax(logits: np.ndarray) -> np.ndarray:
    """Each row as probabilities, none of them zero."""
    powers = np.exp(np.maximum(logits - logits.max(1, keepdims=True), -30))
    return powers / powers.sum(1, keepdims=True)


def mixed(signals: Signals, weights: Sequence[float]) -> np.ndarray:
    """The weighted sum of the scorers."""
    return np.asarray(sum(weight * signal for weight, signal in zip(weights, signals, strict=True)))


@dataclass(frozen=True)
class Lexicon:
    """The character four-grams that the spelling scorer knows, and their inverse document frequencies."""

    grams: Sequence[str]
    idf: np.ndarray

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {gram: row for row, gram in enumerate(self.grams)}

    def weigh(self, headline: str) -> tuple[list[int], np.ndarray]:
        """A TF-IDF vector of length one, as its positions and its values."""
        rows = [self._rows[gram] for gram in text.grams(headline) if gram in self._rows]
        values = self.idf[rows]
        return rows, values / (np.linalg.norm(values) or 1)


@dataclass(frozen=True)
class Kinds:
    """Three scorers of the kinds: a discriminant and a logistic regression on sentence vectors, and spelling."""

    meaning: np.ndarray  # scorer, dimension, kind
    offset: np.ndarray  # scorer, kind
    spelling: np.ndarray
    lexicon: Lexicon

    def signals(self, headlines: Sequence[str], vectors: np.ndarray) -> Signals:
        """The three scorers' tables."""
        spelled = np.array([values @ self.spelling[rows] for rows, values in map(self.lexicon.weigh, headlines)])
        return [*(vectors @ self.meaning + self.offset[:, None]), spelled]


def builtin_evidence(logits: np.ndarray, classes: int) -> np.ndarray:
    """The log odds of the built-in classes, which come first, against the other kinds."""
    total = np.logaddexp.reduce
    return (total(logits[:, :classes], axis=1) - total(logits[:, classes:], axis=1))[:, None]


class OwnClasses:
    """Three scorers of classes that nothing was fitted for: nearness, nearness of the headline's kind, and names.

    `vectors` are the classes' own. `names` and `prototypes` are the kinds' definitions and mean example headlines.
    """

    def __init__(
        self, classes: Sequence[EventClass], vectors: np.ndarray, names: np.ndarray, prototypes: np.ndarray
    ) -> None:
        self.vectors, self.kinship = vectors, names @ vectors.T
        self.reach = (prototypes @ vectors.T).max(0)  # Low for a broad or unusual class, which nothing is close to.
        self.names_with: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for column, item in enumerate(classes):
            for number, stems in enumerate(map(text.stems, (item.label, *item.aliases))):
                for stem in stems:
                    self.names_with[stem].append((column, number, len(stems)))

    def signals(self, headlines: Sequence[str], vectors: np.ndarray, kind_logits: np.ndarray) -> Signals:
        """The three scorers' tables."""
        named = np.zeros((len(headlines), len(self.vectors)), np.float32)
        for row, headline in enumerate(headlines):
            shared = Counter(name for stem in text.stems(headline) for name in self.names_with.get(stem, ()))
            for (column, _, length), count in shared.items():
                if count >= min(length, 2):
                    named[row, column] = max(named[row, column], count / length)
        return [vectors @ self.vectors.T, softmax(kind_logits) @ self.kinship, named]

    def evidence(self, signals: Signals, logits: np.ndarray) -> np.ndarray:
        """What speaks for each headline's best class fitting it at all."""
        rows, best = np.arange(len(logits)), logits.argmax(1)
        return np.column_stack([*(signal[rows, best] for signal in signals), self.reach[best]])


@dataclass(frozen=True)
class Judge:
    """Turns scorers into probabilities. `mix` weighs them, `gate` weighs the evidence that any class fits.

    `powers` bend the best class's share, and the others', into the chance of being right: two classes can both be.
    """

    mix: Sequence[float]
    gate: Sequence[float]
    powers: Sequence[float]
    threshold: float

    def scores(self, logits: np.ndarray, evidence: np.ndarray) -> Scores:
        """Each class's probability of being right, and the probability that any is."""
        odds = evidence @ np.array(self.gate[:-1], np.float32) + self.gate[-1]
        p_event = 1 / (1 + np.exp(-np.clip(odds, -20, 20)))
        shares, best = softmax(logits), (np.arange(len(logits)), logits.argmax(1))
        chances = shares ** self.powers[1]
        chances[best] = shares[best] ** self.powers[0]
        return Scores(p_event[:, None] * chances, p_event)


@dataclass(frozen=True)
class Weights:
    """Everything that was fitted for one method."""

    centre: np.ndarray
    kinds: Kinds
    names: np.ndarray
    prototypes: np.ndarray
    builtin: Judge
    own: Judge

    @classmethod
    def load(cls, method: str, path: Path = WEIGHTS) -> "Weights":
        """Read what the recipe wrote. The methods share the spelling scorer."""
        with safe_open(path, "numpy") as file:
            about: Mapping[str, str] = file.metadata()
            check_format(int(about["format"]), FORMAT, path)
            arrays = {
                key.removeprefix(f"{method}."): file.get_tensor(key).astype(np.float32)
                for key in file.keys()  # noqa: SIM118
            }
        lexicon = Lexicon(about["grams"].split("|"), arrays["idf"])
        kinds = Kinds(arrays["meaning"], arrays["offset"], arrays["spelling"], lexicon)
        judges = (Judge(**settings) for settings in json.loads(about[method]))
        return cls(arrays["centre"], kinds, arrays["names"], arrays["prototypes"], *judges)
