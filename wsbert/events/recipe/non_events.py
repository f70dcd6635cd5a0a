"""Fits the model that tells drills, denials, cancellations, anniversaries and metaphors from reports of events."""

import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from modeling_wsbert.event_ensemble_wsbert import NON_EVENTS, NonEvents
from wsbert.events.recipe.fitting import lexicon_of, logistic, spelling_features

WRITTEN = Path(__file__).with_suffix(".toml")
HAPPENED = "happened"
REAL_WEIGHT = 0.5  # of a real headline, against a written one
SPELLING_WEIGHT = 0.35  # against meaning
# Multiplies the odds of a non-event. More catches more of them. `fast` mistakes more events, so it gets less.
CAUTION = {"default": 1.5, "fast": 0.3}


def read_written(path: Path = WRITTEN) -> dict[str, list[str]]:
    """Model-written headlines, for each of `NON_EVENTS` and for `HAPPENED`."""
    return {name: lines.splitlines() for name, lines in tomllib.loads(path.read_text(encoding="utf-8")).items()}


def fit_non_events(
    method: str, real_events: Sequence[str], vectors_of: Callable[[Sequence[str]], np.ndarray]
) -> NonEvents:
    """Fit the model of `method` on the written headlines, and on `real_events` as more that happened."""
    groups = [read_written()[name] for name in (*NON_EVENTS, HAPPENED)]
    written = [text for group in groups for text in group]
    columns = np.eye(len(groups), dtype=np.float32)
    targets = np.vstack(
        [np.repeat(columns, list(map(len, groups)), axis=0), np.tile(REAL_WEIGHT * columns[-1], (len(real_events), 1))]
    )
    texts = [*written, *real_events]
    features = spelling_features(written)
    vectors = vectors_of(texts)
    weights, offset = logistic(np.hstack([vectors, SPELLING_WEIGHT * features.transform(texts).toarray()]), targets)
    offset[:-1] += np.log(CAUTION[method])
    meaning, spelling = np.split(weights, [vectors.shape[1]])
    return NonEvents(meaning, SPELLING_WEIGHT * spelling, offset, lexicon_of(features))
