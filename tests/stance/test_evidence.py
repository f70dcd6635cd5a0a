import random
from types import SimpleNamespace

import pytest

from modeling_wsbert.encoding_wsbert import Window
from tests.study.results import read, run, write
from wsbert.knowledge import Knowledge
from wsbert.stance.evidence import find_evidence
from wsbert.stance.results import StanceResult

FILLER = "The committee met again on a Tuesday in the old hall, and its members went through the minutes of meeting {}."


class Keywords:
    """Takes a side if a text loves or hates the target. Counts the words that it reads, with `query` more a row."""

    def __init__(self, query=10):
        self.query, self.words, self.knowledge = query, 0, set()
        self.scorer = SimpleNamespace(layout=self)

    def windows(self, texts, targets, knowledge):
        sizes = [(len(text.split()), len(page.split())) for text, page in zip(texts, knowledge, strict=True)]
        return [[Window((0,) * text, (), (0,) * (self.query + page))] for text, page in sizes]

    def score(self, texts, targets, pages):
        knowledge = [page.text for page in pages]
        self.knowledge.update(knowledge)
        self.words += sum(len(each.text + each.query) for (each,) in self.windows(texts, targets, knowledge))
        return [self._result(text, target) for text, target in zip(texts, targets, strict=True)]

    def _result(self, text, target):
        votes = {"favor": 2 * text.count(f"love {target}"), "against": 2 * text.count(f"hate {target}"), "neutral": 1}
        scores = [count / sum(votes.values()) for count in votes.values()]
        return StanceResult(max(votes, key=votes.get), *scores, "", "none", p_relevant=float(target in text))


def evidence(detector, texts, targets, knowledge=""):
    pages = [Knowledge(knowledge)] * len(texts)
    results = detector.score(texts, targets, pages)
    plain, detector.words = detector.words, 0
    return find_evidence(detector, texts, targets, pages, results), (plain + detector.words) / plain


@pytest.mark.parametrize(("length", "query"), [(1, 10), (15, 10), (40, 10), (25, 45), (300, 45)])
def test_a_planted_sentence_is_found_for_under_three_times_the_tokens(length, query):
    texts = []
    for seed in range(10):
        parts = [FILLER.format(number) for number in range(length - 1)]
        parts.insert(random.Random(seed).randrange(length), "We love tea!")
        texts.append(" ".join(parts))
    found, cost = evidence(Keywords(query), texts, ["tea"] * 10)
    assert found == ["We love tea!"] * 10
    assert cost == 1 if length == 1 else cost < 3


def test_the_sentence_follows_the_target_and_the_stance():
    text = "Some love rain. We love tea.\n\nI hate rain, I hate rain. The news is at ten. Goodbye."
    found, _ = evidence(Keywords(), [text] * 4, ["tea", "rain", "news", "cats"])
    assert found == ["We love tea.", "I hate rain, I hate rain.", "The news is at ten.", ""]


def test_a_side_on_another_subject_gives_way_to_a_weaker_one_on_the_target():
    class Misled(Keywords):
        def _result(self, text, target):
            if target in text:
                return StanceResult("favor", 0.5, 0.3, 0.2, "", "none", p_relevant=0.99)
            return StanceResult("favor", 0.7, 0.2, 0.1, "", "none", p_relevant=0.92)

    assert evidence(Misled(), ["The supply has no limit. Even tea will do."], ["tea"])[0] == ["Even tea will do."]


@pytest.mark.parametrize("length", [2, 3, 4, 6, 10, 20, 80])
@pytest.mark.parametrize("words", [28, 300])
def test_long_knowledge_is_cut_to_its_start_and_never_dropped(length, words):
    knowledge = "Tea is a drink " + "from leaves " * (words // 2)
    text = " ".join([*(f"It rained again on day {n} of our trip." for n in range(length - 1)), "We love tea!"])
    detector = Keywords()
    found, cost = evidence(detector, [text], ["tea"], knowledge)
    assert found == ["We love tea!"] and cost < 3
    assert all("a drink from leaves" in page for page in detector.knowledge)


def test_a_text_without_spaces_has_a_sentence_too():
    assert evidence(Keywords(), ["下雨了。我们love 茶！再见。"], ["茶"])[0] == ["我们love 茶！"]


def test_the_command_adds_a_sentence_and_changes_no_score(tmp_path, tiny_model, capsys):
    parts = ["We love tea.", "The news is bad.", "I hate rain!", "Cats are good.", "Dogs are good."]
    posts = write(tmp_path / "in.csv", [{"text": " ".join(parts[n:])} for n in range(5)])
    options = "--target", "tea", "--target", "rain", "--model", tiny_model
    for name, more in (("plain", []), ("marked", ["--evidence"])):
        assert run("stance", "--input", posts, "--output", tmp_path / f"{name}.csv", *options, *more) == 0
    marked = read(tmp_path / "marked.csv")
    found = [row.pop("evidence") for row in marked]
    assert marked == read(tmp_path / "plain.csv")
    assert any(found) and set(found) <= {*parts, ""}
    assert all(sentence in row["text"] for sentence, row in zip(found, marked, strict=True))

    capsys.readouterr()
    assert run("stance", " ".join(parts), *options, "--evidence", "--print", "csv") == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.rpartition(",")[2] for line in lines] == ["evidence", *found[:2]]
