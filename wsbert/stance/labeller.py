"""From a table's rows to their stance columns."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from wsbert.errors import WsbertError
from wsbert.knowledge import Knowledge, KnowledgeSource
from wsbert.labeller import OTHER_LANGUAGE, PROBLEM, Labeller, Record, Result
from wsbert.stance.evidence import find_evidence
from wsbert.stance.results import result_cells, result_columns
from wsbert.tables.cells import clean_text
from wsbert.tables.non_answers import non_answer
from wsbert.targets import target_key
from wsbert.training_rows import TrainingRows

if TYPE_CHECKING:
    from wsbert.stance.detector import StanceDetector

MAX_TARGETS = 1000
ENGLISH_TEXT = "Any text at all."
ROLES = ("text", "target", "knowledge")

logger = logging.getLogger(__name__)


def clean_targets(targets: Iterable[str]) -> list[str]:
    """The distinct targets, in order, each in its first spelling."""
    spellings: dict[str, str] = {}
    for typed in targets:
        target = " ".join(clean_text(typed).split())
        if not target:
            raise WsbertError("A --target is empty. Name what the stance is toward.")
        first = spellings.setdefault(target_key(target), target)
        if first != target:
            logger.warning("%r is the same target as %r, so it is labelled once.", target, first)
    if len(spellings) > MAX_TARGETS:
        raise WsbertError(f"{len(spellings):,} targets are over the limit of {MAX_TARGETS:,} per text. Split them.")
    return list(spellings.values())


def stance_cells(
    detector: "StanceDetector", texts: Sequence[str], targets: Sequence[str], pages: Sequence[Knowledge], evidence: bool
) -> list[dict[str, Any]]:
    """The columns for rows as `detector.score` takes them, with the deciding sentence if `evidence` is asked for.

    A row that went to the multilingual model also has the key `OTHER_LANGUAGE`.
    """
    rows: dict[int, dict[str, Any]] = {}
    for place, (reader, numbers) in enumerate(detector.readers(texts, targets)):
        own = [texts[n] for n in numbers], [targets[n] for n in numbers], [pages[n] for n in numbers]
        handed_over = {OTHER_LANGUAGE: True} if place else {}
        rows |= {n: cells | handed_over for n, cells in zip(numbers, _cells(reader, *own, evidence), strict=True)}
    return [rows[n] for n in range(len(texts))]


def _cells(
    detector: "StanceDetector", texts: Sequence[str], targets: Sequence[str], pages: Sequence[Knowledge], evidence: bool
) -> list[dict[str, Any]]:
    results = detector.score(texts, targets, pages)
    rows = [result_cells(result) for result in results]
    if evidence:
        for row, sentence in zip(rows, find_evidence(detector, texts, targets, pages, results), strict=True):
            row["evidence"] = sentence
    return rows


class StanceLabeller(Labeller):
    """Gives each text its stance.

    Args:
        detector: The model, with its knowledge source.
        targets: The targets for every text, from `clean_targets`. Without any, each row names its own.
        settings: What else must stay the same for a stopped run to go on.
        evidence: Whether to add the sentence that decided each result.
    """

    def __init__(
        self,
        detector: "StanceDetector",
        targets: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
        evidence: bool = False,
    ) -> None:
        for target in targets:
            if problem := detector.check(ENGLISH_TEXT, target):
                raise WsbertError(problem)
        self.detector = detector
        self.targets = list(targets)
        self.knowledge = detector.knowledge
        self.repeats = len(targets) or 1
        self.columns = ({"target": str} if targets else {}) | result_columns(detector.labels, detector.relevance)
        if evidence:
            self.columns["evidence"] = str
        self.about = {"command": "stance", **detector.describe()}
        self.training_rows = TrainingRows.of_model(self.about["model"])
        if self.training_rows.labels:
            self.columns["training_label"] = str
        self.settings = {
            "model_hash": self.about["model_hash"],
            "backend": self.about["backend"],
            "knowledge": self.knowledge.name,
            "targets": self.targets,
            **detector.language_settings(),
            **({"evidence": True} if evidence else {}),
            **(settings or {}),
        }

    def keep_backend(self, backend: str) -> None:
        self.detector = self.detector.going_on_with(backend)
        self.about = {**self.about, **self.detector.describe()}
        self.settings = {**self.settings, "backend": self.about["backend"]}

    def lookups(self, records: Iterable[Record]) -> Iterator[str]:
        for record in records:
            usable = [target for target in self._targets_of(record) if not self._problem(record, target)]
            looked_up = [target for target in usable if not _own_knowledge(record, target)]
            yield from looked_up
            if self.targets and looked_up == self.targets:
                return

    def label(self, records: list[Record], knowledge: KnowledgeSource) -> list[Result]:
        results = [[{"target": target} for target in self._targets_of(record)] for record in records]
        rows, texts, targets, given = [], [], [], []
        for record, result in zip(records, results, strict=True):
            for row in result:
                if problem := self._problem(record, row["target"]):
                    row[PROBLEM] = problem
                    continue
                if taught := self.training_rows.label(record["text"], row["target"]):
                    row["training_label"] = taught
                rows.append(row)
                texts.append(record["text"])
                targets.append(row["target"])
                given.append(_own_knowledge(record, row["target"]))
        if rows:
            pages = self.detector.pages(targets, given, knowledge)
            scored = stance_cells(self.detector, texts, targets, pages, evidence="evidence" in self.columns)
            for row, cells in zip(rows, scored, strict=True):
                row.update(cells)
        return results

    def _problem(self, record: Record, target: str) -> str | None:
        return non_answer(record["text"]) or self.detector.check(record["text"], target)

    def _targets_of(self, record: Record) -> list[str]:
        return self.targets or [" ".join(record["target"].split())]


def _own_knowledge(record: Record, target: str) -> str | None:
    """A row's knowledge cell is about that row's target, and says nothing of another that --target names."""
    if not record["knowledge"].strip():
        return None
    if record["target"].strip() and target_key(record["target"]) != target_key(target):
        return None
    return record["knowledge"]
