"""Going on from a model that has been through some of its stages."""

import pytest
from safetensors.torch import load_file

from wsbert.cli import main
from wsbert.reproduce.builtin.examples import example
from wsbert.reproduce.builtin.plans import PLANS, Plan, Stage
from wsbert.stance import loading


def corpus(_data, _source):
    pairs = ("We love it", "favor"), ("Stop it now", "against"), ("It is on the news", "neutral")
    return [example(f"{text} {n}", "tea", label) | {"part": "tea"} for n in range(20) for text, label in pairs]


STAGES = (Stage("one", corpus), Stage("two", corpus), Stage("three", corpus, mean_with="two"))


@pytest.fixture
def reproduce(shared, encoders, tmp_path, monkeypatch):
    monkeypatch.setattr("modeling_wsbert.encoding_wsbert.Layout.max_target_length", 100)  # the tiny tokenizer spells
    monkeypatch.setattr("modeling_wsbert.encoding_wsbert.Layout.target_problem", lambda *_: None)
    monkeypatch.chdir(tmp_path)

    def run(output, plan, *options):
        monkeypatch.setitem(PLANS, "default", plan)
        tiny = ["--encoder", encoders["deberta-v2"], "--max-rows", "40", "--precision", "fp32"]
        return main(["reproduce", "default", "--data", str(shared), "--output", output, *tiny, *options])

    return run


def test_going_on_gives_the_weights_of_one_run(reproduce, capsys):
    assert reproduce("early", Plan(STAGES[:2], temperature=3.0)) == 0
    assert reproduce("late", Plan(STAGES, temperature=1.5), "--from", "early") == 0
    assert reproduce("whole", Plan(STAGES, temperature=1.5)) == 0
    late, whole = (load_file(f"{name}/{loading.ADAPTER}") for name in ("late", "whole"))
    assert all((late[key] - weight).norm() <= 0.1 * weight.norm() for key, weight in whole.items())  # `early` is fp16
    assert [loading.training_record(name)["settings"]["stages_taken_over"] for name in ("late", "whole")] == [2, 0]

    assert reproduce("again", Plan(STAGES, temperature=1.5), "--from", "whole") != 0
    assert "has been through every stage" in capsys.readouterr().err
    averaged = (*STAGES[:2], Stage("three", corpus, mean_with="one"))
    assert reproduce("again", Plan(averaged, temperature=1.5), "--from", "early") != 0
    assert "needs earlier weights" in capsys.readouterr().err


def test_another_kind_of_model_is_no_start(reproduce, tiny_model, capsys):
    assert reproduce("out", Plan(STAGES, temperature=1.5), "--from", str(tiny_model)) != 0
    assert "is not one" in capsys.readouterr().err
