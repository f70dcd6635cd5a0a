"""Teaches an ensemble from labelled headlines, and measures it on rows that each fit left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from modeling_wsbert.event_classes_wsbert import Headlines
from modeling_wsbert.event_ensemble_wsbert import Ensemble, Reader
from modeling_wsbert.event_lessons_wsbert import Lesson, earlier_logits
from modeling_wsbert.event_scoring_wsbert import Chances, softmax, unit
from modeling_wsbert.event_words_wsbert import spelling
from wsbert.errors import WsbertError
from wsbert.optimising import minimise

FOLDS = 5
ROWS_AT_ONCE = 200
TRUST = 0.5  # the weight of the earlier probabilities, before the rows have their say
TRUST_PULL = 10.0
LOGISTIC_C = 10.0  # the inverse strength of the penalty on the weights
SCALE = 5.0  # Unit vectors have small entries; the optimiser needs fewer steps on larger ones.
SHARPNESS = np.geomspace(0.5, 2.5, 25)
UNFAMILIAR = 0.05  # the share of a class's own rows that may count as unlike it
ALLOWED = 0.25  # A class is no longer ruled out by, say, drills, if this share of its rows are drills.


@dataclass(frozen=True)
class Outcome:
    """The `accuracy`, `rows` and `split` before and after training. No class is the right answer for none."""

    before: dict[str, Any]
    after: dict[str, Any]


@dataclass(frozen=True)
class ReadRows:
    """Labelled headlines as an ensemble sees them. `gold` is each one's column, where the last means no class."""

    headlines: Headlines
    earlier: Chances
    gold: np.ndarray

    def part(self, chosen: np.ndarray) -> "ReadRows":
        """The rows that the mask `chosen` marks."""
        texts, vectors, kind_logits = self.headlines
        headlines = Headlines(
            [texts[row] for row in np.flatnonzero(chosen).tolist()], vectors[chosen], kind_logits[chosen]
        )
        return ReadRows(headlines, Chances(*(values[chosen] for values in self.earlier)), self.gold[chosen])


def teach(ensemble: Ensemble, reader: Reader, texts: Sequence[str], gold: np.ndarray) -> tuple[Ensemble, Outcome]:
    """The ensemble with one more lesson, and its accuracy.

    Args:
        ensemble: Where to start.
        reader: Its encoders.
        texts: The headlines.
        gold: Each headline's column among the classes. The column after the last is no class.
    """
    rows = _read(ensemble, reader, texts, gold)
    folds = _folds(rows)
    right, logits = np.zeros(len(gold), bool), np.zeros_like(earlier_logits(rows.earlier))
    for fold in np.unique(folds):
        fitted, held = rows.part(folds != fold), rows.part(folds == fold)
        lesson = _fit_lesson(fitted)
        revised = lesson.revise(held.headlines.vectors, held.earlier)
        right[folds == fold] = _answers(_taught(ensemble, fitted, lesson), held.headlines, revised) == held.gold
        logits[folds == fold] = lesson.logits(held.headlines.vectors, held.earlier)
    right_before = _answers(ensemble, rows.headlines, rows.earlier) == gold
    before, after = (
        {"accuracy": float(hits.mean()), "rows": len(gold), "split": "out-of-fold"} for hits in (right_before, right)
    )
    return _taught(ensemble, rows, _calibrated(_fit_lesson(rows), logits, gold)), Outcome(before, after)


def _read(ensemble: Ensemble, reader: Reader, texts: Sequence[str], gold: np.ndarray) -> ReadRows:
    batches, chances = [], []
    for start in tqdm(range(0, len(texts), ROWS_AT_ONCE), "Reading headlines", leave=False, disable=None):
        batches.append(ensemble.read(texts[start : start + ROWS_AT_ONCE], reader))
        chances.append(ensemble.named(batches[-1], reader))
    headlines = Headlines(
        texts=[text for batch in batches for text in batch.texts],
        vectors=np.vstack([batch.vectors for batch in batches]),
        kind_logits=np.vstack([batch.kind_logits for batch in batches]),
    )
    return ReadRows(headlines, Chances(*map(np.concatenate, zip(*chances, strict=True))), gold)


