"""The event mapper's networks as ONNX graphs. They follow `MeanPooled` and `PackedEntailment` step by step."""

import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch

from modeling_wsbert import event_networks_wsbert as in_torch
from modeling_wsbert.event_encoders_wsbert import MAX_TOKENS, PADDING
from wsbert.runtime.encoder import EncoderGraph, Reading, linear
from wsbert.runtime.folders import FACTS, TOKENIZER
from wsbert.runtime.graph import WEIGHTS, Graph, Value, WeightFile
from wsbert.runtime.kinds import ACTIVATIONS
from wsbert.runtime.sequences import Sequences, mean_state, packed

AXES = ["rows", "tokens"]


def write_network(network: in_torch.Reading, folder: Path, backends: list[str]) -> None:
    """Write a sentence encoder or an entailment classifier with its tokenizer, as a graph for each of `backends`."""
    make = _entailment if hasattr(network.model, "classifier") else _mean_pooled
    with (folder / WEIGHTS).open("wb") as file, torch.no_grad():
        weights = WeightFile(file)
        for backend in backends:
            (folder / f"{backend}.onnx").write_bytes(make(Graph(weights), network.model, backend == "int8"))
    network.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    (folder / FACTS).write_text(json.dumps({"pad_id": network.model.config.pad_token_id, "prefix": network.prefix}))


def _mean_pooled(graph: Graph, model: Any, int8: bool) -> bytes:
    ids, mask = graph.input("input_ids", AXES), graph.input("attention_mask", AXES)
    is_mpnet = model.config.model_type == "mpnet"
    encoder = EncoderGraph(graph, _as_roberta(model) if is_mpnet else model, int8)
    whole = packed(graph, mask)
    reading = Reading(whole, whole, _distance_bias(graph, model, whole.positions) if is_mpnet else None)
    hidden = encoder.embed(ids, mask)
    for n in range(len(encoder.layers)):
        hidden = encoder.layer(n, hidden, encoder.keys_and_values(n, hidden), [reading])
    return graph.serialized({"vectors": (mean_state(graph, hidden, whole), ["rows", model.config.hidden_size])})


def _as_roberta(mpnet: Any) -> Any:
    """An MPNet's parts under RoBERTa's names. The two differ in those, and in `_distance_bias`."""
    layers = []
    for layer in mpnet.encoder.layer:
        own = layer.attention.attn
        heads = SimpleNamespace(query=own.q, key=own.k, value=own.v, attention_head_size=own.attention_head_size)
        output = SimpleNamespace(dense=own.o, LayerNorm=layer.attention.LayerNorm)
        attention = SimpleNamespace(self=heads, output=output)
        layers.append(SimpleNamespace(attention=attention, intermediate=layer.intermediate, output=layer.output))
    parts = dict(mpnet.embeddings.named_children())
    embeddings = SimpleNamespace(**parts, token_type_embeddings=None, padding_idx=mpnet.embeddings.padding_idx)
    return SimpleNamespace(config=mpnet.config, embeddings=embeddings, encoder=SimpleNamespace(layer=layers))


def _distance_bias(graph: Graph, mpnet: Any, positions: Value) -> Value:
    """What MPNet adds to each head's scores for the distance between two tokens."""
    op = graph.op
    buckets = mpnet.encoder.relative_position_bucket(torch.arange(-MAX_TOKENS, MAX_TOKENS))
    by_head = mpnet.encoder.relative_attention_bias(buckets).T.numpy()
    distances = op("Sub", positions, op("Unsqueeze", positions, [1]))
    return op("Gather", by_head[:, None], op("Add", distances, MAX_TOKENS), axis=2)


def _entailment(graph: Graph, classifier: Any, int8: bool) -> bytes:
    op = graph.op
    ids, positions, segments = (graph.input(name, AXES) for name in ("input_ids", "positions", "segments"))
    starts = graph.input("starts", ["rows", "topics"])
    encoder = EncoderGraph(graph, classifier.deberta, int8)
    mask = op("CastLike", op("Greater", segments, PADDING), ids)
    whole = packed(graph, mask)._replace(positions=positions)
    is_headline = op("And", op("Equal", segments, 0), op("Greater", positions, 0))

    def bias(readers_segments: Value) -> Value:
        same_segment = op("Equal", op("Unsqueeze", readers_segments, [2]), op("Unsqueeze", segments, [1]))
        return op("Where", op("Or", same_segment, op("Unsqueeze", is_headline, [1])), 0.0, -1e4)

    def at_starts(values: Value) -> Value:
        return op("GatherElements", values, starts, axis=1)

    hidden, last = encoder.embed(ids, mask), len(encoder.layers) - 1
    for n in range(last):
        hidden = encoder.layer(n, hidden, encoder.keys_and_values(n, hidden), [Reading(whole, whole, bias(segments))])
    firsts = Sequences(at_starts(whole.rows), op("CastLike", op("Greater", starts, 0), ids), at_starts(positions))
    reading = Reading(firsts, whole, bias(at_starts(segments)))
    hidden, firsts = encoder.last_layer(hidden, encoder.keys_and_values(last, hidden), reading)
    activation, attributes = ACTIVATIONS[classifier.config.pooler_hidden_act]
    pooled = op(activation, linear(graph, hidden, classifier.pooler.dense), **attributes)
    logits = linear(graph, pooled, classifier.classifier)
    odds = op("Sub", op("Gather", logits, 0, axis=1), op("Gather", logits, 1, axis=1))
    return graph.serialized({"odds": (op("Gather", odds, firsts.rows), ["rows", "topics"])})
