"""The public encoders of `default` and `fast`, and the class vectors that they give."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file, save_file
from tqdm import tqdm

from modeling_wsbert.event_ensemble_wsbert import Reader
from modeling_wsbert.event_scoring_wsbert import joined, unit
from wsbert.cache import open_cached
from wsbert.events.backends import Networks
from wsbert.events.catalogue import EventClass
from wsbert.events.methods.base import Options
from wsbert.events.revisions import REVISIONS
from wsbert.storage import cache_dir, check_format, staged

if TYPE_CHECKING:
    from modeling_wsbert.event_networks_wsbert import Readers

FORMAT = 1
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
E5 = "intfloat/e5-small-v2"
SETS = {"default": ("sentence-transformers/all-mpnet-base-v2", E5, MINILM), "fast": (MINILM,)}
PREFIXES = {E5: "query: "}
ENTAILMENT = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
SECOND_LOOK = ("default",)  # the methods that use it
CLASSES_AT_ONCE = 250


def described(item: EventClass, *texts: str) -> list[str]:
    """The label alone, and before each text that is not empty."""
    return [item.label, *(f"{item.label}: {text}" for text in texts if text)]


def public_networks(method: str, entailment: bool = False) -> Networks:
    """The sentence encoders of `method`, one of `SETS`, and the entailment model if it is wanted."""
    encoders = [f"{name}@{REVISIONS[name]}" for name in SETS[method]]
    entailer = f"{ENTAILMENT}@{REVISIONS[ENTAILMENT]}" if entailment else None
    return Networks(encoders, entailer, partial(public_readers, method, entailment=entailment))


def public_readers(method: str, options: Options, entailment: bool = False) -> "Readers":
    """Load those networks in PyTorch."""
    from transformers import AutoModel, AutoModelForSequenceClassification

    from modeling_wsbert.event_networks_wsbert import Readers, Reading
    from wsbert.events import pretrained

    encoders = []
    for name in SETS[method]:
        model, tokenizer = pretrained.load(AutoModel, name, options)
        encoders.append(Reading(model, tokenizer.backend_tokenizer, PREFIXES.get(name, "")))
    if not entailment:
        return Readers(encoders)
    model, tokenizer = pretrained.load(AutoModelForSequenceClassification, ENTAILMENT, options)
    return Readers(encoders, Reading(model, tokenizer.backend_tokenizer))


class ClassEmbedder:
    """Gives each class the mean direction of its texts. Blocks of classes are kept on disk, so each is embedded once.

    Args:
        method: One of `SETS`.
        readers: Its encoders.
        dtype: Their precision.
        centre: What to take from each text's vector, if anything.
    """

    def __init__(self, method: str, readers: Reader, dtype: str, centre: np.ndarray | None) -> None:
        self.models = [(name, REVISIONS[name]) for name in SETS[method]]
        self.readers, self.dtype, self.centre = readers, dtype, centre

    def __call__(self, classes: Sequence[EventClass], texts_of: Callable[[EventClass], list[str]]) -> np.ndarray:
        blocks = [classes[start : start + CLASSES_AT_ONCE] for start in range(0, len(classes), CLASSES_AT_ONCE)]
        shown = tqdm(blocks, "Embedding classes", leave=False, disable=None if len(blocks) > 1 else True)
        return np.vstack([self._block(list(map(texts_of, block))) for block in shown])

    def _block(self, groups: list[list[str]]) -> np.ndarray:
        key = repr((FORMAT, self.models, self.dtype, groups, None if self.centre is None else self.centre.tobytes()))
        path = cache_dir() / "event-classes" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.safetensors"

        def build() -> None:
            vectors = joined(self.readers.pooled([text for group in groups for text in group]), self.centre)
            means = unit(np.add.reduceat(vectors, np.cumsum([0, *map(len, groups[:-1])])))
            with staged(path) as draft:
                save_file({"format": np.array(FORMAT), "vectors": means}, draft)

        def read() -> np.ndarray:
            stored = load_file(path)
            check_format(int(stored["format"]), FORMAT, path)
            return stored["vectors"]

        return open_cached(path, build, read)
