"""Training the built-in model's small part."""

from pathlib import Path

from safetensors.torch import save_file

from dataset_scripts import vast
from wsbert.hub.records import base_model, new_record, write_record
from wsbert.knowledge import KnowledgeSource
from wsbert.stance.builtin import ADAPTER
from wsbert.stance.checkpoint import checkpoint_path
from wsbert.stance.devices import training_accelerator
from wsbert.stance.recipes import Recipe, recipe_model
from wsbert.storage import check_free, staged
from wsbert.workflows.corpus.build import default_corpus
from wsbert.workflows.train.data import TrainingData, add_knowledge, subsample
from wsbert.workflows.train.fitting import fit_by_recipe

NAME = "VAST, P-Stance, news summaries, headlines and model-written sentences"
TERMS = (
    "VAST (Allaway and McKeown, 2020) states no licence. P-Stance (Li et al., 2021) and the headlines"
    " (Chakraborty et al., 2016) come from MIT-licensed repositories. Wikipedia's leads and Current Events"
    " summaries are under CC BY-SA. Labels of the news rows and of the generated rows were set by rule."
)


def rebuild_default(
    folder: Path,
    output: Path,
    source: KnowledgeSource,
    recipe: Recipe,
    max_rows: int | None = None,
    batch_tokens: int | None = None,
) -> dict:
    """Write `adapter.safetensors` and `training.json`, the two files of `wsbert/stance/data/`. Returns the record."""
    check_free(output, False, marker=ADAPTER)
    splits = default_corpus(folder, source), add_knowledge(vast.read_rows(folder / "vast", "validation"), source)
    train, validation = (subsample(rows, max_rows, recipe.seed) for rows in splits)
    data = TrainingData(train, validation, NAME, TERMS, source.name)
    model, processor = recipe_model(recipe)
    checkpoint = checkpoint_path(output)
    accelerator = training_accelerator()
    outcome = fit_by_recipe(
        model, processor.layout, data, recipe, accelerator, checkpoint=checkpoint, batch_tokens=batch_tokens
    )
    record = new_record(
        model,
        recipe="default",
        settings=outcome.settings,
        base_models=[base_model(recipe.encoder)],
        data=data.summary(),
        knowledge=source.name,
        results=[{**outcome.after, "dataset": "VAST"}],
    )
    if accelerator.is_main_process:
        with staged(output, marker=ADAPTER) as draft:
            trained = {name: p.detach().half().cpu() for name, p in model.named_parameters() if p.requires_grad}
            save_file(trained, draft / ADAPTER)
            write_record(draft, record)
        checkpoint.unlink(missing_ok=True)
    return record
