"""Codebooks of the kind that users bring, each with real texts that a model labelled for it."""

import gzip
import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from wsbert.events.catalogue import EventClass, builtin, wikidata_fields
from wsbert.events.recipe.labelled import labelled_lines, numbered_headlines

FEED = "feed.json"


@dataclass(frozen=True)
class LabelledCodebook:
    """Classes and texts.

    Attributes:
        name: The codebook's.
        classes: As a user would give them.
        texts: Real headlines and news summaries.
        gold: Marks each text's right classes. A text with none marked fits no class.
        in_feed: Marks the texts that are a random sample of headlines. The others are on the codebook's subject.
    """

    name: str
    classes: tuple[EventClass, ...]
    texts: list[str]
    gold: np.ndarray
    in_feed: np.ndarray

    def labels_only(self) -> "LabelledCodebook":
        """The same without descriptions or aliases."""
        bare = tuple(EventClass(item.id, item.label) for item in self.classes)
        return replace(self, name=f"{self.name}, labels only", classes=bare)

    def every_third(self) -> "LabelledCodebook":
        """A third of the classes, so that many texts just miss them."""
        return replace(self, name=f"{self.name}, a third", classes=self.classes[::3], gold=self.gold[:, ::3])

    def regrouped(self, path: Path) -> Iterator["LabelledCodebook"]:
        """The same texts under each list in the TOML file `path`, whose classes name those that they cover."""
        column = {item.label: at for at, item in enumerate(self.classes)}
        for name, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            classes, gold = [], []
            for label, (description, covered) in entries.items():
                classes.append(EventClass(label, label, description))
                gold.append(self.gold[:, [column[each] for each in covered.split(", ")]].any(1))
            yield replace(self, name=name, classes=tuple(classes), gold=np.column_stack(gold))


def read_codebooks(labels: Path, folder: Path) -> Iterator[LabelledCodebook]:
    """The codebooks in the folder `labels`, which name their texts by their line in the data files in `folder`."""
    feed = _texts(json.loads((labels / FEED).read_bytes()), folder)
    for path in sorted(set(labels.glob("*.json")) - {labels / FEED}):
        stored = json.loads(path.read_bytes())
        members = [_texts(entry, folder) for entry in stored["classes"]]
        unclear = _texts({"headlines": stored["unclear_in_feed"]}, folder)
        texts = [text for its_texts in members for text in its_texts]
        texts += _texts(stored["near_misses"], folder)
        texts += [text for text in feed if text not in unclear]
        texts = list(dict.fromkeys(texts))
        yield LabelledCodebook(
            name=path.stem,
            classes=tuple(
                EventClass(entry["label"], entry["label"], entry["description"]) for entry in stored["classes"]
            ),
            texts=texts,
            gold=np.array([[text in its_texts for its_texts in members] for text in texts]),
            in_feed=np.array([text in feed for text in texts]),
        )


def regrouped_codebooks(folder: Path) -> Iterator[LabelledCodebook]:
    """The built-in classes and the groups of them in `regrouped.toml`, on headlines that no scorer was fitted on."""
    check = labelled_lines(folder, "check")
    in_feed = np.ones(len(check.headlines), bool)
    book = LabelledCodebook("wikidata", builtin().classes, check.headlines, check.gold, in_feed)
    yield replace(book, classes=wikidata_fields().classes)
    yield from book.regrouped(Path(__file__).with_name("regrouped.toml"))


@cache
def summaries(folder: Path) -> list[dict[str, Any]]:
    """The rows of Wikipedia's Current Events portal."""
    with gzip.open(folder / "current_events_2002_2026.jsonl.gz") as lines:
        return list(map(json.loads, lines))


def _texts(lines: dict[str, Any], folder: Path) -> list[str]:
    texts = [summaries(folder)[number - 1]["text"] for number in lines.get("summaries", ())]
    return texts + [numbered_headlines(folder)[number] for number in lines.get("headlines", ())]
