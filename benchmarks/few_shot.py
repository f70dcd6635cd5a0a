"""What `wsbert train --from default` gains from a few labelled rows: each recipe, and SetFit, on the same rows.

    python benchmarks/few_shot.py DATA
    python benchmarks/few_shot.py DATA --systems setfit --sizes 50     # needs: pip install setfit
    python benchmarks/few_shot.py DATA --systems few-shot --sets arc --sizes 100

Each set gets its own model. Scores are added to benchmarks/results/few-shot.jsonl, and a run that is there is skipped.
"""

import argparse
import json
import random
import time
from copy import deepcopy
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from setfit_peer import setfit_classes

from dataset_scripts import covid19
from modeling_wsbert.scoring_wsbert import LABELS
from wsbert.devices import training_accelerator
from wsbert.evaluation.metrics import macro_f1
from wsbert.knowledge import open_knowledge
from wsbert.reproduce.builtin.public import read_set
from wsbert.stance import loading
from wsbert.stance.training import fitting
from wsbert.stance.training.data import TrainingData, add_knowledge
from wsbert.stance.training.few_shot import row_features
from wsbert.stance.training.loop import Training, encode_rows
from wsbert.stance.training.lora import merge_lora
from wsbert.stance.training.recipes import RECIPES
from wsbert.stance.training.relabelling import relabel

RESULTS = Path(__file__).parent / "results" / "few-shot.jsonl"
SETS = ("covid19", "multitarget", "ukp_sentential", "emergent")
SIZES = (50, 100, 200, 500)
TEST_ROWS = 250
ARC_TEST_ROWS = 120  # its texts are four times as long
ARC_LABELS = {("favor", None): "agree", ("against", None): "disagree"}
ARC_LABELS |= {("neutral", True): "discuss", ("neutral", False): "unrelated"}

Rows = list[dict]


def split(data: Path, name: str) -> tuple[Rows, Rows]:
    """Training rows in random order, and rows to score. The two share no text."""
    source = open_knowledge(data / "wikipedia" / "leads.parquet")
    if name == "covid19":
        source = open_knowledge(data / "wikipedia" / "paper_pages.jsonl", pins=covid19.PAGES)
        parts = [covid19.read_rows(data / "covid19", part) for part in ("train", "test")]
        train, test = ([row for row in rows if "mask" in row["target"]] for rows in parts)
    elif name == "arc":
        rows = read_set(data / "stance" / "train", name)
        rows = [row | {"label": ARC_LABELS[row["label"], row.get("relevant")]} for row in rows]
        train, test = ([row for row in rows if row["split"] == part] for part in ("train", "test"))
    else:
        train = test = read_set(data / "stance" / "measure", name)
    test = random.Random(0).sample(test, ARC_TEST_ROWS if name == "arc" else min(TEST_ROWS, len(test)))
    scored = {row["text"] for row in test}
    train = random.Random(1).sample([row for row in train if row["text"] not in scored], max(SIZES))
    return add_knowledge(train, source), add_knowledge(test, source)


def setfit_answers(train: Rows, test: Rows) -> list[str]:
    """SetFit at its default settings. It takes one text, so the target goes in front where there are several."""
    several = len({row["target"] for row in train}) > 1
    texts = [f"{row['target']}: {row['text']}" if several else row["text"] for row in train + test]
    labels = sorted({row["label"] for row in train})
    classes = [labels.index(row["label"]) for row in train]
    return [labels[number] for number in setfit_classes(texts[: len(train)], classes, texts[len(train) :])]


class Adapter:
    """Adapts the built-in model to one set again and again. Its frozen layers read each row once for all runs."""

    def __init__(self, train: Rows, test: Rows) -> None:
        self.model, processor = loading.load("default")
        self.layout, self.test = processor.layout, test
        labels = sorted({row["label"] for row in train}) if train[0]["label"] not in LABELS else LABELS
        self.hints = relabel(self.model, processor, labels)
        self.accelerator = training_accelerator("bf16")
        top = self.model.encoder.encoder.layer[-RECIPES["finetune"].trained_layers :]
        self.starts = [(part, deepcopy(part.state_dict())) for part in (top, self.model.classifier)]
        self.known: dict[Any, torch.Tensor] = {}
        fitting.row_features = self._remembered_features

    def answers(self, system: str, train: Rows) -> list[str]:
        """The labels of the test rows after the recipe `system`, or with `none` of the model as it is."""
        model, data = self.model, TrainingData(train, [], "", "", "")
        test = encode_rows(self.test, self.layout, model.config.labels)
        if system == "finetune":
            fitting.fit_by_recipe(model, self.layout, data, RECIPES[system], self.accelerator, trained=True)
            logits = Training(model, self.layout, RECIPES[system], self.accelerator).logits(test)
        else:
            if system == "few-shot":
                fitting.fit_classifier(model, self.layout, data, 0, self.accelerator, self.hints)
            logits = model.classifier(self._remembered_features(model, self.layout, test))
        merge_lora(model)
        for part, weights in self.starts:
            part.load_state_dict(weights)
        return [model.config.labels[number] for number in logits.argmax(-1).tolist()]

    def _remembered_features(self, model: Any, layout: Any, rows: list) -> torch.Tensor:
        if new := [row for row in rows if row.windows[0] not in self.known]:
            frozen = Training(model, layout, RECIPES["finetune"], self.accelerator).frozen
            model.features = lambda batch, _: type(model).features(model, batch, frozen.states(batch))
            with self.accelerator.autocast():
                self.known.update(zip((row.windows[0] for row in new), row_features(model, layout, new), strict=True))
            del model.features
        return torch.stack([self.known[row.windows[0]] for row in rows]) if rows else torch.empty(0)


def run(args: argparse.Namespace, name: str) -> None:
    """Score the systems on one set. The first run's seconds include reading its rows, and later ones' don't."""
    train, test = split(args.data, name)
    adapter = cache(lambda: Adapter(train, test))
    for system, size in product(args.systems, args.sizes):
        place = {"set": name, "system": system, "rows": 0 if system == "none" else size}
        if any(place.items() <= line.items() for line in results()):
            continue
        answer = partial(setfit_answers, test=test) if system == "setfit" else partial(adapter().answers, system)
        started = time.process_time()
        score = macro_f1([row["label"] for row in test], answer(train[:size]))
        line = place | {"macro_f1": round(100 * score, 1), "seconds": round(time.process_time() - started)}
        with RESULTS.open("a") as file:
            print(json.dumps(line), file=file)


def results() -> list[dict]:
    return [json.loads(line) for line in RESULTS.read_text().splitlines()] if RESULTS.exists() else []


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--systems", nargs="+", default=["finetune", "none", "few-shot"])
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES[::-1])
    arguments = parser.parse_args()
    for each in arguments.sets:
        run(arguments, each)
    print(pd.DataFrame(results()).pivot(index=["system", "rows"], columns="set", values="macro_f1"))
