"""The event mapper on codebooks that nothing was fitted to, on non-events, and after training on a few labels.

python benchmarks/codebooks.py DATA unseen|non-events|few-labels [--dtype bfloat16]
"""

import argparse
import gzip
import json
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from modeling_wsbert.event_encoders_wsbert import ALL
from modeling_wsbert.event_ensemble_wsbert import Ensemble, Reader
from modeling_wsbert.event_scoring_wsbert import unit
from wsbert.evaluation.metrics import expected_calibration_error
from wsbert.events.assembling import assemble
from wsbert.events.catalogue import Catalogue, EventClass, builtin, wikidata_fields
from wsbert.events.encoders import SETS
from wsbert.events.methods import DTYPES
from wsbert.events.methods.base import Options
from wsbert.events.recipe.codebooks import LabelledCodebook, read_codebooks, summaries
from wsbert.events.recipe.labelled import labelled_lines
from wsbert.events.recipe.non_events import HAPPENED, read_written
from wsbert.events.recipe.remembering import Remembering
from wsbert.events.training import teach

HERE = Path(__file__).parent
PER_CLASS = 15  # texts, in the codebooks that people labelled
BROAD = "policy"
THIRDS = ("conflict", "courts", "diplomacy")
TRAINED = ("business", "conflict", "courts", "diplomacy", "health", "protest")


def sampled(name: str, groups: dict[str, list[str]]) -> LabelledCodebook:
    """A codebook of the labels of `groups`, with a few texts of each. The empty label is no class, and gets more."""
    labels = sorted(set(groups) - {""})
    rows = []
    for label, texts in sorted(groups.items()):
        rows += [(text, label) for text in random.Random(0).sample(texts, PER_CLASS if label else 4 * PER_CLASS)]
    gold = np.array([[label == each for each in labels] for _, label in rows])
    classes = tuple(EventClass(label, label) for label in labels)
    return LabelledCodebook(name, classes, [text for text, _ in rows], gold, np.zeros(len(rows), bool))


