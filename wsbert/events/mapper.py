"""Headlines in, ranked event classes out."""

import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from modeling_wsbert.event_headlines_wsbert import MAX_CHARACTERS
from wsbert.errors import WsbertError
from wsbert.events.catalogue import Catalogue, EventClass, builtin
from wsbert.events.class_lists import open_catalogue
from wsbert.events.explaining import Explanation, explain
from wsbert.events.methods import DTYPES, ENSEMBLES, method_named
from wsbert.events.methods.base import Method, Options
from wsbert.events.results import EventMatch, EventResult
from wsbert.labeller import column_values
from wsbert.languages import ANYWAY, is_foreign
from wsbert.tables.cells import clean_text
from wsbert.training_rows import TrainingRows

if TYPE_CHECKING:
    from wsbert.events.labelled_rows import LabelledRows
    from wsbert.events.methods.default import Mapping as EnsembleMethod
    from wsbert.events.training import Outcome
    from wsbert.runs.labelled_table import Summary

HEADLINES_AT_ONCE = 2000
SCORES_AT_ONCE = 5_000_000
NOT_ENGLISH = f"The headline is not in English. {ANYWAY}"

logger = logging.getLogger(__name__)


class EventMapper:
    """Maps headlines to event classes.

    >>> EventMapper().predict(["Quake topples homes in northern Peru"])[0].best.label
    'earthquake'

    Args:
        method: One of `wsbert.events.methods.NAMES`.
        classes: None for the paper's 64, the path of a table or a saved catalogue, labels, or `EventClass`es.
        model: A mapper that was trained or exported, as a folder or a Hub repository. It brings its own classes. For
            `zstc`, `llm` or `llm-types`, another language model.
        index: The index file of `falcon` or `wikifier`, if it is not in the cache.
        device: A PyTorch device; by default a CUDA GPU if there is one.
        dtype: The precision of the models in PyTorch.
        backend: For `default` and `fast`: `int8`, `onnx`, `fp32`, or `auto` for the quickest on this machine.
        any_language: Whether to score headlines that are not in English, for which the methods are not made.
    """

    def __init__(
        self,
        method: str = "default",
        classes: str | Path | Catalogue | Iterable[str | EventClass] | None = None,
        *,
        model: str | Path | None = None,
        index: str | Path | None = None,
        device: str | None = None,
        dtype: str = "float32",
        backend: str = "auto",
        any_language: bool = False,
    ) -> None:
        kind = method_named(method)
        if method in ENSEMBLES and model == "default":
            model = None
        is_saved = method in ENSEMBLES and bool(model)
        for option, value in {"model": None if is_saved else model, "index": index}.items():
            if value and option not in kind.takes:
                raise WsbertError(f"The method {method} takes no {option}. Leave it out, or choose another method.")
        if backend != "auto" and method not in ENSEMBLES:
            raise WsbertError(f"The method {method} has no choice of backend. Leave it out, or choose another method.")
        if dtype not in DTYPES:
            raise WsbertError(f"There is no dtype {dtype!r}. Choose from: {', '.join(DTYPES)}.")
        if is_saved and classes is not None:
            raise WsbertError(f"The model {model} has classes of its own. Give a model or classes, not both.")
        options = Options(str(model) if model else None, Path(index) if index else None, device, dtype, backend)
        self.name = method
        self.any_language = any_language
        self.outcome: Outcome | None = None
        self.trainings: list[dict[str, Any]] = []
        self.training_rows = TrainingRows()
        self.method: Method
        if is_saved:
            from wsbert.events.packaging import Package

            package = Package.load(str(model), options)
            self.name, self.method = package.method.name, package.method
            self.trainings, self.training_rows = package.trainings, package.training_rows
        else:
            self.method = kind(open_catalogue(classes), options)

    @classmethod
    def from_pretrained(cls, model: str | Path = "default", **options: Any) -> "EventMapper":
        """The mapper in a folder or a Hub repository, or the built-in one. `options` are the constructor's."""
        return cls(model=str(model), **options)

    @property
    def catalogue(self) -> Catalogue:
        """The classes."""
        return self.method.catalogue

    def predict(
        self, headlines: str | Iterable[str], top_k: int = 3, abstain: bool = True, min_score: float | None = None
    ) -> list[EventResult]:
        """The best classes of each headline. One that is not in English gets no class and no `p_event`.

        Args:
            headlines: One headline or several.
            top_k: The most classes to give.
            abstain: Whether a headline that fits no class gets none.
            min_score: Give just the classes that score at least this, in place of the mapper's own rule for abstaining.
        """
        if min_score is not None and not 0 <= min_score <= 1:
            raise WsbertError(f"The least score is {min_score}. Give a number from 0 to 1.")
        if min_score is not None and not abstain:
            raise WsbertError("A least score makes the mapper abstain. Ask for that or for no abstaining, not both.")
        if top_k < 1:
            raise WsbertError(f"top_k is {top_k}. Ask for at least one class.")
        given = [headlines] if isinstance(headlines, str) else column_values(headlines, "headlines")
        texts = [_cleaned(headline) for headline in given]
        if "" in texts:
            raise WsbertError(f"Headline {texts.index('') + 1} is empty or is not text. Leave it out.")
        found: dict[str, tuple[tuple[EventMatch, ...], float | None]] = {}
        if refused := [text for text in texts if self.check(text)]:
            logger.warning("No result for %s of %s headlines: %s", len(refused), len(texts), NOT_ENGLISH)
            found = dict.fromkeys(refused, ((), None))
        distinct = [text for text in dict.fromkeys(texts) if text not in found]
        step = max(1, min(HEADLINES_AT_ONCE, SCORES_AT_ONCE // len(self.catalogue.classes)))
        for start in range(0, len(distinct), step):
            batch = distinct[start : start + step]
            scores = self.method.score(batch)
            for row, text in enumerate(batch):
                p_event = None if scores.p_event is None else float(scores.p_event[row])
                matches = self._ranked(scores.classes[row], top_k)
                if min_score is not None:
                    matches = tuple(match for match in matches if match.score >= min_score)
                elif abstain and p_event is not None and p_event < self.method.threshold:
                    matches = ()
                found[text] = (matches, p_event)
        return [EventResult(headline, *found[text]) for headline, text in zip(given, texts, strict=True)]

    def label(self, frame: Any, *, columns: Mapping[str, str] | None = None, **options: Any) -> Any:
        """A copy of `frame` with the columns that `wsbert events` adds. A blank headline has them empty.

        Args:
            frame: A pandas DataFrame, whose index is kept, or a `datasets.Dataset`.
            columns: The column of the `headline`, if it doesn't have a usual name.
            options: Fields of `EventOptions`: `top_k`, `abstain`, `explain` and `min_score`.
        """
        from wsbert.events.labeller import EventLabeller, EventOptions
        from wsbert.workflows.label_frame import label_frame

        labeller = EventLabeller(self, EventOptions(**options))
        return label_frame(frame, {"headline": None, **(columns or {})}, ["headline"], labeller)

    def label_file(
        self,
        input: str | Path,
        output: str | Path,
        *,
        top_k: int = 1,
        abstain: bool = True,
        explain: bool = False,
        min_score: float | None = None,
        **options: Any,
    ) -> "Summary":
        """Label a file as `wsbert events --input` does, going on from where an earlier call stopped.

        Args:
            input: The file to read.
            output: The file to write.
            top_k: How many classes to give.
            abstain: Whether to give none where none fits.
            explain: Whether to add the best class's ancestors, causes and effects.
            min_score: As for `predict`.
            options: Further fields of `FileJob`, such as `columns` and `overwrite`.
        """
        from wsbert.events.labeller import EventOptions
        from wsbert.workflows.events_file import events_file
        from wsbert.workflows.label_file import FileJob

        wanted = EventOptions(top_k, abstain, explain, min_score)
        return events_file(FileJob(input, Path(output), **options), lambda: self, wanted)

    def fit(self, rows: Any, *, columns: Mapping[str, str] | None = None) -> "EventMapper":
        """Learn from labelled headlines as `wsbert train --task events` does, and return this mapper.

        `outcome` has the accuracy before and after. In a mapper of the built-in classes that has learnt nothing yet,
        the labels become the classes, unless they are all ids of the built-in ones.

        Args:
            rows: A DataFrame, a Dataset or the path of a table. A label is a class's label or id, or none.
            columns: The columns of `headline` and `label`, where they don't have a usual name.
        """
        from wsbert.events.labelled_rows import LabelledRows
        from wsbert.frames import as_file

        with nullcontext(rows) if isinstance(rows, str | Path) else as_file(rows) as path:
            self.learn(LabelledRows.read(path, columns))
        return self

    def learn(self, rows: "LabelledRows") -> "Outcome":
        """What `fit` does once the `rows` are read."""
        from wsbert.evaluation.class_names import NO_CLASS
        from wsbert.events.training import teach

        method = self._ensemble_method("trained")
        kind = type(method)
        if self.catalogue == builtin() and not method.ensemble.lessons and rows.catalogue() != builtin():
            method = kind(rows.catalogue(), method.options)
        headlines, gold = [row.headline for row in rows.rows], rows.gold(method.catalogue)
        ensemble, self.outcome = teach(method.ensemble, method.backend.reader, headlines, gold)
        self.method = kind(method.catalogue, method.options, (ensemble, method.backend))
        self.trainings = [*self.trainings, {"dataset": Path(rows.path).name, **asdict(self.outcome)}]
        labels = [*(item.label for item in self.catalogue.classes), NO_CLASS]
        self.training_rows = self.training_rows.adding(
            {"text": headline, "target": "", "label": labels[column]}
            for headline, column in zip(headlines, gold, strict=True)
        )
        return self.outcome

    def save_pretrained(self, folder: str | Path, *, overwrite: bool = False) -> None:
        """Write the mapper with its encoders and its card, as `wsbert export` does.

        Args:
            folder: Where to write.
            overwrite: Whether an earlier mapper there may be replaced.
        """
        from wsbert.events.packaging import Package

        Package(self._ensemble_method("saved"), self.trainings, self.training_rows).save(Path(folder), overwrite)

    def push_to_hub(self, repo_id: str, *, public: bool = False) -> str:
        """Upload the mapper and its card as `wsbert push` does, and return the repository's URL.

        Args:
            repo_id: The repository, as `USER/NAME`.
            public: Whether everyone may see it.
        """
        from wsbert.hub.pushing import push_saved

        return push_saved(self.save_pretrained, repo_id, public=public)

    def check(self, headline: str) -> str | None:
        """Why this headline can't be scored, if it can't."""
        if not (text := _cleaned(headline)):
            return "The headline is empty."
        return NOT_ENGLISH if not self.any_language and is_foreign(text) else None

    def explain(self, class_id: str) -> Explanation:
        """A class's nearest ancestors, and its known causes and effects, each with its `source`."""
        if class_id not in self.catalogue.by_id:
            raise WsbertError(f"No class has the id {class_id!r}. Pass the `id` of a match.")
        return explain(self.catalogue, class_id)

    def describe(self) -> dict[str, Any]:
        """What decides the results, as JSON."""
        given = asdict(self.method.options)
        options = {key: str(given[key]) for key in ("model", "index", "dtype") if given[key]}
        if self.name in ENSEMBLES:
            options["backend"] = self._ensemble_method("described").backend.name
        if self.name in ENSEMBLES and (self.trainings or self.method.options.model):
            options["model_hash"] = hashlib.sha256(self._ensemble_method("saved").ensemble.to_bytes()).hexdigest()
        language = {"any_language": True} if self.any_language else {}
        return {"method": self.name, "classes": self.catalogue.fingerprint, **options, **language}

    def going_on_with(self, backend: str) -> "EventMapper":
        """The mapper for a run that began on `backend`: a copy that uses it, unless this one was told its own."""
        from wsbert.events.backends import open_backend

        method = self._ensemble_method("moved")
        options = method.options
        if options.backend != "auto" or options.device not in (None, "cpu"):
            return self
        mapper = copy(self)
        moved = open_backend(method.backend.networks, replace(options, backend=backend))
        mapper.method = type(method)(method.catalogue, options, (method.ensemble, moved))
        return mapper

    def _ensemble_method(self, action: str) -> "EnsembleMethod":
        if self.name not in ENSEMBLES:
            raise WsbertError(f"The method {self.name} can't be {action}. Use {' or '.join(ENSEMBLES)}.")
        return cast("EnsembleMethod", self.method)

    def _ranked(self, scores: np.ndarray, top_k: int) -> tuple[EventMatch, ...]:
        """The best classes that have any evidence. Ties go to the class that is listed first."""
        floor = np.partition(scores, -top_k)[-top_k] if top_k < len(scores) else 0
        columns = np.flatnonzero((scores >= floor) & (scores > 0))
        best: Sequence[int] = columns[np.argsort(-scores[columns], kind="stable")[:top_k]].tolist()
        classes = self.catalogue.classes
        return tuple(EventMatch(classes[at].id, classes[at].label, float(scores[at]), classes[at].url) for at in best)


def _cleaned(headline: object) -> str:
    return " ".join(clean_text(headline).split())[:MAX_CHARACTERS] if isinstance(headline, str) else ""
