"""How a target, as people type it, is compared with page titles."""

import re
import unicodedata


def word_set(listed: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(listed.split())


# The words that keyword lists such as VAST's leave out. Negations stay: they change what a name means.
_STOP_WORDS = word_set("a an the of in on at to for from by with and or as is are its their")
_IRREGULAR = {"women": "woman", "men": "man", "children": "child", "lives": "life", "wives": "wife", "movies": "movie"}
_NOT_PLURAL = re.compile(r"(ss|us|is|ics|^news|^aids|^arms|^goods|^customs|^mars|^wales|^species|^series)$")
_WORD = re.compile(r"[^\W_]+(?:\+\+?|#)?")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")
PREPOSITIONS = word_set("of in on at to for from by with without against about over under")
# Whoever favors one of these phrases favors its subject. No other words may be dropped: without its first word
# `anti-racism` changes sides, and without its last `road safety` is another subject.
_SAME_SIDE = re.compile(
    r"(?:(?:the )?(?:legali|decriminali)[sz](?:e|ing|ation of)|allowing|support for|wearing|more|stricter|tougher"
    r"|(?:raising|increasing) the) (?:an? |the )?(.+)|(.+) (?:legali|decriminali)[sz]ation",
    re.IGNORECASE,
)
_OFFICE = re.compile(r"(?:(?:vice )?president|prime minister|senator|governor|dr\.?|mrs?\.?) (.+)", re.IGNORECASE)


def clean(target: str) -> str:
    """The target as a title would spell it: `#GunControl` gives `Gun Control`, `face_masks` gives `face masks`."""
    target = unicodedata.normalize("NFKC", target.encode(errors="ignore").decode()).replace("’", "'")
    target = target.replace("\u0e4d\u0e32", "\u0e33")  # NFKC splits this Thai vowel, which titles keep whole.
    target = re.sub(r"(?<!\w)[#@](\w+)", lambda tag: _CAMEL.sub(" ", tag[1]), target)
    return " ".join(target.replace("_", " ").split()).strip('"`“” ')


def clean_target(target: str) -> str:
    """`clean`, without the capitals that only mark where a hashtag's words begin."""
    cleaned = clean(target)
    return cleaned.lower() if target.lstrip().startswith("#") and cleaned.istitle() else cleaned


def tokens(name: str) -> list[str]:
    """Lower-case words without accents or punctuation. `U.S.` is one word."""
    if not name.isascii():
        name = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return _WORD.findall(re.sub(r"(?<=\b\w)\.(?=\w\b)", "", name).casefold())


def _singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word in _IRREGULAR or _NOT_PLURAL.search(word):
        return _IRREGULAR.get(word, word)
    return re.sub(r"(?<=..)ies$", "y", re.sub(r"(?:(?<=ss|sh|ch)e|(?<=x)e|(?<!ie))s$", "", word)).removesuffix("s")


def words(name: str) -> list[str]:
    """The words that carry a name's meaning, in the singular."""
    return [_singular(word) for word in tokens(re.sub(r"'s\b", "", name)) if word not in _STOP_WORDS]


def spelling(name: str) -> str:
    """Equal for names that differ only in case, spacing and punctuation."""
    return "".join(tokens(name))


def meaning(name: str) -> str:
    """Equal for names that also differ in plurals and stop words."""
    return "".join(words(name))


def is_acronym(target: str) -> bool:
    """True for `ICE` and `WHO`, which don't mean ice and who."""
    return target.isupper() and len(target) <= 5


def has_own_capitals(target: str) -> bool:
    """True for `Bad Teacher` and `ICE`, whose capitals mark a name. False for `Bad teacher` and `BAD TEACHER`."""
    return is_acronym(target) or not (target[1:].islower() or target.isupper())


def rewords(name: str, target: str) -> bool:
    """Whether they differ only in form.

    One word gains no plural or article, so `Amazon` is not `The Amazon`. No preposition is lost or swapped, so
    `freedom from religion` is not `Freedom of religion`.
    """
    if len(words(target)) == 1:
        return spelling(name) in (spelling(target), meaning(target), spelling(target.lower().removeprefix("the ")))
    if spelling(name) == spelling(target):
        return True
    return meaning(name) == meaning(target) != "" and PREPOSITIONS.intersection(tokens(target)) <= set(tokens(name))


def keeps_article(target: str, name: str, text: str) -> bool:
    """False for `the wall` and the page `Wall`, since that target is one particular wall.

    A page that opens with the article, as in "The police are", is about the same thing.
    """
    if len(words(target)) > 1 or tokens(target)[:1] != ["the"] or tokens(name)[:1] == ["the"]:
        return True
    is_short_form = name.isupper() and tokens(name) == tokens(target)[1:]
    return is_short_form or tokens(text[:100])[: len(tokens(target))] == tokens(target)


def completes(title: str, target: str) -> bool:
    """Whether the title is one word and then the target, as `Joe Biden` is for `Biden`."""
    return tokens(title)[1:] == tokens(target) != []


def subject(target: str) -> str | None:
    """`abortion` for `legalizing abortion`: a shorter target on the same subject and the same side, if there is one."""
    framed = _SAME_SIDE.fullmatch(target)
    return (framed[1] or framed[2]) if framed else None


def office_holder(target: str) -> str | None:
    """`Biden` for `President Biden`."""
    titled = _OFFICE.fullmatch(target)
    return titled[1] if titled else None
