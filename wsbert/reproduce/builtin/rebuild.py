"""Training a built-in model's adapter."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path

import torch
from safetensors.torch import save_file

from dataset_scripts import vast
from wsbert.devices import training_accelerator
from wsbert.errors import WsbertError
from wsbert.hub.records import base_model, new_record, write_record
from wsbert.knowledge import KnowledgeSource
from wsbert.reproduce.builtin.corpus import NAME, TERMS
from wsbert.reproduce.builtin.plans import PLANS
from wsbert.stance.loading import ADAPTER, adapter_weights, training_record
from wsbert.stance.training.checkpoint import checkpoint_path, save_checkpoint
from wsbert.stance.training.data import TrainingData, add_knowledge, subsample
from wsbert.stance.training.fitting import run_settings, scored
from wsbert.stance.training.loop import Training, encode_rows
from wsbert.stance.training.recipes import Recipe, recipe_model
from wsbert.storage import check_free, staged

VALIDATION_STRIDE = 5  # the record's score is from every fifth row of VAST's validation split
HUB_DATASETS = (  # those of the corpus's sets that their publishers keep on the Hub
    "ibm-research/argument_quality_ranking_30k",
    "ibm-research/claim_stance",
    "webis/Touche23-ValueEval",
    "fhamborg/news_sentiment_newsmtsc",
)


def _copy(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {key: weight.detach().clone() for key, weight in weights.items()}


def _stages_done(start: str, name: str) -> int:
    """How many of the stages of model `name` the model `start` has been through."""
    record, stages = training_record(start), PLANS[name].stages
    settings = record.get("settings", {})
    done = len(settings.get("stages") or settings.get("stage_rates", ()))
    if record.get("recipe") != name or not done:
        raise WsbertError(f"--from takes a model that `wsbert reproduce {name}` wrote, and {start} is not one.")
    if done >= len(stages):
        raise WsbertError(f"{start} has been through every stage of {name}. Leave out --from to train it again.")
    if any(stage.mean_with in [earlier.name for earlier in stages[: done - 1]] for stage in stages[done:]):
        raise WsbertError(f"A later stage of {name} needs earlier weights than those of {start}. Leave out --from.")
    return done


def rebuild(
    name: str,
    folder: Path,
    output: Path,
    source: KnowledgeSource,
    recipe: Recipe,
    max_rows: int | None = None,
    batch_tokens: int | None = None,
    precision: str = "auto",
    start: str | None = None,
) -> dict:
    """Write `adapter.safetensors` and `training.json`, the files of `wsbert/stance/data/NAME/`. Returns the record.

    Each finished stage's checkpoint stays beside `output`, so that changing a later step repeats no earlier one.
    `start` is a model that this function wrote. Its weights stand for the stages that it has been through.
    """
    stages, temperature = PLANS[name]
    done = _stages_done(start, name) if start else 0
    check_free(output, False, marker=ADAPTER)
    accelerator = training_accelerator(precision)
    with accelerator.main_process_first():
        corpora = [subsample(stage.corpus(folder, source), max_rows, recipe.seed) for stage in stages]
        posts = subsample(vast.read_rows(folder / "vast", "validation")[::VALIDATION_STRIDE], max_rows, recipe.seed)
        posts = add_knowledge(posts, source)
        data = TrainingData(list(chain(*corpora)), posts, NAME, TERMS, source.name, datasets=HUB_DATASETS)
        model, processor = recipe_model(recipe, relevance=True)
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0  # one epoch sees no row twice, and on a CPU dropout is slow

    finished: dict[str, dict[str, torch.Tensor]] = {}
    for stage, rows in zip(stages[done:], corpora[done:], strict=True):
        settings = replace(recipe, **stage.settings)
        model.config.joint_layers = settings.joint_layers
        training = Training(model, processor.layout, settings, accelerator, batch_tokens, cache_frozen=False)
        if start and not finished:
            model.load_state_dict(adapter_weights(start), strict=False)
            training.rescale(training_record(start)["settings"]["temperature"])
            finished[stages[done - 1].name] = _copy(training.weights)
        checkpoint = checkpoint_path(Path(f"{output}.{stage.name}"))
        progress = training.fit(encode_rows(rows, processor.layout, model.config.labels), [], checkpoint)
        if accelerator.is_main_process:
            save_checkpoint(checkpoint, progress, training.weights, {}, training.optimizer)
        if stage.mean_with:
            earlier = finished[stage.mean_with]
            model.load_state_dict(
                {key: (earlier[key] + own) / 2 for key, own in training.weights.items()}, strict=False
            )
        finished[stage.name] = _copy(training.weights)
    training.rescale(1 / temperature)

    languages = sorted({row["genre"] for row in data.train if row["part"] == "languages"})
    departures = [{"name": stage.name, **stage.settings, "mean_with": stage.mean_with} for stage in stages]
    logits = training.logits(encode_rows(posts, processor.layout, model.config.labels))
    record = new_record(
        model,
        recipe=name,
        settings=run_settings(recipe, progress, accelerator)
        | {"stages": departures, "stages_taken_over": done, "temperature": temperature},
        base_models=[base_model(recipe.encoder)],
        data=data.summary() | {"parts": dict(Counter(row["part"] for row in data.train))},
        knowledge=source.name,
        **({"languages": ["en", *languages]} if languages else {}),
        results=[scored(model, logits, posts, "VAST", "validation")],
    )
    if accelerator.is_main_process:
        with staged(output, marker=ADAPTER) as draft:
            save_file({key: weight.detach().half().cpu() for key, weight in training.weights.items()}, draft / ADAPTER)
            write_record(draft, record)
    return record
