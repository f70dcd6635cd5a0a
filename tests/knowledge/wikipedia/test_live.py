import gzip
import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.knowledge.pages import PAGES, check_expected, check_near_misses
from wsbert.errors import WsbertError
from wsbert.knowledge import Knowledge, open_knowledge
from wsbert.knowledge.api import MediaWikiApi
from wsbert.knowledge.wikipedia import articles, cache, choosing
from wsbert.storage import cache_dir

DOWN = (503, {}, "<html>")
NOTHING = {"batchcomplete": True, "query": {"search": []}}


def reply(title, text, **more):
    return {"batchcomplete": True, "query": {"pages": [{"ns": 0, "title": title, "extract": text, **more}]}}


def test_targets_as_people_type_them(mediawiki):
    check_expected(open_knowledge("wikipedia"))


def test_no_page_is_on_another_subject_or_side(mediawiki):
    check_near_misses(open_knowledge("wikipedia"))


def test_a_redirect_to_a_section_gives_no_page(mediawiki):
    assert open_knowledge("wikipedia").lookup(["Wimbledon"])[0].status == "no_page"


def test_a_page_comes_with_its_address_and_revision(mediawiki):
    (page,) = open_knowledge("wikipedia").lookup(["WHO"])
    assert page.url.endswith("World_Health_Organization") and page.revision.isdecimal()


def test_targets_are_batched_and_asked_for_once(mediawiki, monkeypatch):
    calls, get = [], MediaWikiApi.get
    monkeypatch.setattr(MediaWikiApi, "get", lambda self, **params: calls.append(params) or get(self, **params))
    targets = [f"Topic {number}" for number in range(30)] * 2
    for _ in range(2):
        assert [page.text for page in open_knowledge().lookup(targets)] == [f"{t} is a subject." for t in targets]
        assert len(calls) == 2


def test_processes_share_the_cache_and_offline_reads_only_that(mediawiki, monkeypatch):
    script = "import sys, wsbert.knowledge as k; k.open_knowledge('wikipedia').lookup(sys.argv[1:])"
    runs = [subprocess.Popen([sys.executable, "-c", script, target, "Tennis"]) for target in ("NATO", "Trump")]
    assert [run.wait() for run in runs] == [0, 0]
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    found = open_knowledge().lookup(["NATO", "Abortion", "Trump"])
    assert [page.status for page in found] == ["exact", "unreachable", "search"]
    with pytest.raises(WsbertError, match="HF_HUB_OFFLINE"):
        open_knowledge("wikipedia").lookup(["Abortion"])


def test_pins_name_a_page_exactly(mediawiki):
    (page,) = open_knowledge("wikipedia", pins={"mercury": "Mercury (planet)"}).lookup(["Mercury"])
    assert (page.text, page.status) == (PAGES["Mercury (planet)"], "pinned")
    with pytest.raises(WsbertError, match="no such page"):
        open_knowledge("wikipedia", pins={"him": "Trump"}).lookup(["him"])


def test_the_papers_lookup_takes_the_first_hit_fitting_or_not(mediawiki):
    pytest.importorskip("wikipedia")
    targets = ["salt preference", "mercury", "zebra"]
    assert [page.title for page in open_knowledge("wikipedia").lookup(targets)] == ["", "", ""]
    found = open_knowledge("paper").lookup(targets)
    assert [page.title for page in found] == ["Salt of the Preference", "Mercury (planet)", ""]


def test_the_default_source_gives_up_once_and_goes_on(scripted, waits, caplog):
    scripted.replies = [DOWN]
    source = open_knowledge(pins={"guns": "Gun control"})
    found = source.lookup([f"target {number}" for number in range(100)]) + source.lookup(["NATO", "guns"])
    assert {(page.text, page.status) for page in found} == {("", "unreachable")}
    assert len(scripted.requests) == 2 and sum(waits) < 1
    assert caplog.text.count("HTTP 503") == 1


def test_a_failed_search_keeps_the_exact_pages(scripted, waits):
    scripted.replies = [reply("NATO", "An alliance."), DOWN]
    assert [page.status for page in open_knowledge().lookup(["zebra crossings", "NATO"])] == ["unreachable", "exact"]


@pytest.mark.parametrize("source", [None, "wikipedia", "paper"])
def test_a_sentence_is_not_sent(scripted, source):
    if source == "paper":
        pytest.importorskip("wikipedia")
    scripted.replies = [NOTHING]
    found = open_knowledge(source).lookup(["My manager shouted at me on the ward last Tuesday", "tea"])
    assert [page.status for page in found] == ["not_sent", "no_page"]
    assert scripted.requests and "manager" not in str(scripted.requests).lower()


def test_the_papers_lookup_sends_all_of_a_public_benchmark(scripted):
    pytest.importorskip("wikipedia")
    scripted.replies = [NOTHING]
    open_knowledge("paper", public=True).lookup(["what we owe"])
    assert scripted.requests[0]["srsearch"] == "what we owe"


@pytest.mark.parametrize(
    ("contact", "count", "notice"),
    [
        ("", 5, None),
        ("", 100, "100 new targets may take 11 minutes.*Set WSBERT_CONTACT"),
        ("Our lab", 100, "Set WSBERT_CONTACT"),
        ("lab@example.org", 100, None),
        ("https://example.org", 1000, "6 minutes.*To be faster, pass --knowledge SNAPSHOT"),
    ],
)
def test_a_long_lookup_is_announced_once_before_it_starts(scripted, monkeypatch, caplog, contact, count, notice):
    monkeypatch.setenv("WSBERT_CONTACT", contact)
    source = open_knowledge()
    for _ in range(2):
        source.expect(f"Topic {number % count}" for number in range(2 * count))
    assert not scripted.requests
    assert [bool(re.search(notice, message)) for message in caplog.messages] == [True] * bool(notice)


