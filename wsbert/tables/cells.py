"""Cell values as text."""

import json
import re
import unicodedata
from datetime import date, time
from typing import Any

MAX_CELL_CHARACTERS = 1_000_000

_FORMULA = re.compile(r"\s*[=+\-@]\s*\S")
_NUMBER = re.compile(r"\s*[+-][$€£]?(\d[\d,.]*|\.\d+)([eE][+-]?\d+)? ?[%€]?\s*")


def cell_text(value: Any) -> str:
    """Write any value as text without losing any of it."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, bool | list | tuple | dict):
        return to_json(value)
    return str(value)


def to_json(value: Any) -> str:
    """JSON on one line, with dates and the like as text."""
    return json.dumps(value, ensure_ascii=False, default=cell_text)


def encodable(text: str, errors: str = "backslashreplace") -> str:
    """Deal with half an emoji, which exports that cut texts short leave in JSON, and which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode(errors=errors).decode()


def guard_formula(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would run."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def clean_text(value: Any) -> str:
    """What a cell says, free of the marks that saving it has left."""
    text = "" if value != value else cell_text(value)  # NaN is how pandas leaves a cell empty.
    if text.startswith("'") and guard_formula(text[1:]) == text:
        text = text[1:]
    if not text.isascii():
        text = unicodedata.normalize("NFC", encodable(text, "ignore")).replace("\xa0", " ").replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\0", "").strip()
