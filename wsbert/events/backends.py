"""Opening a mapper's networks on a backend. Once their graphs are in the cache, ONNX Runtime's need no torch."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from tokenizers import Tokenizer

from modeling_wsbert.event_encoders_wsbert import ALL, Entailer, Runner, SentenceEncoder, plain_tokenizer
from modeling_wsbert.event_ensemble_wsbert import Reader
from wsbert.cache import ReadOnlyCacheError
from wsbert.errors import WsbertError
from wsbert.events.methods import BACKENDS
from wsbert.events.methods.base import Options
from wsbert.runtime.folders import FACTS, TOKENIZER, give_memory_back, open_graphs
from wsbert.runtime.ranking import IN_ONNX_RUNTIME, cpu_ranking, on_gpu
from wsbert.runtime.sessions import open_session, run_session
from wsbert.storage import cache_dir

if TYPE_CHECKING:
    from modeling_wsbert.event_networks_wsbert import Readers

FORMAT = 1  # part of a folder's name: another release makes its own
KEPT_NETWORKS = 12  # the public four, and those of two saved mappers
IN_PYTORCH = {"float32": "fp32", "bfloat16": "bf16", "float16": "fp16"}
FEW_TOKENS = 256  # Up to this many in all, getting a session ready for speed costs more than it saves.

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Networks:
    """A mapper's networks, before any is loaded.

    Attributes:
        encoders: What identifies the weights of each sentence encoder.
        entailer: The same for the entailment model, if there is one.
        load: Gives them all in PyTorch.
    """

    encoders: Sequence[str]
    entailer: str | None
    load: Callable[[Options], "Readers"]


@dataclass(frozen=True)
class Backend:
    """Networks that are ready to run.

    Attributes:
        name: What `auto` or the precision came to.
        reader: The networks on that backend.
        exact: The same without the rounding of `int8`.
        networks: Where they came from.
    """

    name: str
    reader: Reader
    exact: Reader
    networks: Networks


def open_backend(networks: Networks, options: Options) -> Backend:
    """The networks on the backend that `options` name or leave open."""
    name = _chosen(options)
    if name not in IN_ONNX_RUNTIME:
        readers = networks.load(options)
        return Backend(name, readers, readers, networks)
    try:
        folders = _converted(networks, name)
    except ReadOnlyCacheError as error:
        if options.backend != "auto":
            raise
        logger.warning("%s Until then the mapper runs on the slower fp32 backend.", error)
        return open_backend(networks, replace(options, backend="fp32"))
    encoders, entailer = folders[: len(networks.encoders)], folders[-1] if networks.entailer else None
    reader = GraphReaders(encoders, entailer, name)
    exact = GraphReaders(encoders, entailer, "onnx", seldom_run=True) if name == "int8" else reader
    return Backend(name, reader, exact, networks)


def _chosen(options: Options) -> str:
    backend, device = options.backend, options.device
    if backend not in BACKENDS:
        raise WsbertError(f"There is no backend {backend}. Choose from {', '.join(BACKENDS)}.")
    if backend != "auto" and options.dtype != "float32":
        raise WsbertError(f"The dtype {options.dtype} runs in PyTorch. Give a backend or a dtype, not both.")
    if backend in IN_ONNX_RUNTIME and device not in (None, "cpu"):
        raise WsbertError(f"The {backend} backend runs on the CPU, not on {device}. Choose another backend or device.")
    if backend != "auto":
        return backend
    if options.dtype != "float32" or device not in (None, "cpu") or on_gpu(device):
        return IN_PYTORCH[options.dtype]
    return cpu_ranking()[0]


class GraphFolder:
    """One network in the cache. Its tokenizer and its graphs are opened when they are first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.facts = json.loads((path / FACTS).read_bytes())

    @cached_property
    def tokenizer(self) -> Any:
        """As `plain_tokenizer` gives it."""
        return plain_tokenizer(Tokenizer.from_file(str(self.path / TOKENIZER)))

    def runner(self, backend: str, seldom_run: bool) -> Runner:
        """Runs the graph of `backend`. Unless it is `seldom_run`, it is opened again for speed once work piles up."""
        session, is_tuned, tokens = None, False, 0

        def run(inputs: dict[str, np.ndarray]) -> np.ndarray:
            nonlocal session, is_tuned, tokens
            tokens += inputs["input_ids"].size
            is_worth_tuning = tokens > FEW_TOKENS and not seldom_run
            if session is None or is_worth_tuning != is_tuned:
                is_tuned = is_worth_tuning
                session = open_session(self.path / f"{backend}.onnx", seldom_run=not is_tuned)
            return run_session(session, inputs)[0]

        return run


class GraphReaders:
    """What `Readers` does, in ONNX Runtime."""

    def __init__(
        self, encoders: Sequence[GraphFolder], entailer: GraphFolder | None, backend: str, seldom_run: bool = False
    ) -> None:
        self._runner = partial(GraphFolder.runner, backend=backend, seldom_run=seldom_run)
        self._encoders = [SentenceEncoder(each.tokenizer, self._runner(each), **each.facts) for each in encoders]
        self._entailer_folder = entailer

    def pooled(self, texts: Sequence[str], encoders: slice = ALL) -> list[np.ndarray]:
        """For each of these encoders, a vector for each text."""
        return [encode(texts) for encode in self._encoders[encoders]]

    def entailment(self, headlines: Sequence[str], topics: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each headline, the log odds that it is about each of its topics."""
        return self._entailer(headlines, topics)

    @cached_property
    def _entailer(self) -> Entailer:
        assert self._entailer_folder is not None
        return Entailer(self._entailer_folder.tokenizer, self._runner(self._entailer_folder))


def _converted(networks: Networks, backend: str) -> list[GraphFolder]:
    """The folder of each encoder, and then that of any entailment model. One for `int8` has the `onnx` graph too."""
    in_torch: list[Any] = []

    def write(number: int, draft: Path) -> None:
        if not in_torch:
            logger.info("Preparing the mapper's networks for this CPU. This is done once.")
            readers = networks.load(Options(device="cpu"))
            in_torch.extend([*readers.encoders, readers.entailer])
        from wsbert.events.graphs import write_network

        write_network(in_torch[number], draft, sorted({"onnx", backend}))
        in_torch[number] = None

    folders = []
    for number, key in enumerate(filter(None, [*networks.encoders, networks.entailer])):
        digest = hashlib.sha256(key.encode()).hexdigest()[:32]
        path = cache_dir() / "event-graphs" / f"{FORMAT}-{backend}-{digest}"
        folders.append(open_graphs(path, partial(write, number), partial(GraphFolder, path), KEPT_NETWORKS))
    if in_torch:
        in_torch.clear()
        give_memory_back()
    return folders
