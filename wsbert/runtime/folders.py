"""Folders of graphs in the cache, each made on first use."""

import ctypes
import gc
import platform
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from wsbert.cache import open_cached, remove_cached
from wsbert.storage import staged

T = TypeVar("T")

FACTS = "facts.json"
TOKENIZER = "tokenizer.json"


def open_graphs(folder: Path, write: Callable[[Path], None], read: Callable[[], T], kept: int) -> T:
    """Read a folder of graphs, after writing it if need be.

    Args:
        folder: Its place in the cache.
        write: Fills the draft that it is given. One of its files is `FACTS`.
        read: Opens `folder`.
        kept: How many folders may stand side by side. Those used longest ago make way for a new one.
    """

    def build() -> None:
        _make_room(folder.parent, kept)
        with staged(folder, overwrite=True, marker=FACTS) as draft:
            write(draft)
        give_memory_back()

    content = open_cached(folder, build, read)
    with suppress(OSError):  # The cache may be read-only.
        folder.touch()
    return content


def give_memory_back() -> None:
    """Free PyTorch's copy of the weights. glibc would keep its 700 MB for the rest of the run."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL("libc.so.6").malloc_trim(0)


def _make_room(root: Path, kept: int) -> None:
    folders = sorted(filter(Path.is_dir, root.iterdir()), key=lambda path: -path.stat().st_mtime)
    for old in folders[kept - 1 :]:
        remove_cached(old)
