"""Telling a name or short phrase, which may be sent to Wikipedia, from a sentence, which may be someone's own words.

A target is sent only if it shows itself to be a name or a phrase. One that is held back only goes without a page.
"""

import re
import unicodedata
from itertools import pairwise

from wsbert.knowledge.wikipedia.matching import PREPOSITIONS, spelling, subject, word_set
from wsbert.knowledge.wikipedia.noun_phrases import is_noun_phrase
from wsbert.knowledge.wikipedia.word_classes import WordClass, is_english, word_class

MAX_WORDS = 5
MAX_MAIN_WORDS = 4  # Without articles and prepositions.
MAX_WORDS_OF_A_BODY = 8  # "United Nations Framework Convention on Climate Change". Capitals alone may be a headline's.
MAX_WORD_LENGTH = 30
#: Scripts in which a whole sentence can be one word: Thai to Burmese, Khmer, Japanese, Chinese and Korean.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"

# Any other mark, such as a question mark or full stop of any script, is taken for a sentence's.
_MARKS_IN_NAMES = " -–'.,&/()+#$%·・\u200c\u200d"
_FULL_STOP = re.compile(r"\w{4}\.| [a-z]{2,}\.$")
_CONTRACTION = re.compile(r"(?:n't|'re|'ll|'ve|'m)\b", re.IGNORECASE)
_ADDRESS_OR_NUMBER = re.compile(r"www\.|(?:\d[ ()-]{0,2}){7}")
_BETWEEN_WORDS = re.compile(r"[ ,/()–]+")
_PARTICLES = re.compile(r"(?<= )(?:(?:al|bin|da|de|del|der|di|dos|du|la|van|von) )+(?=[A-Z])")  # "Ursula von der Leyen"
# Names and topics in everyone's mouth that the grammar would hold back, as `spelling` gives them.
_WELL_KNOWN = word_set(
    "alllivesmatter blacklivesmatter bluelivesmatter buildbackbetter cancelculture capitalgainstax concealedcarry "
    "defundthepolice freewill makeamericagreatagain medicareforall metoo opencarry righttobeararms righttobeforgotten "
    "righttodie righttorepair righttovote righttowork standyourground stopandfrisk thefed worldwari"
)
# What a name for an institution, a law or the like has at its end or before its first preposition.
_BODIES = word_set(
    "accord accords act administration agency agreement airport alliance amendment army association authority bank "
    "bill board bureau centers church college commission committee company conference convention corporation "
    "council court declaration department federation force foundation front fund institute league ministry "
    "movement office organisation organization panel park partnership party plan program programme project "
    "protocol republic school service society system times treaty union university"
)


def could_be_title(target: str) -> bool:
    """In any language: False for an address, a long number, many words, or a sentence's punctuation."""
    if _FULL_STOP.search(target) or _CONTRACTION.search(target) or _ADDRESS_OR_NUMBER.search(target):
        return False
    if not all(char in _MARKS_IN_NAMES or unicodedata.category(char)[0] in "LMN" for char in target):
        return False
    words = _words(target)
    return len(words) <= MAX_WORDS_OF_A_BODY and all(len(word) <= MAX_WORD_LENGTH for word in words)


def is_phrase(target: str) -> bool:
    """True for one word, a name or an English noun phrase. False for a sentence or a question, and in doubt.

    Args:
        target: A target that has been through `matching.clean`.
    """
    if not could_be_title(target) or re.search(f"[{UNSPACED}]", target):
        return False
    words = _words(_PARTICLES.sub("", subject(target) or target))
    if len(words) <= 1 or spelling(target) in _WELL_KNOWN:
        return True
    main_words = [word for word in words if word_class(word) not in (WordClass.LINK, WordClass.ARTICLE)]
    is_body = all(not word[0].islower() for word in main_words) and _head(words).lower() in _BODIES
    if not is_body and (len(words) > MAX_WORDS or len(main_words) > MAX_MAIN_WORDS):
        return False
    if len(words) == 2 and {"Will", "May"}.intersection(words):
        return WordClass.NAME in map(word_class, words)
    return is_noun_phrase(words, is_body)


def _words(target: str) -> list[str]:
    """Capitals throughout say nothing of a word, and a chain of hyphens may join a sentence's words."""
    words = []
    for typed in _BETWEEN_WORDS.split(target.lower() if target.isupper() else target):
        is_chain = typed.count("-") > 1 and not is_english(typed)
        words += [word.strip("-.") for word in (typed.split("-") if is_chain else [typed])]
    return [word for word in words if word.strip("'")]


def _head(words: list[str]) -> str:
    """The word that says what kind of thing a name is for."""
    return next((before for before, word in pairwise(words) if word in PREPOSITIONS), words[-1])
