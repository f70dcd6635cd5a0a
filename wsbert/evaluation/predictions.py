"""Read another run's predictions and line them up with the gold rows."""

import logging
import re
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from modeling_wsbert.scoring_wsbert import LABELS
from wsbert.errors import WsbertError
from wsbert.evaluation.label_scope import renamed_target_column
from wsbert.evaluation.paper_format import is_paper_format, read_predictions
from wsbert.tables import Table, open_table, parse_label
from wsbert.tables.cells import clean_text
from wsbert.targets import target_key, text_key

Key = tuple[str, ...]
RUNNERS_UP = tuple(f"event_id_{rank}" for rank in range(2, 101))
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TableOptions:
    """How the user's tables are read.

    Attributes:
        columns: The column of each role that has no usual name.
        encoding: That of a text file.
        label_map: What other label values mean.
        target: The target of the rows that name none.
        labels: The scheme that stance labels are read in.
    """

    columns: Mapping[str, str | None] = field(default_factory=dict)
    encoding: str | None = None
    label_map: Mapping[str, str] | None = None
    target: str | None = None
    labels: Sequence[str] = LABELS

    def open(self, path: str | Path, required: Sequence[str], optional: Sequence[str] = ()) -> Table:
        """Open a table that has, or may have, these roles."""
        columns = {role: self.columns.get(role) for role in (*required, *optional)}
        return open_table(path, columns, required, encoding=self.encoding)


@dataclass(frozen=True)
class StancePrediction:
    """A `label`, or None where a file has none, and whether its model was `trained_on` that very row."""

    label: str | None
    trained_on: bool = False


def stance_predictions(
    path: str | Path, keys: Sequence[Key], options: TableOptions, gold_column: str | None = None
) -> list[StancePrediction]:
    """The prediction for each (text, target) in `keys`. `gold_column` is the file's column of gold labels."""
    table = options.open(path, (), ("prediction", "stance", "text", "target", "training_label"))
    role = _prediction_role(table, "stance", gold_column)
    scored_column = renamed_target_column(table) if role == "stance" else None
    rows = []
    for number, row in enumerate(table.rows(), 1):
        record = table.record(row)
        try:
            label = parse_label(record[role], options.label_map, options.labels) if record[role] else None
        except WsbertError as error:
            raise WsbertError(f"{path}, data row {number}: {error}") from error
        target = clean_text(row.get(scored_column)) if scored_column else record["target"]
        prediction = StancePrediction(label, trained_on=bool(record["training_label"]))
        rows.append(((record["text"], target or options.target or ""), prediction))
    width = 0 if "text" not in table.roles else 2 if any(target for (_, target), _ in rows) else 1
    return [prediction or StancePrediction(None) for prediction in _align(path, keys, rows, width)]


@dataclass(frozen=True)
class HeadlinePrediction:
    """Class `ids`, best first, or None where a file has none, and whether its model was `trained_on` that headline."""

    ids: list[str] | None
    trained_on: bool = False


def headline_predictions(
    path: str | Path, keys: Sequence[Key], options: TableOptions, gold_column: str | None = None
) -> list[HeadlinePrediction]:
    """The prediction for each (headline,) in `keys`."""
    rows: list[tuple[Key, HeadlinePrediction]] = []
    if is_paper_format(path):
        rows = [((text,), HeadlinePrediction(class_ids(qid))) for text, qid in read_predictions(path).items()]
    else:
        optional = ("prediction", "event_id", "event_label", "event_training_label", *RUNNERS_UP)
        table = options.open(path, ("headline",), optional)
        roles = _prediction_role(table, "event_id", gold_column), *RUNNERS_UP
        one_id_a_cell = roles[0] == "event_id" and "event_label" in table.roles  # A codebook's id may have a comma.
        for record in map(table.record, table.rows()):
            cells = [record[role] for role in roles if record[role]]
            ids = cells if one_id_a_cell else [qid for cell in cells for qid in class_ids(cell)]
            rows.append(((record["headline"],), HeadlinePrediction(ids, bool(record["event_training_label"]))))
    return [prediction or HeadlinePrediction(None) for prediction in _align(path, keys, rows, 1)]


def predicted_classes(path: str | Path, options: TableOptions) -> dict[str, str]:
    """The label of each class id in a file, if `wsbert events` wrote it."""
    if is_paper_format(path):
        return {}
    pairs = [(role, role.replace("_id", "_label")) for role in ("event_id", *RUNNERS_UP)]
    table = options.open(path, (), ["prediction", "stance", "text", *(role for pair in pairs for role in pair)])
    pairs = [pair for pair in pairs if set(pair) <= table.roles.keys()]
    records = map(table.record, table.rows() if pairs else ())
    return {record[its_id]: record[label] for record in records for its_id, label in pairs if record[its_id]}


def class_ids(cell: str) -> list[str]:
    """The ids in a cell, whether it is one id, a JSON or Python list, or ids between commas, semicolons or bars."""
    parts = [part.strip("[]'\" ") for part in re.split(r"[,;|]|(?<=\d)['\"]?\s+['\"]?(?=Q\d)", cell)]
    return [re.sub(r"^https?://www\.wikidata\.org/\w+/", "", part) for part in parts if part]


def _prediction_role(table: Table, usual: str, gold_column: str | None) -> str:
    role = "prediction" if "prediction" in table.roles else usual
    if role not in table.roles:
        raise WsbertError(
            f"{table.source.name} has no 'prediction' or '{usual}' column. Name one with --prediction-column."
        )
    if table.roles[role] == gold_column:
        raise WsbertError(
            f"{table.source.name}: the column {gold_column!r} would be both the gold label and the prediction. "
            "Name the two with --label-column and --prediction-column."
        )
    return role


def _align(path: str | Path, keys: Sequence[Key], rows: Sequence[tuple[Key, Any]], width: int) -> list[Any]:
    """Match on the first `width` parts of each key, or by position if that is none. Repeated keys match in order."""
    if not width:
        if len(rows) != len(keys):
            raise WsbertError(
                f"{path} has {len(rows):,} predictions for {len(keys):,} rows, and no texts to match them by. "
                "Add its text and target columns."
            )
        return [prediction for _, prediction in rows]

    def plain(key: Key) -> Key:
        return text_key(clean_text(key[0])), *map(target_key, key[1:width])

    waiting: dict[Key, deque[Any]] = defaultdict(deque)
    for key, prediction in rows:
        waiting[plain(key)].append(prediction)
    wanted = list(map(plain, keys))
    if width < len(keys[0]) and len(set(wanted)) < len(
        {(*key, target_key(row[1])) for key, row in zip(wanted, keys, strict=True)}
    ):
        raise WsbertError(f"{path} has no target column, and some texts have several targets. Add that column.")
    if not any(key in waiting for key in wanted):
        raise WsbertError(f"No row of {path} matches a gold row. Check its texts and targets, --config and --split.")
    if extra := sum(len(waiting[key]) for key in waiting.keys() - set(wanted)):
        logger.warning("%s: ignored %d rows that match no gold row.", path, extra)
    queues = (waiting.get(key, deque([None])) for key in wanted)
    return [queue.popleft() if len(queue) > 1 else queue[0] for queue in queues]
