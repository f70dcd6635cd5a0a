"""Where wsbert keeps things, and how it writes them without leaving halves."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from wsbert.errors import WsbertError


def cache_dir() -> Path:
    """The folder for everything that can be rebuilt: `WSBERT_CACHE`, or the platform's cache folder."""
    path = Path(os.environ.get("WSBERT_CACHE") or user_cache_path("wsbert"))
    path.mkdir(parents=True, exist_ok=True)
    return path


def check_format(found: int, supported: int, what: str | Path) -> None:
    """Refuse something that a later release stored."""
    if found > supported:
        raise WsbertError(f"{what} has format {found}, and this wsbert reads up to {supported}. Upgrade wsbert.")


def read_json(path: Path, supported: int, complaint: str) -> dict[str, Any]:
    """Read a versioned JSON file that wsbert wrote. `complaint` follows the path if it is anything else."""
    try:
        found = json.loads(path.read_bytes())
        check_format(found["format"], supported, path)
    except (ValueError, KeyError, TypeError) as error:
        raise WsbertError(f"{path} {complaint}") from error
    return found


def check_free(path: Path, overwrite: bool, *, marker: str | None = None) -> None:
    """Refuse a destination that holds something, unless it may be replaced.

    A folder with files in it is replaced only if it holds `marker`, the file that shows it to be an earlier output
    of the same kind. That keeps `--output . --overwrite` from deleting unrelated work.
    """
    if marker and path.is_file():
        raise WsbertError(f"{path} is a file, and the output is a folder. Choose another --output.")
    if not marker and path.is_dir():
        raise WsbertError(f"{path} is a folder, and the output is a file. Choose another --output.")
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    if marker and not (path / marker).exists():
        raise WsbertError(f"{path} holds other files (it has no {marker}). Choose a new or empty folder.")
    if not overwrite:
        raise WsbertError(f"{path} already exists. Pass --overwrite to replace it.")


@contextmanager
def staged(path: str | Path, overwrite: bool = False, *, marker: str | None = None) -> Iterator[Path]:
    """Yield a path to write to, and move it to `path` only if the block succeeds.

    With `marker` (see `check_free`) the output is a folder, and the yielded one exists.
    """
    check_free(Path(path), overwrite, marker=marker)
    path = Path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as scratch:
        draft = Path(scratch) / path.name
        if marker:
            draft.mkdir()
        yield draft
        if marker and path.exists():
            shutil.move(path, Path(scratch) / f"{path.name}.old")
        draft.replace(path)
