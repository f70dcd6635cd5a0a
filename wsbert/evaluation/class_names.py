"""The ways in which people write an event class: its id, its label or an alias, however typed, or none."""

import re

from wsbert.targets import target_key

NO_CLASS = "no class"
NO_CLASS_KEYS = frozenset(map(target_key, ("none", NO_CLASS, "no event")))


def class_key(name: str) -> str:
    """Equal for the spellings of one name. A spreadsheet turns the code 01 into 1 or 1.0."""
    number = re.fullmatch(r"0*(\d+)(?:\.0)?", name)
    return number[1] if number else target_key(name)
