"""The interface of a mapping method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from wsbert.events.catalogue import Catalogue


@dataclass(frozen=True)
class Options:
    """What a user may set for a method."""

    model: str | None = None
    index: Path | None = None
    device: str | None = None
    dtype: str = "float32"
    backend: str = "auto"


@dataclass(frozen=True)
class Scores:
    """`classes` has a row per headline and a column per class, from 0 (no evidence; never returned) to 1.

    A method that can tell when no class fits also gives `p_event`, one probability per headline.
    """

    classes: np.ndarray
    p_event: np.ndarray | None = None


class Method(ABC):
    """Scores every class of a catalogue for each headline."""

    takes: ClassVar[tuple[str, ...]] = ()  # which of the options `model` and `index` it reads
    threshold = 0.0  # the mapper abstains where `p_event` is lower

    def __init__(self, catalogue: Catalogue, options: Options) -> None:
        self.catalogue = catalogue
        self.options = options

    @abstractmethod
    def score(self, headlines: Sequence[str]) -> Scores:
        """Score a batch of headlines, none of them empty."""

    def blank(self, headlines: Sequence[str]) -> np.ndarray:
        """Scores with no evidence for any class."""
        return np.zeros((len(headlines), len(self.catalogue.classes)), np.float32)
