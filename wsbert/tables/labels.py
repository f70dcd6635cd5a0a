"""Stance labels as people spell them."""

import re
import unicodedata
from collections.abc import Mapping

from wsbert.errors import WsbertError

SPELLINGS = {
    "against": ("against", "con", "contra", "anti", "oppose", "opposes", "opposed", "disagree"),
    "favor": ("favor", "favour", "in favor", "in favour", "for", "pro", "support", "supports", "agree"),
    "neutral": ("neutral", "none", "neither", "no stance", "unrelated"),
}
_LABELS = {spelling: label for label, spellings in SPELLINGS.items() for spelling in spellings}


def parse_label(value: str, mapping: Mapping[str, str] | None = None) -> str:
    """Return against, favor or neutral. `mapping` gives the meaning of other values, such as numbers, and wins."""
    key = _plain(value)
    key = next((_plain(label) for name, label in (mapping or {}).items() if _plain(name) == key), key)
    if key in _LABELS:
        return _LABELS[key]
    if not key:
        raise WsbertError("A label is empty. Fill it with favor, against or neutral, or remove its row.")
    if re.fullmatch(r"-?\d+", key):
        raise WsbertError(
            f"The label {value!r} is a number, and datasets number their labels differently. "
            "Say what each means, as in --label-map 0=against,1=favor,2=neutral."
        )
    raise WsbertError(
        f"Unknown label {value[:60]!r}. Use favor, against or neutral, or say what it means with --label-map."
    )


def _plain(value: str) -> str:
    words = unicodedata.normalize("NFKC", str(value)).casefold().replace("_", " ").split()
    return re.sub(r"^\+|[.,]0*$", "", " ".join(words))
