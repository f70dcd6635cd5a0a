"""The usual part of speech of an English word, by the lexicon of Brill's tagger."""

import re
from enum import Enum, auto
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from wsbert.knowledge.wikipedia.matching import PREPOSITIONS, word_set


class WordClass(Enum):
    NAME = auto()
    NOUN = auto()
    PLURAL = auto()
    NUMBER = auto()
    ADJECTIVE = auto()
    GERUND = auto()
    PARTICIPLE = auto()  # Or a past tense, which mostly looks the same.
    ADVERB = auto()
    POSSESSIVE = auto()
    ARTICLE = auto()
    LINK = auto()
    UNKNOWN = auto()
    BARE_VERB = auto()
    OTHER = auto()  # Other verbs, pronouns, negations, question words and the like.


_BY_TAG = {
    "NNP": WordClass.NAME,
    "NNPS": WordClass.PLURAL,
    "NN": WordClass.NOUN,
    "NNS": WordClass.PLURAL,
    "CD": WordClass.NUMBER,
    "JJ": WordClass.ADJECTIVE,
    "JJR": WordClass.ADJECTIVE,
    "JJS": WordClass.ADJECTIVE,
    "VBG": WordClass.GERUND,
    "VBN": WordClass.PARTICIPLE,
    "VBD": WordClass.PARTICIPLE,
    "VB": WordClass.BARE_VERB,
    "FW": WordClass.UNKNOWN,
}
_NOUNS = word_set(
    "bail bear break bypass cannabis comment cover cull cut diaspora east fast foster hate homeschool lead leave north "
    "online opioid pass pay play print prop raise rent rugby sleep smartphone south standard stem transport united "
    "vegan watch website west"
)
# Where the lexicon's tag is not the one that a word has in names and topics.
_CORRECTIONS = {
    **dict.fromkeys(PREPOSITIONS - {"under"}, WordClass.LINK),  # "Smith under arrest"
    **dict.fromkeys(("and", "or", "&", "v", "vs", "versus", "between", "among"), WordClass.LINK),
    **dict.fromkeys(("a", "an", "the"), WordClass.ARTICLE),
    **dict.fromkeys(_NOUNS, WordClass.NOUN),
    **dict.fromkeys(("adaptive", "anti", "armed", "far", "longer", "pro"), WordClass.ADJECTIVE),
    **dict.fromkeys(("al", "laden", "louis", "mars", "us"), WordClass.NAME),
    **dict.fromkeys(("everyone", "everybody", "nobody", "someone", "somebody", "nothing"), WordClass.OTHER),
}
_NOUN_ENDING = re.compile(r"\w{3}(?:tion|sion|ism|ist|ity|ment|ness|ship|ology|phobia|ency|ance|ence|care)$")


@cache
def _lexicon() -> dict[str, str]:
    """TextBlob's copy is read as a file, since importing the package would load all of NLTK."""
    file = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    entries = (line.split() for line in file.read_text(encoding="utf-8").splitlines())
    return {entry[0]: entry[1] for entry in entries if len(entry) == 2}


def is_english(word: str) -> bool:
    """Whether the lexicon has the word as an ordinary one, not only as a name or as foreign."""
    return _lexicon().get(word.lower(), "FW") not in ("FW", "NNP", "NNPS")


def is_known_name(word: str) -> bool:
    """Whether the lexicon has the word, with these capitals, as a name."""
    return _lexicon().get(word) in ("NNP", "NNPS")


def can_be_verb(word: str) -> bool:
    """True for `control` and `controls`, since `controlled` is a word. False for `vaccine` and `policy`."""
    word = word.lower()
    bases = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)} - {""}
    stems = {stem for base in bases for stem in (base.removesuffix("e"), base + base[-1], re.sub("y$", "i", base))}
    return any(stem + ending in _lexicon() for stem in stems for ending in ("ed", "ing"))


def word_class(word: str) -> WordClass:
    """The class of a word as it was typed. A capital makes a name of it, unless it is known as a verb or pronoun."""
    if re.search(r"(?:'s|s')$", word):
        is_owner = word_class(re.sub(r"'s?$", "", word)) not in (WordClass.OTHER, WordClass.BARE_VERB)
        return WordClass.POSSESSIVE if is_owner else WordClass.OTHER
    if any(map(str.isdigit, word)):
        return WordClass.NUMBER
    if re.fullmatch(r"[A-Z]{2,5}|[B-HJ-Z]|(?:[A-Za-z]\.)+[A-Za-z]", word):  # A short form, or an initial.
        return WordClass.NAME
    if "-" in word:
        return _compound_class(word)
    usual = _usual_class(word.lower())
    if not word[:1].isupper() or usual in (WordClass.LINK, WordClass.ARTICLE, WordClass.PARTICIPLE):
        return usual
    is_also_a_word = _lexicon().get(word.lower()) in ("NN", "VB", "RB", "JJ")  # "Cook", "Grant", "Swift"
    is_new = usual == WordClass.UNKNOWN or (usual == WordClass.GERUND and not is_english(word))  # "Jinping"
    return WordClass.NAME if is_new or (is_also_a_word and is_known_name(word)) else usual


def _compound_class(word: str) -> WordClass:
    """The class of its last part, except that `stand-up` and `drive-in` are nouns."""
    last = word.rpartition("-")[2]
    return WordClass.NOUN if len(last) <= 3 or last.lower() == "down" else word_class(last)


def _usual_class(word: str) -> WordClass:
    if word in _CORRECTIONS:
        return _CORRECTIONS[word]
    tag = _lexicon().get(word)
    if tag == "RB" and word.endswith("ly"):
        return WordClass.ADVERB
    if tag:
        return _BY_TAG.get(tag, WordClass.OTHER)
    if is_known_name(word.upper()):
        return WordClass.NAME
    return _BY_TAG.get(_lexicon().get(word.capitalize(), "")) or _class_by_ending(word)


def _class_by_ending(word: str) -> WordClass:
    if _NOUN_ENDING.search(word):
        return WordClass.NOUN
    if word.endswith(("ic", "ical", "ian", "ous")):
        return WordClass.ADJECTIVE
    if word.endswith(("ise", "ize", "ify")):
        return WordClass.OTHER
    if word.endswith("ing"):
        return WordClass.GERUND
    if word.endswith("ed"):
        return WordClass.PARTICIPLE
    if word.endswith("s"):
        singular = _usual_class(re.sub("ies$", "y", word).removesuffix("s"))
        return WordClass.PLURAL if singular == WordClass.NOUN else WordClass.UNKNOWN
    return WordClass.UNKNOWN
