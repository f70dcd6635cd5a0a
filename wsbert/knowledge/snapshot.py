"""Knowledge from a copy of Wikipedia on disk."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wsbert.errors import WsbertError
from wsbert.knowledge.base import AMBIGUOUS, NO_PAGE, Knowledge, KnowledgeSource
from wsbert.knowledge.index import ABBREVIATION, FORMAT, REDIRECT, TITLE, ensure_index
from wsbert.knowledge.matching import clean, is_acronym, is_work, meaning, phrases, spelling, tokens
from wsbert.storage import check_format

# How many uses of a name are read to learn what it usually stands for.
_USES = 200


class _Name(NamedTuple):
    name: str
    kind: int
    text: str
    title: str
    url: str
    revision: str

    def knowledge(self, status: str) -> Knowledge:
        return Knowledge(self.text, self.title, self.url, self.revision, status) if self.text else AMBIGUOUS


class Snapshot(KnowledgeSource):
    """Pages from Parquet or JSON Lines files, indexed on first use, or from such an index (`.sqlite`)."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        if not path.exists():
            raise WsbertError(f"No knowledge source {str(path)!r}. Use wikipedia, paper, none or a snapshot's path.")
        self.name = f"snapshot:{path.resolve().name}"
        index = path if path.suffix == ".sqlite" else ensure_index(path)
        try:
            self._db = sqlite3.connect(f"{index.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False)
            check_format(self._db.execute("PRAGMA user_version").fetchone()[0], FORMAT, index)
            self._named("spelling", "a")
        except sqlite3.DatabaseError as error:
            raise WsbertError(f"{index} is not a usable index ({error}). Remove it and index again.") from error

    def find(self, targets: Sequence[str]) -> list[Knowledge]:
        return [self._find(clean(target)) for target in targets]

    def pages(self, titles: Sequence[str]) -> list[Knowledge]:
        return [self._exact(clean(title)) for title in titles]

    def _find(self, target: str) -> Knowledge:
        page = self._exact(target)
        if page.text or not spelling(target):
            return page
        found = self._abbreviated(target) or (self._reworded(target) if page == NO_PAGE else None)
        found = found or self._completed(target) or (self._contained(target) if page == NO_PAGE else None)
        return found.knowledge("search") if found else page

    def _named(self, key: str, value: str) -> list[_Name]:
        rows = self._db.execute(
            f"SELECT name, kind, text, title, url, revision FROM names JOIN pages ON id = page WHERE {key} = ?"
            " ORDER BY names.rowid LIMIT 100",
            [value],
        )
        return [_Name(*row) for row in rows]

    def _exact(self, target: str) -> Knowledge:
        """A title or redirect. Of those that differ only in letter case, the closest to what was typed."""
        names = [
            found
            for found in self._named("spelling", spelling(target))
            if found.kind != ABBREVIATION and found.name.casefold() == target.casefold()
        ]
        if not names:
            return NO_PAGE
        best = min(names, key=lambda found: (found.name[1:] != target[1:], is_work(found.text), found.kind))
        if is_acronym(target) and best.name != target and (short := self._abbreviated(target)):
            return short.knowledge("search")
        return best.knowledge("redirect" if best.kind == REDIRECT else "exact")

    def _abbreviated(self, target: str) -> _Name | None:
        """The page that introduces the target as its short form; of several, the one mentioned far more often."""
        names = {
            found.title: found for found in self._named("spelling", spelling(target)) if found.kind == ABBREVIATION
        }
        uses = {title: len(self._uses(title)) for title in names}
        return next((names[title] for title in names if 3 * uses[title] >= 2 * sum(uses.values())), None)

    def _reworded(self, target: str) -> _Name | None:
        """A name that differs only in spacing, punctuation, plurals or stop words."""
        names = self._named("spelling", spelling(target)) + self._named("meaning", meaning(target) or " ")
        return next((found for found in names if found.kind != ABBREVIATION and not is_work(found.text)), None)

    def _completed(self, target: str) -> _Name | None:
        """The longer title that most uses of the target are part of: `Biden` is usually `Joe Biden`."""
        uses = self._uses(target)
        if len(uses) < 3:
            return None
        rows = self._db.execute(
            "SELECT title, ?, text, title, url, revision FROM pages WHERE text != '' AND id IN"
            " (SELECT rowid FROM search WHERE search MATCH ? LIMIT 50)",
            [TITLE, f"title: {_phrase(target)}"],
        )
        for found in map(_Name._make, rows):
            if tokens(found.title)[1:] == tokens(target) and 2 * len(self._uses(found.title, uses[-1])) > len(uses):
                return found
        return None

    def _contained(self, target: str) -> _Name | None:
        """A name that makes up most of a longer target."""
        names = [
            (-len(phrase), len(tokens(found.name)) > len(phrase), order, found)
            for order, phrase in enumerate(phrases(target))
            for found in self._named("meaning", "".join(phrase))
            if found.text and not is_work(found.text)
        ]
        return min(names)[-1] if names else None

    def _uses(self, name: str, last: int = 2**62) -> list[int]:
        """The first pages, up to page `last`, that mention the name."""
        query = "SELECT rowid FROM search WHERE search MATCH ? AND rowid <= ? LIMIT ?"
        return [page for (page,) in self._db.execute(query, [_phrase(name), last, _USES])]


def _phrase(name: str) -> str:
    """An FTS5 phrase. Only words get in, so nothing a user types is read as query syntax."""
    return f'"{" ".join(tokens(name))}"'
