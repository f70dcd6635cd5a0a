"""`StanceDetector`: knowledge lookup and a model, behind one call.

The methods that do what a command does hand over to its workflow. They import it when called, since it imports this.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from copy import copy
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from modeling_wsbert.scoring_wsbert import Judgement, Scorer
from wsbert import __version__
from wsbert.errors import WsbertError
from wsbert.knowledge import Knowledge, KnowledgeSource, open_knowledge
from wsbert.knowledge.base import NoKnowledge
from wsbert.labeller import column_values
from wsbert.stance import loading
from wsbert.stance.backends import open_scorer, suits
from wsbert.stance.labeller import ROLES, StanceLabeller, clean_targets
from wsbert.stance.results import AnyResult, stance_result
from wsbert.stance.routing import OtherLanguages, is_english_only, is_foreign_row
from wsbert.stance.rows import row_knowledge

if TYPE_CHECKING:
    from wsbert.runs.labelled_table import Summary
    from wsbert.stance.training.fitting import Outcome

CHUNK_ROWS = 4096


def _listed(targets: str | Sequence[str] | None) -> list[str]:
    return [] if targets is None else [targets] if isinstance(targets, str) else list(targets)


def _per_text(values: Any, count: int, what: str) -> list:
    if values is None or isinstance(values, str):
        return [values] * count
    values = column_values(values, what)
    if len(values) != count:
        raise WsbertError(f"Got {count} texts and {len(values)} {what}. Pass one for all texts, or one for each.")
    return values


class StanceDetector:
    """Says where texts stand on targets.

    >>> detector = StanceDetector.from_pretrained()
    >>> detector.predict(["Reactors are our best shot at clean power."], "nuclear power")[0].stance
    'favor'
    """

    def __init__(
        self,
        scorer: Scorer,
        knowledge: KnowledgeSource,
        identity: dict[str, str],
        *,
        any_language: bool = False,
        backend: str = "auto",
        device: str | None = None,
    ) -> None:
        # The baseline reads no knowledge, so its targets are sent nowhere.
        self.knowledge = knowledge if scorer.layout.reads_knowledge else NoKnowledge()
        self.outcome: Outcome | None = None  # the held-out scores of the last `fit`
        self._named_knowledge: KnowledgeSource | None = self.knowledge
        self._backend = backend, device
        self._any_language = any_language
        self._fitted: TemporaryDirectory | None = None
        self._use(scorer, identity)

    def _use(self, scorer: Scorer, identity: dict[str, str]) -> None:
        self.scorer = scorer
        self.labels = scorer.labels
        self.relevance = scorer.relevance  # whether results have `p_relevant`
        self._identity = identity
        self._target_problem = lru_cache(4096)(
            lambda target: scorer.layout.target_problem(target, scorer.layout.encode_targets([target])[target])
        )
        self._other_identity: dict[str, str] | None = None
        self._other_languages: OtherLanguages[StanceDetector] | None = None
        if not self._any_language and is_english_only(scorer.layout.vocabulary):
            self._other_languages = self._for_other_languages()

    def _for_other_languages(self) -> "OtherLanguages[StanceDetector]":
        """A built-in model hands over to the multilingual one. A user's has its own labels and lessons, so it can't."""
        if not loading.is_built_in(self._identity["model"]):
            return OtherLanguages(None)
        folder, backend, device = loading.FOLDER / loading.MULTILINGUAL, self._identity["backend"], self._backend[1]
        self._other_identity = {"model": loading.MULTILINGUAL, "model_hash": loading.identify(str(folder))}
        return OtherLanguages(
            lambda: StanceDetector.from_pretrained(
                folder, knowledge="none", backend=backend, device=device, any_language=True
            )
        )

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path = "default",
        *,
        knowledge: str | Path | KnowledgeSource | None = None,
        backend: str = "auto",
        device: str | None = None,
        any_language: bool = False,
    ) -> "StanceDetector":
        """Load a model.

        Args:
            model: `default`, `multilingual`, a folder or a Hub repository. None of its code is run.
            knowledge: `wikipedia`, `none`, the path of a snapshot or a manifest, or a source from `open_knowledge`.
                By default `WSBERT_KNOWLEDGE`, or else Wikipedia for as long as it can be reached.
            backend: `auto`, `int8`, `onnx`, `fp32`, `bf16` or `fp16`. `auto` is the quickest that keeps the results.
            device: A PyTorch device. By default a CUDA GPU if there is one.
            any_language: Whether an English model scores texts in other languages itself. By default a built-in one
                hands them to `multilingual`, and any other refuses them.
        """
        source = open_knowledge(knowledge)
        scorer, identity = open_scorer(str(model), backend, device)
        detector = cls(scorer, source, identity, any_language=any_language, backend=backend, device=device)
        # `fit` opens the default source itself, so that it stops if that can't be reached.
        if knowledge is None and scorer.layout.reads_knowledge:
            detector._named_knowledge = None
        return detector

    def going_on_with(self, backend: str) -> "StanceDetector":
        """The detector for a run that began on `backend`: a copy that uses it, unless this one was told its own."""
        asked, device = self._backend
        if asked != "auto" or not suits(backend, device):
            return self
        detector = copy(self)
        detector._use(*open_scorer(self._stored(), backend, device))
        return detector

    def describe(self) -> dict[str, Any]:
        """The model, its hash, the backend and library versions: what it takes to repeat a run."""
        libraries = {name: version(name) for name in ("torch", "transformers", "tokenizers", "onnxruntime")}
        return {**self._identity, **self.language_settings(), "versions": {"wsbert": __version__, **libraries}}

    def language_settings(self) -> dict[str, Any]:
        """What becomes of texts that are not in English, unless they are refused or the model reads them anyhow."""
        if self._any_language:
            return {"any_language": True}
        return {"other_languages": self._other_identity} if self._other_identity else {}

    def check(self, text: str, target: str) -> str | None:
        """Why a row can't be scored, or None."""
        for name, value in (("text", text), ("target", target)):
            if not isinstance(value, str):
                return f"The {name} is {value!r:.40}, not a string."
        if not text.strip():
            return "The text is empty."
        if self._other_languages and is_foreign_row(text, target):
            return self._other_languages.problem or self._other_languages.reader.check(text, target)
        return self._target_problem(target)

    def readers(self, texts: Sequence[str], targets: Sequence[str]) -> list[tuple["StanceDetector", list[int]]]:
        """The detectors that score these rows, each with its rows' numbers: this model, then perhaps the multilingual.

        Neither hands a row on, so the parts of a text can be scored by the model that scored the whole.
        """
        if not self._other_languages:
            return [(self, list(range(len(texts))))]
        english = copy(self)
        english._other_languages = None
        foreign = [is_foreign_row(text, target) for text, target in zip(texts, targets, strict=True)]
        found = [(english, [n for n, is_foreign in enumerate(foreign) if not is_foreign])]
        if any(foreign):
            found.append((self._other_languages.reader, [n for n, is_foreign in enumerate(foreign) if is_foreign]))
        return found

    def predict(
        self,
        texts: str | Sequence[str],
        targets: str | Sequence[str],
        knowledge: str | Sequence[str | None] | None = None,
    ) -> list[AnyResult]:
        """One result per row. A single text, target or piece of knowledge serves every row.

        Args:
            texts: What was written.
            targets: What the stance is toward.
            knowledge: Background text to use in place of a lookup. A row with None is looked up.
        """
        targets = targets if isinstance(targets, str | None) else column_values(targets, "targets")
        if isinstance(texts, str):
            texts = [texts] * (len(targets) if isinstance(targets, list) else 1)
        texts = column_values(texts, "texts")
        targets = _per_text(targets, len(texts), "targets")
        given = _per_text(knowledge, len(texts), "pieces of knowledge")
        for number, (text, target) in enumerate(zip(texts, targets, strict=True)):
            if problem := self.check(text, target):
                raise WsbertError(f"Row {number}: {problem}" if texts[1:] else problem)
        pages = self.pages(targets, given)
        results = []
        for start in range(0, len(texts), CHUNK_ROWS):
            chunk = slice(start, start + CHUNK_ROWS)
            results += self.score(texts[chunk], targets[chunk], pages[chunk])
        return results

    def label(
        self,
        frame: Any,
        targets: str | Sequence[str] | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        evidence: bool = False,
    ) -> Any:
        """A copy of `frame` with the columns that `wsbert stance` adds. A row that can't be scored has them empty.

        Args:
            frame: A pandas DataFrame, whose index is kept, or a `datasets.Dataset`.
            targets: The targets for every text, each of which gets a row. By default each row names its own.
            columns: The columns of `text`, `target` and `knowledge`, where they don't have a usual name.
            evidence: Whether to add the sentence that decided each result.
        """
        from wsbert.workflows.label_frame import label_frame

        labeller = StanceLabeller(self, clean_targets(_listed(targets)), evidence=evidence)
        required = ["text"] if labeller.targets else ["text", "target"]
        return label_frame(frame, {**dict.fromkeys(ROLES), **(columns or {})}, required, labeller)

    def label_file(
        self,
        input: str | Path,
        output: str | Path,
        targets: str | Sequence[str] | None = None,
        *,
        evidence: bool = False,
        **options: Any,
    ) -> "Summary":
        """Label a file as `wsbert stance --input` does, going on from where an earlier call stopped.

        Args:
            input: The file to read.
            output: The file to write.
            targets: The targets for every text. By default each row names its own.
            evidence: Whether to add the sentence that decided each result.
            options: Further fields of `FileJob`, such as `columns` and `overwrite`.
        """
        from wsbert.workflows.label_file import FileJob
        from wsbert.workflows.stance_file import stance_file

        return stance_file(FileJob(input, Path(output), **options), lambda: self, _listed(targets), evidence=evidence)

    def fit(
        self,
        rows: Any,
        validation: Any = None,
        *,
        target: str | None = None,
        columns: Mapping[str, str] | None = None,
        labels: Sequence[str] | None = None,
        label_map: Mapping[str, str] | None = None,
        recipe: str | None = None,
        **settings: Any,
    ) -> "StanceDetector":
        """Adapt this detector to labelled rows as `wsbert train --from` does, and return it. `outcome` has its scores.

        The new weights last as long as this object, unless you save or push them.

        Args:
            rows: A DataFrame, a Dataset, or the path of a table or a built dataset.
            validation: More of those, to judge by. By default some of `rows` are held out.
            target: The target of the rows that name none.
            columns: The columns of `text`, `target`, `label` and `knowledge`, where they don't have a usual name.
            labels: A scheme of your own, such as `["support", "oppose", "mixed"]`, in place of the model's labels.
            label_map: What other label values mean, such as `{"1": "favor"}`.
            recipe: `few-shot` or `finetune`. By default it follows from the number of rows.
            settings: Fields of the recipe to override, such as `epochs` and `seed`.
        """
        from wsbert.frames import as_file
        from wsbert.stance.training.data import DataSource
        from wsbert.stance.training.job import TrainingJob
        from wsbert.workflows.train import train

        home = TemporaryDirectory(prefix="wsbert-")
        folder = Path(home.name) / "fitted"
        table = {"columns": columns, "label_map": label_map, "target": target}
        with ExitStack() as files:

            def path_of(given: Any) -> str:
                return str(given if isinstance(given, str | Path) else files.enter_context(as_file(given)))

            data = DataSource(path_of(rows), None if validation is None else path_of(validation), table=table)
            job = TrainingJob(data, folder, self._stored(), recipe, settings, self._named_knowledge, labels=labels)
            outcome = train(job)
        if outcome is not None:  # under a launcher, only the first process has the result
            self._use(*open_scorer(str(folder), *self._backend))
            self.outcome, self._fitted = outcome, home
        return self

    def save_pretrained(self, folder: str | Path, *, onnx: bool = False, overwrite: bool = False) -> None:
        """Write the model and its card, as `wsbert export` does.

        Args:
            folder: Where to write.
            onnx: Whether to add ONNX graphs.
            overwrite: Whether an earlier model there may be replaced.
        """
        from wsbert.workflows.export import export

        export(self._stored(), Path(folder), onnx=onnx, overwrite=overwrite)

    def push_to_hub(self, repo_id: str, *, public: bool = False, onnx: bool = False) -> str:
        """Upload the model and its card as `wsbert push` does, and return the repository's URL.

        Args:
            repo_id: The repository, as `USER/NAME`.
            public: Whether everyone may see it.
            onnx: Whether to add ONNX graphs.
        """
        from wsbert.hub.pushing import push_saved

        return push_saved(lambda folder: self.save_pretrained(folder, onnx=onnx), repo_id, public=public)

    def _stored(self) -> str:
        """The name under which this detector's weights load. A backend may hold them only in a rounded form."""
        name = self._identity["model"]
        if loading.identify(name) != self._identity["model_hash"]:
            raise WsbertError(f"The model {name} has changed since this detector was loaded. Load it again.")
        return name

    def pages(
        self, targets: Sequence[str], given: Sequence[str | None], source: KnowledgeSource | None = None
    ) -> list[Knowledge]:
        """The first half of `predict`: the knowledge for each row.

        Args:
            targets: Each row's target.
            given: Each row's own background text, or None to look its target up.
            source: Where to look, in place of `self.knowledge`.
        """
        if not self.scorer.layout.reads_knowledge:  # so none is fetched or reported
            return [Knowledge()] * len(targets)
        return row_knowledge(source or self.knowledge, targets, given)

    def score(self, texts: Sequence[str], targets: Sequence[str], pages: Sequence[Knowledge]) -> list[AnyResult]:
        """The second half of `predict`: the model's results for rows that have passed `check`. Nothing is looked up.

        Args:
            texts: Each row's text.
            targets: Each row's target.
            pages: Each row's knowledge.
        """
        judgements: dict[int, Judgement] = {}
        for reader, numbers in self.readers(texts, targets):
            rows = [texts[n] for n in numbers], [targets[n] for n in numbers], [pages[n].text for n in numbers]
            judgements |= dict(zip(numbers, reader.scorer.judge(*rows), strict=True))
        return [stance_result(judgements[n], page) for n, page in enumerate(pages)]
