"""The SQLite files of the two entity linkers."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from wsbert.errors import WsbertError
from wsbert.storage import cache_dir, check_format, staged

FORMAT = 1
COMMANDS = {
    "falcon": "wsbert linker falcon --dump WIKIDATA.json.gz",
    "wikifier": "wsbert linker wikifier --anchors ANCHORS.tsv --links LINKS.tsv",
}


def index_path(method: str, path: Path | None) -> Path:
    """The file that the user named, or the method's place in the cache."""
    return path or cache_dir() / "linkers" / f"{method}.sqlite"


@contextmanager
def building(method: str, path: Path | None, overwrite: bool) -> Iterator[sqlite3.Connection]:
    """A new index, which takes its place only if the block succeeds."""
    with staged(index_path(method, path), overwrite) as draft, closing(sqlite3.connect(draft)) as db:
        db.executescript(f"PRAGMA user_version = {FORMAT}; CREATE TABLE {method} (unused);")
        yield db
        db.commit()


def check_index(method: str, path: Path | None) -> Path:
    """The index's path, once it is known to be there and to be this method's."""
    path, remedy = index_path(method, path), f"Build it with: {COMMANDS[method]}"
    if not path.is_file():
        raise WsbertError(f"The method {method} needs an index, and there is none at {path}. {remedy}")
    try:
        with closing(sqlite3.connect(path)) as db:
            check_format(db.execute("PRAGMA user_version").fetchone()[0], FORMAT, path)
            db.execute(f"SELECT * FROM {method}")
    except sqlite3.DatabaseError as error:
        raise WsbertError(f"{path} is not an index for {method}. {remedy}") from error
    return path


def open_index(method: str, path: Path | None, owner: object) -> sqlite3.Connection:
    """Open an index for as long as `owner` lives."""
    db = sqlite3.connect(check_index(method, path), check_same_thread=False)
    weakref.finalize(owner, db.close)
    return db
