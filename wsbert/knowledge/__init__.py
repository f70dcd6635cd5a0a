"""Background text for targets: live Wikipedia, a snapshot of it, an earlier run's, or the user's own."""

import os
from collections.abc import Mapping
from pathlib import Path

from wsbert.errors import WsbertError
from wsbert.knowledge.base import Knowledge, KnowledgeSource, NoKnowledge
from wsbert.knowledge.manifest import SUFFIX, ManifestKnowledge
from wsbert.knowledge.pins import Pinned

__all__ = ["Knowledge", "KnowledgeSource", "open_knowledge"]

_IN_A_LANGUAGE = "wikipedia:"


def open_knowledge(
    source: str | Path | KnowledgeSource | None = None,
    *,
    strict: bool = False,
    public: bool = False,
    english: bool = False,
    pins: Mapping[str, str] | None = None,
    texts: Mapping[str, str] | None = None,
) -> KnowledgeSource:
    """Open a source of background text.

    Args:
        source: `wikipedia`, `wikipedia:de` for another language's, `paper`, `none`, or the path of a snapshot or of
            a manifest. By default `WSBERT_KNOWLEDGE`, or else English Wikipedia.
        strict: Fail when Wikipedia can't be reached. Naming it as the source does that too.
        public: The targets are a published benchmark's, so `paper` may send them all, as the paper did.
        english: Pages will be asked for by their titles on English Wikipedia, so refuse another language's.
        pins: The title of the page to use, by target.
        texts: The user's own background text, by target.
    """
    if not isinstance(source, KnowledgeSource):
        source = _open(source or os.environ.get("WSBERT_KNOWLEDGE"), strict, public)
    if english and source.name.startswith(_IN_A_LANGUAGE):
        raise WsbertError(f"This needs pages by their English titles, not {source.name}. Pass --knowledge wikipedia.")
    return Pinned(source, pins or {}, texts or {}) if pins or texts else source


def _open(source: str | Path | None, strict: bool, public: bool) -> KnowledgeSource:
    if source == "none":
        return NoKnowledge()
    if not source or source == "wikipedia":
        from wsbert.knowledge.wikipedia.live import LiveWikipedia

        return LiveWikipedia(strict=strict or bool(source))
    if isinstance(source, str) and source.startswith(_IN_A_LANGUAGE):
        from wsbert.knowledge.wikipedia.editions import open_edition

        return open_edition(source.removeprefix(_IN_A_LANGUAGE))
    if source == "paper":
        from wsbert.knowledge.wikipedia.paper import PaperWikipedia

        return PaperWikipedia(public)
    if str(source).endswith(SUFFIX):
        return ManifestKnowledge(Path(source).expanduser())
    from wsbert.knowledge.wikipedia.snapshot import Snapshot

    return Snapshot(Path(source).expanduser())
