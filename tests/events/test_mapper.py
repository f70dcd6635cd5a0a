"""The mapper and the ensemble, with stand-in encoders."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from modeling_wsbert.event_classes_wsbert import MOST_CANDIDATES
from modeling_wsbert.event_ensemble_wsbert import Glance
from modeling_wsbert.event_networks_wsbert import Readers
from wsbert import EventMapper, WsbertError
from wsbert.events import EventClass
from wsbert.events.assembling import topic_of
from wsbert.events.catalogue import builtin, other_news
from wsbert.events.recipe.fitting import discriminant, logistic
from wsbert.events.recipe.judging import Task, fit_judge
from wsbert.storage import cache_dir

CLASSES = [
    EventClass("Q1", "harvest festival", "villagers celebrate the harvest"),
    EventClass("b", "product recall", aliases=("pulled from shelves",)),
    EventClass("c", "labour strike", examples=("Dockers walk out",)),
]


@pytest.mark.parametrize("method", ["default", "fast", "nearest"])
def test_own_classes_need_no_training(embedded, method):
    results = EventMapper(method, CLASSES).predict(["Villagers hold harvest festival", "Labour strike"], 2, False)
    assert [(result.best.id, result.best.url) for result in results] == [
        ("Q1", "https://www.wikidata.org/wiki/Q1"),
        ("c", ""),
    ]


def test_aliases_and_examples_count(embedded):
    results = EventMapper("fast", CLASSES).predict(["Toys pulled from shelves", "Dockers walk out"], abstain=False)
    assert [result.best.id for result in results] == ["b", "c"]


def test_classes_are_embedded_once_and_again_when_they_change(embedded):
    first = EventMapper("fast", CLASSES).predict("Dockers strike again", abstain=False)
    embedded.clear()
    assert EventMapper("fast", CLASSES).predict("Dockers strike again", abstain=False) == first
    assert embedded == ["Dockers strike again"]
    EventMapper("fast", [*CLASSES[:2], EventClass("c", "lockout")])
    assert "lockout" in embedded


def test_the_builtin_classes_are_never_embedded(embedded):
    EventMapper().predict(["Same  headline twice", "Same headline\ntwice"])
    assert embedded == ["Same headline twice"]


def test_a_headline_that_fast_clearly_rejects_is_spared_the_larger_encoders(embedded):
    ensemble, reader = (method := EventMapper().method).ensemble, method.backend.reader
    texts = [example for kind in (*builtin().classes, *other_news()) for example in kind.examples[:1]]
    fast = ensemble.glance.ensemble
    limit = np.median(doubt := fast.named(fast.read(texts, EventMapper("fast").method.backend.reader), reader).p_event)
    glanced = replace(ensemble, glance=Glance(fast, limit)).score(texts, reader).classes
    whole = replace(ensemble, glance=None).score(texts, reader).classes
    assert glanced[doubt >= limit] == pytest.approx(whole[doubt >= limit], abs=1e-5)
    assert glanced[doubt < limit] == pytest.approx(EventMapper("fast").method.score(texts).classes[doubt < limit])


def test_stored_class_vectors_are_read_and_damaged_ones_rebuilt(embedded):
    first = EventMapper("fast", CLASSES).method.ensemble.classes.codebook.vectors
    [path] = cache_dir().glob("event-classes/*.safetensors")
    shutil.copy(Path(__file__).parents[1] / "stored" / "class-vectors-1.safetensors", path)
    path.with_suffix(".sha256").unlink()  # The first release wrote none.
    assert np.array_equal(EventMapper("fast", CLASSES).method.ensemble.classes.codebook.vectors, np.eye(3, 384))
    for damage in (lambda whole: b"cut", lambda whole: whole[:-400] + bytes(400)):
        path.write_bytes(damage(path.read_bytes()))
        assert np.array_equal(EventMapper("fast", CLASSES).method.ensemble.classes.codebook.vectors, first)


def test_class_vectors_come_from_a_read_only_cache(embedded, read_only_cache):
    first = EventMapper("fast", CLASSES).method.ensemble.classes.codebook.vectors
    with read_only_cache.locked():
        assert np.array_equal(EventMapper("fast", CLASSES).method.ensemble.classes.codebook.vectors, first)


def test_a_whole_table_is_refused():
    with pytest.raises(WsbertError, match="whole dict"):
        EventMapper("fuzzy").predict({"headline": ["A riot"]})


def test_one_word_is_never_a_confident_class(embedded):
    mapper = EventMapper("fast", CLASSES)
    assert mapper.predict("Strike!")[0].matches == ()
    [forced] = mapper.predict("Strike!", abstain=False)
    assert forced.best.id == "c"
    assert forced.best.score <= 0.05


@pytest.mark.parametrize("classes", [None, CLASSES, CLASSES[:1]])
def test_any_text_gets_sorted_probabilities_whatever_its_batch(embedded, classes):
    mapper = EventMapper("fast", classes)

    @settings(suppress_health_check=list(HealthCheck), max_examples=20)
    @given(st.lists(st.text(min_size=1).filter(lambda text: not mapper.check(text)), max_size=4), st.integers(1, 70))
    def check(headlines, top_k):
        results = mapper.predict(headlines, top_k, abstain=False)
        assert [result.headline for result in results] == headlines
        for result in results:
            scores = [match.score for match in result.matches]
            assert len(scores) == min(top_k, len(mapper.catalogue.classes))
            assert scores == sorted(scores, reverse=True)
            assert 0 < scores[0] <= result.p_event + 1e-6 <= 1 + 1e-6
            assert mapper.predict([result.headline], 1, False)[0].best.score == pytest.approx(scores[0], abs=1e-4)

    check()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: EventMapper("best"), "Choose from: default"),
        (lambda: EventMapper("fuzzy", model="gpt2"), "takes no model"),
        (lambda: EventMapper("fuzzy", []), "no event classes"),
        (lambda: EventMapper("fuzzy", ["a", " "]), "no label"),
        (lambda: EventMapper("fuzzy", dtype="int4"), "no dtype"),
        (lambda: EventMapper("falcon", ["riot"]), "must be QIDs"),
        (lambda: EventMapper("fuzzy").predict(["A riot", " "]), "Headline 2 is empty"),
        (lambda: EventMapper("fuzzy").predict([float("nan")]), "not text"),
        (lambda: EventMapper("fuzzy").predict(["A riot"], top_k=0), "at least one"),
        (lambda: EventMapper("fuzzy").predict(["A riot"], min_score=50), "from 0 to 1"),
        (lambda: EventMapper("fuzzy").predict(["A riot"], abstain=False, min_score=0.5), "not both"),
        (lambda: EventMapper("fuzzy").explain("riot"), "No class has the id"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(WsbertError, match=message):
        call()


@pytest.mark.parametrize("classes", [None, CLASSES])
def test_what_a_publisher_adds_changes_no_score(embedded, classes):
    plain, dressed = EventMapper("default", classes).predict(
        ["Dockers walk out in Hull", "BREAKING: Dockers walk out in Hull - The Weather Channel"], abstain=False
    )
    assert [match.id for match in dressed.matches] == [match.id for match in plain.matches]
    assert dressed.best.score == pytest.approx(plain.best.score)


def test_a_least_score_replaces_the_rule_for_abstaining(embedded):
    mapper = EventMapper("fast", CLASSES)
    [everything] = mapper.predict("Strike!", abstain=False)
    assert mapper.predict("Strike!", min_score=0)[0].matches == everything.matches
    assert mapper.predict("Strike!", min_score=everything.best.score)[0].matches == everything.matches[:1]
    assert mapper.predict("Dockers walk out", min_score=1)[0].matches == ()


def test_only_unsure_headlines_and_a_few_classes_get_a_second_look(embedded, monkeypatch):
    asked = {}

    def entailment(self, headlines, topics):
        asked.update(zip(headlines, topics, strict=True))
        return [np.array([8.0 if topic == its[1] else -9.0 for topic in its]) for its in topics]

    monkeypatch.setattr(Readers, "entailment", entailment)
    labels = ["harvest festival", *(f"pay {word}" for word in ("talks", "rise", "cut", "day", "gap", "slip"))]
    results = EventMapper("default", labels).predict(["Harvest festival", "Pay and more pay"])
    assert {text: len(topics) for text, topics in asked.items()} == {"Pay and more pay": MOST_CANDIDATES}
    assert [result.best.id for result in results] == [
        "harvest festival",
        asked["Pay and more pay"][1].removesuffix("."),
    ]


@pytest.mark.parametrize(
    ("label", "topic"),
    [("PEACEFUL_PROTEST", "peaceful protest."), ("War", "war."), ("A1", "a fight."), ("Type 3", "a fight.")],
)
def test_a_mere_code_is_told_by_its_description(label, topic):
    assert topic_of(EventClass(label, label, "A fight.")) == topic


def test_each_fit_separates_separate_clouds():
    random, truth = np.random.default_rng(0), np.arange(90) % 3
    vectors = (np.eye(3, 8)[truth] + 0.1 * random.standard_normal((90, 8))).astype(np.float32)
    targets = np.eye(3, dtype=np.float32)[truth]
    for weights, offset in (discriminant(vectors, targets), logistic(vectors, targets)):
        assert ((vectors @ weights + offset).argmax(1) == truth).all()


def test_a_judge_learns_which_scorer_to_trust_and_when_to_abstain():
    random = np.random.default_rng(0)
    gold = np.eye(4, dtype=bool)[np.arange(400) % 4][:, :3]
    signals = [gold + 0.3 * random.standard_normal(gold.shape), random.standard_normal(gold.shape)]
    task = Task(signals, gold, lambda signals, logits: logits.max(1, keepdims=True))
    judge = fit_judge([task])
    assert judge.mix[0] > 10 * abs(judge.mix[1])
    kept = judge.chances(*task.inputs(judge.mix)).p_event >= judge.threshold
    assert kept[gold.any(1)].mean() >= 0.9
    assert kept[~gold.any(1)].mean() < 0.3
