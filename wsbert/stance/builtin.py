"""The built-in model: a small trained part that sits on a public encoder."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsbert.hub.locating import content_hash, locate_model, model_hash
from wsbert.stance.recipes import Recipe, recipe_model

if TYPE_CHECKING:
    from modeling_wsbert.modeling_wsbert import WSBertModel
    from modeling_wsbert.processing_wsbert import WSBertProcessor

DEFAULT = "default"
FOLDER = Path(__file__).parent / "data"
ADAPTER = "adapter.safetensors"
RECORD = "training.json"


def training_record(name: str) -> dict[str, Any]:
    """What training wrote about a model; empty for one trained by other means."""
    path = (FOLDER if name == DEFAULT else locate_model(name)) / RECORD
    return json.loads(path.read_bytes()) if path.exists() else {}


def identify(name: str) -> tuple[str, str]:
    """A model's variant and its hash."""
    if name == DEFAULT:
        return training_record(name)["architecture"], content_hash([FOLDER / ADAPTER])
    folder = locate_model(name)
    return json.loads((folder / "config.json").read_bytes())["variant"], model_hash(folder)


def load(name: str) -> "tuple[WSBertModel, WSBertProcessor]":
    """The built-in model for `default`, and any other from its folder or repository."""
    from safetensors.torch import load_file

    from wsbert.hub.saving import load_model
    from wsbert.stance.lora import add_lora, merge_lora

    if name != DEFAULT:
        return load_model(name)
    recipe = Recipe(**training_record(name)["settings"])
    model, processor = recipe_model(recipe)
    add_lora(model.encoder.encoder.layer, recipe.lora_rank)
    model.load_state_dict(load_file(FOLDER / ADAPTER), strict=False)
    merge_lora(model)
    return model.requires_grad_(True).eval(), processor
