"""What a job that adds columns to a table needs from a model. `stance` and `events` each implement it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from wsbert.errors import WsbertError
from wsbert.knowledge import KnowledgeSource

#: The key under which an output row says why it has no result.
PROBLEM = "problem"
#: The key that marks an output row as scored by the model for other languages.
OTHER_LANGUAGE = "other_language"

#: The cells of an input row, by role: `text`, `target` and so on.
Record = dict[str, str]
#: The output rows of one input row, usually one. Each maps columns to values, and those left out stay empty.
Result = list[dict[str, Any]]


def column_values(values: Any, what: str) -> list:
    """The values as a list. Going through a table or a mapping would yield its column names, so those are refused."""
    if isinstance(values, Mapping) or hasattr(values, "columns") or hasattr(values, "column_names"):
        raise WsbertError(f'The {what} are a whole {type(values).__name__}. Pass one column, such as table["text"].')
    return list(values)


class Labeller(ABC):
    """Turns a block of input rows into output rows.

    Attributes:
        columns: The columns to add, with their types: str, float, int or bool.
        settings: Everything that decides the results, as JSON. A stopped run goes on only if they are unchanged.
        about: More for the manifest, such as versions.
        knowledge: Where the job should look targets up.
        repeats: Output rows per input row, at most.
    """

    columns: Mapping[str, type]
    settings: Mapping[str, Any]
    about: Mapping[str, Any]
    knowledge: KnowledgeSource
    repeats: int = 1

    def lookups(self, records: Iterable[Record]) -> Iterator[str]:
        """The targets that labelling these input rows looks up, perhaps with repeats."""
        return iter(())

    def keep_backend(self, backend: str) -> None:  # noqa: B027
        """Take over a stopped run's `backend`, in `settings` too, if the user left the choice open."""

    @abstractmethod
    def label(self, records: list[Record], knowledge: KnowledgeSource) -> list[Result]:
        """One result for each record.

        Args:
            records: The input rows.
            knowledge: The source to ask. A job that keeps its lookups passes its record of `self.knowledge`.
        """
