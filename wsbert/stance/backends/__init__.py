"""Opening a model on a backend."""

import logging

from modeling_wsbert.scoring_wsbert import Scorer
from wsbert.cache import ReadOnlyCacheError
from wsbert.errors import WsbertError
from wsbert.runtime.ranking import IN_ONNX_RUNTIME, on_gpu
from wsbert.stance import loading
from wsbert.stance.backends.choosing import automatic_backend

BACKENDS = ("auto", "int8", "onnx", "fp32", "bf16", "fp16")

logger = logging.getLogger(__name__)


def _torch_scorer(name: str, backend: str, device: str | None) -> Scorer:
    import torch

    from modeling_wsbert.inference_wsbert import TorchScorer
    from wsbert.devices import pick_device

    place = pick_device(device)
    model, processor = loading.load(name)
    return TorchScorer(model.to(place), processor, {"bf16": torch.bfloat16, "fp16": torch.half}.get(backend))


def suits(backend: str, device: str | None) -> bool:
    """Whether `backend` runs at a useful speed on `device`, so that a run which began with it can go on."""
    if backend in IN_ONNX_RUNTIME:
        return device in (None, "cpu")
    return backend == "fp32" or (backend in ("bf16", "fp16") and on_gpu(device))


def open_scorer(name: str, backend: str, device: str | None) -> tuple[Scorer, dict[str, str]]:
    """A scorer for the model, and what identifies its scores."""
    if backend not in BACKENDS:
        raise WsbertError(f"There is no backend {backend}. Choose from {', '.join(BACKENDS)}.")
    if backend in IN_ONNX_RUNTIME and not suits(backend, device):
        raise WsbertError(f"The {backend} backend runs on the CPU, not on {device}. Choose another backend or device.")
    digest = loading.identify(name)
    chosen = automatic_backend(name, device) if backend == "auto" else backend
    identity = {"model": name, "model_hash": digest, "backend": chosen}
    if chosen not in IN_ONNX_RUNTIME:
        return _torch_scorer(name, chosen, device), identity
    from wsbert.stance.backends.converted import converted_scorer

    try:
        return converted_scorer(name, digest, int8=chosen == "int8"), identity
    except ReadOnlyCacheError as error:
        if backend != "auto":
            raise
        logger.warning("%s Until then the model runs on the slower fp32 backend.", error)
        return open_scorer(name, "fp32", device)
