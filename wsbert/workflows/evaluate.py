"""Score stance models, and predictions files of both tasks, against gold labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from modeling_wsbert.scoring_wsbert import LABELS, are_own
from wsbert.errors import WsbertError
from wsbert.evaluation.comparing import Evaluation, compare_events, compare_stances, saved_events, saved_stances
from wsbert.evaluation.examples import provenance, read_examples
from wsbert.evaluation.gold_headlines import read_gold_headlines
from wsbert.evaluation.predictions import TableOptions, predicted_classes
from wsbert.hub.dataset_package import is_package
from wsbert.hub.locating import TRAINING
from wsbert.hub.records import add_result
from wsbert.stance.evaluating import run_model
from wsbert.stance.loading import is_built_in, labels_of
from wsbert.tables.columns import is_output, result_labels
from wsbert.tables.labels import label_scheme

if TYPE_CHECKING:
    from wsbert.stance.detector import StanceDetector


@dataclass(frozen=True)
class Model:
    """A stance model to run. `load` is told whether the data's knowledge is settled and needs no lookup."""

    name: str
    load: Callable[[bool], "StanceDetector"]


def _card_folder(system: Model | str | Path) -> Path:
    if isinstance(system, Model) and not is_built_in(system.name):
        folder = Path(system.name)
        if (folder / "config.json").exists() or (folder / TRAINING).exists():
            return folder
    raise WsbertError("--write-card needs a model's own folder as --model. `wsbert export` makes one.")


def _scheme(system: Model | str | Path, options: TableOptions) -> Sequence[str]:
    """The labels that a system answers in. A file tells them only if `wsbert stance` wrote it."""
    if isinstance(system, Model):
        return labels_of(system.name)
    headings = list(options.open(system, (), ("prediction", "stance", "text")).layout.headings)
    return result_labels(headings) if is_output(headings) else LABELS


def evaluate(
    data: str | Path,
    systems: Sequence[Model | str | Path],
    config: str | None = None,
    split: str | None = None,
    options: TableOptions | None = None,
    *,
    labels: str | Sequence[str] | None = None,
    keep_neutral: bool = False,
    write_card: bool = False,
) -> Evaluation:
    """Score systems on the same gold rows. The first is compared with each other one.

    Args:
        data: A labelled table, or a dataset's folder or repository.
        systems: Models to run, and files of predictions.
        config: The dataset's config; by default its first.
        split: The dataset's split; by default `test`.
        options: How tables are read.
        labels: The scheme of the gold labels. By default that of the first system.
        keep_neutral: Let a model answer neutral even if no gold label is neutral.
        write_card: Put the first system's scores on its card. It must be a model in a folder.
    """
    options = options or TableOptions()
    if (config or split) and Path(data).is_file():
        raise WsbertError(f"--config and --split choose a part of a dataset folder, and {data} is not one.")
    card_folder = _card_folder(systems[0]) if write_card else None
    split = split or "test"
    files = [system for system in systems if not isinstance(system, Model)]

    known = {class_id: label for path in files for class_id, label in predicted_classes(path, options).items()}
    if gold := read_gold_headlines(data, config, split, options, known):
        if len(files) < len(systems):
            raise WsbertError(
                f"{data} holds headlines. Label them with `wsbert events`, and pass that --predictions file."
            )
        result = compare_events(gold, [saved_events(path, data, gold, options) for path in files])
    else:
        options = replace(options, labels=label_scheme(labels) if labels else _scheme(systems[0], options))
        examples = read_examples(data, config, split, **vars(options))
        # Files come first, so that a fault in one shows before a model has run.
        saved = {path: saved_stances(path, data, examples, options) for path in files}
        has_neutral = keep_neutral or any(example.label == "neutral" for example in examples)
        choices = options.labels if are_own(options.labels) else LABELS if has_neutral else LABELS[:2]
        settled = provenance(data).knowledge is not None
        answers = [
            run_model(system.name, system.load(settled), examples, choices, options.label_map)
            if isinstance(system, Model)
            else saved[system]
            for system in systems
        ]
        result = compare_stances(examples, answers, choices)
        if card_folder:
            scores = {key: result.report["systems"][0][key] for key in ("macro_f1", "accuracy", "rows")}
            add_result(card_folder, {"dataset": provenance(data, config).name, "split": split, **scores})

    place = {"config": config, "split": split} if is_package(data) else {}
    return Evaluation({"data": str(data), **place, **result.report}, result.rows)
