"""The networks in ONNX Runtime, with tiny random weights."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from modeling_wsbert.event_ensemble_wsbert import Ensemble
from modeling_wsbert.event_scoring_wsbert import Chances
from tests.events import tiny
from wsbert import EventMapper, WsbertError
from wsbert.events import backends, pretrained
from wsbert.events.encoders import public_networks
from wsbert.events.labeller import EventLabeller, EventOptions
from wsbert.events.methods.base import Options
from wsbert.runtime import sessions

TEXTS = ["tea", "good news for cats", "we love the rain " * 200, "[SEP] cats [CLS]", "?"]
TOPICS = [["rain"], ["tea", "we love cats " * 20, "dogs"], ["cats", "good news"], ["", "tea"], ["rain"]]
STORED = Path(__file__).parents[1] / "stored" / "events-1"


@pytest.fixture(autouse=True)
def _tiny(monkeypatch):
    monkeypatch.setattr(pretrained, "load", tiny.load)


def outputs(reader, rows=slice(None)):
    """For each text, its vectors and then the odds of its topics."""
    vectors, odds = np.hstack(reader.pooled(TEXTS[rows])), reader.entailment(TEXTS[rows], TOPICS[rows])
    return [np.concatenate(parts) for parts in zip(vectors, odds, strict=True)]


def test_the_graphs_give_what_pytorch_gives_whatever_else_is_in_the_batch():
    networks = public_networks("default", entailment=True)
    expected = outputs(backends.open_backend(networks, Options(backend="fp32")).reader)
    int8 = backends.open_backend(networks, Options(backend="int8"))
    for row, (exact, rounded) in enumerate(zip(outputs(int8.exact), outputs(int8.reader), strict=True)):
        assert exact == pytest.approx(expected[row], abs=1e-3)
        assert 1e-4 < np.linalg.norm(rounded - exact) / np.linalg.norm(exact) < 0.2
        assert outputs(int8.reader, slice(row, row + 1))[0] == pytest.approx(rounded, abs=1e-3)


def test_close_calls_alone_are_scored_again_without_rounding(monkeypatch):
    mapper = EventMapper("fast", ["cats", "dogs"], backend="int8")
    rounded = {
        "clear lead": ([0.8, 0.1], 0.9),
        "near tie": ([0.45, 0.44], 0.9),
        "near threshold": ([0.2, 0.01], mapper.method.threshold - 0.01),
        "tie of no class": ([0.01, 0.01], 0.02),
    }

    def score(self, texts, reader):
        rows = [([0.1, 0.7], 0.8) if reader is mapper.method.backend.exact else rounded[text] for text in texts]
        return Chances(*map(np.array, zip(*rows, strict=True)))

    monkeypatch.setattr(Ensemble, "score", score)
    assert [result.best and result.best.id for result in mapper.predict(list(rounded))] == [
        "cats",
        "dogs",
        "dogs",
        None,
    ]


def test_a_long_job_opens_each_graph_at_most_twice(monkeypatch):
    opened = []

    def open_session(path, seldom_run):
        opened.append(seldom_run)
        return sessions.open_session(path, seldom_run=seldom_run)

    monkeypatch.setattr(backends, "open_session", open_session)
    reader = backends.open_backend(public_networks("fast"), Options(backend="onnx")).reader
    for _ in range(5):
        reader.pooled(TEXTS[2:3])
    assert opened == [True, False]


def test_a_mapper_that_has_its_graphs_imports_no_torch():
    script = f"""
import sys
from wsbert import EventMapper
from wsbert.cli import main
assert main(["events", "dockers refuse cargo", "--model", {str(STORED)!r}, "--backend", "onnx"]) == 0
assert main(["events", "dockers refuse cargo", "--method", "fast", "--backend", "onnx"]) == 0
assert not {{"torch", "transformers"}} & sys.modules.keys()
"""
    EventMapper(model=STORED, backend="onnx")
    EventMapper("fast", backend="onnx")
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_stopped_run_keeps_its_backend_unless_one_is_named():
    for asked, kept in [("auto", "onnx"), ("fp32", "fp32")]:
        labeller = EventLabeller(EventMapper("fast", backend=asked), EventOptions())
        labeller.keep_backend("onnx")
        assert labeller.settings["backend"] == labeller.mapper.describe()["backend"] == kept


def test_without_a_cache_to_write_to_auto_stays_in_pytorch(monkeypatch):
    def refuse(*arguments):
        raise backends.ReadOnlyCacheError("Set WSBERT_CACHE.")

    monkeypatch.setattr(backends, "cpu_ranking", lambda: ["int8"])
    monkeypatch.setattr(backends, "open_graphs", refuse)
    assert EventMapper("fast", device="cpu").describe()["backend"] == "fp32"
    with pytest.raises(WsbertError, match="WSBERT_CACHE"):
        EventMapper("fast", backend="int8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"backend": "tpu"}, "no backend tpu"),
        ({"backend": "int8", "dtype": "bfloat16"}, "not both"),
        ({"backend": "int8", "device": "cuda"}, "runs on the CPU"),
        ({"backend": "int8", "method": "fuzzy"}, "no choice of backend"),
    ],
)
def test_options_that_clash_are_refused(options, message):
    with pytest.raises(WsbertError, match=message):
        EventMapper(**options)
