import json

import pytest

from tests.knowledge.pages import PAGES
from wsbert.cli import main
from wsbert.errors import WsbertError
from wsbert.knowledge import Knowledge, KnowledgeSource, base, open_knowledge


class Echo(KnowledgeSource):
    name = "echo"

    def __init__(self):
        super().__init__()
        self.asked = []

    def find(self, targets):
        self.asked += targets
        return [Knowledge(target) for target in targets]


def test_targets_are_remembered_up_to_a_bound(monkeypatch):
    monkeypatch.setattr(base, "REMEMBERED_TARGETS", 2)
    source = Echo()
    for targets in ("abab", "ac", "ab", "defgd"):
        assert [page.text for page in source.lookup(list(targets))] == list(targets)
    assert "".join(source.asked) == "abcbdefg"


def test_the_environment_sets_the_default(snapshot, monkeypatch):
    assert open_knowledge().name == "wikipedia"
    monkeypatch.setenv("WSBERT_KNOWLEDGE", str(snapshot))
    assert open_knowledge().lookup(["NATO"])[0].text == PAGES["NATO"]
    assert open_knowledge("none").lookup(["NATO"]) == [Knowledge(status="none")]
    with pytest.raises(WsbertError, match="Use wikipedia, paper, none or"):
        open_knowledge("wikipeda")


def test_pins_and_own_texts_win(snapshot):
    source = open_knowledge(snapshot, pins={"the agency": "WHO", "nato": "Tennis"}, texts={"NATO": "Mine."})
    found = source.lookup(["The Agency", "nato", "Tennis"])
    assert [(page.text, page.status) for page in found] == [
        (PAGES["World Health Organization"], "pinned"),
        ("Mine.", "given"),
        (PAGES["Tennis"], "exact"),
    ]


@pytest.mark.parametrize(("title", "cause"), [("Biden", "no such page"), ("Mercury", "disambiguation page")])
def test_a_pin_to_no_article_is_an_error(snapshot, title, cause):
    with pytest.raises(WsbertError, match=cause):
        open_knowledge(snapshot, pins={"it": title}).lookup(["it"])


def test_lookup_command(snapshot, capsys):
    assert main(["lookup", "Trump", "Mercury", "--knowledge", str(snapshot)]) == 0
    shown = capsys.readouterr().out
    assert "Trump: Donald Trump (search)" in shown and "Mercury: no page (disambiguation)" in shown
    assert main(["lookup", "it", "--json", "--knowledge", str(snapshot), "--pin", "it=NATO"]) == 0
    assert json.loads(capsys.readouterr().out)["text"] == PAGES["NATO"]
