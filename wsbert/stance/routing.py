"""What an English model does with a row in another language: it hands it to the multilingual model, or refuses it."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from modeling_wsbert.encoding_wsbert import Vocabulary
from wsbert.errors import WsbertError
from wsbert.languages import ANYWAY, is_foreign

BARE_WORDS = 2
#: A vocabulary that was made for English has each of the first as one token, and few of the second.
_RARE_ENGLISH = ("although", "thoroughly", "wealthy", "borrowed", "whenever", "strengthen")
_COMMON_ELSEWHERE = ("Regierung", "gouvernement", "gobierno", "правительство", "pemerintah")

Reader = TypeVar("Reader")


def is_english_only(vocabulary: Vocabulary) -> bool:
    """Whether a model was pretrained on English alone. Its vocabulary tells that, whoever trained or saved it."""
    tokens = vocabulary.encode((*_RARE_ENGLISH, *_COMMON_ELSEWHERE), prefix=" ")
    whole = {word for word, ids in tokens.items() if len(ids) == 1 and ids[0] != vocabulary.unk}
    return whole.issuperset(_RARE_ENGLISH) and 2 * len(whole.intersection(_COMMON_ELSEWHERE)) < len(_COMMON_ELSEWHERE)


def is_foreign_row(text: str, target: str) -> bool:
    """Whether a row is clearly not in English. A bare answer such as "Non" is judged along with its question."""
    is_bare_answer = len(text.split()) <= BARE_WORDS and target.rstrip().endswith(("?", "？", "؟"))
    return is_foreign(text) or (is_bare_answer and is_foreign(f"{target} {text}"))


class OtherLanguages(Generic[Reader]):
    """The model for rows that are not in English, which is opened when the first such row comes.

    Args:
        load: Opens the model. None where there is no such model.
    """

    def __init__(self, load: Callable[[], Reader] | None) -> None:
        self._load = load

    @cached_property
    def _outcome(self) -> tuple[Reader | None, str | None]:
        """One try serves all rows, so that within a run they are all scored or all refused."""
        if self._load is None:
            return None, f"The text is not in English, and this model is. Use --model multilingual. {ANYWAY}"
        try:
            return self._load(), None
        except WsbertError as error:
            return None, f"The text is not in English, and the multilingual model can't be had. {ANYWAY} {error}"

    @property
    def problem(self) -> str | None:
        """Why such rows can't be scored, or None."""
        return self._outcome[1]

    @property
    def reader(self) -> Reader:
        """The model."""
        reader, problem = self._outcome
        if reader is None:
            raise WsbertError(problem)
        return reader
