"""Fits `weights.safetensors` on the written examples and the dev headlines, and measures it out-of-fold."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file

from wsbert.evaluation.metrics import expected_calibration_error
from wsbert.events.catalogue import EventClass, builtin, other_news, wikidata_fields, written_fingerprint
from wsbert.events.encoders import SETS, Encoders, described, joined, unit
from wsbert.events.ensemble import FORMAT, Judge, Kinds, OwnClasses, builtin_evidence, mixed, softmax
from wsbert.events.methods.base import Options
from wsbert.events.methods.default import texts_of
from wsbert.events.recipe.fitting import Task, discriminant, fit_judge, lexicon_of, ridge, spelled
from wsbert.storage import staged

FOLDS = 5
DEV_WEIGHT = 2.0  # of a real headline, against a written one
TEMPERATURE = 0.15  # of the first discriminant, which shares out a headline that has several right kinds


@dataclass(frozen=True)
class ClassList:
    """Classes as a user would give them, and which built-in classes each covers."""

    name: str
    classes: tuple[EventClass, ...]
    covers: list[list[int]]


def class_lists() -> Iterator[ClassList]:
    """The lists that the judge of users' classes is fitted on, each with and without descriptions."""
    plain = wikidata_fields().classes
    column = {item.label: at for at, item in enumerate(plain)}
    lists = [
        ClassList(name, plain[::step], [[at] for at in range(0, len(plain), step)])
        for name, step in (("wikidata", 1), ("every third", 3))
    ]
    for name, entries in tomllib.loads(Path(__file__).with_name("codebooks.toml").read_text(encoding="utf-8")).items():
        classes = tuple(EventClass(label, label, description) for label, (description, _) in entries.items())
        lists.append(
            ClassList(name, classes, [[column[x] for x in cover.split(", ")] for _, cover in entries.values()])
        )
    for item in lists:
        yield item
        yield ClassList(
            f"{item.name}, labels only", tuple(EventClass(c.id, c.label) for c in item.classes), item.covers
        )


