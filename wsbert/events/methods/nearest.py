"""The nearest class to the headline, from its label and description alone. Nothing in it is fitted or tuned."""

from collections.abc import Sequence

from wsbert.events.catalogue import Catalogue
from wsbert.events.encoders import Encoders, described
from wsbert.events.methods.base import Method, Options, Scores


class Mapping(Method):
    """Scores are cosines, by the encoders of `default`."""

    def __init__(self, catalogue: Catalogue, options: Options) -> None:
        super().__init__(catalogue, options)
        self.encoders = Encoders("default", options)
        self.vectors = self.encoders.embed_classes(catalogue.classes, lambda c: described(c, c.description), None)

    def score(self, headlines: Sequence[str]) -> Scores:
        return Scores((self.encoders.embed(headlines) @ self.vectors.T).clip(0, 1))
