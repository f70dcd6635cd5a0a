"""The headline paper's output format: one JSON object from each headline to a QID, or to "" for no class."""

import json
from collections.abc import Mapping
from pathlib import Path

from wsbert.errors import WsbertError
from wsbert.storage import staged


def read_predictions(path: str | Path) -> dict[str, str]:
    """Read a file in the paper's format."""
    try:
        found = json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise WsbertError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(found, dict) or not all(qid is None or isinstance(qid, str) for qid in found.values()):
        raise WsbertError(f'{path} is not in the headline paper\'s format, which is {{"HEADLINE": "QID", ...}}.')
    return {headline: (qid or "").strip() for headline, qid in found.items()}


def write_predictions(path: str | Path, predictions: Mapping[str, str | None], *, overwrite: bool = False) -> None:
    """Write every headline, those without a class too: the paper's scorer divides by the number that it is given."""
    with staged(path, overwrite) as draft:
        draft.write_text(json.dumps({headline: qid or "" for headline, qid in predictions.items()}, indent=2) + "\n")


def is_paper_format(path: str | Path) -> bool:
    """Whether a file is one JSON object of single values, as opposed to a table."""
    try:
        found = json.loads(Path(path).read_bytes())
    except (OSError, ValueError):
        return False
    return (
        isinstance(found, dict)
        and "headline" not in found
        and not any(isinstance(v, dict | list) for v in found.values())
    )
