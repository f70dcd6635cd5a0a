"""The ensemble: three sentence encoders, spelling, what is known about the kinds of news, and a second look."""

from collections.abc import Sequence

from modeling_wsbert.event_ensemble_wsbert import Ensemble
from wsbert.events.assembling import assemble, networks_for
from wsbert.events.backends import Backend, open_backend
from wsbert.events.catalogue import Catalogue
from wsbert.events.methods.base import Method, Options, Scores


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
        return Scores(*self.ensemble.score(headlines, self.backend.reader))
