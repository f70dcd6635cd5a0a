"""The fits behind `default` and `fast`: two in closed form, and a few weights by maximum likelihood."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from wsbert.events import text
from wsbert.events.ensemble import Judge, Lexicon, Signals, mixed, softmax

SHRINKAGE = 1.0  # added to the covariance's diagonal, in units of its mean
RIDGE = 1.0
KEPT = 0.95  # the share of event headlines that must pass the threshold


def lexicon_of(texts: Sequence[str]) -> Lexicon:
    """The four-grams of these texts."""
    counts = Counter(gram for item in texts for gram in text.grams(item))
    grams = sorted(counts)
    frequencies = np.array([counts[gram] for gram in grams], np.float32)
    return Lexicon(grams, np.log((1 + len(texts)) / (1 + frequencies)) + 1)


def spelled(lexicon: Lexicon, texts: Sequence[str]) -> np.ndarray:
    """A TF-IDF row per text."""
    table = np.zeros((len(texts), len(lexicon.grams)), np.float32)
    for row, (columns, values) in enumerate(map(lexicon.weigh, texts)):
        table[row, columns] = values
    return table


def discriminant(vectors: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Linear discriminant analysis with a shrunk covariance. `targets` holds each row's weight for each kind."""
    counts = targets.sum(0)
    means = targets.T @ vectors / counts[:, None]
    covariance = ((vectors.T * targets.sum(1)) @ vectors - (means.T * counts) @ means) / counts.sum()
    covariance[np.diag_indices_from(covariance)] += SHRINKAGE * covariance.diagonal().mean()
    weights = np.linalg.solve(covariance, means.T)
    return weights, -0.5 * (means.T * weights).sum(0)


def ridge(table: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Ridge regression, solved over the rows because they are fewer than the columns."""
    kernel = table @ table.T + RIDGE * np.eye(len(table), dtype=np.float32)
    return table.T @ np.linalg.solve(kernel, targets / targets.sum(1, keepdims=True))


def minimise(loss: Callable[[torch.Tensor], torch.Tensor], size: int) -> list[float]:
    """The weights with the least loss, lightly pulled toward zero."""
    weights = torch.zeros(size, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimiser.zero_grad()
        value = loss(weights) + 1e-5 * weights.square().sum()
        value.backward()
        return value

    optimiser.step(step)
    return weights.tolist()


@dataclass(frozen=True)
class Task:
    """One class list on the dev headlines. `gold` marks each headline's right classes, which may be none.

    `evidence` turns the mixed signals into the gate's inputs. Signals may have more columns than there are classes.
    """

    signals: Signals
    gold: np.ndarray
    evidence: Callable[[np.ndarray], np.ndarray]
    weight: float = 1.0

    def inputs(self, mix: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
        """The arguments of `Judge.scores`."""
        logits = mixed(self.signals, mix)
        return logits[:, : self.gold.shape[1]], self.evidence(logits)


def fit_judge(tasks: Sequence[Task], rows: np.ndarray) -> Judge:
    """Fit a judge on these rows of every task."""
    mix = _fit_mix(tasks, rows)
    logits, evidence = zip(*(task.inputs(mix) for task in tasks), strict=True)
    is_event = np.concatenate([task.gold[rows].any(1) for task in tasks])
    inputs = np.vstack([part[rows] for part in evidence])
    padded = torch.tensor(np.column_stack([inputs, np.ones(len(inputs))])).float()
    truth = torch.tensor(is_event).float()
    gate = minimise(lambda w: torch.nn.functional.binary_cross_entropy_with_logits(padded @ w, truth), padded.shape[1])
    p_event = (padded @ torch.tensor(gate)).sigmoid().numpy().astype(float)

    share = np.concatenate([softmax(part[rows]).max(1) for part in logits])
    right = np.concatenate([t.gold[rows, part[rows].argmax(1)] for t, part in zip(tasks, logits, strict=True)])
    powers = np.arange(0.2, 2, 0.05)
    errors = [np.square(p_event * share**power - right).mean() for power in powers]
    threshold = min(0.5, float(np.quantile(p_event[is_event], 1 - KEPT)))
    return Judge(mix, gate, round(float(powers[np.argmin(errors)]), 2), threshold)


def _fit_mix(tasks: Sequence[Task], rows: np.ndarray) -> list[float]:
    """The weights that make it likeliest that a headline's class is one of its right ones."""
    tables = []
    for task in tasks:
        events = rows[task.gold[rows].any(1)]
        signals = np.stack(task.signals, -1)[events, : task.gold.shape[1]]
        tables.append((torch.tensor(signals).float(), torch.tensor(~task.gold[events]), task.weight))

    def loss(mix: torch.Tensor) -> torch.Tensor:
        parts = [
            -weight * (signals @ mix).log_softmax(1).masked_fill(wrong, -1e4).logsumexp(1).mean()
            for signals, wrong, weight in tables
        ]
        return torch.stack(parts).mean()

    return minimise(loss, len(tasks[0].signals))
