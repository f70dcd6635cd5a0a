"""The event methods' speed against the zero-shot pipeline, their cost with 5,000 classes, and unseen classes.

python benchmarks/events.py DATA speed|scale|categories
"""

import argparse
import gzip
import json
import random
import resource
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from wsbert.events import EventClass, EventMapper
from wsbert.events.catalogue import builtin
from wsbert.events.methods.zstc import MODEL
from wsbert.events.pretrained import REVISIONS
from wsbert.events.recipe.labelled import story_summaries


def rate(predict: Callable[[list[str]], object], headlines: list[str]) -> float:
    """Headlines per second, after a warm-up."""
    predict(headlines[:1])
    started = time.perf_counter()
    predict(headlines)
    return len(headlines) / (time.perf_counter() - started)


def sample(data: Path, size: int) -> list[str]:
    lines = (data / "events" / "headlines_unlabelled.txt").read_text(encoding="utf-8").splitlines()
    return random.Random(0).sample(lines, size)


def speed(data: Path, methods: Sequence[str], size: int) -> None:
    """The peer is timed as it comes and with a batch per headline. Everything is in fp32."""
    from transformers import pipeline

    headlines, labels = sample(data, size), [item.label for item in builtin().classes]
    peer = pipeline("zero-shot-classification", model=MODEL, revision=REVISIONS[MODEL], device="cpu")
    rates = [rate(lambda texts, n=n: peer(texts, labels, batch_size=n), headlines[:3]) for n in (1, len(labels))]
    print(f"pipeline: {rates[0]:.3f} headlines/s as it comes, {rates[1]:.3f} batched")
    for method in methods:
        ours = rate(EventMapper(method, device="cpu").predict, headlines)
        print(f"{method}: {ours:,.1f} headlines/s, {ours / rates[0]:,.0f} and {ours / rates[1]:,.0f} times those")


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


def categories(data: Path, methods: Sequence[str], size: int) -> None:
    """Wikipedia's Current Events summaries under their editors' ten headings, given as labels alone."""
    groups, path = defaultdict(list), data / "wikipedia" / "current_events.jsonl.gz"
    fitted = tuple(story_summaries(path).headlines)
    with gzip.open(path) as lines:
        for row in map(json.loads, lines):
            if not row["text"].startswith(fitted):
                groups[row["category"]].append(row["text"])
    labels = [label for label, texts in groups.items() if len(texts) > 100]
    rows = [(text, label) for label in labels for text in random.Random(1).sample(groups[label], size // len(labels))]
    for method in methods:
        mapper = EventMapper(method, labels)
        results = mapper.predict([text for text, _ in rows], abstain=False)
        right = sum(bool(r.best and r.best.id == label) for r, (_, label) in zip(results, rows, strict=True))
        kept = sum(result.p_event is None or result.p_event >= mapper.method.threshold for result in results)
        print(f"{method}: {right / len(rows):.1%} right and {kept / len(rows):.1%} kept, of {len(rows)}")


def main() -> None:
    parts = {part.__name__: part for part in (speed, scale, categories)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds events/ and wikipedia/")
    parser.add_argument("part", choices=parts)
    parser.add_argument("--methods", nargs="+", default=["default", "fast"])
    parser.add_argument("--size", type=int, default=500, help="how many headlines")
    args = parser.parse_args()
    parts[args.part](args.data, args.methods, args.size)


if __name__ == "__main__":
    main()
