"""Knowledge for rows, some of which bring their own."""

from collections.abc import Sequence
from typing import Any

from wsbert.knowledge import Knowledge, KnowledgeSource


def row_knowledge(source: KnowledgeSource, targets: Sequence[str], given: Sequence[Any]) -> list[Knowledge]:
    """Each row's own text where it has one, and else what the source has on its target."""
    own = [text if isinstance(text, str) and text.strip() else None for text in given]
    found = iter(source.lookup([target for target, text in zip(targets, own, strict=True) if text is None]))
    return [next(found) if text is None else Knowledge(text, status="given") for text in own]
