"""The ensemble: three sentence encoders, spelling, what is known about the kinds of news, and a second look."""

from collections.abc import Sequence

import numpy as np

from modeling_wsbert.event_ensemble_wsbert import Ensemble
from modeling_wsbert.event_scoring_wsbert import Chances
from wsbert.events.assembling import assemble, networks_for
from wsbert.events.backends import Backend, open_backend
from wsbert.events.catalogue import Catalogue
from wsbert.events.methods.base import Method, Options, Scores

# Rounding could change an answer where the runner-up has this share of the best score, or the threshold is this near.
CLOSE_SHARE = 0.85
CLOSE_P_EVENT = 0.02


class Mapping(Method):
    """Scores are calibrated: the chance that the class is right. `parts` are those of a trained or saved mapper."""

    name = "default"

    def __init__(self, catalogue: Catalogue, options: Options, parts: tuple[Ensemble, Backend] | None = None) -> None:
        super().__init__(catalogue, options)
        if parts is None:
            backend = open_backend(networks_for(self.name, catalogue), options)
            parts = assemble(self.name, catalogue, backend.exact, options.dtype), backend
        self.ensemble, self.backend = parts
        self.threshold = self.ensemble.threshold

    def score(self, headlines: Sequence[str]) -> Scores:
        chances = self.ensemble.score(headlines, self.backend.reader)
        if self.backend.exact is not self.backend.reader and len(rows := self._close_calls(chances)):
            exact = self.ensemble.score([headlines[row] for row in rows], self.backend.exact)
            chances.classes[rows], chances.p_event[rows] = exact
        return Scores(*chances)

    def _close_calls(self, chances: Chances) -> np.ndarray:
        """The rows that are scored again without rounding."""
        lead = chances.p_event - self.threshold
        rivals = (chances.classes >= CLOSE_SHARE * chances.classes.max(1, keepdims=True)).sum(1)
        return np.flatnonzero((abs(lead) < CLOSE_P_EVENT) | ((lead > 0) & (rivals > 1)))
