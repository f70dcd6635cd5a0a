"""Seeded bootstrap intervals, and a paired test between two systems.

    bootstrap_interval(correct)                                        # accuracy, from one 0 or 1 per row
    bootstrap_interval(stance_tallies(gold, predicted, labels), macro_f1_of, groups=texts)
    paired_test(correct_a, correct_b).p_value

`statistic` maps column means (along the last axis) to a score. Rows that share a value in `groups` are drawn together,
because their errors are not independent. Identical rows are counted once, so the cost hardly grows with the data.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Statistic = Callable[[np.ndarray], np.ndarray]
RESAMPLES = 10_000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Comparison:
    """The first system's score less the second's, its 95% interval, and the two-sided p-value of no difference."""

    difference: float
    low: float
    high: float
    p_value: float


def first_column(means: np.ndarray) -> np.ndarray:
    """The default statistic: the mean of one value per row."""
    return means[..., 0]


def bootstrap_interval(
    values: Any, statistic: Statistic = first_column, *, groups: Sequence[Hashable] | None = None, seed: int = 0
) -> tuple[float, float]:
    """The 95% percentile interval of a statistic. `values` has one value, or one line of values, per row."""
    return _interval(*_units(values, groups), statistic, np.random.default_rng(seed))


def paired_test(
    first: Any,
    second: Any,
    statistic: Statistic = first_column,
    *,
    groups: Sequence[Hashable] | None = None,
    seed: int = 0,
) -> Comparison:
    """Compare two systems on the same rows: a paired bootstrap for the interval, random swaps for the p-value."""

    def difference(means: np.ndarray) -> np.ndarray:
        ours, theirs = np.split(means, 2, axis=-1)
        return statistic(ours) - statistic(theirs)

    random = np.random.default_rng(seed)
    units, counts = _units(np.column_stack([first, second]), groups)
    values, rows = units[:, :-1], counts @ units[:, -1]
    totals = counts @ values
    change = np.roll(values, values.shape[1] // 2, axis=1) - values
    swapped = np.vstack([random.binomial(counts, 0.5, (size, len(counts))) @ change for size in _batches(counts)])
    observed = float(difference(totals / rows))
    extreme = np.abs(difference((totals + swapped) / rows)) >= abs(observed) - 1e-12
    low, high = _interval(units, counts, difference, random)
    return Comparison(observed, low, high, float((extreme.sum() + 1) / (len(extreme) + 1)))


def _units(values: Any, groups: Sequence[Hashable] | None) -> tuple[np.ndarray, np.ndarray]:
    """The distinct totals of the groups, with the number of rows as a last column, and how often each occurs."""
    table = np.column_stack([values, np.ones(len(values))])
    if groups is not None:
        numbers: dict[Hashable, int] = {}
        index = np.array([numbers.setdefault(group, len(numbers)) for group in groups])
        table = np.column_stack([np.bincount(index, weights=column) for column in table.T])
    return np.unique(table, axis=0, return_counts=True)


def _batches(counts: np.ndarray) -> list[int]:
    size = max(1, _CELLS_AT_ONCE // len(counts))
    return [min(size, RESAMPLES - start) for start in range(0, RESAMPLES, size)]


def _interval(
    units: np.ndarray, counts: np.ndarray, statistic: Statistic, random: np.random.Generator
) -> tuple[float, float]:
    total = counts.sum()
    totals = np.vstack([random.multinomial(total, counts / total, size) @ units for size in _batches(counts)])
    low, high = np.quantile(statistic(totals[:, :-1] / totals[:, -1:]), [0.025, 0.975])
    return float(low), float(high)
