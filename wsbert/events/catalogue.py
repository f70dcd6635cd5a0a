"""The classes that headlines are mapped to, with their hierarchy and their causal edges."""

import hashlib
import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from wsbert.errors import WsbertError, first_line
from wsbert.events.graph import distances
from wsbert.storage import check_format, staged

FORMAT = 1
DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class EventClass:
    """One class. `title` is its Wikipedia page; `definition` is a fuller text, such as that page's lead."""

    id: str
    label: str
    description: str = ""
    aliases: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    title: str = ""
    definition: str = ""
    examples: tuple[str, ...] = ()

    @property
    def url(self) -> str:
        """The class's page on Wikidata, if it has one."""
        return f"https://www.wikidata.org/wiki/{self.id}" if re.fullmatch(r"Q[1-9]\d*", self.id) else ""


@dataclass(frozen=True)
class Explanation:
    """Where a class stands: its ancestors, nearest first, and its known causes and effects."""

    ancestors: tuple[EventClass, ...]
    causes: tuple[EventClass, ...]
    effects: tuple[EventClass, ...]


@dataclass(frozen=True)
class Catalogue:
    """The candidate `classes`, the `context` classes that they refer to, and (cause, effect) pairs of ids."""

    classes: tuple[EventClass, ...]
    context: tuple[EventClass, ...] = ()
    causal: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        if not self.classes:
            raise WsbertError("There are no event classes. Give at least one, with a label.")
        repeated, count = Counter(item.id for item in self.classes).most_common(1)[0]
        if count > 1:
            raise WsbertError(f"{count} event classes have the id {repeated!r}. Give each class an id of its own.")

    @cached_property
    def by_id(self) -> dict[str, EventClass]:
        """Every class, candidate or not."""
        return {item.id: item for item in (*self.context, *self.classes)}

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each candidate's column in a method's scores."""
        return {item.id: position for position, item in enumerate(self.classes)}

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that can change a prediction."""
        return hashlib.sha256(repr((self.classes, self.context)).encode()).hexdigest()[:16]

    def ancestors(self, class_id: str) -> dict[str, int]:
        """The id of each ancestor and its distance, nearest first. A class on a cycle is not its own ancestor."""
        found = distances([class_id], lambda node: self.by_id[node].parents if node in self.by_id else ())
        del found[class_id]
        return found

    def explain(self, class_id: str) -> Explanation:
        """The ancestors, causes and effects of a class, as far as the catalogue names them."""

        def named(ids: Iterable[str]) -> tuple[EventClass, ...]:
            return tuple(self.by_id[other] for other in ids if other in self.by_id and other != class_id)

        return Explanation(
            named(self.ancestors(class_id)),
            named(cause for cause, effect in self.causal if effect == class_id),
            named(effect for cause, effect in self.causal if cause == class_id),
        )

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write the JSON that `load` and `--classes` read."""
        fields = asdict(self)
        for part in ("classes", "context"):
            fields[part] = [{key: value for key, value in item.items() if value} for item in fields[part]]
        parts = (
            f'"{part}": [\n' + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]"
            for part, rows in fields.items()
        )
        with staged(path, overwrite) as draft:
            draft.write_text(f'{{"format": {FORMAT},\n' + ",\n".join(parts) + "}\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> "Catalogue":
        """Read what `save` wrote."""

        def restore(fields: dict[str, Any]) -> EventClass:
            values: Any = {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}
            return EventClass(**values)

        try:
            stored = json.loads(Path(path).read_bytes())
            check_format(stored["format"], FORMAT, path)
            return cls(
                tuple(map(restore, stored["classes"])),
                tuple(map(restore, stored["context"])),
                tuple((cause, effect) for cause, effect in stored["causal"]),
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise WsbertError(
                f"{path} is not a catalogue from `wsbert classes` ({first_line(error)}). "
                "Give your own classes as a CSV, TSV, Excel or JSON Lines table."
            ) from error


def _written(name: str) -> dict[str, Any]:
    entries = tomllib.loads((DATA / name).read_text(encoding="utf-8"))
    return {key: {**entry, "examples": tuple(entry["examples"].splitlines())} for key, entry in entries.items()}


@cache
def wikidata_fields() -> Catalogue:
    """The paper's 64 classes, with nothing but what Wikidata says about them."""
    return Catalogue.load(DATA / "wikidata.json")


@cache
def builtin() -> Catalogue:
    """The paper's 64 classes, with model-written definitions, example headlines and missing parents added."""
    plain, written = wikidata_fields(), _written("classes.toml")
    classes = tuple(
        replace(
            item,
            definition=written[item.id]["definition"],
            examples=written[item.id]["examples"],
            parents=(*written[item.id].get("parents", ()), *item.parents),
        )
        for item in plain.classes
    )
    return replace(plain, classes=classes)


@cache
def other_news() -> tuple[EventClass, ...]:
    """Model-written kinds of news that fit none of the built-in classes."""
    return tuple(EventClass(label, label, **entry) for label, entry in _written("other_news.toml").items())


def written_fingerprint() -> str:
    """A hash of the kinds of news that the shipped weights must have been fitted on."""
    return Catalogue(builtin().classes + other_news()).fingerprint
