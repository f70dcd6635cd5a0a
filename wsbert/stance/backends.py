"""Choosing how a model is run."""

from modeling_wsbert.scoring_wsbert import Scorer
from wsbert.errors import WsbertError
from wsbert.stance import builtin

BACKENDS = ("auto", "fp32", "bf16", "fp16", "int8")


def open_scorer(name: str, backend: str, device: str | None) -> tuple[Scorer, dict[str, str]]:
    """A scorer for the model, and what identifies its scores."""
    if backend not in BACKENDS:
        raise WsbertError(f"There is no backend {backend}. Choose from {', '.join(BACKENDS)}.")
    _, digest = builtin.identify(name)
    from modeling_wsbert.inference_wsbert import TorchScorer
    from wsbert.stance.devices import pick_device

    model, processor = builtin.load(name)
    return TorchScorer(model.to(pick_device(device)), processor), {
        "model": name,
        "model_hash": digest,
        "backend": "fp32",
    }
