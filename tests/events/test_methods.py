"""The paper's methods, on tiny indexes and tiny random models."""

from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from wsbert.cli import main
from wsbert.errors import WsbertError
from wsbert.events import EventClass, EventMapper
from wsbert.events.generating import Generator
from wsbert.events.methods import NAMES, llm
from wsbert.events.methods.base import Options

STORED = Path(__file__).parents[1] / "stored"
ANCHORS = "anchor\ttarget\tcount\nstrike\tStrike action\t5\nstrike\tAirstrike\t4\njets\tFighter aircraft\t2\n"
LINKS = "# from\tto\nFighter_aircraft\tAirstrike\nTrade_union\tStrike_action\nCaf%C3%A9\tTrade_union\n"
STRIKES = [EventClass("labour", "walkout", title="Strike action"), EventClass("air", "airstrike")]


def best(mapper, *headlines):
    return [result.best and result.best.label for result in mapper.predict(headlines)]


def saved(folder, model, encoders):
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(encoders["bert"]).save_pretrained(folder)
    return str(folder)


def test_the_methods_are_found_by_their_files():
    assert {"fuzzy", "zstc", "falcon", "wikifier", "llm", "llm-types", "default", "fast", "nearest"} <= set(NAMES)


def test_fuzzy_forgives_spelling():
    assert best(EventMapper("fuzzy"), "Volcanik eruptoin closes airport", "TSUNAMI", "?!") == [
        "volcanic eruption",
        "tsunami",
        None,
    ]


@pytest.mark.parametrize("method", ["falcon", "wikifier"])
def test_a_missing_or_foreign_index_names_the_command(method):
    other = STORED / ("wikifier-1.sqlite" if method == "falcon" else "falcon-1.sqlite")
    for index in (None, other, STORED / "catalogue-1.json"):
        with pytest.raises(WsbertError, match=f"wsbert linker {method} --"):
            EventMapper(method, index=index)


def test_falcon_walks_up_from_subclasses_and_instances(dump):
    assert main(["linker", "falcon", "--dump", str(dump)]) == 0
    headlines = ["Twisters hit Kansas", "Kobe marks Great Hanshin anniversary", 'A human says "NEAR(" AND *', "Quake"]
    for mapper in (EventMapper("falcon"), EventMapper("falcon", index=STORED / "falcon-1.sqlite")):
        assert best(mapper, *headlines) == ["natural disaster", "earthquake", None, "earthquake"]


def test_wikifier_lets_the_other_mentions_choose_the_page(tmp_path):
    (tmp_path / "a.tsv").write_text(ANCHORS)
    (tmp_path / "l.tsv").write_text(LINKS)
    assert main(["linker", "wikifier", "--anchors", str(tmp_path / "a.tsv"), "--links", str(tmp_path / "l.tsv")]) == 0
    for index in (None, STORED / "wikifier-1.sqlite"):
        mapper = EventMapper("wikifier", STRIKES, index=index)
        assert best(mapper, "Strike goes on", "Jets strike depot", "Nothing here") == ["walkout", "airstrike", None]


def test_zstc_agrees_with_the_pipeline(tmp_path, encoders):
    names = dict(enumerate(["ENTAILMENT", "NEUTRAL", "CONTRADICTION"]))
    torch.manual_seed(0)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        encoders["bert"], id2label=names, label2id={name: at for at, name in names.items()}
    )
    folder, labels = saved(tmp_path, model, encoders), ["rain", "bad news about cats", "tea"]
    [ours] = EventMapper("zstc", labels, model=folder).predict(["we love the rain"])
    pipeline = transformers.pipeline("zero-shot-classification", model=folder)
    theirs = pipeline("we love the rain", labels, hypothesis_template="{}")
    assert [match.label for match in ours.matches] == theirs["labels"]
    assert [match.score for match in ours.matches] == pytest.approx(theirs["scores"], abs=1e-5)
    with pytest.raises(WsbertError, match="no entailment label"):
        EventMapper("zstc", labels, model=encoders["bert"])


@pytest.mark.parametrize("kind", ["gptj", "t5"])
def test_a_batch_is_completed_like_its_prompts_one_by_one(tmp_path, encoders, kind):
    size = len(transformers.AutoTokenizer.from_pretrained(encoders["bert"]))
    torch.manual_seed(0)
    if kind == "gptj":
        shape = {"n_embd": 32, "n_layer": 1, "n_head": 2, "rotary_dim": 8, "n_positions": 64, "initializer_range": 0.5}
        model = transformers.GPTJForCausalLM(
            transformers.GPTJConfig(vocab_size=size, bos_token_id=2, eos_token_id=3, **shape)
        )
    else:
        shape = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 2}
        model = transformers.T5ForConditionalGeneration(transformers.T5Config(vocab_size=size, **shape))
    generator = Generator(saved(tmp_path, model, encoders), Options())
    prompts = ["tea", "we love the rain and the good news", "cats hate dogs"]
    texts, confidences = zip(*generator.complete(prompts), strict=True)
    alone = [generator.complete([prompt])[0] for prompt in prompts]
    assert list(texts) == [text for text, _ in alone]
    assert np.allclose(confidences, [confidence for _, confidence in alone], atol=1e-4)
    assert all(0 < confidence <= 1 for confidence in confidences)
    with pytest.raises(WsbertError, match="fewer classes"):
        generator.complete(["tea " * 3000])


@pytest.fixture
def prompts(monkeypatch):
    """A language model that answers with each headline's first word. Lists the prompts of each call."""
    calls = []

    class Echo:
        def __init__(self, *_):
            pass

        def complete(self, batch):
            calls.append(batch)
            return [(prompt.rpartition("headline: ")[2].split()[0], 0.5) for prompt in batch]

    monkeypatch.setattr(llm, "Generator", Echo)
    return calls


def test_co_training_uses_the_models_own_answers_but_never_a_headline_for_itself(prompts):
    headlines = ["Floods rise", "Quake strikes", "Tsunamy feared"]
    assert best(EventMapper("llm"), *headlines) == ["flood", "earthquake", None]
    first, second = prompts
    assert [prompt.count("headline: ") for prompt in first + second] == [1, 1, 1, 2, 2, 3]
    assert second[0].endswith("headline: Quake strikes\nevent: earthquake\n\nheadline: Floods rise\nevent:")


def test_types_are_listed_and_the_nearest_label_catches_the_rest(prompts):
    assert best(EventMapper("llm-types", ["flood", "tsunami"]), "Tsunamy feared") == ["tsunami"]
    assert prompts[0][0].startswith("types: flood, tsunami\n")
    assert prompts[0][0].endswith("\ntype:")
