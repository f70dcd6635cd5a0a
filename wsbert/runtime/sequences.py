"""Padded sequences in a graph whose hidden states are one matrix, with a row for each token that is not padding."""

from typing import NamedTuple

from wsbert.runtime.graph import Graph, Value


class Sequences(NamedTuple):
    """A batch of equally long sequences of such rows."""

    rows: Value  # sequences, places: each token's row. Padding has the row of some other token
    mask: Value  # sequences, places: 0 at padding
    positions: Value  # places, or sequences and places: where each stands, for an encoder with relative positions


def packed(graph: Graph, mask: Value, first_row: Value | int = 0, first_position: Value | int = 0) -> Sequences:
    """The sequences whose tokens have one row after another, from `first_row` on."""
    op = graph.op
    counts = op("CumSum", op("Reshape", mask, [-1]), 0)
    rows = op("Add", op("Max", op("Sub", counts, 1), 0), first_row)
    positions = op("Add", op("Range", 0, graph.size(mask, 1), 1), first_position)
    return Sequences(op("Reshape", rows, op("Shape", mask)), mask, positions)


def real_places(graph: Graph, mask: Value) -> Value:
    """The flat places of the tokens that are not padding."""
    return graph.op("Reshape", graph.op("NonZero", graph.op("Reshape", mask, [-1])), [-1])


def without_padding(graph: Graph, numbers: Value, mask: Value) -> Value:
    """Of a number for each place, those of the tokens that are not padding, in one line."""
    return graph.op("Gather", graph.op("Reshape", numbers, [-1]), real_places(graph, mask))


def chosen(graph: Graph, sequences: Sequences, index: Value) -> Sequences:
    """The sequences at `index`, which may repeat."""
    rows, mask = (graph.op("Gather", each, index) for each in (sequences.rows, sequences.mask))
    return Sequences(rows, mask, sequences.positions)


def joined(graph: Graph, first: Sequences, second: Sequences) -> Sequences:
    """Each of `first`, followed by its fellow in `second`."""
    return Sequences(*(graph.op("Concat", *pair, axis=-1) for pair in zip(first, second, strict=True)))


def mean_state(graph: Graph, hidden: Value, sequences: Sequences) -> Value:
    """The mean of each sequence's hidden states."""
    op = graph.op
    weights = op("Unsqueeze", op("CastLike", sequences.mask, 0.0), [2])
    total = op("ReduceSum", op("Mul", op("Gather", hidden, sequences.rows), weights), [1], keepdims=0)
    return op("Div", total, op("ReduceSum", weights, [1], keepdims=0))
