"""Systems side by side on the same gold rows: reading their files, their scores, and a table of their answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wsbert.errors import WsbertError
from wsbert.evaluation.examples import Example
from wsbert.evaluation.gold_headlines import GoldHeadlines
from wsbert.evaluation.metrics import reciprocal_ranks
from wsbert.evaluation.predictions import TableOptions, headline_predictions, stance_predictions
from wsbert.evaluation.reports import System, headline_report, stance_report
from wsbert.storage import same_file


@dataclass(frozen=True)
class Evaluation:
    """The scores (see `wsbert.evaluation.reports`), and one record per gold row with every system's prediction."""

    report: dict[str, Any]
    rows: list[dict[str, Any]]


def saved_stances(path: str | Path, data: str | Path, examples: Sequence[Example], options: TableOptions) -> System:
    """The predictions in `path` for the `examples` that were read from `data`, which may be the same file."""
    gold_column = options.open(data, ("label",)).roles["label"] if same_file(path, data) else None
    keys = [(example.text, example.target) for example in examples]
    predictions = stance_predictions(path, keys, options, gold_column)
    trained_on = [number for number, prediction in enumerate(predictions) if prediction.trained_on]
    return System(str(path), [prediction.label for prediction in predictions], trained_on=trained_on)


def saved_events(path: str | Path, data: str | Path | None, gold: GoldHeadlines, options: TableOptions) -> System:
    """The predictions in `path` for the `gold` headlines that were read from `data`, which may be the same file."""
    gold_column = gold.column if data and same_file(path, data) else None
    keys = [(headline,) for headline in gold.headlines]
    predictions = headline_predictions(path, keys, options, gold_column)
    trained_on = [number for number, prediction in enumerate(predictions) if prediction.trained_on]
    return System(str(path), [prediction.ids for prediction in predictions], trained_on=trained_on)


def _untrained_rows(count: int, systems: Sequence[System]) -> list[int]:
    """The numbers of the rows, among `count`, that no system was trained on."""
    trained_on = {number for system in systems for number in system.trained_on}
    if len(trained_on) == count:
        raise WsbertError("The model was trained on every one of these rows, so they can't judge it. Label other rows.")
    return [number for number in range(count) if number not in trained_on]


def untrained_headlines(gold: GoldHeadlines, systems: Sequence[System]) -> tuple[GoldHeadlines, list[System]]:
    """The headlines that no system was trained on, and the systems on those alone."""
    kept = _untrained_rows(len(gold.headlines), systems)
    headlines, classes = [gold.headlines[number] for number in kept], [gold.classes[number] for number in kept]
    return GoldHeadlines(headlines, classes, gold.column), [system.on_rows(kept) for system in systems]


def compare_stances(examples: Sequence[Example], systems: Sequence[System], labels: Sequence[str]) -> Evaluation:
    """Score each system on the rows that none was trained on. `labels` are those whose probabilities the rows show."""
    kept = _untrained_rows(len(examples), systems)
    left_out = len(examples) - len(kept)
    examples = [examples[number] for number in kept]
    systems = [system.on_rows(kept) for system in systems]

    rows: list[dict[str, Any]] = [{"text": row.text, "target": row.target, "label": row.label} for row in examples]
    for prefix, system in _prefixed(systems):
        for number, (row, guess) in enumerate(zip(rows, system.predictions, strict=True)):
            row[f"{prefix}stance"] = guess or ""
            row[f"{prefix}correct"] = guess == row["label"]
            if system.probabilities:
                row |= {f"{prefix}p_{name}": system.probabilities[number].get(name) for name in labels}
    gold = [example.label for example in examples]
    texts = [example.text for example in examples]
    targets = [example.target for example in examples]
    slices = [example.slices for example in examples]
    report = stance_report(gold, texts, targets, slices, systems)
    return Evaluation(report | {"training_rows_left_out": left_out}, rows)


def compare_events(labelled: GoldHeadlines, systems: Sequence[System]) -> Evaluation:
    """Score each system on the headlines that none was trained on."""
    gold, systems = untrained_headlines(labelled, systems)
    rows: list[dict[str, Any]] = [
        {"headline": headline, "event_ids": ", ".join(classes)}
        for headline, classes in zip(gold.headlines, gold.classes, strict=True)
    ]
    for prefix, system in _prefixed(systems):
        ranks = reciprocal_ranks(gold.classes, system.predictions)
        for row, ids, rank in zip(rows, system.predictions, ranks, strict=True):
            row[f"{prefix}prediction"] = ", ".join(ids or ())
            row[f"{prefix}correct"] = bool(rank == 1)
    report = headline_report(gold.classes, gold.headlines, systems)
    return Evaluation(report | {"training_rows_left_out": len(labelled.headlines) - len(gold.headlines)}, rows)


def _prefixed(systems: Sequence[System]) -> list[tuple[str, System]]:
    return [(f"system{number}_" if number > 1 else "", system) for number, system in enumerate(systems, 1)]
