"""What `wsbert compare` writes: the paper's Table 1 and Figure 4, the figures as JSON, and each system's answers."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wsbert.evaluation.comparing import untrained_headlines
from wsbert.evaluation.gold_headlines import GoldHeadlines
from wsbert.evaluation.intervals import bootstrap_interval
from wsbert.evaluation.metrics import headline_scores, reciprocal_ranks
from wsbert.evaluation.overlap import draw_overlap
from wsbert.evaluation.paper_format import write_predictions
from wsbert.evaluation.reports import System
from wsbert.storage import read_json

FORMAT = 1
RESULTS = "comparison.json"
BENCHMARK = "7ac908f4d1dd351f"  # The hash of the paper's 110 headlines, the only ones that its figures are about.
PUBLISHED = {"fuzzy": 22, "zstc": 23, "falcon": 33, "wikifier": 49, "llm": 65, "llm-types": 74}


def write_comparison(folder: Path, labelled: GoldHeadlines, systems: Sequence[System]) -> str:
    """Fill an empty folder, and return the table. Headlines that any system was trained on are left out for all."""
    gold, systems = untrained_headlines(labelled, systems)
    left_out = len(labelled.headlines) - len(gold.headlines)
    digest = hashlib.sha256(json.dumps(sorted(gold.headlines)).encode()).hexdigest()
    published = PUBLISHED if digest.startswith(BENCHMARK) else {}
    results, correct = {}, {}
    for system in systems:
        correct[system.name] = reciprocal_ranks(gold.classes, system.predictions) == 1
        results[system.name] = {
            **headline_scores(gold.classes, system.predictions),
            **system.facts,
            "interval": bootstrap_interval(correct[system.name]),
            "published": published.get(system.name),
        }
        best = {text: ids[0] if ids else "" for text, ids in zip(gold.headlines, system.predictions, strict=True)}
        write_predictions(folder / "predictions" / f"{system.name}.json", best)
    union = sum(map(any, zip(*correct.values(), strict=True)))
    counts = {"headlines": len(gold.headlines), "training_rows_left_out": left_out, "union": union}
    stored = {"format": FORMAT, **counts, "systems": results}
    (folder / RESULTS).write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")
    table = _table(results, len(gold.headlines), union)
    if left_out:
        table += f"\nLeft out {left_out:,} of the labelled rows, which a model was trained on.\n"
    (folder / "table.md").write_text(table, encoding="utf-8")
    draw_overlap(correct, folder / "overlap.png")
    return table


def comparison_files(folder: Path) -> set[str]:
    """The files that an earlier comparison wrote."""
    systems = read_json(folder / RESULTS, FORMAT, "is damaged. Choose another --output.")["systems"]
    return {RESULTS, "table.md", "overlap.png", *(f"predictions/{name}.json" for name in systems)}


def _table(results: Mapping[str, Mapping[str, Any]], rows: int, union: int) -> str:
    lines = [f"| Method | Correct of {rows} | Accuracy | 95% interval | Published | Headlines/s |", "|---" * 6 + "|"]
    for name, result in results.items():
        low, high = result["interval"]
        published = f"{count} ({count / rows:.1%})" if (count := result["published"]) else ""
        speed = f"{rate:,.{2 if rate < 10 else 0}f}" if (rate := result.get("headlines_per_second")) else ""
        cells = [name, result["correct"], f"{result['accuracy']:.1%}", f"{low:.1%} to {high:.1%}", published, speed]
        lines.append("| " + " | ".join(map(str, cells)) + " |")
    note = [f"\nAt least one of them is right on {union} of {rows}."] if len(results) > 1 else []
    return "\n".join([*lines, *note]) + "\n"
