"""What the File tab does with an upload, apart from how it is laid out."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from wsbert.demo.services import FileChoices, Services, render
from wsbert.demo.typed import target_lines
from wsbert.errors import WsbertError
from wsbert.runs.labelled_table import HANDED_OVER, Summary
from wsbert.study.report.dates import DateOrderError
from wsbert.study.results import NO_CLASS, STANCE, Results
from wsbert.tables import Table, open_table
from wsbert.tables.cells import clean_text, counted
from wsbert.tables.errors import ColumnError, EncodingError, SheetError
from wsbert.tables.formats import OUTPUTS
from wsbert.tables.nested import leaves

PREVIEW_ROWS, PREVIEW_CHARACTERS = 5, 120
MOST_NAMED_TARGETS = 5
NOT_FOUND = "not found yet"
_SENTENCE_WITH_OPTION = re.compile(r"(?<=\.) (?:(?!\. ).)*? --[a-z].*")
_COLUMN_REMEDIES = {
    "text": "Choose the text column from the list.",
    "headline": "Choose the text column from the list.",
    "target": "Choose the target column from the list, or type the targets.",
}


@dataclass(frozen=True)
class Preview:
    """What an upload holds.

    Attributes:
        html: Its first rows, and anything that the user has to settle.
        sheets: A workbook's sheets.
        sheet: The one that was read.
        columns: Its columns but that of the texts, with dotted names for nested values.
        found: The columns that were taken for the `text` and the `target`, by role.
    """

    html: str
    sheets: Sequence[str] = ()
    sheet: str | None = None
    columns: Sequence[str] = ()
    found: dict[str, str] = field(default_factory=dict)

    def automatic(self, role: str) -> str:
        """What a list of columns calls the choice that leaves `role` to the reader."""
        return f"{self.found[role]} (found)" if role in self.found else NOT_FOUND


@dataclass(frozen=True)
class Downloads:
    """The `files` to download, and a summary in HTML."""

    files: list[str]
    html: str


def explanation(error: Exception, *paths: str | Path) -> str:
    """An error as the page puts it: with its own controls for options, and without the folders of these `paths`."""
    if isinstance(error, ColumnError):
        message = f"{error.cause} {_COLUMN_REMEDIES.get(error.role, 'Rename the columns so that one fits.')}"
    elif isinstance(error, EncodingError):
        message = f"{error.cause} Choose its encoding from the list."
    elif isinstance(error, DateOrderError):
        message = f"{error.cause} Choose the order of dates from the list, and label the file again."
    else:
        remedy = " Choose how to read it from the list." if "--input-format" in str(error) else ""
        message = _SENTENCE_WITH_OPTION.sub(remedy, str(error))
    for path in paths:
        message = message.replace(f"{Path(path).parent}{os.sep}", "")
    return message


def preview(choices: FileChoices) -> Preview:
    """Look into a file. A chosen text column counts only if the file has it."""
    try:
        table, doubt = _opened(choices, None)
    except SheetError as error:
        return preview(replace(choices, sheet=error.sheets[0]))
    except (WsbertError, OSError) as error:
        return Preview(render("notice.html.jinja", message=explanation(error, choices.path)))

    rows = [dict(leaves(row)) for row in islice(table.rows(), PREVIEW_ROWS)]
    names = list(dict.fromkeys(name for row in rows for name in row)) or list(table.layout.headings)
    found = {"target" if role == "target" else "text": name for role, name in table.roles.items()}
    columns = [name for name in dict.fromkeys([*table.layout.headings, *names]) if name != found.get("text")]
    if choices.text_column in columns:
        settled, doubt = _opened(choices, choices.text_column)
        found |= {role: name for role, name in settled.roles.items() if role == "target"}
    html = render(
        "preview.html.jinja",
        about=f"{counted(table.size, 'row')} ({', '.join(table.contents.about)}).",
        names=names,
        rows=[[_short(table.shown(name, row.get(name))) for name in names] for row in rows],
        message=doubt,
    )
    return Preview(html, table.contents.sheets, table.contents.sheet, columns, found)


def _opened(choices: FileChoices, text_column: str | None) -> tuple[Table, str]:
    """The table, and why its columns could not be found, if so."""
    roles = ["text", "target"] if choices.task == STANCE else ["headline"]
    columns = dict.fromkeys(roles) | {roles[0]: text_column}
    read = partial(open_table, choices.source, encoding=choices.encoding or None, format=choices.input_format or None)
    try:
        return read(columns, roles[:1]), ""
    except ColumnError as error:
        return read({}, ()), explanation(error, choices.path)


def _short(value: object) -> str:
    text = clean_text(value)
    return text if len(text) <= PREVIEW_CHARACTERS else text[:PREVIEW_CHARACTERS] + "…"


def label(services: Services, choices: FileChoices, folder: Path) -> Downloads:
    """Label an upload, in its own format if possible, and report on it. Both files are written under `folder`."""
    source = Path(choices.path)
    suffix = source.suffix.lower() if source.suffix.lower().lstrip(".") in OUTPUTS else ".csv"
    output = Path(tempfile.mkdtemp(dir=folder)) / f"{source.stem}-{choices.task}{suffix}"
    try:
        summary = services.label(choices, target_lines(choices.targets), output)
        lines = list(_summary(summary, Results(output), choices.task))
    except (WsbertError, OSError) as error:
        return Downloads([], render("notice.html.jinja", message=explanation(error, source, output)))

    files, message = [output, output.with_suffix(".html")], ""
    try:
        services.report(choices, *files)
    except WsbertError as error:
        files, message = [output], f"There is no report. {explanation(error, output)}"
    return Downloads([str(path) for path in files], render("summary.html.jinja", lines=lines, message=message))


def _summary(summary: Summary, results: Results, task: str) -> Iterator[str]:
    yield f"{counted(summary.rows, 'row')}."
    if summary.other_language_rows:
        yield HANDED_OVER % (summary.other_language_rows, summary.rows)
    for problem, count in summary.problems.items():
        yield f"No result for {counted(count, 'row')}: {problem}"

    no_knowledge: Counter[str] = Counter()
    relevant: Counter[bool | None] = Counter()
    no_class = 0
    for answer in results.answers():
        if answer.task == task:
            relevant[answer.relevant] += 1
            no_class += answer.label == NO_CLASS
            if task == STANCE and not answer.cells["knowledge_title"] and answer.cells["knowledge_status"] != "given":
                no_knowledge[answer.target] += 1
    if relevant[True] or relevant[False]:
        yield f"About their target: {counted(relevant[True], 'row')}. About something else: {relevant[False]:,}."
    if no_knowledge:
        named = ", ".join(target for target, _ in no_knowledge.most_common(MOST_NAMED_TARGETS))
        more = " and more" if len(no_knowledge) > MOST_NAMED_TARGETS else ""
        yield f"No knowledge for {counted(no_knowledge.total(), 'row')}, on {named}{more}."
    if no_class:
        yield f"No class fits {counted(no_class, 'row')}."
