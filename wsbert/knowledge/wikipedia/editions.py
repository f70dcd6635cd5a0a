"""Wikipedia in a language of the user's choice."""

import re
from collections.abc import Iterator, Sequence

from wsbert.errors import WsbertError
from wsbert.knowledge.base import NO_PAGE, Knowledge
from wsbert.knowledge.wikipedia.articles import fetch
from wsbert.knowledge.wikipedia.live import Answers, LiveWikipedia, steps
from wsbert.knowledge.wikipedia.matching import is_acronym
from wsbert.knowledge.wikipedia.sentences import UNSPACED, could_be_title

TITLES_PER_LIST = 500  # The most that MediaWiki gives.
# An ISO 639 code, or one of the subdomains that are not.
_SUBDOMAIN = re.compile(
    r"(?!www)[a-z]{2,3}|simple|bat-smg|be-tarask|cbk-zam|fiu-vro|map-bms|nds-nl|roa-(?:rup|tara)"
    r"|zh-(?:classical|min-nan|yue)"
)
# The first word and a letter, or two characters of a script without spaces.
_START = re.compile(f"[^ {UNSPACED}]*(?: .|[{UNSPACED}]{{1,2}})?")
_REFUSED_IN_A_PREFIX = re.compile(r"#|%\w|\./")
# "17. Juli 1954", "17 de julio de 1954". A biography opens with a whole date, and a film or song with only a year.
_DATE_OF_BIRTH = re.compile(r"\b\d{1,2}\.? (?:[^\s\d]+ ){1,3}\d{4}\b")


def open_edition(code: str) -> LiveWikipedia:
    """The Wikipedia whose address starts with `code`. It raises when it can't be reached."""
    language = code.strip().lower()
    if not _SUBDOMAIN.fullmatch(language):
        raise WsbertError(
            f"{code!r} is not the language code of a Wikipedia. Use the one in its address: "
            "wikipedia:de for de.wikipedia.org."
        )
    edition = LiveWikipedia if language in ("en", "simple") else OtherLanguageWikipedia
    return edition(language=language)


class OtherLanguageWikipedia(LiveWikipedia):
    """Gives a target the page or redirect with its title, and never searches: only English hits can be judged.

    Nor can a short sentence be told from a phrase. So the wiki is asked for the titles that start as the target does,
    and gets the whole target only if that is one of them.
    """

    def _may_send(self, target: str) -> bool:
        return could_be_title(target)

    def _resolve(self, targets: Sequence[str]) -> Iterator[Answers]:
        for step in steps(targets):
            titles = {target: next(filter(self._may_ask_for, _casings(target)), "") for target in step}
            pages = fetch(self.api, titles.values())
            yield {target: _unless_a_namesake(target, title, pages[title]) for target, title in titles.items()}

    def _may_ask_for(self, title: str) -> bool:
        """Whether it is one word, or listed by the wiki. A start that too many titles share grows by a character."""
        start = _START.findall(title)[0]
        if start == title:
            return True
        if _REFUSED_IN_A_PREFIX.search(title):
            return False
        for length in range(len(start), len(title) + 1):
            part = next(self.api.query(list="allpages", apprefix=title[:length], aplimit=TITLES_PER_LIST))
            listed = [page["title"] for page in part.get("allpages", [])]
            if any(other[1:] == title[1:] for other in listed):  # Each language has its own capital for a letter.
                return True
            if len(listed) < TITLES_PER_LIST:
                break
        return False


def _casings(target: str) -> list[str]:
    """The wiki puts the first capital itself."""
    typed = target.capitalize() if target.isupper() and not is_acronym(target) else target
    forms = (typed, target.capitalize(), target.title())
    return list({form[1:]: form for form in forms}.values())


def _unless_a_namesake(target: str, title: str, page: Knowledge) -> Knowledge:
    """Capitals are added only for a person, so `bad teacher` gets no film."""
    has_new_capitals = title[1:] not in (target[1:], target[1:].lower())
    return NO_PAGE if has_new_capitals and not _DATE_OF_BIRTH.search(page.text[:150]) else page
