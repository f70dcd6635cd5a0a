"""The shipped weights with the real encoders."""

from pathlib import Path

import pytest

from dataset_scripts.headlines import read_rows
from wsbert import EventMapper
from wsbert.events.recipe.non_events import HAPPENED, read_written

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"
HEADLINES = (EXAMPLES / "headlines.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module", params=["default", "fast"])
def mapper(request):
    return EventMapper(request.param)


def test_the_example_headlines(mapper):
    found = [result.best and result.best.label for result in mapper.predict(HEADLINES)]
    assert found[0] == "earthquake"
    assert found[1] in ("protest", "demonstration")
    expected = ["cyberattack", "transport accident", "coup d'état", "flood", "disease outbreak", "fraud", "death"]
    assert found[2:] == [*expected, None, None, None]


def test_case_and_batch_do_not_matter(mapper):
    scores = [result.best.score for result in mapper.predict(HEADLINES, abstain=False)]
    alone = [mapper.predict(headline.upper(), abstain=False)[0].best.score for headline in HEADLINES]
    assert alone == pytest.approx(scores, abs=1e-3)


def test_text_that_reports_nothing_gets_no_class(mapper):
    texts = ["Fire", "hello there", "xq zzv 0x1F", "...", "Kittens are adorable"]
    assert [result.headline for result in mapper.predict(texts) if result.best] == []


def test_the_default_sees_through_a_figure_of_speech():
    assert EventMapper().predict("Striker on fire as City win again")[0].best is None


def test_a_codebook(mapper):
    headlines = ["Army and guerrillas fight for a bridge", "Nurses march for better pay", HEADLINES[4], HEADLINES[-2]]
    results = EventMapper(mapper.name, EXAMPLES / "codebook.csv").predict(headlines)
    assert [result.best and result.best.id for result in results] == ["BAT", "PRO", "POW", None]


def test_an_event_that_did_not_happen_gets_no_class(mapper):
    texts = ["Schools hold earthquake drill", "Sunday's protest is cancelled", "Town marks 20 years since flood"]
    assert [result.headline for result in mapper.predict(texts) if result.best] == []


def test_a_class_of_drills_takes_them():
    own = EventMapper("default", ["Earthquake", "Emergency drill", "Election"])
    results = own.predict(["Schools hold earthquake drill", "Earthquake flattens town"])
    assert [result.best and result.best.id for result in results] == ["Emergency drill", "Earthquake"]


def test_broad_classes_keep_their_headlines(mapper):
    sections = {
        "Ministers meet in Geneva to revive border talks": "World news",
        "Central bank holds rates as inflation eases": "Economy",
        "Late goal sends United into the final": "Sports",
        "Gallery opens show of unseen sketches": "The arts",
        "Astronomers spot water on distant planet": "Science",
    }
    results = EventMapper(mapper.name, list(sections.values())).predict(list(sections))
    assert [result.best and result.best.id for result in results] == list(sections.values())


def test_most_non_events_get_no_class_and_few_events_in_the_same_words_lose_theirs():
    default, written = EventMapper(), read_written(EXAMPLES.parent / "benchmarks" / "non_events.toml")
    real = written.pop(HAPPENED)
    others = [text for texts in written.values() for text in texts]
    assert sum(result.best is None for result in default.predict(real)) <= 0.1 * len(real)
    assert sum(result.best is None for result in default.predict(others)) >= 0.8 * len(others)


def test_the_benchmark_score_holds(mapper, shared):
    rows = read_rows(shared / "events")
    results = mapper.predict([row["headline"] for row in rows], abstain=False)
    correct = sum(result.best.id in row["event_ids"] for result, row in zip(results, rows, strict=True))
    assert correct >= 76
