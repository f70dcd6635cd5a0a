"""The methods and saved predictions that a comparison sets side by side."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wsbert.errors import WsbertError
from wsbert.evaluation.gold_headlines import GoldHeadlines
from wsbert.evaluation.predictions import TableOptions, predicted_classes
from wsbert.evaluation.reports import System
from wsbert.events.catalogue import Catalogue
from wsbert.events.class_lists import open_catalogue
from wsbert.events.indexes import COMMANDS, check_index
from wsbert.events.mapper import EventMapper
from wsbert.events.methods import ENSEMBLES, method_named
from wsbert.hub.locating import EVENTS, kind_of

TRAINED = "trained"  # the name of the system that a saved mapper is


@dataclass(frozen=True)
class Systems:
    """Methods to run, with `EventMapper`'s keyword `options`, saved predictions by name, and a saved `mapper`."""

    methods: Sequence[str]
    catalogue: Catalogue
    options: Mapping[str, Any] = field(default_factory=dict)
    saved: Sequence[tuple[str, Path]] = ()
    mapper: EventMapper | None = None

    @classmethod
    def of(
        cls,
        methods: Sequence[str],
        classes: Catalogue | None,
        options: Mapping[str, Any],
        saved: Sequence[tuple[str, Path]],
    ) -> "Systems":
        """The systems that a user names. Unless the `model` is a language model for one of the methods, it is a
        saved mapper, and the methods choose among its classes.
        """
        model = options.get("model")
        is_wanted = any("model" in method_named(method).takes for method in methods)
        if not model or (is_wanted and kind_of(Path(model)) != EVENTS):
            return cls(methods, open_catalogue(classes), options, saved)
        mapper = EventMapper("default", classes, **{key: value for key, value in options.items() if key != "index"})
        return cls(methods, mapper.catalogue, {**options, "model": None}, saved, mapper)

    @property
    def running(self) -> list[str]:
        """The names of the systems that have to be run."""
        return [*([TRAINED] if self.mapper else []), *self.methods]

    def known_classes(self) -> dict[str, str]:
        """The label of each class id that a system may give."""
        known = {item.id: item.label for item in self.catalogue.classes}
        for _, path in self.saved:
            known |= predicted_classes(path, TableOptions())
        return known

    def options_of(self, method: str) -> dict[str, Any]:
        """The options, less a model, an index or a backend that this method does not take."""
        unused = {"model", "index"} - set(method_named(method).takes)
        if method not in ENSEMBLES:
            unused.add("backend")
        return {key: value for key, value in self.options.items() if key not in unused}

    def check(self) -> None:
        """Refuse now what would fail after other methods have run."""
        names = [*self.running, *(name for name, _ in self.saved)]
        for name in names:
            if names.count(name) > 1 or not re.fullmatch(r"\w[\w .()+-]*", name):
                raise WsbertError(f"The name {name!r} is repeated or can't name a file. Use --predictions NAME=FILE.")
        if self.options.get("index") and not any("index" in self.options_of(name) for name in self.methods):
            raise WsbertError("None of these methods takes --index. Leave it out.")
        for method in COMMANDS.keys() & self.methods:
            check_index(method, self.options.get("index"))

    def run(self, method: str, gold: GoldHeadlines) -> System:
        """A method's five best classes for each headline. It abstains only if some headline has no gold class."""
        if self.mapper and method == TRAINED:
            mapper = self.mapper
        else:
            mapper = EventMapper(method, self.catalogue, **self.options_of(method))
        started = time.perf_counter()
        results = mapper.predict(gold.headlines, top_k=5, abstain=not all(gold.classes))
        seconds = time.perf_counter() - started
        ranked = [[match.id for match in result.matches] for result in results]
        facts = {"headlines_per_second": len(results) / seconds, "settings": mapper.describe()}
        trained_on = [number for number, text in enumerate(gold.headlines) if mapper.training_rows.label(text, "")]
        return System(method, ranked, facts, trained_on=trained_on)
