"""Whether 100 labels teach the model more on unsure and varied rows than on random ones.

    python benchmarks/training_sample.py --data DATA [--labels 100] [--pool 500] [--draws 3] [--features FOLDER]

Each of five sets gives two pools of rows. Both kinds of sample are drawn from one pool, the classifier is refitted to
each as in the `few-shot` recipe, and the other pool scores it. Then the pools change places. The interval is Student's,
over the sets. The encoder reads each row once, in int8 and without knowledge.
"""

import argparse
import random
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from scipy.stats import ttest_1samp

from dataset_scripts import covid19
from modeling_wsbert.scoring_wsbert import LABELS
from wsbert.evaluation.metrics import macro_f1
from wsbert.reproduce.builtin.public import read_set
from wsbert.stance import loading
from wsbert.stance.backends.onnx_export import write_onnx
from wsbert.stance.backends.onnx_scorer import Int8Scorer
from wsbert.stance.training.few_shot import Head, best_refit, text_groups
from wsbert.study.samples.order import in_turns

Rows = list[dict]
COVID_TARGETS = ("wear a face mask", "keeping school closed")


def most_useful(texts: Sequence[str], scores: np.ndarray) -> Iterator[int]:
    """Each text's index, from the most useful down. The model's answers take turns, so that every label is taught.

    Args:
        texts: Texts on one target.
        scores: The model's probabilities, with a line per text.
    """
    second, best = np.sort(scores, axis=1)[:, -2:].T
    doubt = 1 - (best - second)
    answers = scores.argmax(axis=1)
    words = [set(re.findall(r"\w+", text.casefold())) for text in texts]
    novelty = np.ones(len(texts))
    waiting = np.ones(len(texts), dtype=bool)
    while waiting.any():
        for answer in np.unique(answers[waiting]):
            open_rows = np.flatnonzero(waiting & (answers == answer))
            chosen = int(open_rows[np.argmax((doubt * novelty)[open_rows])])
            yield chosen
            waiting[chosen] = False
            novelty = np.minimum(novelty, [_distance(words[chosen], other) for other in words])


def _distance(first: set[str], second: set[str]) -> float:
    """The fraction of their words that two texts don't share."""
    shared = len(first & second)
    return 1 - shared / max(1, len(first) + len(second) - shared)


def study_sets(data: Path, size: int) -> dict[str, Rows]:
    """Random rows with distinct texts, from sets that have few targets and trained nothing."""
    measure = data / "stance" / "measure"
    sets = {name: read_set(measure, name) for name in ("covid_vax", "multitarget", "ukp_sentential")}
    tweets = covid19.read_rows(data / "covid19", "train")
    sets |= {target: [row for row in tweets if row["target"] == target] for target in COVID_TARGETS}
    distinct = {name: list({row["text"]: row for row in rows}.values()) for name, rows in sets.items()}
    return {name: random.Random(0).sample(rows, min(size, len(rows))) for name, rows in distinct.items()}


def feature_reader(model: Any, layout: Any, folder: Path) -> Callable[[Rows], np.ndarray]:
    """Gives what the classifier sees of each row, by making the model put that out after its logits."""
    own, width = model.classifier, model.classifier.in_features
    model.classifier = torch.nn.Linear(width, len(LABELS) + width)
    weight, bias = torch.cat([own.weight, torch.eye(width)]), torch.cat([own.bias, torch.zeros(width)])
    model.classifier.load_state_dict({"weight": weight, "bias": bias})
    write_onnx(model, folder, int8=True)
    scorer = Int8Scorer(folder, layout, LABELS)

    def read(rows: Rows) -> np.ndarray:
        outputs = scorer.outputs([row["text"] for row in rows], [row["target"] for row in rows], [None] * len(rows))
        return outputs[:, len(LABELS) : len(LABELS) + width]

    return read


def pool_scores(
    start: Head, features: torch.Tensor, rows: Rows, pool: list[int], args: argparse.Namespace
) -> tuple[float, float, float]:
    """Macro-F1 on the rows outside the pool: unadapted, after random rows of the pool, and after chosen ones."""
    labels = torch.tensor([LABELS.index(row["label"]) for row in rows])
    others = sorted(set(range(len(rows))) - set(pool))
    by_target = [[n for n in pool if rows[n]["target"] == name] for name in sorted({row["target"] for row in rows})]

    def score(head: Head) -> float:
        predicted = head(features[others]).argmax(1).tolist()
        return 100 * macro_f1([rows[n]["label"] for n in others], [LABELS[number] for number in predicted])

    def adapted(orders: list[list[int]]) -> float:
        taught = in_turns(orders, args.labels)
        groups = text_groups([rows[n]["text"] for n in taught], 0)
        return score(best_refit(start, features[taught], labels[taught], groups)[0])

    def ranked(numbers: list[int]) -> list[int]:
        order = most_useful([rows[n]["text"] for n in numbers], start(features[numbers]).softmax(1).numpy())
        return [numbers[place] for place in order]

    generator = random.Random(0)
    at_random = [adapted([generator.sample(each, len(each)) for each in by_target]) for _ in range(args.draws)]
    return score(start), float(np.mean(at_random)), adapted([ranked(each) for each in by_target])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="default", help="a built-in model, or an output of wsbert reproduce")
    parser.add_argument("--labels", type=int, default=100)
    parser.add_argument("--pool", type=int, default=500, help="rows in each pool, at most")
    parser.add_argument("--draws", type=int, default=3, help="random samples from each pool")
    parser.add_argument("--features", type=Path, help="a folder that keeps the encoder's readings for another run")
    args = parser.parse_args()
    model, processor = loading.load(args.model)
    start = Head(**model.classifier.state_dict())

    found = []
    with TemporaryDirectory() as scratch:
        reader = cache(lambda: feature_reader(model, processor.layout, Path(scratch)))
        for name, rows in study_sets(args.data, 2 * args.pool).items():
            kept = (args.features or Path(scratch)) / f"{name}-{len(rows)}-{loading.identify(args.model)[:12]}.npy"
            if not kept.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                np.save(kept, reader()(rows))
            features = torch.from_numpy(np.load(kept)).float()
            pools = [list(range(first, len(rows), 2)) for first in (0, 1)]
            found.append(np.mean([pool_scores(start, features, rows, pool, args) for pool in pools], axis=0))
            print("{} ({} rows): unadapted {:.1f}, random {:.1f}, chosen {:.1f}".format(name, len(rows), *found[-1]))

    before, at_random, chosen = np.transpose(found)
    print(f"Mean: unadapted {before.mean():.1f}, random {at_random.mean():.1f}, chosen {chosen.mean():.1f}")
    for what, gains in (("Random less unadapted", at_random - before), ("Chosen less random", chosen - at_random)):
        low, high = ttest_1samp(gains, 0).confidence_interval()
        print(f"{what}: {gains.mean():+.1f} (95% interval {low:+.1f} to {high:+.1f})")


if __name__ == "__main__":
    main()
