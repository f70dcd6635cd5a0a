"""Headlines with their gold classes: the built benchmark, the publisher's file, or a user's table."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dataset_scripts import headlines
from dataset_scripts.sources import SourceError, find
from wsbert.errors import WsbertError
from wsbert.evaluation.class_names import NO_CLASS_KEYS, class_key
from wsbert.evaluation.predictions import TableOptions, class_ids
from wsbert.hub.dataset_package import MANIFEST, DatasetPackage, is_package

_GOLD_ROLES = ("event_ids", "qids", "label", "event_id")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class GoldHeadlines:
    """Parallel lists. `column` is where a table keeps the classes."""

    headlines: list[str]
    classes: list[list[str]]
    column: str | None = None


def read_gold_headlines(
    source: str | Path, config: str | None, split: str, options: TableOptions, known: Mapping[str, str]
) -> GoldHeadlines | None:
    """Read `source`, or return None if it holds stance labels instead.

    `known` has the label of each class id that the systems may give. A table can name those classes by either.
    """
    path, name = Path(source), Path(headlines.FILE.path).name
    try:
        if path.is_dir() and not (path / MANIFEST).exists() and find(path, name):
            rows = headlines.read_rows(path)
        elif path.suffix == ".json" and path.is_file() and _is_publishers(path):
            rows = headlines.parse(path.read_text(encoding="utf-8-sig"), str(path))
        elif not is_package(source):
            return _from_table(source, options, known)
        elif (package := DatasetPackage(source)).manifest["name"] == "headlines":
            rows = package.rows(config, split)
        else:
            return None
    except SourceError as error:
        raise WsbertError(str(error)) from error
    if not rows or "headline" not in rows[0]:
        raise WsbertError(f"{source} has no headlines{f' in the config {config}' if config else ''}.")
    return GoldHeadlines([row["headline"] for row in rows], [row["event_ids"] for row in rows])


def require_gold_headlines(source: str | Path | None, options: TableOptions, known: Mapping[str, str]) -> GoldHeadlines:
    """A labelled table, a folder with the benchmark, or without a source the benchmark from its publisher."""
    if source is None:
        try:
            rows = headlines.read_rows(None)
        except SourceError as error:
            raise WsbertError(f"Can't download the benchmark; name its file or folder instead. {error}") from error
        return GoldHeadlines([row["headline"] for row in rows], [row["event_ids"] for row in rows])
    if (gold := read_gold_headlines(source, None, "test", options, known)) is None:
        raise WsbertError(f"{source} has no labelled headlines. It needs the columns headline and label.")
    return gold


def _is_publishers(path: Path) -> bool:
    return bool(re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"(\\.|[^"\\])*"\s*:\s*\[\s*\{\s*"id"\s*:\s*"Q', path.read_bytes()))


def _from_table(path: str | Path, options: TableOptions, known: Mapping[str, str]) -> GoldHeadlines | None:
    if options.target:
        return None
    table = options.open(path, (), ("headline", "target", *_GOLD_ROLES))
    roles = [role for role in _GOLD_ROLES if role in table.roles]
    if "target" in table.roles or "headline" not in table.roles or not roles:
        return None
    role = "label" if options.columns.get("label") else roles[0]
    records = [table.record(row) for row in table.rows()]
    if not any(re.fullmatch(r"Q\d+", qid) for record in records for qid in class_ids(record[role])):
        if roles == ["label"] and not known:
            return None
        if role == "label" and (blank := sum(not record[role] for record in records)):
            logger.warning("Left out %s rows that lack a label. Write none where no class fits.", blank)
            records = [record for record in records if record[role]]
    if not records:
        raise WsbertError(f"{path} has no labelled rows.")
    meanings = _meanings(known)
    classes = [_classes(record[role], known, meanings) for record in records]
    return GoldHeadlines([record["headline"] for record in records], classes, table.roles[role])


def _meanings(known: Mapping[str, str]) -> dict[str, list[str]]:
    """The ids that each name stands for, by its `class_key`. An id goes before a label, and a label before none."""
    by_label: dict[str, list[str]] = {}
    for class_id, label in known.items():
        by_label.setdefault(class_key(label), []).append(class_id)
    by_id = {class_key(class_id): [class_id] for class_id in known}
    return {key: list[str]() for key in NO_CLASS_KEYS} | by_label | by_id


def _classes(cell: str, known: Mapping[str, str], meanings: Mapping[str, list[str]]) -> list[str]:
    """The ids of the one name in a cell, or else of each in its list. A name that is not known stands as it is."""
    names = [cell] if cell and class_key(cell) in meanings else class_ids(cell)
    ids = ([name] if name in known else meanings.get(class_key(name), [name]) for name in names)
    return [class_id for its_ids in ids for class_id in its_ids]
