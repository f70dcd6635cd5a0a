"""An event mapper as a Hub folder, which transformers loads without wsbert."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError, safe_open

from modeling_wsbert.event_ensemble_wsbert import Ensemble
from wsbert import __version__
from wsbert.errors import WsbertError, first_line
from wsbert.evaluation.class_names import NO_CLASS
from wsbert.events.backends import Networks, open_backend
from wsbert.events.catalogue import Catalogue
from wsbert.events.encoders import ENTAILMENT, SETS
from wsbert.events.methods import method_named
from wsbert.events.methods.base import Options
from wsbert.events.methods.default import Mapping
from wsbert.events.revisions import REVISIONS
from wsbert.hub.cards import read_record
from wsbert.hub.locating import EVENTS, EVENTS_MARKER, locate_model, model_files, model_hash
from wsbert.hub.records import write_record
from wsbert.runtime.ranking import IN_ONNX_RUNTIME
from wsbert.storage import staged
from wsbert.training_rows import TrainingRows

if TYPE_CHECKING:
    from modeling_wsbert.event_networks_wsbert import Readers

STORED_ENSEMBLE = "stored_ensemble"


@dataclass(frozen=True)
class Package:
    """What a folder holds: the method, a record of each time that it was trained, and the rows of those."""

    method: Mapping
    trainings: list[dict[str, Any]]
    training_rows: TrainingRows

    def save(self, folder: Path, overwrite: bool) -> None:
        """Write weights, code and card in `folder`. `overwrite` allows replacing an earlier mapper there."""
        from transformers import ByT5Tokenizer

        from modeling_wsbert.modeling_events_wsbert import WSBertEventsModel
        from wsbert.hub.saving import quietly

        method, backend = self.method, self.method.backend
        readers: Any = (
            backend.networks.load(Options(device="cpu")) if backend.name in IN_ONNX_RUNTIME else backend.reader
        )
        model = WSBertEventsModel.from_parts(
            method.ensemble,
            readers,
            _labels(method.catalogue),
            method=method.name,
            catalogue=method.catalogue.as_json(),
        )
        with staged(folder, overwrite, marker=EVENTS_MARKER, written=model_files) as draft:
            with quietly(f"save the model in {folder}"):
                model.save_pretrained(draft)
                ByT5Tokenizer(extra_ids=0, split_special_tokens=True).save_pretrained(draft)
            self.training_rows.save(draft)
            write_record(draft, self._record())

    @classmethod
    def load(cls, name: str, options: Options) -> "Package":
        """Read the folder or Hub repository `name`, with this package's code and never its own."""
        folder = locate_model(name, EVENTS)
        try:
            config = json.loads((folder / "config.json").read_bytes())
            kind: Any = method_named(config["method"])
            catalogue, ensemble = Catalogue.from_json(config["catalogue"]), _stored_ensemble(folder)
            digest = model_hash(folder)
            encoders = [f"{digest} {number}" for number in range(len(config["encoders"]))]
            networks = Networks(encoders, digest if config["entailer"] else None, partial(_readers, name, folder))
        except (SafetensorError, ValueError, KeyError, TypeError) as error:
            raise WsbertError(f"Can't load the model {name}: {first_line(error)}") from error
        method = kind(catalogue, options, (ensemble, open_backend(networks, options)))
        return cls(method, read_record(folder).get("trainings", []), TrainingRows.of_model(str(folder)))

    def _record(self) -> dict[str, Any]:
        names = [*SETS[self.method.name], *([ENTAILMENT] if self.method.backend.networks.entailer else [])]
        return {
            "format": 1,
            "architecture": "events",
            "method": self.method.name,
            "labels": _labels(self.method.catalogue),
            "base_models": [{"name": name, "revision": REVISIONS[name]} for name in names],
            "trainings": self.trainings,
            "versions": {"wsbert": __version__, **{name: version(name) for name in ("torch", "transformers")}},
        }


def _stored_ensemble(folder: Path) -> Ensemble:
    for path in folder.glob("model*.safetensors"):
        with safe_open(path, "numpy") as file:
            if STORED_ENSEMBLE in file.keys():  # noqa: SIM118
                return Ensemble.from_bytes(file.get_tensor(STORED_ENSEMBLE).tobytes())
    raise ValueError(f"its weights lack {STORED_ENSEMBLE}.")


def _readers(name: str, folder: Path, options: Options) -> "Readers":
    """The networks of the model `name`, which is in `folder`, in PyTorch."""
    import torch

    from modeling_wsbert.modeling_events_wsbert import WSBertEventsModel
    from wsbert.devices import pick_device
    from wsbert.hub.saving import quietly

    with quietly(f"load the model {name}"):
        model, report = WSBertEventsModel.from_pretrained(
            folder, dtype=getattr(torch, options.dtype), use_safetensors=True, output_loading_info=True
        )
        if report["missing_keys"]:
            raise ValueError(f"its weights lack {min(report['missing_keys'])}.")
        return model.to(pick_device(options.device)).eval().readers


def _labels(catalogue: Catalogue) -> list[str]:
    """The model's labels: each class's, with its id if another has the same, and then that of no class."""
    counts = Counter([NO_CLASS, *(item.label for item in catalogue.classes)])
    labels = [item.label if counts[item.label] == 1 else f"{item.label} ({item.id})" for item in catalogue.classes]
    return [*labels, NO_CLASS]
