"""The rows of a training job, with their knowledge."""

import logging
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from modeling_wsbert.encoding_wsbert import Layout
from modeling_wsbert.scoring_wsbert import LABELS, are_own
from wsbert.errors import WsbertError
from wsbert.evaluation.examples import provenance, read_examples
from wsbert.hub.dataset_package import is_package
from wsbert.knowledge import KnowledgeSource
from wsbert.stance.routing import is_english_only, is_foreign_row
from wsbert.stance.rows import looked_up, row_knowledge

Examples = list[dict[str, Any]]
HELD_OUT = 0.15
FEW_FOREIGN = 0.02
logger = logging.getLogger(__name__)


@dataclass
class TrainingData:
    """Labelled rows, and what a card says of them."""

    train: Examples
    validation: Examples
    name: str
    terms: str
    knowledge: str
    validation_name: str = "validation"
    datasets: tuple[str, ...] = ()  # the ids of the published datasets among the rows

    @property
    def rows_to_learn_from(self) -> int:
        """The number of training rows, before any were held out."""
        return len(self.train) + (len(self.validation) if self.validation_name == "held out" else 0)

    def summary(self) -> dict[str, Any]:
        """The record's `data`."""
        counts = {"train_rows": len(self.train), "validation_rows": len(self.validation)}
        return {"name": self.name, **counts, "terms": self.terms, "datasets": list(self.datasets)}

    def hold_out(self, seed: int) -> None:
        """Without validation rows, set some texts aside, each with all its rows."""
        if not self.validation:
            texts = sorted({row["text"] for row in self.train})
            out = set(random.Random(seed).sample(texts, max(1, round(len(texts) * HELD_OUT))))
            self.validation = [row for row in self.train if row["text"] in out]
            self.train, self.validation_name = [row for row in self.train if row["text"] not in out], "held out"

    def check(self, layout: Layout, labels: Sequence[str]) -> None:
        """Refuse rows that this model can't learn from."""
        rows = self.train + self.validation
        if extra := {row["label"] for row in rows} - set(labels):
            raise WsbertError(f"The model has no label {extra.pop()}. Drop those rows, or list it in --labels.")
        taught = {row["label"] for row in self.train}
        if are_own(labels) and (unused := [label for label in labels if label not in taught]):
            logger.warning("No training row has the label %s, so the model will seldom give it.", " or ".join(unused))
        if is_english_only(layout.vocabulary):
            foreign = sum(is_foreign_row(row["text"], row["target"]) for row in rows)
            if foreign > FEW_FOREIGN * len(rows):
                logger.warning(
                    "%s of %s rows are not in English. A model on this English encoder will score such rows only with "
                    "--any-language. --from multilingual suits them better.",
                    foreign,
                    len(rows),
                )
        for target, ids in layout.encode_targets(row["target"] for row in rows).items():
            if problem := layout.target_problem(target, ids):
                raise WsbertError(f"{target[:40]!r}: {problem}")


@dataclass(frozen=True)
class DataSource:
    """Where the rows are. `table` holds `read_examples`' options for tables."""

    train: str
    validation: str | None = None
    config: str | None = None
    max_rows: int | None = None
    table: dict[str, Any] = field(default_factory=dict)

    def read(
        self, source: KnowledgeSource | None, fallback: Any, seed: int, labels: Sequence[str] = LABELS
    ) -> TrainingData:
        """Read the rows in the scheme `labels`, and fill in the knowledge that they lack.

        Without `source`, a dataset's knowledge stays as it was built, and a table's comes from `fallback()`.
        """
        origin = provenance(self.train, self.config)
        validation = self.validation or (self.train if "validation" in origin.splits else None)
        train_rows = self._rows(self.train, "train", seed, labels)
        validation_rows = self._rows(validation, "validation", seed, labels) if validation else []
        if len({row["label"] for row in train_rows}) < 2 or len({row["text"] for row in train_rows}) < 5:
            raise WsbertError(f"{self.train} needs at least 5 different texts and 2 different labels to learn from.")

        splits = ((self.train, train_rows), (validation, validation_rows))
        unsettled = [row for path, rows in splits if path and (source or not is_package(path)) for row in rows]
        name = origin.knowledge
        if unsettled:
            source = source or fallback()
            source.expect(looked_up([row["target"] for row in unsettled], [row["knowledge"] for row in unsettled]))
            add_knowledge(unsettled, source)
            name = name or source.name
        return TrainingData(
            train_rows, validation_rows, origin.name, origin.terms, name or "none", datasets=origin.datasets
        )

    def _rows(self, path: str, split: str, seed: int, labels: Sequence[str]) -> Examples:
        """`config` is for whichever of the two is a dataset. Only if neither is can it be a mistake."""
        any_dataset = any(is_package(source) for source in (self.train, self.validation) if source)
        config = None if any_dataset and not is_package(path) else self.config
        rows = [asdict(row) for row in read_examples(path, config, split, labels=labels, **self.table)]
        return subsample(rows, self.max_rows, seed)


def subsample(rows: Examples, count: int | None, seed: int) -> Examples:
    """At most `count` rows, drawn at random."""
    return random.Random(seed).sample(rows, count) if count and count < len(rows) else rows


def add_knowledge(rows: Examples, source: KnowledgeSource) -> Examples:
    """Give the rows without knowledge of their own what the source has."""
    pages = row_knowledge(source, [row["target"] for row in rows], [row.get("knowledge") for row in rows])
    for row, page in zip(rows, pages, strict=True):
        row["knowledge"] = page.text
    return rows
