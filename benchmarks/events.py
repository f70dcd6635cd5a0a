"""The event methods: speed against the zero-shot pipeline, agreement of the backends, and cost with 5,000 classes.

OMP_NUM_THREADS=1 python benchmarks/events.py DATA speed|backends|scale
"""

import argparse
import gzip
import json
import random
import resource
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from wsbert.events import EventClass, EventMapper
from wsbert.events.catalogue import builtin
from wsbert.events.methods.zstc import MODEL
from wsbert.events.recipe.codebooks import read_codebooks
from wsbert.events.revisions import REVISIONS

PEER_ROWS = 1  # The peer takes seconds for each, so it gets the text of median length.
WARM_UP_ROWS = 12
CODEBOOK = Path(__file__).parents[1] / "examples" / "codebook.csv"


def rate(predict: Callable[[list[str]], object], headlines: list[str]) -> float:
    """Headlines for each second of CPU time. Run it with one thread, so that this is also the rate by the clock."""
    started = time.process_time()
    predict(headlines)
    return len(headlines) / (time.process_time() - started)


def sample(data: Path, size: int) -> list[str]:
    lines = (data / "events" / "headlines_unlabelled.txt").read_text(encoding="utf-8").splitlines()
    return random.Random(0).sample(lines, size)


def speed(data: Path, methods: Sequence[str], size: int) -> None:
    """The peer gets a batch for each headline, in fp32. Ours run on the default backend, after a first few rows."""
    from transformers import pipeline

    peer = pipeline("zero-shot-classification", model=MODEL, revision=REVISIONS[MODEL], device="cpu")
    peer("A first call reads the weights in", ["warm-up"])
    books = {book.name: book for book in read_codebooks(Path(__file__).with_name("codebook_labels"), data / "events")}
    conflict, labour = books["conflict"], books["labour"]
    on_subject = [text for text, in_feed in zip(conflict.texts, conflict.in_feed, strict=True) if not in_feed]
    cases = {
        "built-in classes, a feed": (builtin().classes, sample(data, size)),
        "own classes, a feed": (conflict.labels_only().classes, sample(data, size)),
        "own classes, a feed, fewer": (labour.labels_only().classes, sample(data, size)),
        "own classes, summaries on their subject": (conflict.labels_only().classes, on_subject[:: 1000 // size or 1]),
    }
    for name, (classes, texts) in cases.items():
        labels = [item.label for item in classes]
        typical = sorted(texts, key=len)[len(texts) // 2 :][:PEER_ROWS]
        theirs = rate(partial(peer, candidate_labels=labels, batch_size=len(labels)), typical)
        print(f"{len(labels)} {name}\n  pipeline: {theirs:.3f} a second")
        for method in methods:
            mapper = EventMapper(method, classes, device="cpu")
            mapper.predict(on_subject[:WARM_UP_ROWS])
            ours = rate(mapper.predict, texts)
            print(
                f"  {method} on {mapper.describe()['backend']}: {ours:,.1f} a second, {ours / theirs:,.0f} times that"
            )


def backends(data: Path, methods: Sequence[str], size: int) -> None:
    """How often `int8` gives PyTorch's class, or none where that gives none."""
    headlines = sample(data, size)
    for method in methods:
        for name, classes in {"built-in": None, "own": CODEBOOK}.items():
            exact, rounded = (
                EventMapper(method, classes, backend=each).predict(headlines) for each in ("fp32", "int8")
            )
            pairs = [(first.best, second.best) for first, second in zip(exact, rounded, strict=True)]
            same = sum((first and first.id) == (second and second.id) for first, second in pairs)
            gap = max(abs(first.score - second.score) for first, second in pairs if first and second)
            print(f"{method}, {name} classes: the same answer for {same} of {size}, with scores within {gap:.3f}")


def scale(data: Path, methods: Sequence[str], size: int) -> None:
    """The first run embeds the classes; later runs find them in the cache."""
    with gzip.open(data / "events" / "wikidata_classes.jsonl.gz") as lines:
        items = [item for item in map(json.loads, lines) if item["label"]][:5000]
    classes = [EventClass(item["qid"], item["label"], item["description"] or "") for item in items]
    headlines = sample(data, size)
    for method in methods:
        few = rate(EventMapper(method, device="cpu").predict, headlines)
        started = time.perf_counter()
        mapper = EventMapper(method, classes, device="cpu")
        loading, many = time.perf_counter() - started, rate(mapper.predict, headlines)
        print(f"{method}: {few / many:.2f} times the time per headline with 5,000 classes; ready in {loading:.0f} s")
        del mapper
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


def main() -> None:
    parts = {part.__name__: part for part in (speed, backends, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds events/ and wikipedia/")
    parser.add_argument("part", choices=parts)
    parser.add_argument("--methods", nargs="+", default=["default", "fast"])
    parser.add_argument("--size", type=int, default=500, help="how many headlines")
    args = parser.parse_args()
    parts[args.part](args.data, args.methods, args.size)


if __name__ == "__main__":
    main()
