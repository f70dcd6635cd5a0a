"""Loads the public models that methods use, and feeds them batches."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AutoTokenizer
from transformers.utils import logging

from modeling_wsbert.encoding_wsbert import Window, cut_batches, pad
from wsbert.devices import pick_device
from wsbert.errors import WsbertError, first_line
from wsbert.events.methods.base import Options
from wsbert.events.revisions import REVISIONS

BATCH_TOKENS = 1024


def fetch(auto_class: Any, name: str, **settings: Any) -> Any:
    """Call `from_pretrained`, at the pinned revision if the model is one of ours."""
    try:
        return auto_class.from_pretrained(name, revision=REVISIONS.get(name), **settings)
    except (OSError, ValueError) as error:
        raise WsbertError(
            f"Cannot load the model {name}: {first_line(error)} Check its name; its first use needs the network."
        ) from error


def load(auto_class: Any, name: str, options: Options) -> tuple[Any, Any]:
    """A model, ready to predict, and its tokenizer."""
    device, shown = pick_device(options.device), logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        model = fetch(auto_class, name, dtype=getattr(torch, options.dtype))
    finally:
        if shown:
            logging.enable_progress_bar()
    return model.to(device).eval(), fetch(AutoTokenizer, name)


def batches(
    rows: Sequence[Sequence[int]], pad_id: int, device: Any, left: bool = False
) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
    """Group ids by length. Yields each batch's row numbers and its model inputs, padded on the right or `left`."""
    windows = [[Window(tuple(ids))] for ids in rows]
    for numbers in cut_batches(windows, BATCH_TOKENS):
        chosen = [windows[number][0].text for number in numbers]
        inputs = pad(chosen, pad_id, max(map(len, chosen)), left=left)
        yield numbers, {name: torch.tensor(values, device=device) for name, values in inputs.items()}
