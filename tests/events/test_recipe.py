"""The recipe of the shipped weights, on made-up headlines and stand-in encoders."""

import random
import string
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from modeling_wsbert.event_networks_wsbert import Readers
from modeling_wsbert.event_scoring_wsbert import joined, mixed
from modeling_wsbert.event_words_wsbert import spelling, words
from wsbert.events import encoders
from wsbert.events.catalogue import builtin
from wsbert.events.methods.base import Options
from wsbert.events.recipe import fitting, own_classes, weights
from wsbert.events.recipe.codebooks import LabelledCodebook, read_codebooks
from wsbert.events.recipe.labelled import Labelled
from wsbert.events.recipe.non_events import read_written
from wsbert.events.shipped import CodebookWeights, KindWeights

CLASSES = builtin().classes
WIDTH = 48
BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@cache
def word_vector(word):
    return np.random.default_rng(zlib.crc32(word.encode())).standard_normal(WIDTH, np.float32)


def pooled(self, texts):
    return [np.array([sum(map(word_vector, words(each))) for each in texts])] * len(self.encoders)


def headlines(number, ending):
    """One of each class's written examples, and a few that fit no class."""
    fitting_none = {f"Recipe {n} for a quick supper {ending}": [] for n in range(16)}
    return Labelled.of({f"{item.examples[number]} {ending}": [item.id] for item in CLASSES} | fitting_none)


def nonsense():
    """Headlines whose classes can only be learnt by heart."""
    rng = random.Random(0)
    texts = [" ".join("".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(4)) for _ in range(80)]
    return Labelled.of({headline: [CLASSES[n].id] if n < 64 else [] for n, headline in enumerate(texts)})


@pytest.fixture
def rebuild(tmp_path, monkeypatch, embedded):
    monkeypatch.setattr(Readers, "pooled", pooled)
    monkeypatch.setattr(weights, "FOLDS", 2)
    monkeypatch.setattr(weights, "SETS", {"default": encoders.SETS["default"]})
    monkeypatch.setattr(weights, "labelled_lines", lambda folder, part: headlines(part == "check", part))
    monkeypatch.setattr(weights, "story_summaries", lambda path: headlines(2, "story"))

    def run(dev):
        monkeypatch.setattr(weights, "dev_headlines", lambda folder: dev)
        figures = weights.rebuild(tmp_path, tmp_path / "weights.safetensors", Options())
        return figures["default"], KindWeights.load("default", tmp_path / "weights.safetensors")

    return run


def test_the_written_weights_give_the_reported_accuracy(rebuild):
    figures, fitted = rebuild(headlines(3, "today"))
    check = headlines(1, "check").headlines[: len(CLASSES)]
    vectors = joined(encoders.public_readers("default", Options()).pooled(check), fitted.centre)
    logits = mixed(fitted.kinds.signals(check, vectors), fitted.judge.mix)
    accuracy = np.mean(logits[:, : len(CLASSES)].argmax(1) == np.arange(len(CLASSES)))
    assert accuracy > 0.9
    assert figures["random sample"]["accuracy"] == pytest.approx(accuracy, abs=0.02)
    assert figures["dev"]["accuracy"] > 0.9
    assert figures["dev"]["kept"] > 0.85


def test_no_figure_comes_from_a_fit_that_saw_its_rows(rebuild):
    figures, _ = rebuild(nonsense())
    assert figures["dev"]["accuracy"] < 0.1


def test_prediction_weighs_spelling_as_the_fit_did():
    features = fitting.spelling_features([example for item in CLASSES[:5] for example in item.examples])
    headline = "Quake, QUAKE and flood hit the café xqzzy"
    columns, values = fitting.lexicon_of(features).weigh(headline)
    expected = features.transform([headline])
    assert dict(zip(columns, values, strict=True)) == pytest.approx(
        dict(zip(expected.indices, expected.data, strict=True))
    )
    assert "ake " in features.get_feature_names_out()[columns]


def test_the_judges_of_codebooks_and_the_model_of_non_events(tmp_path, monkeypatch, embedded):
    real = headlines(3, "today")
    book = LabelledCodebook("some", CLASSES[:8], real.headlines, real.gold[:, :8], np.ones(len(real.gold), bool))
    monkeypatch.setattr(own_classes, "fitting_codebooks", lambda folder: [book, book.labels_only()])
    monkeypatch.setattr(own_classes, "broad_codebooks", lambda folder: [book])
    monkeypatch.setattr(own_classes, "labelled_lines", lambda folder, part: real)
    own_classes.rebuild(tmp_path, tmp_path / "codebooks.safetensors", Options())
    default, fast = (CodebookWeights.load(method, tmp_path / "codebooks.safetensors") for method in encoders.SETS)
    assert [len(judge.mix) for judge in (*default.judges, *default.broad_judges)] == [7, 9, 8, 10]
    [judge] = fast.judges
    assert judge.mix[0] > 0
    texts = ["Port holds rescue drill", "Thieves steal painting"]
    vectors = joined(encoders.public_readers("fast", Options()).pooled(texts), KindWeights.load("fast").centre)
    drill, theft = fast.non_events.chances(texts, vectors)
    assert drill.argmax() == 0
    assert drill.sum() > 2 * theft.sum()


def test_no_written_non_event_is_both_fitted_on_and_scored():
    fitted, scored = read_written(), read_written(BENCHMARKS / "non_events.toml")
    assert fitted.keys() == scored.keys()
    assert {spelling(text) for texts in fitted.values() for text in texts}.isdisjoint(
        spelling(text) for texts in scored.values() for text in texts
    )


def test_no_codebooks_text_is_both_fitted_on_and_scored(shared):
    books = own_classes.fitting_codebooks(shared / "events") + own_classes.broad_codebooks(shared / "events")
    fitted = {text for book in books for text in book.texts}
    scored = list(read_codebooks(BENCHMARKS / "codebook_labels", shared / "events"))
    assert fitted.isdisjoint(text for book in scored for text in book.texts)
    assert all(book.gold.any(0).all() for book in scored)
