"""The CPU backends from the quickest to the slowest, found once for each kind of CPU and kept in the cache."""

import ctypes
import hashlib
import json
import os
import platform
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np

from wsbert.storage import cache_dir, staged

FORMAT = 1
IN_ONNX_RUNTIME = ("int8", "onnx")
#: What a backend's time for one product is multiplied by. Rounding has to earn its place, and PyTorch spends
#: longer than ONNX Runtime on the steps between products. This also keeps a near tie from going either way.
HANDICAPS = {"int8": 1.2, "onnx": 1.0, "fp32": 1.15}


def on_gpu(device: str | None) -> bool:
    """Whether PyTorch would use CUDA. Importing it takes seconds, so it is asked only where there is a driver."""
    if device:
        return device.startswith("cuda")
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()


def _path() -> Path:
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    setting = [FORMAT, platform.system(), platform.machine(), extensions, version("onnxruntime"), version("torch")]
    return cache_dir() / "backends" / f"{hashlib.sha256(json.dumps(setting).encode()).hexdigest()[:32]}.json"


def _ranked(seconds: dict[str, float]) -> list[str]:
    return sorted(HANDICAPS, key=lambda backend: seconds[backend] * HANDICAPS[backend])


def cpu_ranking() -> list[str]:
    """`int8`, `onnx` and `fp32`, with the quickest on this machine first."""
    path = _path()
    with suppress(OSError, ValueError, KeyError, TypeError):  # Missing or damaged, they are measured again.
        return _ranked(json.loads(path.read_bytes()))
    from wsbert.runtime.timing import product_seconds

    seconds = product_seconds()
    with suppress(OSError), staged(path, overwrite=True) as draft:  # The cache may be read-only.
        draft.write_text(json.dumps(seconds))
    return _ranked(seconds)
