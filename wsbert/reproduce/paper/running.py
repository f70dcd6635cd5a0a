"""Doing the runs of a table. Each leaves a JSON file, so the work resumes, and several processes can share it."""

import hashlib
import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from modeling_wsbert.inference_wsbert import TorchScorer
from modeling_wsbert.scoring_wsbert import LABELS
from wsbert.devices import training_accelerator
from wsbert.knowledge import open_knowledge
from wsbert.reproduce.paper.plans import BENCHMARKS, Run
from wsbert.stance.training.checkpoint import checkpoint_path
from wsbert.stance.training.data import Examples, TrainingData, add_knowledge, subsample
from wsbert.stance.training.fitting import fit_by_recipe
from wsbert.stance.training.lora import merge_lora
from wsbert.stance.training.recipes import recipe_model
from wsbert.storage import check_format, staged

FORMAT = 1
SPLITS = ("train", "validation", "test")
logger = logging.getLogger(__name__)


@dataclass
class Experiment:
    """The data of one table, and the folder that holds its finished runs."""

    benchmark: str
    data: Path
    output: Path
    knowledge: str | None = None
    max_rows: int | None = None
    batch_tokens: int | None = None
    precision: str = "auto"
    rows: dict[str, Examples] = field(init=False)

    def __post_init__(self) -> None:
        script = BENCHMARKS[self.benchmark].script
        source = open_knowledge(self.knowledge, strict=True, public=True, english=True, pins=script.PAGES)
        self.source_name = source.name
        self.rows = {
            split: add_knowledge(
                subsample(script.read_rows(self.data / self.benchmark, split), self.max_rows, 0), source
            )
            for split in SPLITS
        }
        self.digest = hashlib.sha256(json.dumps(self.rows).encode()).hexdigest()

    def of(self, target: str | None, *splits: str) -> Examples:
        """One target's rows, or with None everyone's."""
        return [row for split in splits for row in self.rows[split] if target in (None, row["target"])]

    def test_rows(self, origin: str | None, destination: str | None) -> Examples:
        """A model is tested on its own target's test split, and on all three splits of another target."""
        return self.of(destination, *(SPLITS[2:] if origin == destination else SPLITS))

    def results(self, runs: list[Run]) -> dict[Run, dict[str, Any]]:
        """Each run's result. A run that another process is doing is left to it, and waited for at the end."""
        (self.output / "runs").mkdir(parents=True, exist_ok=True)
        paths = {run: self._path(run) for run in runs}
        for timeout in (0, -1):
            for run, path in paths.items():
                try:
                    with FileLock(path.with_suffix(".lock"), timeout=timeout):
                        if not path.exists():
                            self._do(run, path)
                except Timeout:
                    continue
        found = {run: json.loads(path.read_bytes()) for run, path in paths.items()}
        for run, result in found.items():
            check_format(result["format"], FORMAT, paths[run])
        return found

    def _path(self, run: Run) -> Path:
        digest = hashlib.sha256(f"{run} {self.digest}".encode()).hexdigest()[:12]
        return self.output / "runs" / f"{run.benchmark}-{run.recipe.variant}-{digest}.json"

    def _do(self, run: Run, path: Path) -> None:
        logger.info("Training %s on %s, seed %d", run.recipe.variant, run.target or run.benchmark, run.recipe.seed)
        train, validation = (self.of(run.target, split) for split in SPLITS[:2])
        data = TrainingData(train, validation, run.benchmark, "", self.source_name)
        labels = LABELS[:2] if run.benchmark == "pstance" else LABELS
        model, processor = recipe_model(run.recipe, labels)
        accelerator, checkpoint = training_accelerator(self.precision), checkpoint_path(path)
        outcome = fit_by_recipe(
            model,
            processor.layout,
            data,
            run.recipe,
            accelerator,
            checkpoint=checkpoint,
            batch_tokens=self.batch_tokens,
        )
        merge_lora(model)
        scorer, logits = TorchScorer(model, processor, None if model.device.type == "cpu" else torch.half), {}
        scorer.batch_tokens = self.batch_tokens or scorer.batch_tokens
        for destination in BENCHMARKS["pstance"].script.PAGES if run.benchmark == "pstance" else [run.target]:
            rows = self.test_rows(run.target, destination)
            columns = ([row[name] for row in rows] for name in ("text", "target", "knowledge"))
            logits[destination or "all"] = scorer.logits(*columns).round(3).tolist()
        device = "cpu" if model.device.type == "cpu" else torch.cuda.get_device_name(model.device)
        result = {"settings": outcome.settings, "device": device, "validation": outcome.after["macro_f1"]}
        with staged(path) as draft:
            draft.write_text(json.dumps({"format": FORMAT, **result, "logits": logits}))
        checkpoint.unlink(missing_ok=True)
        del model, scorer
        accelerator.free_memory()
