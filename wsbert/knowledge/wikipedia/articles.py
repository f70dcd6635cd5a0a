"""The two questions put to Wikipedia: what these pages say, and which pages a search finds."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from wsbert.knowledge.api import ApiError, MediaWikiApi
from wsbert.knowledge.base import AMBIGUOUS, NO_PAGE, Knowledge
from wsbert.knowledge.wikipedia.leads import MAX_CHARACTERS, is_disambiguation
from wsbert.knowledge.wikipedia.matching import tokens

# The most lead sections that TextExtracts puts in one reply.
TITLES_PER_REQUEST = 20
# No title holds these. Sent anyway, `A|B` would ask for two pages, and `C#` for the page `C`.
_NOT_IN_TITLES = re.compile(r"[#<>\[\]|{}\x00-\x1f]")


def fetch(api: MediaWikiApi, titles: Iterable[str]) -> dict[str, Knowledge]:
    """The lead section of each title's article, following redirects."""
    found = dict.fromkeys(titles, NO_PAGE)
    valid = [title for title in found if 0 < len(quote(title)) <= 350 and not _NOT_IN_TITLES.search(title)]
    for start in range(0, len(valid), TITLES_PER_REQUEST):
        found.update(_fetch_batch(api, valid[start : start + TITLES_PER_REQUEST]))
    return found


def _fetch_batch(api: MediaWikiApi, titles: list[str]) -> Iterable[tuple[str, Knowledge]]:
    pages: dict[str, dict[str, Any]] = {}
    normalized: dict[str, str] = {}
    converted: dict[str, str] = {}
    redirects: dict[str, str] = {}
    for part in api.query(
        titles="|".join(titles),
        redirects=1,
        converttitles=1,  # Chinese and Serbian pages have their title in only one of the language's scripts.
        prop="extracts|info|pageprops",
        exintro=1,
        explaintext=1,
        exlimit="max",
        inprop="url",
        ppprop="disambiguation",
    ):
        normalized.update((step["from"], step["to"]) for step in part.get("normalized", []))
        converted.update((step["from"], step["to"]) for step in part.get("converted", []))
        for step in part.get("redirects", []):
            # A redirect to a section has no page: that article's lead is about something else.
            redirects[step["from"]] = "" if step.get("tofragment") else step["to"]
        for page in part.get("pages", []):
            pages.setdefault(page["title"], {}).update(page)
    for title in titles:
        name = normalized.get(title, title)
        name = final = converted.get(name, name)
        for _ in redirects:
            final = redirects.get(final, final)
            final = converted.get(final, final)
        yield title, _knowledge(api, pages.get(final, {}), "exact" if final == name else "redirect")


def _knowledge(api: MediaWikiApi, page: dict[str, Any], status: str) -> Knowledge:
    if page.get("ns") != 0 or "missing" in page:
        return NO_PAGE
    text = page.get("extract", "").strip()[:MAX_CHARACTERS]
    if "disambiguation" in page.get("pageprops", {}) or is_disambiguation(page["title"], text):
        return AMBIGUOUS
    if "extract" not in page:
        raise ApiError(f"{api.url} sent no text for {page['title']!r}. The wiki needs the TextExtracts extension.")
    if not text:
        return NO_PAGE
    return Knowledge(text, page["title"], page.get("fullurl", ""), str(page.get("lastrevid", "")), status)


def search(api: MediaWikiApi, target: str) -> list[str]:
    """The titles of the best hits, each followed by the redirect that matched, if one did.

    Only the target's words are sent, so that nothing in it acts as a search operator.
    """
    if not (terms := " ".join(tokens(target))[:300]):
        return []
    result = next(api.query(list="search", srsearch=terms, srwhat="text", srlimit=10, srprop="redirecttitle"))
    return [hit[key] for hit in result.get("search", []) for key in ("title", "redirecttitle") if key in hit]