def _folds(rows: ReadRows) -> np.ndarray:
    """Each row's fold. A class is dealt evenly over the folds, and the copies of a headline stay together."""
    keys = [spelling(text) for text in rows.headlines.texts]
    fold_of: dict[str, int] = {}
    for _, key in sorted(zip(rows.gold, keys, strict=True)):
        fold_of.setdefault(key, len(fold_of) % FOLDS)
    if len(fold_of) < 2:
        raise WsbertError("The headlines are all the same. Label some different ones.")
    return np.array([fold_of[key] for key in keys])


def _answers(ensemble: Ensemble, headlines: Headlines, named: Chances) -> np.ndarray:
    """The column that the mapper would give each headline."""
    classes, p_event = ensemble.happened(headlines, named)
    return np.where(p_event >= ensemble.threshold, classes.argmax(1), classes.shape[1])


def _fit_lesson(rows: ReadRows) -> Lesson:
    """A logistic regression with no constant, so that a headline unlike all the rows keeps its earlier answer."""
    earlier = torch.tensor(earlier_logits(rows.earlier)).float()
    vectors, gold = torch.tensor(rows.headlines.vectors) * SCALE, torch.tensor(rows.gold)
    count = rows.earlier.classes.shape[1]
    taught = np.isin(np.arange(count + 1), rows.gold)
    columns = count + 1 if taught[-1] else count

    def loss(weights: torch.Tensor, more_trust: torch.Tensor) -> torch.Tensor:
        logits = (TRUST + more_trust) * earlier + vectors @ weights
        errors = torch.nn.functional.cross_entropy(logits[:, :columns], gold, reduction="sum")
        penalty = (SCALE * weights).square().sum() / (2 * LOGISTIC_C) + TRUST_PULL * more_trust.square()
        return (errors + penalty) / len(gold)

    weights, more_trust = minimise(loss, (vectors.shape[1], count + 1), ())
    return Lesson(TRUST + float(more_trust), SCALE * weights.numpy(), taught, *_familiarity(rows))


def _familiarity(rows: ReadRows) -> tuple[np.ndarray, float]:
    """Each taught class's mean direction, and the cosine that nearly every row has to the rest of its class."""
    means, cosines = [], []
    for column in np.unique(rows.gold):
        members = rows.headlines.vectors[rows.gold == column]
        means.append(unit(members.sum(0)))
        if len(members) > 1:
            cosines += (members * unit(members.sum(0) - members)).sum(1).tolist()
    return np.array(means), float(np.quantile(cosines, UNFAMILIAR)) if cosines else 0.5


def _calibrated(lesson: Lesson, logits: np.ndarray, gold: np.ndarray) -> Lesson:
    """The lesson, made as sure of itself as its out-of-fold `logits` warrant."""
    logits = logits if lesson.knows_no_class else logits[:, :-1]
    losses = [-np.log(softmax(factor * logits)[np.arange(len(gold)), gold]).sum() for factor in SHARPNESS]
    factor = float(SHARPNESS[np.argmin(losses)])
    return replace(lesson, trust=factor * lesson.trust, weights=factor * lesson.weights)


def _taught(ensemble: Ensemble, rows: ReadRows, lesson: Lesson) -> Ensemble:
    """The ensemble with `lesson`. Where the rows put drills or the like in a class, they count as that class."""
    non_events = ensemble.non_events.chances(rows.headlines.texts, rows.headlines.vectors) > 0.5
    ruled_out = ensemble.ruled_out.copy()
    for column in set(rows.gold) - {ruled_out.shape[1]}:
        ruled_out[non_events[rows.gold == column].mean(0) >= ALLOWED, column] = 0
    return replace(ensemble, ruled_out=ruled_out, lessons=(*ensemble.lessons, lesson), glance=None)
