"""The PyTorch side of `event_encoders_wsbert`: a module for each runner."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from .event_encoders_wsbert import ALL, Entailer, Runner, SentenceEncoder, plain_tokenizer

REACH = 128  # DeBERTa-v3 has a position of its own for each distance up to this, and no row has tokens farther apart.


class Reading(NamedTuple):
    """A transformers model, its `tokenizers.Tokenizer`, and what it was trained to find before a text."""

    model: Any
    tokenizer: Any
    prefix: str = ""


class Readers:
    """A mapper's sentence encoders and its entailment model, if it has one, run by PyTorch."""

    def __init__(self, encoders: Sequence[Reading], entailer: Reading | None = None) -> None:
        self.encoders = encoders
        self.entailer = entailer

    def pooled(self, texts: Sequence[str], encoders: slice = ALL) -> list[np.ndarray]:
        """For each of these encoders, a vector for each text."""
        return [encode(texts) for encode in self._encoders[encoders]]

    def entailment(self, headlines: Sequence[str], topics: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each headline, the log odds that it is about each of its topics."""
        return self._entailer(headlines, topics)

    @cached_property
    def _encoders(self) -> list[SentenceEncoder]:
        return [
            SentenceEncoder(
                plain_tokenizer(tokenizer), torch_runner(MeanPooled(model)), model.config.pad_token_id, prefix
            )
            for model, tokenizer, prefix in self.encoders
        ]

    @cached_property
    def _entailer(self) -> Entailer:
        assert self.entailer is not None
        return Entailer(plain_tokenizer(self.entailer.tokenizer), torch_runner(PackedEntailment(self.entailer.model)))


def torch_runner(network: nn.Module) -> Runner:
    """Run `network` on arrays, on whichever device it is."""

    @torch.inference_mode()
    def run(inputs: dict[str, np.ndarray]) -> np.ndarray:
        device = next(network.parameters()).device
        tensors = {name: torch.from_numpy(array).to(device) for name, array in inputs.items()}
        return network(**tensors).float().cpu().numpy()

    return run


class MeanPooled(nn.Module):
    """The mean of an encoder's token vectors."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state.float()
        mask = attention_mask[..., None]
        return (states * mask).sum(1) / mask.sum(1)


class PackedEntailment(nn.Module):
    """A DeBERTa-v3 entailment classifier, run on the rows that `Entailer` packs.

    The headline attends to itself alone. Each topic attends to itself and to the headline.
    """

    def __init__(self, classifier: Any) -> None:
        super().__init__()
        self.classifier = classifier
        self._projected: dict[tuple, list[tuple[Tensor, Tensor]]] = {}

    def forward(self, input_ids: Tensor, positions: Tensor, segments: Tensor, starts: Tensor) -> Tensor:
        deberta = self.classifier.deberta
        hidden = deberta.embeddings(input_ids=input_ids)
        same_segment = segments[:, :, None] == segments[:, None, :]
        is_headline = (segments == 0) & (positions > 0)  # A topic has a [CLS] of its own.
        visible = same_segment | is_headline[:, None, :]
        bias = (~visible[:, None] * -1e4).to(hidden.dtype)
        reach = positions.max()
        distances = (positions[:, :, None] - positions[:, None, :] + reach)[:, None]
        for layer, tables in zip(deberta.encoder.layer, self._position_tables(hidden), strict=True):
            within_reach = [table[:, REACH - reach : REACH + reach + 1] for table in tables]
            context = _attend(layer.attention.self, hidden, bias, distances, *within_reach)
            attended = layer.attention.output(context, hidden)
            hidden = layer.output(layer.intermediate(attended), attended)
        firsts = hidden.take_along_dim(starts[..., None], 1).flatten(0, 1)
        logits = self.classifier.classifier(self.classifier.pooler(firsts[:, None])).float()
        return (logits[:, 0] - logits[:, 1]).view_as(starts)

    def _position_tables(self, hidden: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Each layer's keys and queries for the distances from -REACH to REACH. They depend on the weights alone."""
        place = (hidden.device, hidden.dtype)
        if place not in self._projected:
            encoder = self.classifier.deberta.encoder
            table = encoder.get_rel_embedding()
            middle = len(table) // 2
            table = table[middle - REACH : middle + REACH + 1]
            self._projected[place] = [
                (_heads(attention, attention.key_proj(table)), _heads(attention, attention.query_proj(table)))
                for attention in (layer.attention.self for layer in encoder.layer)
            ]
        return self._projected[place]


def _heads(attention: Any, states: Tensor) -> Tensor:
    return states.unflatten(-1, (attention.num_attention_heads, -1)).transpose(-3, -2)


def _attend(
    attention: Any, hidden: Tensor, bias: Tensor, distances: Tensor, position_keys: Tensor, position_queries: Tensor
) -> Tensor:
    """DeBERTa's attention, where `distances` picks each pair of tokens' row of the two position tables."""
    queries = _heads(attention, attention.query_proj(hidden))
    keys = _heads(attention, attention.key_proj(hidden))
    values = _heads(attention, attention.value_proj(hidden))
    distances = distances.expand(-1, queries.shape[1], -1, -1)
    to_position = (queries @ position_keys.mT).gather(3, distances)
    from_position = (keys @ position_queries.mT).gather(3, distances.mT).mT
    scores = (queries @ keys.mT + to_position + from_position) / math.sqrt(3 * queries.shape[-1])
    return ((scores + bias).softmax(-1) @ values).transpose(1, 2).flatten(2)
