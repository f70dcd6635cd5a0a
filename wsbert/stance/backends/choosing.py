"""What `auto` stands for: the quickest backend on this machine that leaves a model's results as they are."""

import json

from wsbert.runtime.kinds import is_written_directly
from wsbert.runtime.ranking import cpu_ranking, on_gpu
from wsbert.stance import loading
from wsbert.stance.training.recipes import NLI_DEBERTA

#: int8 has been shown to keep the rules in docs/speed.md for Query on the built-in model's encoder, which is this.
INT8_ENCODER = {"model_type": "deberta-v2", "num_hidden_layers": 12, "hidden_size": 768, "vocab_size": 128100}


def _cpu_backends(name: str) -> set[str]:
    """The backends that may run the model by default. An encoder that would have to be traced stays in PyTorch."""
    folder = loading.whole_model_folder(name)
    if folder is None:
        is_built_in = loading.training_record(name)["settings"]["encoder"] == NLI_DEBERTA
        return {"fp32", "onnx", "int8"} if is_built_in else {"fp32", "onnx"}
    config = json.loads((folder / "config.json").read_bytes())
    encoder = config.get("encoder_config") or {}
    if not all(map(is_written_directly, (encoder, config.get("knowledge_config") or encoder))):
        return {"fp32"}
    # A few tokens may have been added to the vocabulary.
    same_words = 0 <= encoder.get("vocab_size", 0) - INT8_ENCODER["vocab_size"] < 10_000
    same_shape = all(encoder.get(key) == value for key, value in INT8_ENCODER.items() if key != "vocab_size")
    is_built_in = config.get("variant") == "query" and same_words and same_shape
    return {"fp32", "onnx", "int8"} if is_built_in else {"fp32", "onnx"}


def automatic_backend(name: str, device: str | None) -> str:
    """The backend that `auto` means for this model and device."""
    if on_gpu(device):
        return "fp16"
    allowed = _cpu_backends(name) if device in (None, "cpu") else {"fp32"}
    return "fp32" if allowed == {"fp32"} else next(backend for backend in cpu_ranking() if backend in allowed)
