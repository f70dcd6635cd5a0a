"""An input table on its way to an output: cut into blocks for a labeller, and joined again with the results."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from textwrap import shorten

from tqdm import tqdm

from wsbert.labeller import OTHER_LANGUAGE, PROBLEM, Labeller, Record, Result
from wsbert.tables import Table
from wsbert.tables.columns import added_name
from wsbert.tables.layout import TableRow

BLOCK_ROWS = (500, 2000)  # Output rows. A short file gets the smaller blocks, to show progress and to be shared out.
BLOCK_CHARACTERS = 8_000_000
NAMED_TARGETS = 10
HANDED_OVER = "Not in English, so scored by the multilingual model: %s of %s rows."

logger = logging.getLogger(__name__)


@dataclass
class Summary:
    """How many rows were written, why some have an empty result, and which targets got no page."""

    rows: int = 0
    other_language_rows: int = 0  # those that went to the multilingual model
    problems: Counter[str] = field(default_factory=Counter)
    first_rows: dict[str, int] = field(default_factory=dict)
    #: The number of targets, and the first few of them, by the status that says why they have no page.
    without_page: Counter[str] = field(default_factory=Counter)
    first_targets: dict[str, list[str]] = field(default_factory=dict)

    def count(self, number: int, problem: str | None) -> None:
        """Count an output row that came from the input row with this number."""
        self.rows += 1
        if problem:
            kind = problem if problem in self.problems or len(self.problems) < 10 else "Other causes."
            self.problems[kind] += 1
            self.first_rows.setdefault(kind, number)

    def count_lookups(self, entries: Iterable[Mapping[str, str]]) -> None:
        """Count the targets that got no page, given each target of the run with its knowledge."""
        for entry in entries:
            if not entry["text"] and entry["status"] != "none":
                self.without_page[entry["status"]] += 1
                if self.without_page[entry["status"]] <= NAMED_TARGETS:
                    self.first_targets.setdefault(entry["status"], []).append(entry["target"])

    def warn(self) -> None:
        """Log a line for each kind of problem, and one for the rows in other languages."""
        if self.other_language_rows:
            logger.info(HANDED_OVER, self.other_language_rows, self.rows)
        for status, count in self.without_page.items():
            names = ", ".join(repr(shorten(target, 60, placeholder="...")) for target in self.first_targets[status])
            more = f" and {count - NAMED_TARGETS:,} more" if count > NAMED_TARGETS else ""
            logger.warning("No page (%s), so the model read the target alone: %s%s.", status, names, more)
        for problem, count in self.problems.items():
            first = self.first_rows[problem]
            logger.warning("No result for %s of %s rows, first in data row %s: %s", count, self.rows, first, problem)


class LabelledTable:
    """A table with a labeller's columns.

    Attributes:
        names: The name in the output of each of the labeller's columns. It differs if the input has that name.
        layout: The shape of the output.
        summary: Counts the rows as `rows` yields them.
    """

    def __init__(self, table: Table, labeller: Labeller) -> None:
        self.table = table
        self.labeller = labeller
        self.names = {name: added_name(name, table.layout.headings) for name in labeller.columns}
        added = {self.names[name]: kind for name, kind in labeller.columns.items()}
        self.layout = table.layout.adding(added, labeller.repeats)
        self.summary = Summary()
        if renamed := [ours for name, ours in self.names.items() if ours != name]:
            logger.info("The input's columns keep their names, so results go to %s.", ", ".join(renamed))

    def announce_lookups(self) -> None:
        """Let the knowledge source warn of a long wait or a useless pin, before any work is done."""
        self.labeller.knowledge.expect(self.labeller.lookups(map(self.table.record, self.table.rows())))

    def blocks(self, progress: bool) -> Iterator[list[Record]]:
        """Split the input the same way in every run. Neighbours that share a text stay together, to be read once."""
        fewest, most = BLOCK_ROWS
        output_rows = min(most, max(fewest, self.layout.size // 8))
        block_rows = max(1, output_rows // self.labeller.repeats)
        role = self.table.wanted.main_role
        block: list[Record] = []
        characters = 0
        with tqdm(total=self.table.layout.size, unit=" rows", leave=False, disable=None if progress else True) as bar:
            for record in map(self.table.record, self.table.rows()):
                same_text = block and block[-1][role] == record[role]
                room = 2 * block_rows if same_text else block_rows
                if len(block) >= room or characters > BLOCK_CHARACTERS:
                    yield block
                    bar.update(len(block))
                    block, characters = [], 0
                block.append(record)
                characters += sum(map(len, record.values()))
            if block:
                yield block

    def rows(self, results: Iterable[Result]) -> Iterator[TableRow]:
        """The output, given the result of each input row in order."""
        questions = len(self.table.stacked) or 1
        for index, (row, result) in enumerate(zip(self.table.rows(), results, strict=True)):
            for cells in result or [{}]:
                self.summary.count(index // questions + 1, cells.get(PROBLEM))
                self.summary.other_language_rows += OTHER_LANGUAGE in cells
                yield row | {ours: cells.get(name) for name, ours in self.names.items()}
