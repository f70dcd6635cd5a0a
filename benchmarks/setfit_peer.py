"""SetFit, the usual way to learn from a few labelled texts. It needs `pip install setfit`."""

import tempfile
from collections.abc import Sequence

import torch

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def setfit_classes(texts: Sequence[str], classes: Sequence[int], tested: Sequence[str]) -> list[int]:
    """The class of each of `tested`, by SetFit at its default settings, trained in bf16 on `texts` and `classes`."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    table = Dataset.from_dict({"text": texts, "label": classes})
    model = SetFitModel.from_pretrained(ENCODER)
    with tempfile.TemporaryDirectory() as scratch, torch.autocast("cpu", cache_enabled=False):
        Trainer(model, TrainingArguments(scratch, save_strategy="no", report_to="none"), train_dataset=table).train()
        return model.predict(list(tested)).tolist()
