"""Fits the few weights that turn scorers into probabilities, and measures the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from modeling_wsbert.event_scoring_wsbert import Judge, Signals, mixed, sigmoid, softmax
from wsbert.evaluation.metrics import expected_calibration_error
from wsbert.events.recipe.fitting import best_weights

POWERS = np.arange(4, 40) / 20
KEPT = 0.95  # the share of event headlines that must pass the threshold


@dataclass(frozen=True)
class Task:
    """One class list on some headlines.

    Attributes:
        signals: The scorers' tables. They may have more columns than there are classes.
        gold: Marks each headline's right classes, which may be none.
        evidence: Gives the gate's inputs from the signals and their mix.
    """

    signals: Signals
    gold: np.ndarray
    evidence: Callable[[Signals, np.ndarray], np.ndarray]

    def of_rows(self, rows: Any) -> "Task":
        """The same task on some of its headlines."""
        return replace(self, signals=[signal[rows] for signal in self.signals], gold=self.gold[rows])

    def inputs(self, mix: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
        """The arguments of `Judge.chances`."""
        logits = mixed(self.signals, mix)
        return logits[:, : self.gold.shape[1]], self.evidence(self.signals, logits)


def fit_judge(tasks: Sequence[Task], gate: Sequence[float] | None = None, event_weight: float = 1) -> Judge:
    """Fit a judge on all the `tasks`, each of which counts the same in the mix.

    A given `gate` is kept as it is. In one that is fitted, an event counts for `event_weight` other texts.
    """
    mix = _fit_mix(tasks)
    logits, evidence = zip(*(task.inputs(mix) for task in tasks), strict=True)
    is_event = np.concatenate([task.gold.any(1) for task in tasks])
    inputs = np.column_stack([np.vstack(evidence), np.ones(len(is_event))]).astype(np.float32)
    gate = gate or _fit_gate(torch.tensor(inputs), torch.tensor(is_event).float(), event_weight)
    p_event = sigmoid(inputs @ np.array(gate))
    threshold = min(0.5, float(np.quantile(p_event[is_event], 1 - KEPT)))
    return Judge(mix, gate, _fit_powers(tasks, logits, p_event), threshold)


def _fit_mix(tasks: Sequence[Task]) -> list[float]:
    """The weights that make it likeliest that a headline's class is one of its right ones."""
    tables = []
    for task in tasks:
        events = task.gold.any(1)
        signals = np.stack(task.signals, -1)[events, : task.gold.shape[1]]
        if events.any():
            tables.append((torch.tensor(signals).float(), torch.tensor(~task.gold[events])))

    def loss(mix: torch.Tensor) -> torch.Tensor:
        losses = []
        for signals, is_wrong in tables:
            log_shares = (signals @ mix).log_softmax(1)
            losses.append(-log_shares.masked_fill(is_wrong, -1e4).logsumexp(1).mean())
        return torch.stack(losses).mean()

    return best_weights(loss, len(tasks[0].signals)).tolist()


def _fit_gate(inputs: torch.Tensor, is_event: torch.Tensor, event_weight: float) -> list[float]:
    """A logistic regression. It is solved on inputs of one size, which the optimiser needs."""
    cross_entropy = torch.nn.functional.binary_cross_entropy_with_logits
    sizes = inputs.square().mean(0).sqrt().clamp(min=1e-6)
    weights = 1 + (event_weight - 1) * is_event
    gate = best_weights(lambda gate: cross_entropy(inputs / sizes @ gate, is_event, weights), inputs.shape[1])
    return (gate / sizes.numpy()).tolist()


def _fit_powers(tasks: Sequence[Task], logits: Sequence[np.ndarray], p_event: np.ndarray) -> list[float]:
    """The powers with the least squared error for the best class and for the runner-up."""
    shares, right = [], []
    for task, its_logits in zip(tasks, logits, strict=True):
        best_two = np.argsort(-its_logits)[:, :2]
        shares.append(np.take_along_axis(softmax(its_logits), best_two, 1))
        right.append(np.take_along_axis(task.gold, best_two, 1))
    errors = [np.square(p_event[:, None] * np.vstack(shares) ** power - np.vstack(right)).mean(0) for power in POWERS]
    return np.maximum.accumulate(POWERS[np.argmin(errors, 0)]).tolist()  # The runner-up never overtakes.


def measure(task: Task, judged: Sequence[tuple[Judge, Any]]) -> dict[str, float]:
    """Accuracy, abstention and calibration, given a judge for each set of rows."""
    score, p_event, best, kept = np.zeros((4, len(task.gold)))
    for judge, rows in judged:
        chances = judge.chances(*task.of_rows(rows).inputs(judge.mix))
        score[rows] = chances.classes.max(1)
        best[rows] = chances.classes.argmax(1)
        p_event[rows] = chances.p_event
        kept[rows] = chances.p_event >= judge.threshold
    is_event = task.gold.any(1)
    right = task.gold[np.arange(len(best)), best.astype(int)]
    return {
        "events": int(is_event.sum()),
        "accuracy": right[is_event].mean(),
        "kept": kept[is_event].mean(),
        "rejected": 1 - kept[~is_event].mean(),
        "ece_score": expected_calibration_error(score, right),
        "ece_p_event": expected_calibration_error(p_event, is_event),
    }
