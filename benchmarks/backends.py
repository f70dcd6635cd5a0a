"""What each backend changes, and what it costs.

python benchmarks/backends.py --data DATA [--backends int8 onnx] [--model DIR]
"""

import argparse
import json
import random
import time
from pathlib import Path

import numpy as np

from dataset_scripts import covid19, vast
from modeling_wsbert.scoring_wsbert import LABELS
from wsbert import StanceDetector
from wsbert.evaluation.metrics import macro_f1
from wsbert.knowledge import open_knowledge
from wsbert.reproduce.builtin.model_labelled import written_rows
from wsbert.stance.training.data import add_knowledge

COLUMNS = ("text", "target", "knowledge")


def validation_rows(data: Path, tweets: int, posts: int) -> list[dict]:
    """Some of COVID-19-Stance's 800 validation tweets, then the first of VAST's validation rows."""
    seven = open_knowledge(data / "wikipedia" / "paper_pages.jsonl", pins=covid19.PAGES)
    sample = random.Random(0).sample(covid19.read_rows(data / "covid19", "validation"), tweets)
    leads = open_knowledge(data / "wikipedia" / "leads.parquet")
    return add_knowledge(sample, seven) + add_knowledge(vast.read_rows(data / "vast", "validation")[:posts], leads)


def probabilities(detector: StanceDetector, rows: list[dict]) -> np.ndarray:
    results = detector.predict(*([row[name] for row in rows] for name in COLUMNS))
    return np.array([[getattr(result, f"p_{label}") for label in LABELS] for result in results])


def compare_backends(model: str, rows: list[dict], backends: list[str]) -> None:
    exact, sample = None, random.Random(0).sample(range(len(rows)), min(100, len(rows) // 20 + 1))
    for backend in ("fp32", *backends):
        detector = StanceDetector.from_pretrained(model, backend=backend, knowledge="none", any_language=True)
        start = time.process_time()
        found = probabilities(detector, rows)
        seconds = time.process_time() - start
        exact = found if exact is None else exact
        alone = np.vstack([probabilities(detector, [rows[n]]) for n in sample])
        report = {
            "backend": backend,
            "rows_per_cpu_second": round(len(rows) / seconds, 1),
            "macro_f1": round(100 * macro_f1([row["label"] for row in rows], [LABELS[n] for n in found.argmax(1)]), 2),
            "same_label": round(float(np.mean(found.argmax(1) == exact.argmax(1))), 4),
            "largest_change_alone": float(np.abs(alone - found[sample]).max()),
        }
        print(json.dumps(report), flush=True)
        del detector


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--backends", nargs="+", default=["int8"])
    parser.add_argument("--tweets", type=int, default=800, help="how many of COVID-19-Stance's rows to use")
    parser.add_argument("--posts", type=int, default=2062, help="how many of VAST's rows to use")
    parser.add_argument("--translated", type=int, default=0, help="how many rows of the translated check set to add")
    parser.add_argument("--model", default="default")
    args = parser.parse_args()
    translated = random.Random(0).sample(written_rows("translated"), args.translated)
    compare_backends(args.model, validation_rows(args.data, args.tweets, args.posts) + translated, args.backends)
