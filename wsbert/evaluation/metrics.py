"""Stance and headline metrics, as fractions.

The `evaluate` modules take this file with them to the Hub, so it imports numpy alone.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np


def stance_tallies(gold: Sequence[str], predicted: Sequence[str | None], labels: Sequence[str]) -> np.ndarray:
    """One line per row, of three blocks with a column per label: correct, predicted, gold.

    Every stance metric is a function of the column totals. A missing prediction (None or "") is a wrong one.
    """
    if len(gold) != len(predicted):
        raise ValueError(f"There are {len(gold)} gold labels and {len(predicted)} predictions.")
    names = np.array(labels, dtype=object)
    is_gold, is_predicted = (np.array(column, dtype=object)[:, None] == names for column in (gold, predicted))
    return np.hstack([is_gold & is_predicted, is_predicted, is_gold])


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, 1)


def macro_f1_of(totals: np.ndarray) -> np.ndarray:
    """F_avg from totals of `stance_tallies` (along the last axis), over the labels that have gold rows."""
    correct, predicted, gold = np.split(totals, 3, axis=-1)
    return _ratio(_ratio(2 * correct, predicted + gold).sum(axis=-1), (gold > 0).sum(axis=-1))


def class_scores(
    gold: Sequence[str], predicted: Sequence[str | None], labels: Sequence[str] | None = None
) -> dict[str, dict[str, float]]:
    """Precision, recall, F1 and support for each of `labels`, by default those that occur in `gold`."""
    labels = sorted(set(gold)) if labels is None else labels
    correct, guessed, support = np.split(stance_tallies(gold, predicted, labels).sum(axis=0), 3)
    columns = {
        "precision": _ratio(correct, guessed),
        "recall": _ratio(correct, support),
        "f1": _ratio(2 * correct, guessed + support),
        "support": support,
    }
    return {label: {name: column[i].item() for name, column in columns.items()} for i, label in enumerate(labels)}


def macro_f1(gold: Sequence[str], predicted: Sequence[str | None], labels: Sequence[str] | None = None) -> float:
    """The paper's F_avg: the mean F1 of `labels`, by default those in `gold` (two for P-Stance, three for VAST)."""
    return _mean([scores["f1"] for scores in class_scores(gold, predicted, labels).values()])


def accuracy(gold: Sequence[str], predicted: Sequence[str | None]) -> float:
    """The share of rows whose prediction is the gold label."""
    return _mean([truth == guess for truth, guess in zip(gold, predicted, strict=True)])


def expected_calibration_error(confidences: Any, correct: Any, bins: int = 10) -> float:
    """The gap between confidence and accuracy, averaged over equally wide bins of confidence by their size."""
    confidences = np.asarray(confidences, dtype=float)
    index = np.minimum((confidences * bins).astype(int), bins - 1)
    gaps = np.bincount(index, weights=confidences - np.asarray(correct, dtype=float))
    return float(np.abs(gaps).sum() / max(len(confidences), 1))


def reciprocal_ranks(gold: Sequence[Collection[str]], ranked: Sequence[Sequence[str] | None]) -> np.ndarray:
    """For each headline, 1 / the rank of its first gold class, or 0.

    An empty ranking, or the id "", says that no class fits, which is right for a headline without gold classes.
    None is a missing prediction, which is always wrong.
    """
    ranks = [
        next((1 / rank for rank, qid in enumerate(guesses or [""], 1) if qid in (classes or [""])), 0.0)
        if guesses is not None
        else 0.0
        for classes, guesses in zip(gold, ranked, strict=True)
    ]
    return np.array(ranks, dtype=float)


def headline_scores(
    gold: Sequence[Collection[str]], ranked: Sequence[Sequence[str] | None], ks: Sequence[int] = (3, 5)
) -> dict[str, float]:
    """`rows`, `correct`, `accuracy` at 1, `hits_at_K` and `mrr`, over every gold headline."""
    ranks = reciprocal_ranks(gold, ranked)
    return {
        "rows": len(ranks),
        "correct": int((ranks == 1).sum()),
        "accuracy": _mean(ranks == 1),
        **{f"hits_at_{k}": _mean(ranks >= 1 / k) for k in ks},
        "mrr": _mean(ranks),
    }


def _mean(values: Any) -> float:
    return float(np.mean(values)) if len(values) else 0.0
