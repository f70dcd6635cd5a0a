"""The labelled headlines that a user trains on, and which class each label names."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsbert.errors import WsbertError
from wsbert.evaluation.class_names import NO_CLASS_KEYS, class_key
from wsbert.events.catalogue import Catalogue, EventClass, builtin
from wsbert.tables import read_records
from wsbert.tables.non_answers import non_answer
from wsbert.targets import target_key

LEAST_ROWS = 5

logger = logging.getLogger(__name__)


class LabelledHeadline(NamedTuple):
    """One row of the table. `number` counts the data rows from 1."""

    number: int
    headline: str
    label: str


@dataclass(frozen=True)
class LabelledRows:
    """The rows of the table `path` that have both a headline and a label."""

    path: str
    rows: list[LabelledHeadline]

    @classmethod
    def read(
        cls, path: str | Path, columns: Mapping[str, str | None] | None = None, encoding: str | None = None
    ) -> "LabelledRows":
        """Read a table. `columns` names those of `headline` and `label`, where they don't have a usual name."""
        roles = {"headline": None, "label": None, **(columns or {})}
        rows, skipped = [], 0
        for number, record in enumerate(read_records(path, roles, ["headline", "label"], encoding=encoding), 1):
            headline, label = (" ".join(record[role].split()) for role in ("headline", "label"))
            if headline and label and not non_answer(headline) and not non_answer(label):
                rows.append(LabelledHeadline(number, headline, label))
            elif headline or label:
                skipped += 1
        if skipped:
            logger.warning("Left out %s rows that lack a headline or a label. Write none where no class fits.", skipped)
        headlines, labels = {row.headline for row in rows}, {target_key(row.label) for row in rows}
        if len(headlines) < LEAST_ROWS or len(labels) < 2 or labels <= NO_CLASS_KEYS:
            raise WsbertError(f"{path} needs at least {LEAST_ROWS} different headlines and 2 different labels.")
        return cls(str(path), rows)

    def catalogue(self) -> Catalogue:
        """The classes, where the user gave none: each label in its commonest spelling, or the built-in classes if
        the labels are their ids.
        """
        spellings = defaultdict[str, Counter[str]](Counter)
        for row in self.rows:
            if class_key(row.label) not in NO_CLASS_KEYS:
                spellings[class_key(row.label)][row.label] += 1
        labels = [counts.most_common(1)[0][0] for counts in spellings.values()]
        if all(label in builtin().positions for label in labels):
            return builtin()
        return Catalogue(tuple(EventClass(label, label) for label in labels))

    def gold(self, catalogue: Catalogue) -> np.ndarray:
        """Each row's column among the classes of `catalogue`. The column after the last is no class."""
        by_id, by_label, by_alias = (defaultdict[str, set[int]](set) for _ in range(3))
        for column, item in enumerate(catalogue.classes):
            by_id[class_key(item.id)].add(column)
            by_label[class_key(item.label)].add(column)
            for alias in item.aliases:
                by_alias[class_key(alias)].add(column)
        meanings = {key: {len(catalogue.classes)} for key in NO_CLASS_KEYS} | by_alias | by_label | by_id
        gold: list[int] = []
        for row in self.rows:
            exact = catalogue.positions.get(row.label)
            found = meanings.get(class_key(row.label), set()) if exact is None else {exact}
            if len(found) != 1:
                fault = "names several classes. Write its id" if found else "is no class. Write a label, an id or none"
                raise WsbertError(f"{self.path}, row {row.number}: {row.label[:60]!r} {fault}.")
            gold += found
        return np.array(gold)
