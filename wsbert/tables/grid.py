"""Rows of cells, from CSV or a sheet: where the header is, and the table below it."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from wsbert.tables.cells import clean_text
from wsbert.tables.columns import Wanted, unique_name
from wsbert.tables.layout import Contents, Row

HEAD_ROWS = 50

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Header:
    """A row that may be the header. Of two readings of a file, the one with the higher `rank` is right."""

    index: int
    cells: list[str]
    found: bool
    rank: tuple[bool, int, int]


def is_blank(value: Any) -> bool:
    """Whether a cell shows nothing."""
    return value is None or (isinstance(value, str) and not value.strip())


def span(cells: Sequence[Any]) -> int:
    """The number of cells up to the last that shows something."""
    return next((index for index in range(len(cells), 0, -1) if not is_blank(cells[index - 1])), 0)


def find_header(rows: Iterable[Sequence[Any]], wanted: Wanted) -> Header:
    """Find the header, which may stand below a title or the details of an export.

    A lower row must stand out from those above it, so that a value such as "tweet" in a data row never passes.
    """
    candidates: list[Header] = []
    widest, after_gap = 0, False
    for index, row in enumerate(islice(rows, HEAD_ROWS)):
        cells = [clean_text(value) for value in row]
        width, familiar = span(cells), wanted.familiar(cells)
        stands_out = width > widest or (width == widest and (after_gap or familiar > 1))
        if width and stands_out and not any(header.found and span(header.cells) > 1 for header in candidates):
            found = wanted.found_in(cells)
            candidates.append(Header(index, cells, found, (found, familiar, width if familiar or not widest else 0)))
        widest, after_gap = max(widest, width), not width
    return max(candidates, key=lambda header: header.rank, default=Header(0, [], False, (False, 0, 0)))


def below(header: Header, grid: Callable[[], Iterator[Sequence[Any]]], source: str) -> Contents:
    """The table under a header, without its empty rows."""
    if header.index and header.found:
        logger.info("%s: the header is row %d; the rows above it are left out.", source, header.index + 1)
    headings: dict[str, str] = {}
    for index, heading in enumerate(header.cells):
        name = heading if heading and heading not in headings else None
        headings[name or unique_name(heading or f"column_{index + 1}", [*headings, *header.cells])] = heading
    names = list(headings)
    unnamed = [name for name in names if not headings[name]]

    def rows() -> Iterator[Row]:
        for cells in islice(grid(), header.index + 1, None):
            if all(map(is_blank, cells)):
                continue
            row = dict(zip(names, cells, strict=False))
            for name in unnamed:
                if is_blank(row.get(name)):
                    row.pop(name, None)
            for index in range(len(names), len(cells)):
                if not is_blank(cells[index]):
                    row[unique_name(f"column_{index + 1}", names)] = cells[index]
            yield row

    return Contents(rows, headings)
