"""The random sample, whose labels measure the model's error."""

import logging
from collections.abc import Sequence

from wsbert.study.results import Results
from wsbert.study.samples.ids import SampleId, answer_fingerprint
from wsbert.study.samples.order import Order, answers_at, in_turns, shown_cells, shuffled_rows
from wsbert.study.shares import MIN_LABELS

logger = logging.getLogger(__name__)


def check_sample(results: Results, task: str, size: int, targets: Sequence[str], seed: int) -> list[dict[str, str]]:
    """Rows to label, shared evenly among the targets, with none that the model was trained on.

    The order is random, so any first part is a random sample too. The model's answers are left out, since a person
    who sees them tends to agree.

    Args:
        results: What to draw from.
        task: Whether to draw stances or events.
        size: How many rows to draw, at most.
        targets: The targets to draw for. Without any, all of them.
        seed: The same seed gives the same order, so a larger sample begins with a smaller one.
    """
    orders = shuffled_rows(results, task, targets, seed)
    available = [order.untrained(order.numbers, size) for order in orders]
    numbers = in_turns(available, size)
    answers = answers_at(results, task, set(numbers))

    rows = {}
    for order, candidates in zip(orders, available, strict=True):
        drawn = [number for number in candidates if number in answers]
        left_out = _left_out(order, drawn)
        for place, number in enumerate(drawn, 1):
            answer = answers[number]
            name = SampleId(place, number, answer_fingerprint(answer), left_out, task)
            rows[number] = {"sample_id": str(name), **shown_cells(answer)}

    if short := sum(size // len(orders) < min(MIN_LABELS, len(order.numbers)) for order in orders):
        logger.warning(
            "A correction needs %s rows, and there are fewer for %s of %s. Raise --size, or choose some with --target.",
            MIN_LABELS,
            short,
            "1 target" if len(orders) == 1 else f"{len(orders):,} targets",
        )
    return [rows[number] for number in numbers]


def _left_out(order: Order, drawn: list[int]) -> int:
    """A draw that passed over no training row is the one that it would have been without any."""
    passed_over = drawn != order.numbers[: len(drawn)].tolist()
    whole_rest = len(drawn) + len(order.trained) == len(order.numbers)
    return len(order.trained) if passed_over or whole_rest else 0
