"""Running part of a BERT, RoBERTa or DeBERTa encoder, so that frozen layers can be computed once."""

from typing import Any

import torch
from torch import Tensor

ABSOLUTE = ("bert", "roberta", "xlm-roberta", "camembert")
RELATIVE = ("deberta", "deberta-v2")


def first_position(config: Any) -> int:
    """The position id of the first token. RoBERTa counts from after its padding id."""
    return 0 if config.model_type in ("bert", *RELATIVE) else config.pad_token_id + 1


def max_tokens(config: Any) -> int:
    """The longest input that an encoder takes."""
    if config.model_type not in ABSOLUTE + RELATIVE:
        raise ValueError(f"WS-BERT takes a BERT, RoBERTa or DeBERTa encoder, not {config.model_type}.")
    return min(512, config.max_position_embeddings - first_position(config))


def embed(encoder: Any, ids: Tensor, mask: Tensor, types: Tensor | None = None, after: Tensor | int = 0) -> Tensor:
    """Embed tokens that are padded on either side, and that come `after` so many others."""
    positions = (mask.cumsum(-1) - 1).clamp(min=0) + after + first_position(encoder.config)
    if types is None or encoder.config.type_vocab_size < 2:
        types = torch.zeros_like(ids)
    return encoder.embeddings(input_ids=ids, token_type_ids=types, position_ids=positions)


def run_layers(encoder: Any, hidden: Tensor, mask: Tensor, start: int = 0, stop: int | None = None) -> Tensor:
    """Run the encoder's own layers from `start` up to `stop`."""
    stack = encoder.encoder
    if encoder.config.model_type in ABSOLUTE:
        bias = (1 - mask[:, None, None, :]).to(hidden.dtype) * -1e4
        for layer in stack.layer[start:stop]:
            hidden = layer(hidden, bias)
        return hidden
    square, positions, table = stack.get_attention_mask(mask), stack.get_rel_pos(hidden), stack.get_rel_embedding()
    for n, layer in enumerate(stack.layer[start:stop], start):
        before, hidden = hidden, layer(hidden, square, relative_pos=positions, rel_embeddings=table)[0]
        if n == 0 and getattr(stack, "conv", None) is not None:
            hidden = stack.conv(before, hidden, mask)
    return hidden


def pooled(encoder: Any, hidden: Tensor) -> Tensor:
    """The pooled output of the first token. DeBERTa has no pooler, and gives the token itself."""
    pooler = getattr(encoder, "pooler", None)
    return hidden[:, 0] if pooler is None else pooler(hidden)
