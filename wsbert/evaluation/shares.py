"""The true share of each class in a corpus, from a model's scores for all of it and labels for a random sample.

This is prediction-powered inference with a tuned weight (PPI++) for a finite corpus, which survey statistics knows as
the regression estimator. The sample measures the model's error, and the estimate takes that error off.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

MIN_LABELS = 20
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Shares:
    """One estimate per class, which sum to 1, and the ends of each 95% interval."""

    share: np.ndarray
    low: np.ndarray
    high: np.ndarray


def corrected_shares(gold: np.ndarray, scores: np.ndarray, corpus_mean: np.ndarray, corpus_size: int) -> Shares:
    """Estimate from a sample drawn without replacement. Constant scores give what the sample alone would.

    Args:
        gold: Each sampled row's class, or -1 if it was skipped. People skip the hard rows, so the intervals allow for
            any class there.
        scores: The model's probabilities for the sampled rows, one column per class.
        corpus_mean: Their mean over the whole corpus, the sample included.
        corpus_size: The number of rows in the corpus.
    """
    skipped, truth = gold < 0, (gold[:, None] == np.arange(scores.shape[1])).astype(float)
    weight = _weight(truth[~skipped], scores[~skipped])
    predicted, expected = weight * scores, weight * corpus_mean
    share = np.clip(expected + (truth - predicted)[~skipped].mean(axis=0), 0, 1)
    share /= share.sum()
    low, _ = _interval(truth - predicted, expected, weight, corpus_size)
    _, high = _interval(truth + skipped[:, None] - predicted, expected, weight, corpus_size)
    return Shares(share, np.minimum(low, share), np.maximum(high, share))


def _weight(truth: np.ndarray, scores: np.ndarray) -> float:
    """How far to trust the model: the slope that leaves the least variance. One for all classes keeps their sum."""
    centred = scores - scores.mean(axis=0)
    spread = np.square(centred).sum()
    return float(np.clip((centred * truth).sum() / spread, 0, 1)) if spread > 1e-9 else 0.0


def _interval(errors: np.ndarray, expected: np.ndarray, weight: float, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval, at the number of labels that would alone give the same variance.

    One imagined error joins the variance: a model that makes none in a small sample is not thereby perfect.
    """
    count = len(errors)
    share = np.clip(expected + errors.mean(axis=0), 0, 1)
    if count >= size:
        return share, share
    variance = (np.square(errors - errors.mean(axis=0)).sum(axis=0) + weight**2) / (count - 1 - (weight > 0))
    labels = count * np.maximum(1, share * (1 - share) / np.maximum(variance, 1e-12)) / (1 - count / size)
    pull = _Z**2 / labels
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return np.clip((share + pull / 2 - margin) / (1 + pull), 0, 1), np.clip(
        (share + pull / 2 + margin) / (1 + pull), 0, 1
    )