class Fit:
    """The texts, labels and folds that both methods share. Written texts come first, then the dev headlines."""

    def __init__(self, dev: Sequence[dict[str, Any]], options: Options) -> None:
        self.kinds, self.lists = builtin().classes + other_news(), list(class_lists())
        groups = [[*described(kind, kind.definition), *kind.examples] for kind in self.kinds]
        self.written = [text for group in groups for text in group]
        self.headlines = [row["headline"] for row in dev]
        self.gold = np.array([[item.id in row["qids"] for item in builtin().classes] for row in dev])
        self.rows = np.arange(len(dev))
        self.folds = [(self.rows[self.rows % FOLDS != fold], self.rows[fold::FOLDS]) for fold in range(FOLDS)]

        own = (text for item in self.lists for entry in item.classes for text in texts_of(entry))
        texts = list(dict.fromkeys([*self.written, *self.headlines, *own]))
        self.position = {text: at for at, text in enumerate(texts)}
        self.pooled = dict(zip(SETS["default"], Encoders("default", options).pooled(texts), strict=True))

        self.labels = np.repeat(np.eye(len(groups), dtype=np.float32), list(map(len, groups)), axis=0)
        meaning, offset = discriminant(self.vectors("default", self.written), self.labels)
        allowed = np.hstack([self.gold, np.tile(~self.gold.any(1, keepdims=True), len(other_news()))])
        logits = TEMPERATURE * (self.vectors("default", self.headlines) @ meaning + offset)
        self.shares = softmax(np.where(allowed, logits, -np.inf))
        self.lexicon = lexicon_of(self.written)
        self.spellings: dict[bytes, np.ndarray] = {}

    def centre(self, method: str) -> np.ndarray:
        """The mean of the written texts, as precise as it is stored."""
        rows = [self.position[text] for text in self.written]
        means = [self.pooled[name][rows].mean(0) for name in SETS[method]]
        return np.concatenate(means).astype(np.float16).astype(np.float32)

    def vectors(self, method: str, texts: Sequence[str]) -> np.ndarray:
        """What `Encoders.embed` gives for these texts."""
        rows = [self.position[text] for text in texts]
        return joined([self.pooled[name][rows] for name in SETS[method]], self.centre(method))

    def directions(self, method: str, groups: Sequence[Sequence[str]]) -> np.ndarray:
        """The mean direction of each group of texts."""
        return unit(np.array([self.vectors(method, group).sum(0) for group in groups]))

    def scorers(self, method: str, rows: np.ndarray) -> Kinds:
        """The kinds' scorers, fitted on the written texts and these dev rows."""
        texts = [*self.written, *(self.headlines[row] for row in rows)]
        targets = np.vstack([self.labels, DEV_WEIGHT * self.shares[rows]])
        if rows.tobytes() not in self.spellings:
            self.spellings[rows.tobytes()] = ridge(spelled(self.lexicon, texts), targets)
        meaning, offset = discriminant(self.vectors(method, texts), targets)
        return Kinds(meaning, offset, np.log(targets.sum(0)), self.spellings[rows.tobytes()], self.lexicon)

    def method(self, method: str) -> tuple[dict[str, np.ndarray], list[Judge], dict[str, Any]]:
        """One method's arrays, its two judges, and its out-of-fold figures."""
        vectors = self.vectors(method, self.headlines)
        signals = [np.zeros((len(vectors), len(self.kinds)), np.float32) for _ in range(3)]
        for fitted, held in self.folds:
            parts = self.scorers(method, fitted).signals([self.headlines[row] for row in held], vectors[held])
            for signal, part in zip(signals, parts, strict=True):
                signal[held] = part
        task = Task(signals, self.gold, partial(builtin_evidence, classes=self.gold.shape[1]))
        judge = fit_judge([task], self.rows)

        names = self.directions(method, [described(kind, kind.definition) for kind in self.kinds])
        prototypes = unit(self.labels.T @ self.vectors(method, self.written))

        def own_task(item: ClassList, logits: np.ndarray, weight: float = 1) -> Task:
            directions = self.directions(method, list(map(texts_of, item.classes)))
            own = OwnClasses(item.classes, directions, names, prototypes)
            tables = own.signals(self.headlines, vectors, logits)
            gold = np.column_stack([self.gold[:, cover].any(1) for cover in item.covers])
            return Task(tables, gold, partial(own.evidence, tables), weight)

        logits = mixed(signals, judge.mix)
        tasks = {item.name: own_task(item, logits) for item in self.lists}
        # Users' classes may match no kind. Hiding each headline's right kinds keeps the judge from trusting them blindly.
        hidden = np.pad(self.gold, [(0, 0), (0, len(other_news()))])
        tasks["wikidata, right kinds hidden"] = own_task(self.lists[0], np.where(hidden, -np.inf, logits), 3)

        final = self.scorers(method, self.rows)
        arrays = {"centre": self.centre(method), "meaning": final.meaning, "offset": final.offset}
        arrays |= {"names": names, "prototypes": prototypes}
        figures = self.out_of_fold({"built-in": task}) | self.out_of_fold(tasks)
        return arrays, [judge, fit_judge(list(tasks.values()), self.rows)], figures

    def out_of_fold(self, tasks: dict[str, Task]) -> dict[str, dict[str, float]]:
        """Each task's figures, where no row is scored by a judge that saw it."""
        judges = [fit_judge(list(tasks.values()), fitted) for fitted, _ in self.folds]
        figures = {}
        for name, task in tasks.items():
            score, p_event, right, kept = np.zeros((4, len(self.rows)))
            for judge, (_, held) in zip(judges, self.folds, strict=True):
                scores = judge.scores(*(part[held] for part in task.inputs(judge.mix)))
                score[held], p_event[held] = scores.classes.max(1), scores.p_event
                right[held], kept[held] = task.gold[held, scores.classes.argmax(1)], p_event[held] >= judge.threshold
            is_event = task.gold.any(1)
            figures[name] = {
                "events": int(is_event.sum()),
                "accuracy": right[is_event].mean(),
                "kept": kept[is_event].mean(),
                "rejected": 1 - kept[~is_event].mean(),
                "ece_score": expected_calibration_error(score, right),
                "ece_p_event": expected_calibration_error(p_event, is_event),
            }
        return figures


def rebuild(dev: Sequence[dict[str, Any]], path: Path, options: Options) -> dict[str, Any]:
    """Write the weights of both methods, and return their figures."""
    fit, figures = Fit(dev, options), {}
    shared = fit.scorers("fast", fit.rows)
    tensors = {"idf": fit.lexicon.idf, "spelling": shared.spelling, "log_prior": shared.log_prior}
    about = {"format": str(FORMAT), "written": written_fingerprint(), "grams": "|".join(fit.lexicon.grams)}
    for method in SETS:
        arrays, judges, figures[method] = fit.method(method)
        tensors |= {f"{method}.{name}": array for name, array in arrays.items()}
        about[method] = json.dumps(list(map(asdict, judges)))
    with staged(path, overwrite=True) as draft:
        save_file({name: np.ascontiguousarray(array, np.float16) for name, array in tensors.items()}, draft, about)
        draft.chmod(0o644)
    return figures
