"""What `auto` stands for: the quickest backend on this machine that leaves a model's results as they are."""

import json
from collections.abc import Mapping
from typing import Any

from wsbert.runtime.kinds import is_written_directly
from wsbert.runtime.ranking import cpu_ranking, on_gpu
from wsbert.stance import loading
from wsbert.stance.training.recipes import MULTILINGUAL_DEBERTA, NLI_DEBERTA

#: int8 has been shown to keep the rules in docs/speed.md for Query on these encoders, by their layers, width and words.
INT8_ENCODERS = {NLI_DEBERTA: (12, 768, 128_100), MULTILINGUAL_DEBERTA: (12, 768, 251_000)}
ADDED_TOKENS = 10_000  # a few may have been added to a vocabulary


def _has_shape(encoder: Mapping[str, Any], layers: int, width: int, words: int) -> bool:
    shape = tuple(encoder.get(key) for key in ("model_type", "num_hidden_layers", "hidden_size"))
    return shape == ("deberta-v2", layers, width) and 0 <= encoder["vocab_size"] - words < ADDED_TOKENS


def _cpu_backends(name: str) -> set[str]:
    """The backends that may run the model by default. An encoder that would have to be traced stays in PyTorch."""
    folder = loading.whole_model_folder(name)
    if folder is None:
        is_checked = loading.training_record(name)["settings"]["encoder"] in INT8_ENCODERS
        return {"fp32", "onnx", "int8"} if is_checked else {"fp32", "onnx"}
    config = json.loads((folder / "config.json").read_bytes())
    encoder = config.get("encoder_config") or {}
    if not all(map(is_written_directly, (encoder, config.get("knowledge_config") or encoder))):
        return {"fp32"}
    is_checked = config.get("variant") == "query" and any(_has_shape(encoder, *each) for each in INT8_ENCODERS.values())
    return {"fp32", "onnx", "int8"} if is_checked else {"fp32", "onnx"}


def automatic_backend(name: str, device: str | None) -> str:
    """The backend that `auto` means for this model and device."""
    if on_gpu(device):
        return "fp16"
    allowed = _cpu_backends(name) if device in (None, "cpu") else {"fp32"}
    return "fp32" if allowed == {"fp32"} else next(backend for backend in cpu_ranking() if backend in allowed)
