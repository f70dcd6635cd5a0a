"""What the three stance benchmarks share: labels, splits, tweet files and the knowledge columns."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import quote

from dataset_scripts.sources import SourceError, parse_csv, read_local

if TYPE_CHECKING:
    from datasets import DatasetDict

LABELS = ("against", "favor", "neutral")
SPLITS = ("train", "validation", "test")
Rows = list[dict[str, Any]]
logger = logging.getLogger("wsbert.datasets")


class Page(Protocol):
    """What a lookup finds for one target. `text` is empty when there is no page."""

    @property
    def text(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def url(self) -> str: ...


Lookup = Callable[[Sequence[str]], Sequence[Page]]


def knowledge_columns(page: Page) -> dict[str, str]:
    """A page as the three knowledge cells of a row. One that came without a URL is credited to English Wikipedia."""
    address = f"https://en.wikipedia.org/wiki/{quote(page.title.replace(' ', '_'), safe='(),:/')}" if page.title else ""
    return {"knowledge": page.text, "knowledge_title": page.title, "knowledge_url": page.url or address}


def file_split(split: str, validation: str = "val") -> str:
    """A split's name in the publisher's file names."""
    if split not in SPLITS:
        raise ValueError(f"There is no split {split!r}. The splits are {', '.join(SPLITS)}.")
    return validation if split == "validation" else split


def read_tweets(source: Path | None, name: str, target: str, origin: str) -> Rows:
    """Read one target's file of tweets. Tweets whose text could not be fetched are left out and counted."""
    labels = {"AGAINST": "against", "FAVOR": "favor", "NONE": "neutral"}
    table = list(parse_csv(read_local(source, name, origin), name, (), labels, "stance"))
    texts = [row.get("tweet") or row.get("text") or row.get("full text") or "" for row in table]
    rows = [
        {"text": text, "target": target, "label": row["label"]}
        for text, row in zip(texts, table, strict=True)
        if text.strip() and not (text.strip().isdigit() and len(text.strip()) > 9)
    ]
    if not table:
        raise SourceError(f"{name} has no rows. {origin}")
    if not rows:
        raise SourceError(f"{name} has tweet ids or labels but no tweet text. Fetch the tweets into a 'Tweet' column.")
    if len(rows) < len(table):
        logger.warning("%s: left out %d of %d rows that have no tweet text.", name, len(table) - len(rows), len(table))
    return rows


def by_target(splits: Mapping[str, Rows], targets: Mapping[str, str]) -> dict[str, dict[str, Rows]]:
    """The config `all`, then one config per target."""
    return {"all": dict(splits)} | {
        config: {split: [row for row in rows if row["target"] == target] for split, rows in splits.items()}
        for config, target in targets.items()
    }


def assemble(
    configs: Mapping[str, Mapping[str, Rows]], lookup: Lookup, flags: Sequence[str] = ()
) -> dict[str, "DatasetDict"]:
    """Add the knowledge columns, which depend on the `target` column alone, and type every column."""
    from datasets import ClassLabel, Dataset, DatasetDict, Features, Value

    targets = sorted({row["target"] for splits in configs.values() for rows in splits.values() for row in rows})
    pages = dict(zip(targets, map(knowledge_columns, lookup(targets)), strict=True))
    features = Features(
        {"text": Value("string"), "target": Value("string"), "label": ClassLabel(names=list(LABELS))}
        | {name: Value("string") for name in ("knowledge", "knowledge_title", "knowledge_url")}
        | {name: Value("bool") for name in flags}
    )

    def table(rows: Rows) -> Dataset:
        rows = [row | pages[row["target"]] | {"label": LABELS.index(row["label"])} for row in rows]
        return Dataset.from_dict({name: [row[name] for row in rows] for name in features}, features=features)

    return {
        config: DatasetDict({split: table(rows) for split, rows in splits.items()})
        for config, splits in configs.items()
    }
