"""Freezing lower layers, and computing what they give only once."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from modeling_wsbert.encoders_wsbert import runs_in_parts
from modeling_wsbert.modeling_wsbert import Batch, State, WSBertModel
from wsbert.errors import WsbertError
from wsbert.stance.training.lora import add_lora
from wsbert.stance.training.recipes import Recipe
from wsbert.storage import cache_dir

CACHE_BYTES = 8 * 2**30
FORMAT = 1


def _layers(encoder: Any, trained: int | None) -> nn.ModuleList:
    """The encoder's layers, from the bottom. One that repeats a single layer, as ALBERT does, is all one piece."""
    count = encoder.config.num_hidden_layers
    for module in encoder.modules():
        if isinstance(module, nn.ModuleList) and len(module) == count:
            return module
    if trained and trained < count:
        raise WsbertError(f"A {encoder.config.model_type} encoder has no top layers to train apart. Train all {count}.")
    return nn.ModuleList([encoder])


def freeze(model: WSBertModel, recipe: Recipe) -> dict[str, int]:
    """Leave trainable what the recipe trains. Returns how many frozen layers of each part can be run apart, if any."""
    depths, prepared = {}, set()
    for part, encoder in model.encoders().items():
        trained = recipe.trained_layers if encoder is model.encoder else recipe.trained_knowledge_layers
        layers = _layers(encoder, trained)
        depth = 0 if trained is None else max(len(layers) - trained, 0)
        if depth and runs_in_parts(encoder):
            depths[part] = depth
        if encoder in prepared:
            continue
        prepared.add(encoder)
        encoder.requires_grad_(trained is None and not recipe.lora_rank)
        if getattr(encoder, "pooler", None) is not None:
            encoder.pooler.requires_grad_(True)
        if recipe.lora_rank:
            add_lora(layers[depth:], recipe.lora_rank)
        else:
            layers[depth:].requires_grad_(True)
    return depths


@contextmanager
def frozen_as_bf16(model: nn.Module) -> Iterator[None]:
    """Hold the frozen linear layers in bf16 for a while, which spares autocast converting them for every batch."""
    layers = [module for module in model.modules() if isinstance(module, nn.Linear)]
    kept = {weight: weight.data for layer in layers for weight in layer.parameters() if not weight.requires_grad}
    for weight, values in kept.items():
        weight.data = values.bfloat16()
    try:
        yield
    finally:
        for weight, values in kept.items():
            weight.data = values


def weights_hash(tensors: Iterable[Tensor]) -> str:
    """A hash of the tensors' values."""
    digest = hashlib.sha256()
    for tensor in tensors:
        digest.update(tensor.detach().cpu().contiguous().numpy().data)
    return digest.hexdigest()


def _sequences(batch: Batch, part: str) -> list[list[int]]:
    """All the token ids on which each sequence of this part depends."""
    prefix = "" if part == "text" else f"{part}_"
    padded = zip(batch[f"{prefix}input_ids"].tolist(), batch[f"{prefix}attention_mask"].tolist(), strict=True)
    own = [[token for token, real in zip(ids, mask, strict=True) if real] for ids, mask in padded]
    if part != "text" or "text_index" not in batch:
        return own
    queries = zip(batch["text_index"].tolist(), _sequences(batch, "query"), strict=True)
    pairs = [own[text] + query for text, query in queries]
    if "knowledge_index" not in batch:
        return pairs
    pages = _sequences(batch, "knowledge")
    return [pair + pages[page] for pair, page in zip(pairs, batch["knowledge_index"].tolist(), strict=True)]


class FrozenLayers:
    """The frozen layers' output, kept in half precision in one SQLite file per set of weights.

    Files of other weights make way for this one, oldest first. A full file takes nothing more, since an epoch
    that cycles through more than fits would evict every entry just before its use.
    """

    def __init__(self, model: WSBertModel, depths: dict[str, int], precision: str, limit: int = CACHE_BYTES) -> None:
        self.model, self.depths, self.limit = model, depths, limit
        fixed = [parameter for parameter in model.parameters() if not parameter.requires_grad]
        fixed += model.lower_weights(max(depths.values()))
        config = model.config.to_json_string()
        name = hashlib.sha256(f"{FORMAT} {depths} {precision} {config} {weights_hash(fixed)}".encode()).hexdigest()
        self.path = cache_dir() / "frozen" / f"{name[:32]}.sqlite"
        self.path.parent.mkdir(exist_ok=True)
        self.database = sqlite3.connect(self.path, timeout=600)
        self.database.execute("PRAGMA synchronous = OFF")
        self.database.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, state BLOB)")
        self.path.touch()

    def states(self, batch: Batch) -> dict[str, State]:
        """What `model(**batch, states=...)` needs to skip the frozen layers."""
        keys = {
            part: [hashlib.sha256(f"{part} {ids}".encode()).digest() for ids in _sequences(batch, part)]
            for part in self.depths
        }
        masks = {part: self.model.state_mask(batch, part).bool() for part in keys}
        found = {part: self._load(keys[part], masks[part]) for part in keys}
        if missing := {part: self.depths[part] for part in keys if found[part] is None}:
            training = self.model.training
            with torch.no_grad():
                computed = self.model.eval().states_at(batch, missing)
            self.model.train(training)
            for part in missing:
                found[part] = computed[part].hidden.half()
                self._store(keys[part], masks[part], found[part])
        return {part: State(depth, found[part].float()) for part, depth in self.depths.items()}

    def _load(self, keys: list[bytes], mask: Tensor) -> Any:
        rows = [self.database.execute("SELECT state FROM states WHERE key = ?", (key,)).fetchone() for key in keys]
        if None in rows:
            return None
        tokens = torch.frombuffer(bytearray().join(row[0] for row in rows), dtype=torch.half).view(int(mask.sum()), -1)
        hidden = torch.zeros(*mask.shape, tokens.shape[1], dtype=torch.half, device=mask.device)
        hidden[mask] = tokens.to(mask.device)
        return hidden

    def _store(self, keys: list[bytes], mask: Tensor, hidden: Tensor) -> None:
        states = [state[real].numpy().tobytes() for state, real in zip(hidden.cpu(), mask.cpu(), strict=True)]
        if self._make_room(sum(map(len, states))):
            with self.database:
                self.database.executemany("INSERT OR IGNORE INTO states VALUES (?, ?)", zip(keys, states, strict=True))

    def _make_room(self, size: int) -> bool:
        files: list[Path] = sorted(self.path.parent.glob("*.sqlite"), key=lambda path: path.stat().st_mtime)
        others = [path for path in files if path != self.path]
        while sum(path.stat().st_size for path in files if path.exists()) + size > self.limit:
            if not others:
                return False
            others.pop(0).unlink(missing_ok=True)
        return self.path.exists()