def test_a_damaged_cache_is_begun_afresh(scripted):
    scripted.replies = [reply("NATO", "An alliance.")]
    (cache_dir() / "wikipedia.sqlite").write_bytes(b"damaged" * 999)
    assert [open_knowledge().lookup(["NATO"])[0].text for _ in range(2)] == ["An alliance."] * 2
    assert len(scripted.requests) == 1


def test_a_read_only_cache_serves_what_it_holds_and_keeps_no_more(scripted, read_only_cache):
    scripted.replies = [reply("NATO", "An alliance."), reply("Tea", "A drink.")]
    open_knowledge().lookup(["NATO"])
    with read_only_cache.locked():
        assert [page.text for page in open_knowledge().lookup(["NATO", "Tea"])] == ["An alliance.", "A drink."]


def test_the_first_releases_answers_serve_offline_if_they_still_fit(scripted, monkeypatch):
    answers = {"pro-life": "Life", "face masks": "Face mask"}
    pages = {target: Knowledge(PAGES[title], title, status="search") for target, title in answers.items()}
    cache.AnswerCache(cache_dir() / "wikipedia.sqlite").put(f"wikipedia {scripted.url}", pages)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert [page.title for page in open_knowledge("wikipedia").lookup(list(answers))] == ["", "Face mask"]


@pytest.mark.parametrize("arguments", [{"source": "wikipedia"}, {"strict": True}])
@pytest.mark.parametrize("failure", [DOWN, {}, {"query": {"pages": [{"ns": 0, "title": "NATO"}]}}])
def test_a_failure_is_raised_and_never_cached_as_no_page(scripted, waits, arguments, failure):
    scripted.replies = [failure]
    source = open_knowledge(**arguments)
    with pytest.raises(WsbertError, match="--knowledge"):
        source.lookup(["NATO"])
    scripted.replies = [reply("NATO", "An alliance.")]
    assert source.lookup(["NATO"])[0].text == "An alliance."


def test_an_old_answer_is_renewed_or_else_still_used(scripted, waits, monkeypatch):
    monkeypatch.setattr(cache, "PAGE_LIFETIME", -1)
    for answer, text in [(reply("NATO", "Old."), "Old."), (reply("NATO", "New."), "New."), (DOWN, "New.")]:
        scripted.replies = [answer]
        assert open_knowledge("wikipedia").lookup(["NATO"])[0].text == text


def test_texts_that_come_in_a_later_part_are_collected(scripted):
    first = {"continue": {"excontinue": 1}, "query": {"pages": [{"ns": 0, "title": "NATO", "lastrevid": 7}]}}
    scripted.replies = [first, reply("NATO", "An alliance.")]
    (page,) = open_knowledge("wikipedia").lookup(["NATO"])
    assert (page.text, page.revision, scripted.requests[1]["excontinue"]) == ("An alliance.", "7", "1")


def test_a_page_flagged_as_disambiguation_gives_no_text(scripted):
    scripted.replies = [reply("Bush", "Bush has several senses.", pageprops={"disambiguation": ""})]
    (page,) = open_knowledge("wikipedia").lookup(["bush"])
    assert (page.text, page.status) == ("", "disambiguation")


def test_the_stored_cache_opens_and_a_newer_one_is_refused():
    path = shutil.copy(Path(__file__).parents[2] / "stored/wikipedia-cache-1.sqlite", cache_dir() / "wikipedia.sqlite")
    assert cache.AnswerCache(path).get("sample", ["nato"], expired=True)["nato"].text == PAGES["NATO"]
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(WsbertError, match="Upgrade wsbert"):
        open_knowledge().lookup(["nato"])


@pytest.mark.parametrize(
    ("file", "target", "title", "status"),
    [
        ("query", "Douglas Adams", "Douglas Adams", "exact"),
        ("redirect", "Adams, Douglas", "Douglas Adams", "redirect"),
        ("disambiguation", "Douglas Adams (disambiguation)", "", "disambiguation"),
    ],
)
def test_recorded_pages(shared, scripted, file, target, title, status):
    scripted.replies = [json.loads((shared / f"wire/mediawiki/wptools_{file}.json").read_bytes())["response"], NOTHING]
    (page,) = open_knowledge("wikipedia").lookup([target])
    assert (page.title, page.status) == (title, status)
    assert ("Douglas Noel Adams" in page.text) == page.revision.isdecimal() == bool(title)


def test_recorded_poor_hits_are_not_even_read(shared, scripted):
    recorded = json.loads(
        gzip.decompress((shared / "wire/mediawiki/pymediawiki_mock_requests_2017.json.gz").read_bytes())
    )
    replies = recorded["http://en.wikipedia.org/w/api.php"]
    hits = next(found for request, found in replies.items() if "chest set" in request and "10" in request)
    scripted.replies = [hits]
    assert choosing.by_search(MediaWikiApi(scripted.url), ["chest set"])[0].status == "no_page"
    assert len(scripted.requests) == 1
    assert articles.search(MediaWikiApi(scripted.url), "chest set")[0] == "The Seekers"
