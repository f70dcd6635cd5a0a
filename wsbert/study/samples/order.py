"""A seeded random order of each target's rows. Check samples take from its front, and training rows from its back."""

import random
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import TypeVar

from wsbert.errors import WsbertError
from wsbert.study.results import EVENTS, Answer, Results
from wsbert.targets import target_key

Item = TypeVar("Item")


@dataclass
class Order:
    """One target's row `numbers`, and those among them that the model was `trained` on."""

    numbers: array = field(default_factory=lambda: array("q"))
    trained: set[int] = field(default_factory=set)

    def untrained(self, numbers: Iterable[int], count: int) -> list[int]:
        """The first `count` of `numbers` that the model was not trained on."""
        return list(islice((number for number in numbers if number not in self.trained), count))


def shuffled_rows(results: Results, task: str, targets: Sequence[str], seed: int) -> list[Order]:
    """The order for each of `targets`, or for every target. Events count as one target."""
    orders: defaultdict[str, Order] = defaultdict(Order)
    for answer in results.answers():
        if answer.task == task:
            order = orders[target_key(answer.target)]
            order.numbers.append(answer.number)
            if answer.training_label:
                order.trained.add(answer.number)
    if not orders:
        raise WsbertError(f"{results.path} holds no {task} results. Name a file that `wsbert {task}` wrote.")
    if absent := [target for target in targets if target_key(target) not in orders]:
        raise WsbertError(f"{results.path} has no results for the target {absent[0]!r}. Check its spelling.")

    keys = list(dict.fromkeys(map(target_key, targets)) or orders)
    random.Random(seed).shuffle(keys)
    for key in keys:
        random.Random(f"{seed} {key}").shuffle(orders[key].numbers)
    return [orders[key] for key in keys]


def in_turns(lists: Iterable[Iterable[Item]], size: int) -> list[Item]:
    """Up to `size` items, taking one from each list in turn."""
    turns = zip_longest(*lists)
    return list(islice((item for turn in turns for item in turn if item is not None), size))


def answers_at(results: Results, task: str, numbers: Collection[int]) -> dict[int, Answer]:
    """The answers in these rows."""
    return {answer.number: answer for answer in results.answers() if answer.task == task and answer.number in numbers}


def shown_cells(answer: Answer) -> dict[str, str]:
    """What a coder sees of a row, which is nothing that the model said."""
    return {"headline": answer.text} if answer.task == EVENTS else {"text": answer.text, "target": answer.target}