def by_people(folder: Path) -> list[LabelledCodebook]:
    """Summaries under their editors' headings, from before those that the kinds were fitted on, and crisis tweets."""
    sections, crises = defaultdict(list), defaultdict(list)
    for row in summaries(folder):
        if row["section"] and row["date"] < "2020":
            sections[row["section"]].append(row["text"])
    with gzip.open(folder / "crisislex_t26.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            if row["text"].isascii() and len(row["labels"]) < 2:
                crises["".join(row["labels"])].append(row["text"])
    return [sampled("news sections", sections), sampled("crisis tweets", crises)]


class Bench:
    """The codebooks, and encoders that read no text twice."""

    def __init__(self, folder: Path, dtype: str) -> None:
        self.folder = folder
        self.books = {book.name: book for book in read_codebooks(HERE / "codebook_labels", folder)}
        self.readers = Remembering(Options(dtype=dtype))

    def reader(self, method: str) -> Reader:
        def pooled(texts: Sequence[str], encoders: slice = ALL) -> list[np.ndarray]:
            return self.readers.pooled(texts, method)[encoders]

        return SimpleNamespace(pooled=pooled, entailment=self.readers.entailment)

    def ensemble(self, method: str, classes: Sequence[EventClass]) -> Ensemble:
        return assemble(method, Catalogue(tuple(classes)), self.reader(method), self.readers.backend.name)

    def figures(self, method: str, book: LabelledCodebook) -> dict[str, float]:
        """Percentages, but for the calibration error of the best class's score over all the texts."""
        ensemble = self.ensemble(method, book.classes)
        classes, p_event = ensemble.score(book.texts, self.reader(method))
        is_event, kept = book.gold.any(1), p_event >= ensemble.threshold
        right = book.gold[np.arange(len(kept)), classes.argmax(1)]
        shares = {
            "accuracy": right[is_event],
            "kept": kept[is_event],
            "rejected": ~kept[~is_event],
            "of the feed": ~kept[~is_event & book.in_feed],
            "of near misses": ~kept[~is_event & ~book.in_feed],
        }
        found = {name: 100 * hits.mean() if len(hits) else np.nan for name, hits in shares.items()}
        return found | {"calibration": expected_calibration_error(classes.max(1), right)}

    def unseen(self) -> None:
        fine = [book for name, book in self.books.items() if name != BROAD]
        groups = {
            "labels only": [book.labels_only() for book in fine],
            "with descriptions": fine,
            "a third of the classes": [self.books[name].every_third() for name in THIRDS],
            "broad classes": [self.books[BROAD].labels_only(), self.books[BROAD]],
            "labelled by people": by_people(self.folder),
        }
        for method in SETS:
            for group, books in groups.items():
                rows = [self.figures(method, book) for book in books]
                print(f"\n{method}, {group}: classes, events, other texts, {', '.join(rows[0])}")
                for book, row in zip(books, rows, strict=True):
                    events = book.gold.any(1).sum()
                    print(f"  {book.name:24}{len(book.classes):4}{events:5}{len(book.texts) - events:5}", _cells([row]))
                print(f"  {'mean':38}", _cells(rows))

    def non_events(self) -> None:
        """The share of each group of model-written headlines that gets no class, and the cost on real headlines."""
        written = read_written(HERE / "non_events.toml")
        check = labelled_lines(self.folder, "check")
        for method in SETS:
            for name, classes in {"built-in": builtin().classes, "as own classes": wikidata_fields().classes}.items():
                ensemble, reader = self.ensemble(method, classes), self.reader(method)
                rejected = {
                    group: ensemble.score(texts, reader).p_event < ensemble.threshold
                    for group, texts in written.items()
                }
                rejected["all non-events"] = np.concatenate([hits for key, hits in rejected.items() if key != HAPPENED])
                print(f"{method}, {name}:", ", ".join(f"{key} {hits.mean():.1%}" for key, hits in rejected.items()))
            book = LabelledCodebook(
                "check", builtin().classes, check.headlines, check.gold, np.ones(len(check.gold), bool)
            )
            print(f"{method}, built-in, a random sample:", _cells([self.figures(method, book)]))

    def splits(self) -> list[tuple[LabelledCodebook, np.ndarray, np.ndarray]]:
        """For each codebook, a half to train on and the rest. Both have its subject's texts and a few of the feed's."""
        found = []
        for name in TRAINED:
            book = self.books[name].labels_only()
            in_feed_only = book.in_feed & ~book.gold.any(1)
            rows = np.flatnonzero(~in_feed_only | (in_feed_only.cumsum() <= 40))
            rows = rows[np.argsort(_columns(book)[rows].argmax(1), kind="stable")]
            found.append((book, rows[::2], rows[1::2]))
        for book in by_people(self.folder):
            rows = np.arange(len(book.texts))
            found.append((book, rows[::2], rows[1::2]))
        return found

    def few_labels(self) -> None:
        """Accuracy, with none as one more class."""
        systems: dict[str, Callable] = {"before": partial(self._ours, False), "after": partial(self._ours, True)}
        systems["logistic regression"] = self._logistic
        table = []
        for book, train, test in self.splits():
            row = {}
            for name, system in systems.items():
                answers = system(book, [book.texts[n] for n in train], _columns(book)[train].argmax(1), test)
                row[name] = 100 * _columns(book)[test, answers].mean()
            print(f"{book.name:24}{len(book.classes):3} classes,{len(train):4} rows: {', '.join(row)}", _cells([row]))
            table.append(row)
        print("mean", _cells(table))

    def _ours(
        self, trained: bool, book: LabelledCodebook, texts: list, gold: np.ndarray, test: np.ndarray
    ) -> np.ndarray:
        ensemble, reader = self.ensemble("default", book.classes), self.reader("default")
        if trained:
            ensemble, _ = teach(ensemble, reader, texts, gold)
        classes, p_event = ensemble.score([book.texts[row] for row in test], reader)
        return np.where(p_event >= ensemble.threshold, classes.argmax(1), len(book.classes))

    def _logistic(self, book: LabelledCodebook, texts: list, gold: np.ndarray, test: np.ndarray) -> np.ndarray:
        """On `all-mpnet-base-v2`. It is given whichever penalty does best on the test rows."""
        from sklearn.linear_model import LogisticRegression

        inputs, tested = (
            unit(self.readers.pooled(part, "default")[0]) for part in (texts, [book.texts[n] for n in test])
        )
        answers = [
            LogisticRegression(C=c, class_weight="balanced").fit(inputs, gold).predict(tested) for c in (1, 10, 100)
        ]
        return max(answers, key=lambda each: _columns(book)[test, each].mean())


def _columns(book: LabelledCodebook) -> np.ndarray:
    """The gold table, with a last column for no class."""
    return np.column_stack([book.gold, ~book.gold.any(1)])


def _cells(rows: Sequence[dict[str, float]]) -> str:
    """The mean of each figure."""
    means = {name: np.mean([row[name] for row in rows]) for name in rows[0]}
    return "".join(f"{value:7.3f}" if name == "calibration" else f"{value:7.1f}" for name, value in means.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds events/")
    parser.add_argument("parts", nargs="+", choices=("unseen", "non-events", "few-labels"))
    parser.add_argument("--dtype", choices=DTYPES, default="float32")
    args = parser.parse_args()
    bench = Bench(args.data / "events", args.dtype)
    parts = {
        "unseen": bench.unseen,
        "non-events": bench.non_events,
        "few-labels": bench.few_labels,
    }
    for part in args.parts:
        parts[part]()


if __name__ == "__main__":
    main()
