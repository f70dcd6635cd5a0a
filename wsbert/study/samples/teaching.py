"""Rows to label for training: random ones that no check sample holds.

Unsure and varied rows taught no more than random ones, in `benchmarks/training_sample.py`.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence

from wsbert.study.results import Answer, Results
from wsbert.study.samples.ids import answer_fingerprint
from wsbert.study.samples.order import answers_at, in_turns, shown_cells, shuffled_rows

#: So many rows are read for each that is wanted, since copies and excluded rows drop out.
CANDIDATES_PER_ROW = 10
#: So many rows of each target, or else half of them, are kept for a check sample with the same seed.
KEPT_FOR_CHECKS = 1000


def training_sample(
    results: Results, task: str, size: int, targets: Sequence[str], seed: int, excluded: Collection[str]
) -> list[dict[str, str]]:
    """Distinct rows to label, shared evenly among the targets.

    Args:
        results: What to draw from. Rows that its model was trained on are passed over.
        task: Whether to draw stances or events.
        size: How many rows to draw, at most.
        targets: The targets to draw for. Without any, all of them.
        seed: The seed of the check sample, whose rows are passed over.
        excluded: The fingerprints of more rows to pass over.
    """
    orders = shuffled_rows(results, task, targets, seed)
    kept: set[int] = set()
    candidates = []
    for order in orders:
        cut = min(KEPT_FOR_CHECKS, len(order.numbers) // 2)
        kept.update(order.numbers[:cut])
        candidates.append(order.untrained(reversed(order.numbers[cut:]), CANDIDATES_PER_ROW * size + len(excluded)))
    answers = answers_at(results, task, kept.union(*candidates))
    barred = {*excluded, *(answer_fingerprint(answers[number]) for number in kept)}
    distinct = [_distinct((answers[number] for number in numbers), barred) for numbers in candidates]
    return [shown_cells(answer) for answer in in_turns(distinct, size)]


def _distinct(answers: Iterable[Answer], barred: Collection[str]) -> Iterator[Answer]:
    by_fingerprint = {answer_fingerprint(answer): answer for answer in answers}
    return (answer for key, answer in by_fingerprint.items() if key not in barred)
