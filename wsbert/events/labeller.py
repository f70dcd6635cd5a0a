"""From a table's headlines to their event columns."""

from dataclasses import asdict, dataclass
from typing import Any

from wsbert.events.mapper import EventMapper
from wsbert.events.results import EventResult
from wsbert.knowledge.base import KnowledgeSource, NoKnowledge
from wsbert.labeller import PROBLEM, Labeller, Record, Result
from wsbert.tables.non_answers import non_answer

EXPLAINED = ("ancestors", "causes", "effects")
TRAINING_LABEL = "event_training_label"


@dataclass(frozen=True)
class EventOptions:
    """What to say about each headline.

    Attributes:
        top_k: How many classes to give.
        abstain: Whether to give none where none fits.
        explain: Whether to add the best class's ancestors, causes and effects.
        min_score: Give just the classes that score at least this, in place of the rule for abstaining.
    """

    top_k: int = 1
    abstain: bool = True
    explain: bool = False
    min_score: float | None = None


def explanation_cells(mapper: EventMapper, class_id: str) -> dict[str, str]:
    """A class's nearest ancestors, causes and effects, each as its label and its source."""
    explanation = mapper.explain(class_id)
    cells = {}
    for part in EXPLAINED:
        cells[part] = "; ".join(f"{item.label} ({item.source})" for item in getattr(explanation, part))
    return cells


class EventLabeller(Labeller):
    """Gives each headline the classes that `mapper` finds, as `options` asks."""

    def __init__(self, mapper: EventMapper, options: EventOptions) -> None:
        self.mapper = mapper
        self.options = options
        self.knowledge = NoKnowledge()
        self.about = {"command": "events"}
        self.settings = {**mapper.describe(), **asdict(options)}
        columns: dict[str, type] = {}
        for rank in range(1, min(options.top_k, len(mapper.catalogue.classes)) + 1):
            columns.update(zip(_column_names(rank), (str, str, float), strict=True))
        if options.explain:
            columns.update({f"event_{part}": str for part in EXPLAINED})
        if mapper.training_rows.labels:
            columns[TRAINING_LABEL] = str
        self.columns = columns

    def keep_backend(self, backend: str) -> None:
        self.mapper = self.mapper.going_on_with(backend)
        self.settings = {**self.settings, **self.mapper.describe()}

    def label(self, records: list[Record], knowledge: KnowledgeSource) -> list[Result]:
        problems = [non_answer(record["headline"]) or self.mapper.check(record["headline"]) for record in records]
        headlines = [record["headline"] for record, problem in zip(records, problems, strict=True) if not problem]
        results = iter(self.mapper.predict(headlines, self.options.top_k, self.options.abstain, self.options.min_score))
        return [[{PROBLEM: problem} if problem else self._cells(next(results))] for problem in problems]

    def _cells(self, result: EventResult) -> dict[str, Any]:
        cells: dict[str, Any] = {}
        for rank, match in enumerate(result.matches, 1):
            cells.update(zip(_column_names(rank), (match.id, match.label, round(match.score, 4)), strict=True))
        if self.options.explain and result.best:
            for part, labels in explanation_cells(self.mapper, result.best.id).items():
                cells[f"event_{part}"] = labels
        if taught := self.mapper.training_rows.label(result.headline, target=""):
            cells[TRAINING_LABEL] = taught
        return cells


def _column_names(rank: int) -> list[str]:
    suffix = f"_{rank}" if rank > 1 else ""
    return [f"event_{field}{suffix}" for field in ("id", "label", "score")]
