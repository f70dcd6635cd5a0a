"""Whether English words are a name or a noun phrase, and can't also be read as a clause."""

from collections.abc import Sequence
from itertools import pairwise

from wsbert.knowledge.wikipedia.matching import word_set
from wsbert.knowledge.wikipedia.word_classes import WordClass, can_be_verb, is_english, is_known_name, word_class

_HEADS = {WordClass.NAME, WordClass.NOUN, WordClass.PLURAL, WordClass.NUMBER, WordClass.GERUND}
_INSIDE = _HEADS | {WordClass.ADJECTIVE, WordClass.POSSESSIVE}
_FIRST = _INSIDE | {WordClass.PARTICIPLE, WordClass.ADVERB, WordClass.UNKNOWN}
_UNINFLECTED = {WordClass.NAME, WordClass.UNKNOWN}  # These classes don't tell one from several.
# The whole grammar: what may come after each class of word. No verb has a place in it.
_NEXT = {
    WordClass.LINK: _FIRST | {WordClass.ARTICLE},
    WordClass.ARTICLE: _FIRST,
    WordClass.ADVERB: {WordClass.ADJECTIVE, WordClass.PARTICIPLE},
    WordClass.ADJECTIVE: _INSIDE | {WordClass.LINK},
    WordClass.PARTICIPLE: _INSIDE,
    WordClass.POSSESSIVE: _INSIDE - {WordClass.GERUND},
    WordClass.GERUND: _INSIDE | {WordClass.LINK, WordClass.ARTICLE},
    WordClass.UNKNOWN: _HEADS,
    WordClass.NAME: _INSIDE | {WordClass.LINK},
    WordClass.NOUN: _INSIDE | {WordClass.LINK},
    WordClass.NUMBER: _INSIDE | {WordClass.LINK},
    WordClass.PLURAL: _HEADS | {WordClass.LINK},
}
# Nouns that are verbs as often when they open a target, follow a subject, or end a target.
_COMMANDS = word_set("arrest ban boycott censor charge close cut end fire impeach jail sack scrap support vote")
_PAST_TENSES = word_set("beat bit broke cost cut hurt lay left rose saw set shot split spread thought upset")
_VERDICTS = word_set("cheats counts drinks harms lies matters pays rocks rules smokes steals wins works")
# Plurals that stand before other nouns, and are seldom a subject.
_MODIFYING_PLURALS = word_set("arms data media nations rights sales sports states times weapons")
_GROUPS = word_set("police staff")  # These take a plural's verb.


def is_noun_phrase(words: Sequence[str], is_body: bool) -> bool:
    """True for `gun control laws`. False for `guns kill`, and for `masks work`, which could be either.

    Args:
        words: Two or more, as they were typed.
        is_body: Whether they have the capitals and the head word of the name of an institution or a law.
    """
    classes = [*map(word_class, words[:-1]), _last_class(words)]
    if any(after not in _NEXT.get(before, ()) for before, after in pairwise([WordClass.LINK, *classes])):
        return False
    is_a_group = classes[-1] == WordClass.ADJECTIVE and classes[-2] in (WordClass.ARTICLE, WordClass.LINK)  # "the rich"
    if classes[-1] not in _HEADS and not is_a_group:
        return False
    if words[0].lower() in _COMMANDS and classes[1] != WordClass.LINK:
        return False
    if is_body and "and" in words and is_english(words[0]):  # "Tax Cuts and Jobs Act"
        return True
    if (WordClass.ADJECTIVE, WordClass.LINK) in pairwise(classes[1:]) and "and" not in words:  # "Smith unfit for duty"
        return False
    return not any(_may_be_the_verb(words, classes, place) for place in range(1, len(words)))


def _last_class(words: Sequence[str]) -> WordClass:
    """The word before it shows that `carbon capture` ends in a noun, and `nancy pelosi` in a name."""
    before, last = words[-2:]
    classes = word_class(before), word_class(last)
    if classes == (WordClass.NOUN, WordClass.BARE_VERB) and before.lower() not in _GROUPS:
        return WordClass.NOUN
    if classes == (WordClass.NAME, WordClass.UNKNOWN) and words[0].islower() and not can_be_verb(last):
        return WordClass.NAME
    return classes[1]


def _may_be_the_verb(typed: Sequence[str], classes: list[WordClass], place: int) -> bool:
    """Whether the noun at `place` could be a verb that agrees with a subject before it."""
    words = [word.lower() for word in typed]
    word, is_last = words[place], place == len(words) - 1
    follows_a_name = classes[place - 1] in _UNINFLECTED
    if words[place - 1] == "to":  # "Smith to visit Rome"
        return can_be_verb(word) and classes[place] not in (WordClass.PLURAL, WordClass.GERUND)
    if word in _MODIFYING_PLURALS or WordClass.LINK in classes[place - 1 : place + 1]:
        return False
    if classes[place] == WordClass.PLURAL and not is_last and classes[place + 1] in _HEADS:  # "Mum favours Tom"
        return classes[place - 1] != WordClass.ARTICLE
    if classes[place - 1] not in _HEADS | _UNINFLECTED:
        return False
    if classes[place] == WordClass.GERUND:  # "animal testing", but not "Smith stealing"
        return follows_a_name or not is_last
    if word in _PAST_TENSES and (follows_a_name or not is_last):
        return True
    has_plural_subject = any(map(_may_be_several, words[:place], classes))
    if not can_be_verb(word):  # Unless the lexicon lacks it, as in "Doctors Overprescribe".
        is_new = not is_english(word) and not is_known_name(typed[place])
        return is_new and has_plural_subject and classes[place - 1] == WordClass.PLURAL
    if word.endswith("s") and not word.endswith("ss"):
        # At the end it is mostly a plural, as in `face masks` and `EU sanctions`. After a name it may be an accusation.
        may_accuse = follows_a_name and not is_english(words[place - 1]) and not typed[place - 1].isupper()
        return not is_last or word in _VERDICTS or (may_accuse and not _is_a_surname(typed[place]))
    return has_plural_subject or (not is_last and words[place - 1] in _GROUPS)


def _may_be_several(word: str, its_class: WordClass) -> bool:
    is_plural = its_class == WordClass.PLURAL or (its_class in _UNINFLECTED and word.endswith("s") and word != "us")
    return word in ("and", "&") or (is_plural and word not in _MODIFYING_PLURALS)


def _is_a_surname(word: str) -> bool:
    """True for `Gates` and `harris`. Without its capital, `gates` is an ordinary word."""
    return is_known_name(word if is_english(word) else word.capitalize())
