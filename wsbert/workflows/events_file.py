"""Label every row of a file with the event class of its headline."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from wsbert.events.mapper import EventMapper
from wsbert.events.results import EventResult
from wsbert.workflows.label_file import PROBLEM, FileJob, Labeller, Record, Result, Summary, label_file

EXPLAINED = ("ancestors", "causes", "effects")
ANCESTORS = 8  # Further up, Wikidata's classes are as empty as "entity".


@dataclass(frozen=True)
class Wanted:
    """How many classes to give, whether to give none where none fits, and whether to explain the best."""

    top_k: int = 1
    abstain: bool = True
    explain: bool = False


def events_file(job: FileJob, load: Callable[[], EventMapper], wanted: Wanted) -> Summary:
    """Run the job. `load` is called only once the files have passed their checks."""
    job = replace(job, columns={"headline": job.columns.get("headline")})
    return label_file(job, ["headline"], lambda table: _labeller(load(), wanted))


def explanation_cells(mapper: EventMapper, class_id: str) -> dict[str, str]:
    """The labels of a class's nearest ancestors, causes and effects."""
    explanation = mapper.explain(class_id)
    explanation = replace(explanation, ancestors=explanation.ancestors[:ANCESTORS])
    return {part: "; ".join(dict.fromkeys(item.label for item in getattr(explanation, part))) for part in EXPLAINED}


def _names(rank: int) -> list[str]:
    return [f"event_{field}" + (f"_{rank}" if rank > 1 else "") for field in ("id", "label", "score")]


def _labeller(mapper: EventMapper, wanted: Wanted) -> Labeller:
    ranks = range(1, min(wanted.top_k, len(mapper.catalogue.classes)) + 1)
    columns: dict[str, type] = {
        name: kind for rank in ranks for name, kind in zip(_names(rank), (str, str, float), strict=True)
    }
    columns |= {f"event_{part}": str for part in EXPLAINED if wanted.explain}

    def cells(result: EventResult) -> dict[str, Any]:
        row: dict[str, Any] = {}
        for rank, match in enumerate(result.matches, 1):
            row.update(zip(_names(rank), (match.id, match.label, round(match.score, 4)), strict=True))
        if wanted.explain and result.best:
            row |= {f"event_{part}": text for part, text in explanation_cells(mapper, result.best.id).items()}
        return row

    def label(records: list[Record]) -> list[Result]:
        problems = [mapper.check(record["headline"]) for record in records]
        headlines = [record["headline"] for record, problem in zip(records, problems, strict=True) if not problem]
        results = iter(mapper.predict(headlines, wanted.top_k, wanted.abstain))
        return [[{PROBLEM: problem} if problem else cells(next(results))] for problem in problems]

    return Labeller(columns, label, settings={**mapper.describe(), **vars(wanted)}, about={"command": "events"})
