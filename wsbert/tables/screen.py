"""Rows as aligned columns, for a person to read in a terminal."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any

from wsbert.tables.cells import cell_text

_NARROWEST = 24


def write_screen(stream: IO[str], rows: Iterable[Mapping[str, Any]], names: Sequence[str]) -> None:
    """Show these columns, with the widest cut short where the terminal is too narrow for them all."""
    lines = ([_shown(row.get(name)) for name in names] for row in rows)
    head = [list(map(_shown, names)), *islice(lines, 100)]
    widths = [max(map(len, column)) for column in zip(*head, strict=True)]
    room = shutil.get_terminal_size().columns - 2 * len(names) if stream.isatty() else sum(widths)
    while sum(widths) > room and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    for line in chain(head, lines):
        stream.write("  ".join(map(_fitted, line, widths)).rstrip() + "\n")


def _shown(value: Any) -> str:
    text = f"{value:.3f}" if isinstance(value, float) else " ".join(cell_text(value).split())
    return "".join(filter(str.isprintable, text))


def _fitted(text: str, width: int) -> str:
    return text.ljust(width) if len(text) <= max(width, _NARROWEST) else text[: max(width, _NARROWEST) - 3] + "..."
