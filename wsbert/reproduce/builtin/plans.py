"""The stages in which each built-in model is trained."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wsbert.knowledge import KnowledgeSource
from wsbert.reproduce.builtin import corpus
from wsbert.reproduce.builtin.examples import CorpusRow


class Stage(NamedTuple):
    """One epoch over a corpus, which goes on from the weights of the stage before."""

    name: str
    corpus: Callable[[Path, KnowledgeSource], list[CorpusRow]]
    settings: Mapping[str, Any] = {}  # where it departs from the model's recipe
    mean_with: str | None = None  # an earlier stage, whose weights are averaged with this one's when it ends


class Plan(NamedTuple):
    """How a built-in model is made from the recipe of the same name."""

    stages: tuple[Stage, ...]
    temperature: float  # chosen on the development half of the measurement sets


PLANS = {
    "default": Plan(
        (
            Stage("first", corpus.first_corpus, {"joint_layers": 6}),
            Stage("second", corpus.second_corpus, {"joint_layers": 6, "learning_rate": 4e-4}),
            # The first stage's weights take sides too readily, and the third's too seldom. Their mean lies between.
            Stage("third", corpus.third_corpus, {"joint_layers": 6, "learning_rate": 3e-4}, mean_with="first"),
            Stage("fourth", corpus.fourth_corpus, {"learning_rate": 3e-4}),
        ),
        temperature=1.6,
    ),
    "large": Plan((Stage("mixed", corpus.mixed_corpus),), temperature=1.6),
    "multilingual": Plan((Stage("languages", corpus.language_corpus),), temperature=2.0),
}
