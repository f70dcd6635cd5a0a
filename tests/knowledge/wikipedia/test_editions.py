"""Wikipedia in another language. The loopback wiki stands in for each."""

import json

import pytest

from tests.knowledge.pages import OTHER_LANGUAGES
from tests.knowledge.wikipedia.test_live import reply
from wsbert.cli import main
from wsbert.errors import WsbertError
from wsbert.knowledge import open_knowledge
from wsbert.knowledge.api import MediaWikiApi
from wsbert.knowledge.wikipedia import editions


@pytest.fixture
def sent(monkeypatch):
    calls, get = [], MediaWikiApi.get
    monkeypatch.setattr(MediaWikiApi, "get", lambda self, **params: calls.append(params) or get(self, **params))
    return calls


def test_a_target_gets_the_page_with_its_title(mediawiki):
    expected = {title: title for title in OTHER_LANGUAGES} | {
        "tempolimit": "Tempolimit",
        "pena de muerte": "Pena de muerte",
        "PENA DE MUERTE": "Pena de muerte",
        "#PenaDeMuerte": "Pena de muerte",
        "angela merkel": "Angela Merkel",
        "firearm regulation": "Gun control",
        **dict.fromkeys(["bad teacher", "Merkel", "C# lernen", "a%41 b", "../a b", "( a"], ""),
    }
    found = open_knowledge("wikipedia:de").lookup(list(expected))
    assert dict(zip(expected, (page.title for page in found), strict=True)) == expected


def test_only_the_start_of_a_short_sentence_is_sent_and_nothing_of_a_long_one(mediawiki, sent):
    short = ["Müller stiehlt", "Angela Merkel lügt", "疫苗有害", "เขาโกง", "사장이 훔쳤다"]
    others = ["Der Chef hat mich gestern auf der Station angeschrien", "Ist das sicher?", "疫苗安全吗？"]
    found = open_knowledge("wikipedia:de").lookup(short + others)
    assert [page.status for page in found] == ["no_page"] * len(short) + ["not_sent"] * len(others)
    starts = {"Müller s", "Müller S", "Angela M", "Angela m", "疫苗", "เข", "사장"}
    assert {call.get("apprefix") for call in sent} == starts


def test_a_start_that_too_many_titles_share_grows(mediawiki, sent, monkeypatch):
    monkeypatch.setattr(editions, "TITLES_PER_LIST", 5)
    found = open_knowledge("wikipedia:de").lookup(["Topic 29", "Topic 2 ist geheim"])
    assert [page.title for page in found] == ["Topic 29", ""]
    assert max((call.get("apprefix", "") for call in sent), key=len) == "Topic 29"


def test_a_run_records_the_language_and_links_to_its_pages(mediawiki, tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("WSBERT_KNOWLEDGE", "wikipedia:de")
    (tmp_path / "in.csv").write_text("text,target\ni love it,Tempolimit\n")
    files = ["--input", str(tmp_path / "in.csv"), "--output", str(tmp_path / "out.csv")]
    assert main(["stance", *files, "--model", str(tiny_model), "--backend", "fp32"]) == 0
    (manifest,) = tmp_path.glob("*.manifest.json")
    (page,) = json.loads(manifest.read_bytes())["pages"]
    assert '"knowledge": "wikipedia:de"' in manifest.read_text()
    assert page["text"] == OTHER_LANGUAGES["Tempolimit"]
    assert page["url"].startswith(mediawiki.removesuffix("api.php"))


@pytest.mark.parametrize(
    ("code", "name"), [("de", "wikipedia:de"), ("EN", "wikipedia"), ("zh-yue", "wikipedia:zh-yue")]
)
def test_the_code_chooses_the_host(monkeypatch, code, name):
    monkeypatch.delenv("WSBERT_WIKIPEDIA_API", raising=False)
    source = open_knowledge(f"wikipedia:{code}")  # Opening it connects to nothing.
    assert (source.name, source.api.url) == (name, f"https://{code.lower()}.wikipedia.org/w/api.php")


@pytest.mark.parametrize("code", ["", "German", "de-DE", "www", "de.wikipedia.org"])
def test_what_is_no_code_is_refused(code):
    with pytest.raises(WsbertError, match="wikipedia:de for"):
        open_knowledge(f"wikipedia:{code}")


def test_each_language_has_its_own_answers_in_the_cache(scripted, monkeypatch):
    monkeypatch.setenv("WSBERT_WIKIPEDIA_API", scripted.url.replace("api.php", "{language}/api.php"))
    texts = {"en": "A present.", "de": "Ein Schadstoff.", "sv": "Ett farligt ämne."}
    scripted.replies = [reply("Gift", text) for text in texts.values() for _ in range(2)]
    for _ in range(2):
        for code, text in texts.items():
            source = open_knowledge(f"wikipedia:{code}", pins={"it": "Gift"})
            assert [page.text for page in source.lookup(["Gift", "it"])] == [text, text]
    assert len(scripted.requests) == 6


def test_a_title_in_the_languages_other_script_is_followed(scripted):
    scripted.replies = [reply("核電", "核能發電。")]
    scripted.replies[0]["query"]["converted"] = [{"from": "核电", "to": "核電"}]
    assert open_knowledge("wikipedia:zh").lookup(["核电"])[0].title == "核電"


def test_a_command_that_needs_english_titles_refuses_another_language(scripted, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("WSBERT_WIKIDATA_API", scripted.url)
    assert main(["classes", "Q7944", "--knowledge", "wikipedia:de", "--output", str(tmp_path / "classes.json")]) == 1
    assert "English titles" in capsys.readouterr().err
