"""The training loop, on Accelerate."""

import hashlib
import logging
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from modeling_wsbert.encoding_wsbert import Layout, Window, cut_batches
from modeling_wsbert.inference_wsbert import CPU_BATCH_TOKENS, GPU_BATCH_TOKENS, as_tensors
from modeling_wsbert.modeling_wsbert import StanceOutput, WSBertModel
from wsbert.evaluation.metrics import macro_f1
from wsbert.stance.training.checkpoint import Progress, load_checkpoint, read_progress, save_checkpoint
from wsbert.stance.training.frozen import FrozenLayers, freeze, frozen_as_bf16, weights_hash
from wsbert.stance.training.recipes import Recipe

logger = logging.getLogger(__name__)
CHECKPOINT_SECONDS = 120.0


class EncodedRow(NamedTuple):
    """A labelled example, as token ids."""

    windows: list[Window]
    label: int
    relevant: bool | None = None  # for a neutral row, whether its text is about its target, where that is known

    def __repr__(self) -> str:
        """What a checkpoint's hash reads of a row."""
        known = "" if self.relevant is None else f", relevant={self.relevant}"
        return f"Row(windows={self.windows}, label={self.label}{known})"


def encode_rows(examples: Sequence[Mapping[str, Any]], layout: Layout, labels: Sequence[str]) -> list[EncodedRow]:
    """Tokenize examples that have `text`, `target`, `knowledge` and a label's name, and perhaps `relevant`."""
    windows = layout.windows(*([example[name] for example in examples] for name in ("text", "target", "knowledge")))
    pairs = zip(windows, examples, strict=True)
    return [EncodedRow(row, labels.index(example["label"]), example.get("relevant")) for row, example in pairs]


def summed_loss(output: StanceOutput, rows: Sequence[EncodedRow]) -> Tensor:
    """The cross-entropy of the rows' labels, plus that of their relevance where it is known and the model gives it."""
    labels = torch.tensor([row.label for row in rows], device=output.logits.device)
    loss = torch.nn.functional.cross_entropy(output.logits, labels, reduction="sum")
    known = [n for n, row in enumerate(rows) if row.relevant is not None]
    if output.relevance is None or not known:
        return loss
    relevant = output.relevance.new_tensor([rows[n].relevant for n in known])
    return loss + binary_cross_entropy_with_logits(output.relevance[known], relevant, reduction="sum")


def epoch_batches(rows: Sequence[EncodedRow], recipe: Recipe, epoch: int) -> list[list[EncodedRow]]:
    """Shuffled batches of similar length. Query's rows that share a text stay together, to read it once."""
    rng = random.Random(f"{recipe.seed} {epoch}")
    groups: dict[object, list[EncodedRow]] = {}
    for n, row in enumerate(rows):
        groups.setdefault(row.windows[0].text if row.windows[0].query else n, []).append(row)
    order = [row for group in rng.sample(list(groups.values()), len(groups)) for row in group]
    size, batches = recipe.batch_size, []
    for start in range(0, len(order), size * recipe.bucket_batches):
        bucket = sorted(order[start : start + size * recipe.bucket_batches], key=lambda row: len(row.windows[0].text))
        batches += [bucket[n : n + size] for n in range(0, len(bucket), size)]
    return rng.sample(batches, len(batches))


