"""The labelled data of the recipe. Every label in it was given by a model."""

import gzip
import hashlib
import json
import random
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wsbert.errors import WsbertError
from wsbert.events.catalogue import EventClass, builtin, wikidata_fields

PER_STORY, PER_CLASS, MAX_SUMMARY = 8, 100, 220


@dataclass(frozen=True)
class Labelled:
    """Real headlines. `gold` has a column per built-in class, and a row with none marked fits no class."""

    headlines: list[str]
    gold: np.ndarray

    @classmethod
    def of(cls, classes: Mapping[str, Collection[str]]) -> "Labelled":
        """From each headline's QIDs or labels."""
        gold = [[item.id in names or item.label in names for item in builtin().classes] for names in classes.values()]
        return cls(list(classes), np.array(gold))


def dev_headlines(folder: Path) -> Labelled:
    """The headlines on which every setting is chosen."""
    rows = map(json.loads, (folder / "dev_model_labelled.jsonl").read_bytes().splitlines())
    return Labelled.of({row["headline"]: row["qids"] for row in rows})


def labelled_lines(folder: Path, part: str) -> Labelled:
    """The `train` or `check` lines of the unlabelled headlines, with the labels in `labelled_lines.json`."""
    stored = json.loads(Path(__file__).with_name("labelled_lines.json").read_bytes())
    path = folder / "headlines_unlabelled.txt"
    if hashlib.sha256(content := path.read_bytes()).hexdigest() != stored["sha256"]:
        raise WsbertError(f"{path} is not the file whose lines were labelled. Restore it.")
    lines, classes = content.decode().splitlines(), defaultdict(list)
    for label, numbers in stored[part].items():
        for number in numbers:
            classes[lines[number - 1]].append(label)
    return Labelled.of(classes)


def story_summaries(path: Path) -> Labelled:
    """Wikipedia's Current Events summaries, each with the class of the story that its editors filed it under."""
    rules = tomllib.loads(Path(__file__).with_name("stories.toml").read_text(encoding="utf-8"))
    with gzip.open(path) as lines:
        rows = [row for row in map(json.loads, lines) if row["topics"]]
    random.Random(0).shuffle(rows)
    classes, taken = {}, Counter[str]()
    for row in rows:
        story, sentence = row["topics"][-1], re.split(r"(?<=[a-z]{3}\.) (?=[A-Z])", row["text"])[0]
        labels = next((labels for pattern, labels in rules.items() if re.search(pattern, story, re.IGNORECASE)), "?")
        if labels != "?" and len(sentence) <= MAX_SUMMARY and taken[story] < PER_STORY and taken[labels] < PER_CLASS:
            taken.update([story, labels])
            classes[sentence.removesuffix(".")] = labels.split(", ")
    return Labelled.of(classes)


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
