"""Loading a stance model by name: a built-in one, a folder, a PEFT adapter's folder or a Hub repository.

A built-in model is an adapter, a few megabytes of trained weights that sit on a public encoder.
"""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modeling_wsbert.scoring_wsbert import LABELS
from wsbert.cache import content_hash
from wsbert.errors import WsbertError
from wsbert.hub.locating import TRAINING, locate_model, model_hash
from wsbert.stance.training.recipes import ARCHITECTURE, BUILT_IN, Recipe, recipe_model
from wsbert.storage import read_json
from wsbert.tables.labels import label_scheme

if TYPE_CHECKING:
    from torch import Tensor

    from modeling_wsbert.modeling_wsbert import WSBertModel
    from modeling_wsbert.processing_wsbert import WSBertProcessor

DEFAULT = "default"
MULTILINGUAL = "multilingual"
FOLDER = Path(__file__).parent / "data"
ADAPTER = "adapter.safetensors"
PEFT_FILES = ("adapter_config.json", "adapter_model.safetensors")


def is_built_in(name: str) -> bool:
    """Whether `name` means a built-in model. A folder with a model comes first, unless it is called `default`."""
    is_folder = any((Path(name) / file).exists() for file in ("config.json", ADAPTER, *PEFT_FILES))
    return name == DEFAULT or (name in BUILT_IN and not is_folder)


def _adapter_folder(name: str) -> Path | None:
    """A built-in model's folder, or one from `wsbert reproduce`. None for a whole model."""
    if is_built_in(name):
        return FOLDER / name
    return Path(name) if all((Path(name) / file).exists() for file in (ADAPTER, TRAINING)) else None


def _peft_base(name: str) -> str | None:
    """The model under the adapter, if `name` is a folder that PEFT saved."""
    config, weights = (Path(name) / file for file in PEFT_FILES)
    if name == DEFAULT or not config.exists() or (Path(name) / "config.json").exists():
        return None
    if not weights.exists():
        raise WsbertError(f"The adapter {name} is incomplete: it has no {weights.name}.")
    try:
        base = str(json.loads(config.read_bytes())["base_model_name_or_path"])
        locate_model(base)
    except (ValueError, KeyError, TypeError, WsbertError) as error:
        raise WsbertError(f"base_model_name_or_path in {config} must name the adapter's model. {error}") from error
    return base


def whole_model_folder(name: str) -> Path | None:
    """The folder with the model's `config.json`. None for the built-in kind, which is an adapter on an encoder."""
    return None if _adapter_folder(name) else locate_model(_peft_base(name) or name)


def training_record(name: str) -> dict[str, Any]:
    """What training wrote about a model; empty for one trained by other means."""
    if _peft_base(name):
        return {}
    path = (_adapter_folder(name) or locate_model(name)) / TRAINING
    return read_json(path, 1, "is damaged. Train the model again.") if path.exists() else {}


def labels_of(name: str) -> tuple[str, ...]:
    """A model's labels, without loading its weights."""
    if _adapter_folder(name):
        return LABELS
    config = json.loads((locate_model(_peft_base(name) or name) / "config.json").read_bytes())
    return label_scheme(config["id2label"][number] for number in sorted(config["id2label"], key=int))


def identify(name: str) -> str:
    """A hash of everything that decides a model's scores."""
    if base := _peft_base(name):
        adapter = content_hash(Path(name) / file for file in PEFT_FILES)
        return hashlib.sha256(f"{adapter} {model_hash(locate_model(base))}".encode()).hexdigest()
    folder = _adapter_folder(name)
    return content_hash([folder / ADAPTER, folder / TRAINING]) if folder else model_hash(locate_model(name))


def adapter_weights(name: str) -> "dict[str, Tensor]":
    """The trained weights of a built-in model, or of one from `wsbert reproduce`."""
    from safetensors.torch import load_file

    return load_file((_adapter_folder(name) or Path(name)) / ADAPTER)


def load(name: str) -> "tuple[WSBertModel, WSBertProcessor]":
    """A built-in model by its name, and any other from its folder or repository."""
    from wsbert.hub.saving import load_model, with_peft_adapter

    if base := _peft_base(name):
        model, processor = load_model(base)
        return with_peft_adapter(model, Path(name)), processor
    return _load_adapter(name) if _adapter_folder(name) else load_model(name)


def _load_adapter(name: str) -> "tuple[WSBertModel, WSBertProcessor]":
    from wsbert.stance.training.frozen import freeze
    from wsbert.stance.training.lora import merge_lora

    weights, settings = adapter_weights(name), training_record(name)["settings"]
    recipe = Recipe(**{key: settings[key] for key in (*ARCHITECTURE, "trained_layers", "lora_rank") if key in settings})
    model, processor = recipe_model(recipe, relevance="relevance.weight" in weights)
    freeze(model, recipe)
    trained = {key for key, weight in model.named_parameters() if weight.requires_grad}
    if unmatched := trained ^ weights.keys():
        raise WsbertError(f"The adapter {name} does not fit its encoder: only one of them has {min(unmatched)}.")
    model.load_state_dict(model.state_dict() | weights)
    merge_lora(model)
    return model.requires_grad_(True).eval(), processor
