"""Fits what serves any list of classes: the judges of a user's codebook, and the model of non-events."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from modeling_wsbert.event_classes_wsbert import Codebook, Headlines, own_evidence, unsure_rows
from modeling_wsbert.event_scoring_wsbert import Judge, joined, mixed, unit
from wsbert.events.assembling import codebook_of, texts_of
from wsbert.events.catalogue import builtin
from wsbert.events.encoders import SECOND_LOOK, SETS
from wsbert.events.methods.base import Options
from wsbert.events.recipe.codebooks import LabelledCodebook, read_codebooks, regrouped_codebooks
from wsbert.events.recipe.judging import Task, fit_judge
from wsbert.events.recipe.labelled import labelled_lines
from wsbert.events.recipe.non_events import fit_non_events
from wsbert.events.recipe.remembering import Remembering
from wsbert.events.shipped import KindWeights, write_weights

LABELS = Path(__file__).with_name("codebook_labels")
TOPICS = "topics"  # the one broad list among them
OF_NON_EVENTS = ("Commemoration", "Event postponed or cancelled")  # classes of the codebooks
# On narrow lists, `default` keeps about as large a share of events as it rejects of other texts. Without a second
# look, `fast` would lose many events at that threshold, so it gets one that keeps about nine in ten.
THRESHOLDS = {"narrow": {"default": 0.35, "fast": 0.1}, "broad": {"default": 0.35, "fast": 0.35}}
# Few of the texts here fit a narrow list, and nearly all fit a broad one. Users' texts are less extreme.
EVENT_WEIGHTS = {"narrow": 2.5, "broad": 0.5}


def rebuild(folder: Path, path: Path, options: Options) -> dict[str, Any]:
    """Write the weights of both methods to `path`, and return their judges. `folder` holds the events' data."""
    readers = Remembering(options)
    books = {"narrow": fitting_codebooks(folder), "broad": broad_codebooks(folder)}
    real_events = _events(folder)
    arrays: dict[str, np.ndarray] = {}
    about, found = {}, {}
    for method in SETS:
        fits = {sort: JudgeFit(method, readers, its_books, sort) for sort, its_books in books.items()}
        found[method] = {sort: list(map(asdict, fit.judges())) for sort, fit in fits.items()}
        about[method] = json.dumps(found[method])
        non_events = fit_non_events(method, real_events, fits["narrow"].vectors)
        arrays |= {f"{method}.{name}": getattr(non_events, name) for name in ("meaning", "spelling", "offset")}
    write_weights(path, arrays | {"idf": non_events.lexicon.idf}, about | {"grams": "|".join(non_events.lexicon.grams)})
    return found


def _events(folder: Path) -> list[str]:
    """Reports of events: real headlines, real summaries on other subjects, and some written examples."""
    lines = labelled_lines(folder, "train")
    events = [headline for headline, gold in zip(lines.headlines, lines.gold, strict=True) if gold.any()]
    for book in fitting_codebooks(folder):
        happened = book.gold[:, [item.label not in OF_NON_EVENTS for item in book.classes]].any(1) & ~book.in_feed
        events += [text for text, is_event in zip(book.texts, happened, strict=True) if is_event]
    events += [example for item in builtin().classes for example in item.examples[::3]]
    return list(dict.fromkeys(events))


def fitting_codebooks(folder: Path) -> list[LabelledCodebook]:
    """The codebooks on which the judges of narrow lists are fitted, each with and without descriptions."""
    books = [book for book in read_codebooks(LABELS, folder) if book.name != TOPICS]
    books += [book.every_third() for book in books]
    books += regrouped_codebooks(folder)
    return books + [book.labels_only() for book in books]


def broad_codebooks(folder: Path) -> list[LabelledCodebook]:
    """The same for broad lists."""
    [topics] = [book for book in read_codebooks(LABELS, folder) if book.name == TOPICS]
    books = [topics, topics.every_third(), *topics.regrouped(Path(__file__).with_name("broad.toml"))]
    return books + [book.labels_only() for book in books]


class JudgeFit:
    """One method's view of the codebooks of one `sort`, which is `narrow` or `broad`."""

    def __init__(self, method: str, readers: Remembering, books: Sequence[LabelledCodebook], sort: str) -> None:
        self.method = method
        self.sort = sort
        self.readers = readers
        self.weights = KindWeights.load(method)
        self.cases = [(self._codebook(book), self._headlines(book.texts), book.gold) for book in books]

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """The vectors that the method gives these texts."""
        return joined(self.readers.pooled(texts, self.method), self.weights.centre)

    def judges(self) -> list[Judge]:
        """The judge of the first look, and that of any second look."""
        tasks = [Task(codebook.first_look(headlines), gold, own_evidence) for codebook, headlines, gold in self.cases]
        fit = partial(fit_judge, event_weight=EVENT_WEIGHTS[self.sort])
        first = fit(tasks)
        second = [fit(self._second_tasks(tasks, first))] if self.method in SECOND_LOOK else []
        return [replace(judge, threshold=THRESHOLDS[self.sort][self.method]) for judge in (first, *second)]

    def _second_tasks(self, tasks: Sequence[Task], first: Judge) -> list[Task]:
        """The rows of each task that `first` is unsure of, with the entailment model's signals added."""
        unsure, asked, topics = [], [], []
        for task, (codebook, headlines, _) in zip(tasks, self.cases, strict=True):
            logits, evidence = task.inputs(first.mix)
            rows = unsure_rows(first.chances(logits, evidence))
            texts = [headlines.texts[row] for row in rows]
            unsure.append((task.of_rows(rows), codebook, texts, logits[rows]))
            asked += texts
            topics += [[codebook.topics[column] for column in its] for its in codebook.candidates(logits[rows])]
        self.readers.entailment(asked, topics)  # Each text is read once, for the topics of every codebook.
        return [
            replace(task, signals=task.signals + codebook.second_look(texts, logits, self.readers.entailment))
            for task, codebook, texts, logits in unsure
            if texts
        ]

    def _codebook(self, book: LabelledCodebook) -> Codebook:
        self.vectors([text for item in book.classes for text in texts_of(item)])  # in one batch
        directions = unit(np.array([self.vectors(texts_of(item)).sum(0) for item in book.classes]))
        return replace(codebook_of(book.classes, directions, self.weights), is_broad=self.sort == "broad")

    def _headlines(self, texts: Sequence[str]) -> Headlines:
        vectors = self.vectors(texts)
        return Headlines(texts, vectors, mixed(self.weights.kinds.signals(texts, vectors), self.weights.judge.mix))