class Training:
    """One run of a recipe on a model. Each process takes its share of every batch, so their number changes no step.

    A batch longer than `batch_tokens` is run in pieces whose gradients accumulate. With `cache_frozen`, the output of
    frozen layers is kept on disk, which pays where rows are read more than once.
    """

    def __init__(
        self,
        model: WSBertModel,
        layout: Layout,
        recipe: Recipe,
        accelerator: Accelerator,
        batch_tokens: int | None = None,
        cache_frozen: bool = True,
    ) -> None:
        self.layout, self.recipe, self.accelerator = layout, recipe, accelerator
        on_cpu = accelerator.device.type == "cpu"
        self.batch_tokens = batch_tokens or (CPU_BATCH_TOKENS if on_cpu else GPU_BATCH_TOKENS // 4)
        torch.manual_seed(recipe.seed)
        depths = freeze(model, recipe)
        self.model = model.to(accelerator.device)
        self.frozen = FrozenLayers(model, depths, accelerator.mixed_precision) if depths and cache_frozen else None
        self.losses: list[float] = []  # the mean loss of each step that this object ran
        self.weights: dict[str, Tensor] = {name: p for name, p in model.named_parameters() if p.requires_grad}
        head = [p for name, p in self.weights.items() if "encoder" not in name]
        body = [p for name, p in self.weights.items() if "encoder" in name]
        self.rates = recipe.learning_rate, recipe.head_learning_rate or recipe.learning_rate
        adam = torch.optim.Adam([{"params": body}, {"params": head}], weight_decay=recipe.weight_decay, fused=True)
        self.optimizer = accelerator.prepare(adam)

    def _share(self, rows: Sequence[EncodedRow]) -> Iterator[tuple[list[int], StanceOutput]]:
        """Run this process's share of the rows, piece by piece. Yields row numbers and their output."""
        rank, processes = self.accelerator.process_index, self.accelerator.num_processes
        mine = range(len(rows) * rank // processes, len(rows) * (rank + 1) // processes)
        for piece in cut_batches([rows[n].windows for n in mine], self.batch_tokens):
            numbers = [mine[n] for n in piece]
            batch = as_tensors(self.layout.collate_rows([rows[n].windows for n in numbers]), self.accelerator.device)
            with self.accelerator.autocast():
                output = self.model(**batch, states=self.frozen.states(batch) if self.frozen else None)
            yield numbers, output

    @torch.no_grad()
    def logits(self, rows: Sequence[EncodedRow]) -> Tensor:
        """The logits of every row, once each and in order, on every process."""
        self.model.eval()
        found: list[tuple[int, list[float]]] = []
        for numbers, output in self._share(rows):
            found += zip(numbers, output.logits.tolist(), strict=True)
        return torch.tensor([logits for _, logits in sorted(gather_object(found))])

    def score(self, rows: Sequence[EncodedRow]) -> float:
        """Macro-F1 on the rows."""
        names = self.model.config.labels
        return macro_f1([names[row.label] for row in rows], [names[n] for n in self.logits(rows).argmax(-1).tolist()])

    def step(self, rows: Sequence[EncodedRow], done: float) -> Tensor:
        """One update. `done` is the share of the run behind it. Returns this process's part of the mean loss."""
        self.model.train()
        total = torch.zeros((), device=self.accelerator.device)
        for numbers, output in self._share(rows):
            loss = summed_loss(output, [rows[n] for n in numbers]) / len(rows)
            self.accelerator.backward(loss)
            total += loss.detach()
        if self.accelerator.num_processes > 1:
            for weight in self.weights.values():
                own = torch.zeros_like(weight) if weight.grad is None else weight.grad
                weight.grad = self.accelerator.reduce(own, "sum")
        if self.recipe.decay:
            self.accelerator.clip_grad_norm_(self.weights.values(), 1.0)
        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * (min(done / 0.06, (1 - done) / 0.94) if self.recipe.decay else 1)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.losses.append(self.accelerator.reduce(total.clone(), "sum").item())
        return total

    def fit(
        self,
        train: Sequence[EncodedRow],
        validation: Sequence[EncodedRow],
        checkpoint: Path | None = None,
        restart: bool = False,
    ) -> Progress:
        """Train, and leave the model with the weights of its best epoch.

        A checkpoint of the same run is resumed. One of another run is refused, or with `restart` replaced.
        """
        progress, best = self._start(train, validation, checkpoint, restart)
        with frozen_as_bf16(self.model) if self.accelerator.mixed_precision == "bf16" else nullcontext():
            best = self._run_epochs(train, validation, checkpoint, progress, best)
        self.model.load_state_dict(best, strict=False)
        self.model.eval()
        return progress

    def _run_epochs(
        self,
        train: Sequence[EncodedRow],
        validation: Sequence[EncodedRow],
        checkpoint: Path | None,
        progress: Progress,
        best: dict[str, Tensor],
    ) -> dict[str, Tensor]:
        """Go on from `progress`, and keep it up to date. Returns the best epoch's weights; none without validation."""
        recipe, main = self.recipe, self.accelerator.is_main_process
        saved = time.monotonic()
        while progress.epoch < recipe.epochs and progress.epoch - progress.best_epoch < recipe.patience:
            batches = epoch_batches(train, recipe, progress.epoch)
            bar = tqdm(desc=f"Epoch {progress.epoch + 1}", total=len(batches), initial=progress.step,
                       disable=None if main else True, leave=False)  # fmt: skip
            for rows in batches[progress.step :]:
                steps = progress.epoch * len(batches) + progress.step
                torch.manual_seed(hash((recipe.seed, steps, self.accelerator.process_index)))
                self.step(rows, (steps + 0.5) / (recipe.epochs * len(batches)))
                progress.step += 1
                for loss in self.losses[-1:]:
                    progress.losses.append([progress.epoch + 1, loss])
                    self.accelerator.log({"loss": loss}, steps + 1)
                    bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
                bar.update()
                if checkpoint and main and time.monotonic() - saved >= CHECKPOINT_SECONDS:
                    save_checkpoint(checkpoint, progress, self.weights, best, self.optimizer)
                    saved = time.monotonic()
                    loss = fmean(self.losses[-50:])
                    logger.info("Saved at step %d of %d. The recent loss is %.3f.", progress.step, len(batches), loss)
            bar.close()
            progress.epoch, progress.step = progress.epoch + 1, 0
            if validation:
                progress.scores.append(self.score(validation))
                self.accelerator.log({"validation_macro_f1": progress.scores[-1]}, progress.epoch * len(batches))
                if progress.best_epoch == progress.epoch:
                    best = {name: weight.detach().clone() for name, weight in self.weights.items()}
            if main:
                score = f", validation macro-F1 {100 * progress.scores[-1]:.1f}" if validation else ""
                logger.info("Epoch %d: loss %.3f%s", progress.epoch, progress.mean_loss(progress.epoch) or 0, score)
        return best

    def _start(
        self, train: Sequence[EncodedRow], validation: Sequence[EncodedRow], checkpoint: Path | None, restart: bool
    ) -> tuple[Progress, dict[str, Tensor]]:
        if checkpoint is None:
            return Progress(""), {}
        run = hashlib.sha256(f"{self.recipe} {weights_hash(self.model.parameters())}".encode())
        for row in (*train, None, *validation):
            run.update(repr(row).encode())
        progress = Progress(run.hexdigest())
        best: dict[str, Tensor] = {}
        if checkpoint.exists() and (not restart or read_progress(checkpoint).run == progress.run):
            progress, weights, best = load_checkpoint(checkpoint, progress.run, self.optimizer)
            self.model.load_state_dict(weights, strict=False)
            logger.info("Resuming at epoch %d, step %d.", progress.epoch + 1, progress.step)
        self.accelerator.wait_for_everyone()
        return progress, best

    def calibrate(self, rows: Sequence[EncodedRow]) -> None:
        """Scale the classifier by the temperature that fits the rows best, which changes no label."""
        logits, labels = self.logits(rows), torch.tensor([row.label for row in rows])
        scales = torch.logspace(-0.6, 0.2, 81).tolist()
        scale = min(scales, key=lambda scale: torch.nn.functional.cross_entropy(logits * scale, labels).item())
        self.rescale(scale)

    @torch.no_grad()
    def rescale(self, scale: float) -> None:
        """Multiply the model's logits."""
        for weight in self.model.classifier.parameters():
            weight.mul_(scale)
