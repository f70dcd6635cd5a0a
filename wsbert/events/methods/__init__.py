"""The mapping methods. Each module here defines `Mapping`, a subclass of `base.Method`, and is found by its name."""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING

from wsbert.errors import WsbertError

if TYPE_CHECKING:
    from wsbert.events.methods.base import Method

BACKENDS = ("auto", "int8", "onnx", "fp32")  # of the ensembles
DTYPES = ("float32", "bfloat16", "float16")
ENSEMBLES = ("default", "fast")  # the methods that can be trained and saved
NAMES = tuple(found.name.replace("_", "-") for found in pkgutil.iter_modules(__path__) if found.name != "base")


def method_named(name: str) -> "type[Method]":
    """Import one method, and so only the libraries that it needs."""
    if name not in NAMES:
        raise WsbertError(f"There is no event method {name!r}. Choose from: {', '.join(NAMES)}.")
    return import_module(f"{__name__}.{name.replace('-', '_')}").Mapping
