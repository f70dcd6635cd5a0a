"""The ensemble: three sentence encoders, spelling, and what is known about the kinds of news. See `ensemble`."""

from collections.abc import Sequence

import numpy as np

from wsbert.events.catalogue import Catalogue, EventClass, builtin
from wsbert.events.encoders import Encoders, described
from wsbert.events.ensemble import OwnClasses, Weights, builtin_evidence, mixed
from wsbert.events.methods.base import Method, Options, Scores
from wsbert.events.text import spelling

MAX_ALIASES = 8
ONE_WORD = 0.05  # A lone word names a topic and reports nothing, so its scores are scaled by this.


def texts_of(item: EventClass) -> list[str]:
    """What is embedded for a class that nothing was fitted for."""
    return [*described(item, item.description, item.definition, ", ".join(item.aliases[:MAX_ALIASES])), *item.examples]


class Mapping(Method):
    """Scores are calibrated: the chance that the class is right."""

    name = "default"

    def __init__(self, catalogue: Catalogue, options: Options) -> None:
        super().__init__(catalogue, options)
        self.weights, self.encoders = Weights.load(self.name), Encoders(self.name, options)
        self.own: OwnClasses | None = None
        if catalogue.classes != builtin().classes:
            vectors = self.encoders.embed_classes(catalogue.classes, texts_of, self.weights.centre)
            self.own = OwnClasses(catalogue.classes, vectors, self.weights.names, self.weights.prototypes)
        self.judge = self.weights.own if self.own else self.weights.builtin
        self.threshold = self.judge.threshold

    def score(self, headlines: Sequence[str]) -> Scores:
        vectors = self.encoders.embed(headlines, self.weights.centre)
        logits = mixed(self.weights.kinds.signals(headlines, vectors), self.weights.builtin.mix)
        if self.own:
            signals = self.own.signals(headlines, vectors, logits)
            logits = mixed(signals, self.judge.mix)
            scores = self.judge.scores(logits, self.own.evidence(signals, logits))
        else:
            count = len(self.catalogue.classes)
            scores = self.judge.scores(logits[:, :count], builtin_evidence(logits, count))
        scale = np.array([1 if " " in spelling(headline) else ONE_WORD for headline in headlines], np.float32)
        return Scores(scores.classes * scale[:, None], np.asarray(scores.p_event) * scale)
