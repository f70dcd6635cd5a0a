"""The ONNX Runtime backend of `Scorer`. It needs neither torch nor transformers."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from modeling_wsbert.encoding_wsbert import Ids, Layout, Window, distinct, pad
from modeling_wsbert.scoring_wsbert import Scorer

BATCH_TOKENS = 768


def _session(path: Path) -> Any:
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    options.enable_mem_pattern = False  # it would plan, and keep, a layout for every shape of batch
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _run(session: Any, batch: dict[str, Any]) -> np.ndarray:
    return session.run(None, {each.name: np.asarray(batch[each.name]) for each in session.get_inputs()})[0]


class OnnxScorer(Scorer):
    """Scores with the graphs that `write_onnx` wrote."""

    def __init__(self, folder: Path, layout: Layout, labels: Sequence[str]) -> None:
        super().__init__(layout, labels, BATCH_TOKENS)
        onnxruntime.disable_telemetry_events()
        self.model = _session(folder / "model.onnx")
        self.knowledge_encoder = _session(folder / "knowledge.onnx") if layout.variant in ("dual", "query") else None

    def encode_knowledge(self, ids: Ids) -> np.ndarray:
        return _run(self.knowledge_encoder, pad([ids], 0, "knowledge_"))[0].copy()

    def run(self, windows: list[Window]) -> np.ndarray:
        batch: dict[str, Any] = self.layout.collate(windows)
        if windows[0].knowledge:
            pages = distinct([window.knowledge for window in windows])[0]
            states = [self.knowledge(ids) for ids in pages]
            if windows[0].query:
                width = max(map(len, pages))
                states = [np.pad(state, [(0, 0), (0, 0), (0, width - state.shape[2]), (0, 0)]) for state in states]
            batch["knowledge_states"] = np.stack(states)
        return _run(self.model, batch)
