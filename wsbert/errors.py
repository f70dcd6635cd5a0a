"""The error that users can act on."""

from importlib import import_module
from types import ModuleType


class WsbertError(Exception):
    """A fault in the input or the surroundings. Its message is one line that names the cause and the remedy."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise WsbertError(
            f"This needs {error.name}, from the '{extra}' extra. In the wsbert checkout: pip install \".[{extra}]\""
        ) from error


def first_line(error: BaseException) -> str:
    """Shorten a library's error for use inside a one-line message."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
