"""What a mapper returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EventMatch:
    """One class for one headline. `url` is empty unless the id is a Wikidata QID."""

    id: str
    label: str
    score: float
    url: str


@dataclass(frozen=True)
class EventResult:
    """The classes that a headline reports, best first; none if no class fits.

    `p_event` is the probability that any class fits. Only `default` and `fast` estimate it.
    """

    headline: str
    matches: tuple[EventMatch, ...]
    p_event: float | None = None

    @property
    def best(self) -> EventMatch | None:
        """The top class, if any fits."""
        return self.matches[0] if self.matches else None
