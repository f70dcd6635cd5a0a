"""Puts the shipped weights, the public encoders and a catalogue together as an ensemble."""

import re
from collections.abc import Sequence

import numpy as np

from modeling_wsbert.event_classes_wsbert import BuiltinClasses, Codebook, OwnClasses
from modeling_wsbert.event_ensemble_wsbert import NON_EVENTS, Ensemble, Glance, NonEvents, Reader
from wsbert.events.backends import Networks
from wsbert.events.catalogue import Catalogue, EventClass, builtin
from wsbert.events.encoders import SECOND_LOOK, ClassEmbedder, described, public_networks
from wsbert.events.shipped import CodebookWeights, KindWeights

MAX_ALIASES = 8
# A list is broad if it is this short, and if on average each other kind of news is this near to one of its classes.
# The recipe's lists on one subject reach 0.35.
MOST_BROAD_CLASSES = 30
BROAD_COVERAGE = 0.39
# Below this chance by `fast` that a built-in class fits, `default` nearly always abstains too, and so reads no further.
GLANCE_P_EVENT = 0.15
IS_NON_EVENT = 0.5  # A class whose own texts read as a drill with this probability is a class of drills.


def networks_for(method: str, catalogue: Catalogue) -> Networks:
    """The public networks that `default` or `fast` needs for a catalogue."""
    return public_networks(method, entailment=method in SECOND_LOOK and not _is_builtin(catalogue))


def assemble(method: str, catalogue: Catalogue, reader: Reader, dtype: str) -> Ensemble:
    """The ensemble of `default` or `fast` for a catalogue. `reader` embeds its classes, in the precision `dtype`."""
    kinds, codebooks = KindWeights.load(method), CodebookWeights.load(method)
    classes: BuiltinClasses | OwnClasses
    glance = None
    if _is_builtin(catalogue):
        classes = BuiltinClasses(len(catalogue.classes), kinds.judge)
        excluded = np.ones((len(NON_EVENTS), len(catalogue.classes)), np.float32)
        if method == "default":
            glance = Glance(assemble("fast", catalogue, reader, dtype), GLANCE_P_EVENT)
    else:
        vectors = ClassEmbedder(method, reader, dtype, kinds.centre)(catalogue.classes, texts_of)
        codebook = codebook_of(catalogue.classes, vectors, kinds)
        classes = OwnClasses(codebook, *(codebooks.broad_judges if codebook.is_broad else codebooks.judges))
        excluded = ruled_out(codebook, codebooks.non_events)
    return Ensemble(kinds.centre, kinds.kinds, kinds.judge.mix, classes, codebooks.non_events, excluded, glance=glance)


def _is_builtin(catalogue: Catalogue) -> bool:
    return catalogue.classes == builtin().classes


def texts_of(item: EventClass) -> list[str]:
    """What is embedded for a class that nothing was fitted for."""
    return [*described(item, item.description, item.definition, ", ".join(item.aliases[:MAX_ALIASES])), *item.examples]


def topic_of(item: EventClass) -> str:
    """What follows "This text is about". A label does better than a description, unless it is a mere code."""
    is_code = re.fullmatch(r"(?:(?i:class|type|code|category)[ _])?(?:[A-Z]{0,3}|[a-z]?)[\W\d_]*", item.label)
    topic = item.description if is_code and item.description else item.label
    return topic.replace("_", " ").lower().rstrip(".") + "."


def codebook_of(classes: Sequence[EventClass], vectors: np.ndarray, kinds: KindWeights) -> Codebook:
    """The codebook of `classes`, whose texts have the directions `vectors`."""
    names = [[item.label, *item.aliases] for item in classes]
    coverage = (kinds.names[len(builtin().classes) :] @ vectors.T).max(1).mean()
    is_broad = bool(len(classes) <= MOST_BROAD_CLASSES and coverage >= BROAD_COVERAGE)
    return Codebook(vectors, names, list(map(topic_of, classes)), kinds.names, kinds.prototypes, is_broad)


def ruled_out(codebook: Codebook, non_events: NonEvents) -> np.ndarray:
    """`Ensemble.ruled_out`. A drill is no earthquake, but it is a "Military exercise"."""
    excluded = non_events.chances(codebook.topics, codebook.vectors).T < IS_NON_EVENT
    # Figures of speech borrow the words of the built-in classes to tell of sport, business or politics.
    excluded[NON_EVENTS.index("metaphor")] = codebook.kinship.argmax(0) < len(builtin().classes)
    return excluded.astype(np.float32)
