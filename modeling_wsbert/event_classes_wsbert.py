"""Which class a headline names: among the built-in classes, or among classes that nothing was fitted for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .event_scoring_wsbert import Chances, Judge, Signals, builtin_evidence, mixed, softmax
from .event_words_wsbert import stems

Entailment = Callable[[Sequence[str], Sequence[Sequence[str]]], list[np.ndarray]]

# A headline gets a second look unless a class is very unlikely to fit, or its best class very likely right.
LEAST_P_EVENT = 0.08
SURE_SCORE = 0.9
MOST_CANDIDATES = 4
LEAST_SHARE = 0.03  # of a candidate, against the best class's
UNREAD_ODDS = -8.0  # stands for the entailment of a class that is no candidate
LEAST_NEARNESS = 0.2  # A class that is farther than this from every kind is like none of them.


class Headlines(NamedTuple):
    """A batch of headlines, their sentence vectors, and their logits for the kinds of news."""

    texts: Sequence[str]
    vectors: np.ndarray
    kind_logits: np.ndarray


@dataclass(frozen=True)
class BuiltinClasses:
    """The first `count` kinds of news, whose logits `judge` turns into probabilities."""

    count: int
    judge: Judge

    def chances(self, headlines: Headlines, entailment: Entailment) -> Chances:
        """Each class's probability. These classes have scorers of their own, and need no second look."""
        logits = headlines.kind_logits
        return self.judge.chances(logits[:, : self.count], builtin_evidence(logits, self.count))


@dataclass(frozen=True)
class Codebook:
    """What is known of a user's classes, and the scorers that follow from it.

    Attributes:
        vectors: The direction of each class's texts.
        names: Each class's label and aliases.
        topics: How the entailment model is told of each class.
        kind_names: The direction of each kind's definition.
        kind_prototypes: The direction of each kind's example headlines.
        is_broad: Whether the classes share out most news between them, as a newspaper's sections do.
    """

    vectors: np.ndarray
    names: Sequence[Sequence[str]]
    topics: Sequence[str]
    kind_names: np.ndarray
    kind_prototypes: np.ndarray
    is_broad: bool = False

    @cached_property
    def kinship(self) -> np.ndarray:
        """How near each kind is to each class."""
        return self.kind_names @ self.vectors.T

    @cached_property
    def _likeness(self) -> np.ndarray:
        """How near each kind's headlines are to each class."""
        return self.kind_prototypes @ self.vectors.T

    @cached_property
    def _yardsticks(self) -> list[np.ndarray]:
        """Each class's greatest and mean nearness to any news, and its greatest kinship. A broad class has little."""
        return [self._likeness.max(0), self._likeness.mean(0), self.kinship.max(0)]

    @cached_property
    def _names_with(self) -> dict[str, list[tuple[int, int, int]]]:
        """For each stem, the names that have it: the class's column, the name's number and its count of stems."""
        found = defaultdict(list)
        for column, names in enumerate(self.names):
            for number, its_stems in enumerate(map(stems, names)):
                for stem in its_stems:
                    found[stem].append((column, number, len(its_stems)))
        return found

    def first_look(self, headlines: Headlines) -> Signals:
        """Nearness to each class, nearness of the headline's kind, shared words, and yardsticks for those."""
        nearness = headlines.vectors @ self.vectors.T
        kinds = softmax(headlines.kind_logits)
        nearest_kind = (headlines.vectors @ self.kind_names.T).max(1, keepdims=True)
        signals = [nearness, kinds @ self.kinship, self._named(headlines.texts), *self._yardsticks, nearest_kind]
        if self.is_broad:  # Such a class is near to no headline, but some kinds are more typical of it than others.
            signals.append(kinds @ self._likeness / np.maximum(self._likeness.max(0), LEAST_NEARNESS))
        return [np.broadcast_to(signal, nearness.shape) for signal in signals]

    def candidates(self, logits: np.ndarray) -> list[np.ndarray]:
        """For each headline, the columns of the classes that lead by `logits`."""
        shares = softmax(logits)
        leading = np.argsort(-shares, kind="stable")[:, :MOST_CANDIDATES]
        return [best[row[best] >= LEAST_SHARE * row.max()] for row, best in zip(shares, leading, strict=True)]

    def second_look(self, texts: Sequence[str], logits: np.ndarray, entailment: Entailment) -> Signals:
        """The entailment of the `candidates`, and which classes those are."""
        candidates = self.candidates(logits)
        topics = [[self.topics[column] for column in columns] for columns in candidates]
        odds, is_read = np.full(logits.shape, UNREAD_ODDS, np.float32), np.zeros(logits.shape, np.float32)
        for row, (columns, its_odds) in enumerate(zip(candidates, entailment(texts, topics), strict=True)):
            odds[row, columns] = its_odds
            is_read[row, columns] = 1
        return [odds, is_read]

    def _named(self, texts: Sequence[str]) -> np.ndarray:
        """The largest share of the words of one of each class's names that each headline has."""
        named = np.zeros((len(texts), len(self.vectors)), np.float32)
        for row, text in enumerate(texts):
            shared = Counter(name for stem in stems(text) for name in self._names_with.get(stem, ()))
            for (column, _, length), count in shared.items():
                if count >= min(length, 2):
                    named[row, column] = max(named[row, column], count / length)
        return named


def own_evidence(signals: Signals, logits: np.ndarray) -> np.ndarray:
    """What speaks for each headline's best class fitting it at all: its signals."""
    best = np.arange(len(logits)), logits.argmax(1)
    return np.column_stack([signal[best] for signal in signals])


def unsure_rows(chances: Chances) -> np.ndarray:
    """The rows that are worth a second look."""
    return np.flatnonzero((chances.p_event >= LEAST_P_EVENT) & (chances.classes.max(1) < SURE_SCORE))


@dataclass(frozen=True)
class OwnClasses:
    """A codebook with the `judge` of its first look and, if there is an entailment model, that of its second."""

    codebook: Codebook
    judge: Judge
    second_judge: Judge | None = None

    def chances(self, headlines: Headlines, entailment: Entailment) -> Chances:
        """Each class's probability."""
        signals = self.codebook.first_look(headlines)
        logits = mixed(signals, self.judge.mix)
        chances = self.judge.chances(logits, own_evidence(signals, logits))
        unsure = unsure_rows(chances)
        if self.second_judge is None or not len(unsure):
            return chances
        signals = [signal[unsure] for signal in signals]
        signals += self.codebook.second_look([headlines.texts[row] for row in unsure], logits[unsure], entailment)
        logits = mixed(signals, self.second_judge.mix)
        second = self.second_judge.chances(logits, own_evidence(signals, logits))
        chances.classes[unsure] = second.classes
        chances.p_event[unsure] = second.p_event
        return chances
