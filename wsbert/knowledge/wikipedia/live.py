"""Knowledge from Wikipedia's API. Only names and short phrases are sent, never texts."""

import logging
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from tqdm import tqdm

from wsbert.errors import WsbertError
from wsbert.knowledge.api import ApiError, MediaWikiApi, has_contact, offline, requests_per_minute
from wsbert.knowledge.base import NO_PAGE, NOT_SENT, UNREACHABLE, Knowledge, KnowledgeSource
from wsbert.knowledge.wikipedia.articles import TITLES_PER_REQUEST
from wsbert.knowledge.wikipedia.cache import AnswerCache
from wsbert.knowledge.wikipedia.choosing import by_search, by_title, casings, fits, is_namesake
from wsbert.knowledge.wikipedia.matching import clean, clean_target
from wsbert.knowledge.wikipedia.sentences import is_phrase
from wsbert.storage import cache_dir

logger = logging.getLogger(__name__)

ENDPOINT = "https://{language}.wikipedia.org/w/api.php"
# Part of each scope in the cache. Raise it when the choice of pages changes, so that they are chosen again.
_RULES = 2
# Answers are stored after this many targets, so a stopped run loses few.
_TARGETS_PER_STEP = 20
_SECONDS_BEFORE_TRYING_AGAIN = 300
_MOST_TARGETS_COUNTED = 100_000

Answers = dict[str, Knowledge]
#: Asks the wiki about targets, and yields the answers a few at a time.
Resolver = Callable[[Sequence[str]], Iterator[Answers]]


class LiveWikipedia(KnowledgeSource):
    """The exact title or redirect if there is one, else a search hit whose title fits the target.

    When Wikipedia can't be reached, expired answers in the cache are used. For other targets a `strict` source
    raises, and a lenient one soon gives up, says so once and marks them `unreachable`.

    Args:
        strict: Whether to raise when Wikipedia can't be reached.
        language: The subdomain of a Wikipedia in English, or of any in `OtherLanguageWikipedia`.
    """

    name = "wikipedia"

    def __init__(self, *, strict: bool = True, language: str = "en") -> None:
        super().__init__()
        url = (os.environ.get("WSBERT_WIKIPEDIA_API") or ENDPOINT).replace("{language}", language)
        if language != "en":
            self.name += f":{language}"
        self.strict = strict
        self.api = MediaWikiApi(url) if strict else MediaWikiApi(url, timeout=4, attempts=2, patience=65)
        self._cache = AnswerCache(cache_dir() / "wikipedia.sqlite")
        self._resting_until = 0.0
        self._told_of_outage = False
        self._told_of_wait = False

    def find(self, targets: Sequence[str]) -> list[Knowledge]:
        self.expect(targets)
        cleaned = [clean_target(target) for target in targets]
        found = self._answer(self.name, list(filter(self._may_send, cleaned)), self._resolve)
        return [found.get(target, NOT_SENT) for target in cleaned]

    def pages(self, titles: Sequence[str]) -> list[Knowledge]:
        cleaned = [clean(title) for title in titles]
        found = self._answer("titles", cleaned, self._titled)
        return [found[title] for title in cleaned]

    def expect(self, targets: Iterable[str]) -> None:
        if self._told_of_wait or offline():
            return
        distinct: set[str] = set()
        for target in targets:
            distinct.add(target)
            if len(distinct) == _MOST_TARGETS_COUNTED:
                break
        sent = set(filter(self._may_send, map(clean_target, distinct)))
        new = sent - self._cache.get(self._scope(self.name), list(sent)).keys()
        # At worst, each target needs its titles read, a search, and as many titles again.
        requests = len(new) + 2 * math.ceil(sum(len(casings(target)) for target in new) / TITLES_PER_REQUEST)
        if requests > requests_per_minute():
            self._told_of_wait = True
            _tell_of_wait(len(new), math.ceil(requests / requests_per_minute()), len(distinct) < _MOST_TARGETS_COUNTED)

    def try_again(self) -> None:
        self._resting_until = 0.0

    def _may_send(self, target: str) -> bool:
        return is_phrase(target)

    def _scope(self, kind: str) -> str:
        return f"{kind} {_RULES} {self.api.url}"

    def _answer(self, kind: str, targets: Sequence[str], resolve: Resolver) -> Answers:
        found = self._cache.get(self._scope(kind), targets)
        new = [target for target in dict.fromkeys(targets) if target not in found]
        failure = None
        if new and time.monotonic() >= self._resting_until:
            try:
                with tqdm(desc="Wikipedia", total=len(new), unit=" targets", disable=None, delay=2, leave=False) as bar:
                    for answers in resolve(new):
                        self._cache.put(self._scope(kind), answers)
                        found |= answers
                        bar.update(len(answers))
            except ApiError as error:
                failure = error
        found |= self._outdated(kind, [target for target in new if target not in found])
        if failure and any(target not in found for target in new):
            self._give_up(failure)
        return {target: found.get(target, UNREACHABLE) for target in targets}

    def _outdated(self, kind: str, targets: Sequence[str]) -> Answers:
        """Expired answers, and those chosen under the first rules that still pass today's."""
        first = self._cache.get(f"{kind} {self.api.url}", targets, expired=True)
        if kind == LiveWikipedia.name:
            first = {target: page if _still_fits(target, page) else NO_PAGE for target, page in first.items()}
        return first | self._cache.get(self._scope(kind), targets, expired=True)

    def _give_up(self, error: ApiError) -> None:
        if self.strict:
            raise WsbertError(f"Wikipedia: {error} To do without it, pass --knowledge SNAPSHOT or none.") from error
        if not self._told_of_outage:
            logger.warning("Wikipedia: %s Going on without knowledge; those rows are marked 'unreachable'.", error)
        self._told_of_outage = True
        self._resting_until = time.monotonic() + _SECONDS_BEFORE_TRYING_AGAIN

    def _titled(self, titles: Sequence[str]) -> Iterator[Answers]:
        for step in steps(titles):
            yield dict(zip(step, by_title(self.api, step), strict=True))

    def _resolve(self, targets: Sequence[str]) -> Iterator[Answers]:
        """All exact titles come first: they cost little, and a search that fails can't then lose them."""
        settled: set[str] = set()
        for pages in self._titled(targets):
            exact = {name: page for name, page in pages.items() if page != NO_PAGE and not is_namesake(name, page)}
            settled.update(exact)
            yield exact
        for step in steps([target for target in targets if target not in settled]):
            yield dict(zip(step, by_search(self.api, step), strict=True))


def steps(targets: Sequence[str]) -> Iterator[Sequence[str]]:
    """The targets in the groups whose answers are stored together."""
    return (targets[start : start + _TARGETS_PER_STEP] for start in range(0, len(targets), _TARGETS_PER_STEP))


def _still_fits(target: str, page: Knowledge) -> bool:
    return fits(target, page.title, page) if page.status == "search" else not is_namesake(target, page)


def _tell_of_wait(count: int, minutes: int, counted_all: bool) -> None:
    remedy = "To be faster," if has_contact() else "Set WSBERT_CONTACT to your email address to be 20 times as fast, or"
    logger.warning(
        "Looking up %s new targets may take %s, at the %s requests a minute that Wikimedia allows. "
        "%s pass --knowledge SNAPSHOT or none.",
        f"{count:,}" if counted_all else f"the first {count:,}",
        f"{minutes} minutes" if minutes < 120 else f"{minutes / 60:.0f} hours",
        requests_per_minute(),
        remedy,
    )
