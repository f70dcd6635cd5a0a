"""The layers of a BERT, RoBERTa or DeBERTa-v3 encoder as nodes of a graph, written straight from its weights.

Only attention sees padding. Every other step works on the matrix of real tokens that `sequences.py` describes.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from onnx import TensorProto

from modeling_wsbert.attention_wsbert import REACH, projections, relative_positions
from modeling_wsbert.encoders_wsbert import first_position
from wsbert.runtime.graph import Graph, Value
from wsbert.runtime.int8 import int8_product
from wsbert.runtime.kinds import ACTIVATIONS
from wsbert.runtime.sequences import Sequences, packed, real_places, without_padding


class Reading(NamedTuple):
    """Which tokens attend to which."""

    readers: Sequences
    read: Sequences  # one for each of `readers`
    bias: Value | None = None  # added to the scores, whose axes are heads, sequences, readers and read


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()


def linear(graph: Graph, states: Value, layer: Any, int8: bool = False) -> Value:
    """What the `nn.Linear` makes of a matrix."""
    biases = [] if layer.bias is None else [_array(layer.bias)]
    if not int8:
        return graph.op("Gemm", states, _array(layer.weight), *biases, transB=1)
    return graph.op("Add", int8_product(graph, states, _array(layer.weight).T), *biases)


class EncoderGraph:
    """Adds an encoder's steps to a graph.

    Args:
        graph: The graph to add to.
        encoder: A transformers model of which `is_written_directly` holds.
        int8: Whether the layers' matrix products are rounded.
    """

    def __init__(self, graph: Graph, encoder: Any, int8: bool) -> None:
        self.graph, self.encoder, self.int8 = graph, encoder, int8
        self.layers = encoder.encoder.layer
        self.heads = encoder.config.num_attention_heads
        self.head_size = self.layers[0].attention.self.attention_head_size
        with torch.no_grad():
            self.positions = relative_positions(encoder, range(len(self.layers)))
        self._tables: dict[Any, Value] = {}

    def embed(self, ids: Value, mask: Value, types: Value | int = 0, after: Value | int = 0) -> Value:
        """The embeddings of the tokens that are not padding, in sequences that come `after` so many other tokens."""
        graph, op, parts = self.graph, self.graph.op, self.encoder.embeddings
        hidden = self._look_up(parts.word_embeddings, without_padding(graph, ids, mask))
        if parts.token_type_embeddings is not None:
            types = op("Expand", types if parts.token_type_embeddings.num_embeddings > 1 else 0, op("Shape", mask))
            hidden = op("Add", hidden, self._look_up(parts.token_type_embeddings, without_padding(graph, types, mask)))
        if parts.position_embeddings is not None:
            places = op("Add", op("Add", op("CumSum", mask, 1), after), first_position(self.encoder) - 1)
            hidden = op("Add", hidden, self._look_up(parts.position_embeddings, without_padding(graph, places, mask)))
        if getattr(parts, "embed_proj", None) is not None:
            hidden = linear(graph, hidden, parts.embed_proj)
        return self._normalize(hidden, parts.LayerNorm)

    def keys_and_values(self, n: int, hidden: Value) -> list[Value]:
        """What other tokens see of `hidden` in layer `n`. The axes of each are heads, rows and a head's size."""
        return [self._by_head(hidden, projection) for projection in projections(self.layers[n])[1:]]

    def layer(self, n: int, hidden: Value, memory: Sequence[Value], readings: Sequence[Reading]) -> Value:
        """What layer `n` makes of `hidden`.

        Args:
            n: The layer's number.
            hidden: The states of the readers' tokens, those of one reading after those of another.
            memory: The keys and values in which what is read has its rows.
            readings: Which tokens attend to which.
        """
        graph, op, layer = self.graph, self.graph.op, self.layers[n]
        queries = self._by_head(hidden, projections(layer)[0])
        contexts = [self._attend(n, queries, memory, reading) for reading in readings]
        context = op("Concat", *contexts, axis=0) if contexts[1:] else contexts[0]
        attended = self._add_to(hidden, context, layer.attention.output)
        activation, attributes = ACTIVATIONS[self.encoder.config.hidden_act]
        middle = op(activation, linear(graph, attended, layer.intermediate.dense, self.int8), **attributes)
        return self._add_to(attended, middle, layer.output)

    def last_layer(self, hidden: Value, memory: Sequence[Value], reading: Reading) -> tuple[Value, Sequences]:
        """The last layer, for the readers alone, which are some of `hidden`. Returns their states and their rows."""
        wanted = reading.readers
        states = self.graph.op("Gather", hidden, without_padding(self.graph, wanted.rows, wanted.mask))
        readers = packed(self.graph, wanted.mask)._replace(positions=wanted.positions)
        return self.layer(len(self.layers) - 1, states, memory, [reading._replace(readers=readers)]), readers

    def pooled(self, ids: Value, mask: Value, types: Value | int = 0) -> Value:
        """One vector for each sequence, which is padded on the right: the pooler's, or else the first token's."""
        op, last = self.graph.op, len(self.layers) - 1
        hidden, whole = self.embed(ids, mask, types), packed(self.graph, mask)
        for n in range(last):
            hidden = self.layer(n, hidden, self.keys_and_values(n, hidden), [Reading(whole, whole)])
        first = Sequences(*(op("Gather", each, [0], axis=-1) for each in whole))
        hidden, _ = self.last_layer(hidden, self.keys_and_values(last, hidden), Reading(first, whole))
        pooler = getattr(self.encoder, "pooler", None)
        return hidden if pooler is None else op("Tanh", linear(self.graph, hidden, pooler.dense))

    def _look_up(self, table: Any, numbers: Value) -> Value:
        if table not in self._tables:  # The table of words is large enough for a second hash to show.
            self._tables[table] = self.graph.constant(_array(table.weight))
        return self.graph.op("Gather", self._tables[table], numbers)

    def _normalize(self, hidden: Value, norm: Any) -> Value:
        return self.graph.op("LayerNormalization", hidden, _array(norm.weight), _array(norm.bias), epsilon=norm.eps)

    def _add_to(self, hidden: Value, states: Value, output: Any) -> Value:
        change = linear(self.graph, states, output.dense, self.int8)
        return self._normalize(self.graph.op("Add", change, hidden), output.LayerNorm)

    def _by_head(self, hidden: Value, projection: Any) -> Value:
        op = self.graph.op
        projected = linear(self.graph, hidden, projection, self.int8)
        return op("Transpose", op("Reshape", projected, [-1, self.heads, self.head_size]), perm=[1, 0, 2])

    def _attend(self, n: int, queries: Value, memory: Sequence[Value], reading: Reading) -> Value:
        op = self.graph.op
        scale = (self.head_size * (3 if self.positions else 1)) ** -0.5
        queries = op("Mul", op("Gather", queries, reading.readers.rows, axis=1), scale)
        keys, values = (op("Gather", each, reading.read.rows, axis=1) for each in memory)
        scores = op("MatMul", queries, op("Transpose", keys, perm=[0, 1, 3, 2]))
        if self.positions:
            scores = op("Add", scores, self._position_scores(n, queries, keys, scale, reading))
        bias = op("Unsqueeze", op("Mul", op("CastLike", op("Sub", 1, reading.read.mask), 0.0), -1e4), [0, 2])
        if reading.bias:
            bias = op("Add", bias, reading.bias)
        context = op("MatMul", op("Softmax", op("Add", scores, bias)), values)
        by_place = op("Reshape", op("Transpose", context, perm=[1, 2, 0, 3]), [-1, self.heads * self.head_size])
        return op("Gather", by_place, real_places(self.graph, reading.readers.mask))

    def _position_scores(self, n: int, queries: Value, keys: Value, scale: float, reading: Reading) -> Value:
        """DeBERTa's scores of content against position, both ways. Each side meets only the buckets that occur."""
        graph, op, positions = self.graph, self.graph.op, self.positions[n]
        of_readers = op("Unsqueeze", reading.readers.positions, [-1])
        distances = op("Sub", of_readers, op("Unsqueeze", reading.read.positions, [-2]))
        buckets = op("Gather", _array(positions.buckets), op("Add", distances, REACH))
        start = op("Reshape", op("ReduceMin", buckets), [1])
        stop = op("Reshape", op("Add", op("ReduceMax", buckets), 1), [1])

        def against(states: Value, table: torch.Tensor) -> Value:
            return op("MatMul", states, op("Slice", _array(table.transpose(1, 2)[:, None]), start, stop, [3]))

        def in_every_head(places: Value) -> Value:
            leading = op("Concat", [self.heads], op("Shape", reading.read.mask, end=1), [1, 1], axis=0)
            return op("Expand", op("Cast", places, to=TensorProto.INT32), leading)

        in_band = op("Sub", buckets, start)
        to_position = op("GatherElements", against(queries, positions.keys), in_every_head(in_band), axis=3)
        # A key's scores are in its own line, and are wanted in its column. So they are picked from all lines as one.
        line_starts = op("Mul", op("Range", 0, graph.size(buckets, -1), 1), op("Sub", stop, start))
        as_one_line = op("Concat", op("Shape", in_band, end=-2), [1, -1], axis=0)
        flat_places = in_every_head(op("Reshape", op("Add", in_band, line_starts), as_one_line))
        lines = op("Reshape", against(keys, positions.queries * scale), [0, 0, 1, -1])
        from_position = op("GatherElements", lines, flat_places, axis=3)
        return op("Add", to_position, op("Reshape", from_position, op("Shape", in_every_head(in_band))))
