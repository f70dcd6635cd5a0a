"""F_avg, the mean F1 of the stance labels, as in the WS-BERT paper.

>>> metric.compute(references=["favor", "against", "against"], predictions=["favor", "against", "favor"])["f_avg"]
0.6666666666666666

Labels are the names against, favor and neutral, or their numbers 0, 1 and 2. A prediction of None is wrong.
`labels` chooses those to average over, by default the ones in `references`: two for P-Stance, three for VAST.
The result has `f_avg`, `accuracy`, and each label's precision, recall, F1 and support under `classes`.
"""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate

from .metrics import accuracy, class_scores, macro_f1

LABELS = ("against", "favor", "neutral")
NAMES = {key: label for number, label in enumerate(LABELS) for key in (label, str(number))}


def _name(label: Any) -> str:
    if (key := str(label).lower()) not in NAMES:
        raise ValueError(f"{label!r} is not a stance label. Use {', '.join(LABELS)}, or 0, 1, 2.")
    return NAMES[key]


class StanceF1(evaluate.Metric):
    """The `evaluate` module."""

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string"))
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add rows. Lists, arrays and tensors all do."""
        predictions, references = (x.tolist() if hasattr(x, "tolist") else x for x in (predictions, references))
        guesses = ["" if label in (None, "") else _name(label) for label in predictions]
        super().add_batch(predictions=guesses, references=[_name(label) for label in references])

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one row."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: Any, references: Any, labels: Sequence[Any] | None = None) -> dict[str, Any]:
        gold, predicted = list(references), list(predictions)
        names = None if labels is None else [_name(label) for label in labels]
        return {
            "f_avg": macro_f1(gold, predicted, names),
            "accuracy": accuracy(gold, predicted),
            "classes": class_scores(gold, predicted, names),
        }
