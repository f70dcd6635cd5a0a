"""The whole event mapper but for its encoders: from headlines to each class's probability, and to bytes and back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Protocol

import numpy as np
from safetensors.numpy import load, save

from .event_classes_wsbert import BuiltinClasses, Codebook, Headlines, OwnClasses
from .event_encoders_wsbert import ALL
from .event_headlines_wsbert import bare_headline
from .event_lessons_wsbert import Lesson
from .event_scoring_wsbert import Chances, Judge, Kinds, Lexicon, joined, mixed, softmax
from .event_words_wsbert import words

NON_EVENTS = ("drill", "denial", "cancellation", "anniversary", "metaphor")
ONE_WORD = 0.05  # A lone word names a topic and reports nothing, so its scores are scaled by this.
SMALLEST, LARGER = slice(-1, None), slice(-1)  # among the encoders


class Reader(Protocol):
    """What the ensemble needs of a backend. `Readers` is PyTorch's."""

    def pooled(self, texts: Sequence[str], encoders: slice = ALL) -> list[np.ndarray]:
        """For each of these encoders, a vector for each text."""

    def entailment(self, headlines: Sequence[str], topics: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each headline, the log odds that it is about each of its topics."""


@dataclass(frozen=True)
class NonEvents:
    """A logistic regression on meaning and spelling. Its columns are `NON_EVENTS`, and then that the event happened."""

    meaning: np.ndarray
    spelling: np.ndarray
    offset: np.ndarray
    lexicon: Lexicon

    def chances(self, texts: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        """The probability of each of `NON_EVENTS`."""
        return softmax(vectors @ self.meaning + self.lexicon.scores(texts, self.spelling) + self.offset)[:, :-1]


@dataclass(frozen=True)
class Ensemble:
    """Everything that was fitted, for one list of classes.

    Attributes:
        centre: The mean sentence vector, which is taken from every other.
        kinds: The scorers of the kinds of news.
        kind_mix: Weighs those scorers.
        classes: Chooses among the classes.
        non_events: Tells a drill, a denial and so on from a report of the event.
        ruled_out: For each of `NON_EVENTS` and each class, 1 if the one excludes the other, else 0.
        lessons: What labelled rows have taught, in order.
        glance: Spares the larger encoders the headlines that clearly fit no class.
    """

    centre: np.ndarray
    kinds: Kinds
    kind_mix: Sequence[float]
    classes: BuiltinClasses | OwnClasses
    non_events: NonEvents
    ruled_out: np.ndarray
    lessons: Sequence[Lesson] = ()
    glance: "Glance | None" = None

    @property
    def threshold(self) -> float:
        """A headline gets no class where the chance that any fits is lower."""
        return 0.5 if any(lesson.knows_no_class for lesson in self.lessons) else self.classes.judge.threshold

    def score(self, texts: Sequence[str], reader: Reader) -> Chances:
        """The probabilities for a batch of headlines."""
        texts = [bare_headline(text) for text in texts]
        if self.glance is None:
            return self._scored(texts, reader.pooled(texts), reader)
        [smallest] = reader.pooled(texts, SMALLEST)
        first = self.glance.ensemble
        headlines = first._headlines(texts, [smallest])
        named = first.named(headlines, reader)
        chances = first.happened(headlines, named)
        rows = np.flatnonzero(named.p_event >= self.glance.least_p_event)
        if texts := [texts[row] for row in rows]:
            closer = self._scored(texts, [*reader.pooled(texts, LARGER), smallest[rows]], reader)
            chances.classes[rows], chances.p_event[rows] = closer
        return chances

    def _scored(self, texts: Sequence[str], parts: Sequence[np.ndarray], reader: Reader) -> Chances:
        headlines = self._headlines(texts, parts)
        return self.happened(headlines, self.named(headlines, reader))

    def read(self, texts: Sequence[str], reader: Reader) -> Headlines:
        """The first step of `score`: what the encoders and the kinds' scorers make of the headlines."""
        texts = [bare_headline(text) for text in texts]
        return self._headlines(texts, reader.pooled(texts))

    def _headlines(self, texts: Sequence[str], parts: Sequence[np.ndarray]) -> Headlines:
        vectors = joined(parts, self.centre)
        return Headlines(texts, vectors, mixed(self.kinds.signals(texts, vectors), self.kind_mix))

    def named(self, headlines: Headlines, reader: Reader) -> Chances:
        """The second step: which class each headline names."""
        chances = self.classes.chances(headlines, reader.entailment)
        for lesson in self.lessons:
            chances = lesson.revise(headlines.vectors, chances)
        return chances

    def happened(self, headlines: Headlines, named: Chances) -> Chances:
        """The last step: lower each class by the chance that the headline reports no such event."""
        stands = 1 - self.non_events.chances(headlines.texts, headlines.vectors) @ self.ruled_out
        stands = stands.clip(1e-6, 1) * [[1 if len(words(text)) > 1 else ONE_WORD] for text in headlines.texts]
        classes = named.classes * stands
        p_event = named.p_event * classes.sum(1) / named.classes.sum(1)
        return Chances(classes, np.maximum(p_event, classes.max(1)))

    def to_bytes(self) -> bytes:
        """A safetensors file with every array, and with the rest as JSON under `layout`."""
        arrays: dict[str, np.ndarray] = {}
        layout = json.dumps(_taken_apart(self, arrays))
        return save({**arrays, "layout": np.frombuffer(layout.encode(), np.uint8)})

    @staticmethod
    def from_bytes(content: bytes) -> "Ensemble":
        """Read what `to_bytes` gave."""
        arrays = load(content)
        return _put_together(json.loads(arrays["layout"].tobytes()), arrays)


@dataclass(frozen=True)
class Glance:
    """An `ensemble` of the smallest encoder. It answers where its chance of any class is below `least_p_event`."""

    ensemble: Ensemble
    least_p_event: float


_PARTS = {
    part.__name__: part
    for part in (Ensemble, Glance, Kinds, Lexicon, Judge, BuiltinClasses, OwnClasses, Codebook, NonEvents, Lesson)
}


def _taken_apart(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """`value` as JSON, in which each array is a name in `arrays`."""
    if isinstance(value, np.ndarray):
        name = str(len(arrays))
        arrays[name] = np.ascontiguousarray(value)
        return {"array": name}
    if is_dataclass(value):
        values = {field.name: _taken_apart(getattr(value, field.name), arrays) for field in fields(value)}
        return {"part": type(value).__name__, "fields": values}
    return [_taken_apart(item, arrays) for item in value] if isinstance(value, list | tuple) else value


def _put_together(layout: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(layout, list):
        return [_put_together(item, arrays) for item in layout]
    if not isinstance(layout, dict):
        return layout
    if "array" in layout:
        return arrays[layout["array"]]
    return _PARTS[layout["part"]](**{name: _put_together(value, arrays) for name, value in layout["fields"].items()})
