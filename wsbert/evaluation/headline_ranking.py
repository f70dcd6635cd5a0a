"""Accuracy at 1, hits at k and mean reciprocal rank for headlines that may have several gold event classes.

>>> metric.compute(references=[["Q7944", "Q8065"], ["Q198"]], predictions=[["Q8065"], ["Q8065", "Q198"]])["mrr"]
0.75

A reference is a headline's gold class ids. A prediction is a list of ids, best first, or one id. An empty one says that
no class fits, and None is always wrong. `ks` chooses the cut-offs, by default 3 and 5.
The result has `rows`, `correct`, `accuracy`, `hits_at_K` and `mrr`.
"""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate

from .metrics import headline_scores

MISSING = "(missing)"


def _ids(value: Any) -> list[str]:
    return [MISSING] if value is None else [value] if isinstance(value, str) else list(value) or [""]


class HeadlineRanking(evaluate.Metric):
    """The `evaluate` module."""

    def _info(self) -> evaluate.MetricInfo:
        ids = datasets.List(datasets.Value("string"))
        return evaluate.MetricInfo(
            description=__doc__, citation="", features=datasets.Features(predictions=ids, references=ids)
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add headlines."""
        super().add_batch(predictions=list(map(_ids, predictions)), references=[_ids(ids or "") for ids in references])

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one headline."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: Any, references: Any, ks: Sequence[int] = (3, 5)) -> dict[str, float]:
        return headline_scores(list(references), list(predictions), ks)
