"""Telling which texts are clearly not in English."""

import re
from functools import cache, lru_cache
from typing import Any

ANYWAY = "To score it anyway, pass --any-language (in Python, any_language=True)."
ENGLISH = ("en", "pcm", "zxx")  # also Nigerian Pidgin, which slang is taken for, and the code for no language at all
MOST_P_ENGLISH = 0.001
CLEAR_LEAD, MOST_P_ENGLISH_BEHIND_IT = 0.6, 0.03  # a few words can point to one language without ruling English out
READ_CHARACTERS = 1000
_NO_WORDS = re.compile(r"https?://\S+|[@#][A-Za-z0-9_]+|\bRT\b")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def is_foreign(text: str) -> bool:
    """Whether a text is clearly not in English. One that is too short or too mixed to tell counts as English.

    >>> is_foreign("Ce projet est une très mauvaise idée."), is_foreign("Vote no")
    (True, False)
    """
    return _are_foreign(" ".join(_NO_WORDS.sub(" ", text[:READ_CHARACTERS]).split()))


@lru_cache(4096)
def _are_foreign(words: str) -> bool:
    ranking = _identifier().rank(words)
    language, p_language = ranking[0]
    limit = MOST_P_ENGLISH_BEHIND_IT if p_language >= CLEAR_LEAD else MOST_P_ENGLISH
    return language not in ENGLISH and dict(ranking)["en"] < limit
