"""Rows in other languages, with tiny stand-ins for the built-in models."""

import json
import logging
from dataclasses import asdict, replace

import pandas as pd
import pytest
import torch
from safetensors.torch import save_file
from transformers import AutoTokenizer

from modeling_wsbert.encoding_wsbert import Vocabulary
from tests.tiny import make_encoder, make_model
from tests.workflows.support import rows_of
from wsbert import StanceDetector
from wsbert.cli import main
from wsbert.errors import WsbertError
from wsbert.hub.locating import split_revision
from wsbert.stance import loading, routing
from wsbert.stance.training.frozen import freeze
from wsbert.stance.training.recipes import RECIPES, recipe_model

ENGLISH, FRENCH = "We love the plan. It is good news.", "Ce projet est une très mauvaise idée. Non."


def write_adapter(folder, encoder, seed):
    recipe = replace(RECIPES["default"], encoder=encoder, seed=seed)
    model = recipe_model(recipe, relevance=True)[0]
    freeze(model, recipe)
    folder.mkdir()
    weights = {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}
    save_file(weights | {"classifier.weight": 20 * weights["classifier.weight"]}, folder / loading.ADAPTER)
    (folder / "training.json").write_text(json.dumps({"format": 1, "settings": asdict(recipe)}))


@pytest.fixture(scope="module")
def english_encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("english"), "deberta-v2", routing._RARE_ENGLISH)


@pytest.fixture
def built_in(tmp_path, monkeypatch, english_encoder, encoders):
    """The folder of the stand-ins. Tests run beside `in.csv`, which has two English rows and a French one."""
    folder = tmp_path / "data"
    folder.mkdir()
    with torch.random.fork_rng():
        write_adapter(folder / "default", english_encoder, 0)
        write_adapter(folder / "multilingual", encoders["deberta-v2"], 2)
    monkeypatch.setattr(loading, "FOLDER", folder)
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": [ENGLISH, FRENCH, "No"]}).to_csv("in.csv", index=False)
    return folder


def detector(name="default", **options):
    return StanceDetector.from_pretrained(name, backend="fp32", **options)


def p_favor(name, text):
    return pytest.approx(detector(name, any_language=True).predict(text, "tea")[0].p_favor, abs=1e-4)


def label(folder, *options):
    arguments = ["stance", "--input", "in.csv", "--output", "out.csv", "--target", "tea", "--backend", "fp32"]
    assert main([*arguments, *options]) == 0
    return rows_of(folder.parent / "out.csv"), json.loads((folder.parent / "out.csv.manifest.json").read_bytes())


@pytest.mark.parametrize("backend", ["fp32", "onnx"])
def test_each_row_goes_to_the_model_of_its_language(built_in, backend):
    routed = StanceDetector.from_pretrained(backend=backend)
    found = [result.p_favor for result in routed.predict([FRENCH, ENGLISH, FRENCH], "tea")]
    assert found == [p_favor("multilingual", FRENCH), p_favor("default", ENGLISH), p_favor("multilingual", FRENCH)]
    assert found[0] != p_favor("default", FRENCH)


def test_the_run_counts_the_rows_and_the_manifest_has_both_models(built_in, capsys):
    rows, manifest = label(built_in)
    assert float(rows[1]["p_favor"]) == p_favor("multilingual", FRENCH)
    assert "scored by the multilingual model: 1 of 3 rows" in capsys.readouterr().err
    assert (manifest["model"], manifest["output"]["rows_in_other_languages"]) == ("default", 1)
    assert manifest["other_languages"] == {"model": "multilingual", "model_hash": loading.identify("multilingual")}
    assert main(["report", "out.csv", "--output", "report.html"]) == 0
    assert "A second model scored 1 row" in (built_in.parent / "report.html").read_text(encoding="utf-8")


def test_one_text_gets_the_usual_columns(built_in, capsys):
    assert main(["stance", FRENCH, "--target", "tea", "--backend", "fp32", "--print", "jsonl"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["p_favor"] == p_favor("multilingual", FRENCH)
    assert "other_language" not in printed.out and "1 of 1 rows" in printed.err


def test_the_evidence_comes_from_the_model_that_scored_the_text(built_in, monkeypatch):
    routed = detector()
    monkeypatch.setattr(routed.scorer, "run", lambda _: pytest.fail("the English model was asked"))
    frame = pd.DataFrame({"text": [FRENCH]})
    expected = detector("multilingual").label(frame, "tea", evidence=True)
    pd.testing.assert_frame_equal(routed.label(frame, "tea", evidence=True), expected)


def test_without_its_encoder_english_rows_are_scored_and_the_others_counted(built_in, capsys):
    record = built_in / "multilingual" / "training.json"
    settings = json.loads(record.read_text())["settings"] | {"encoder": str(built_in)}
    record.write_text(json.dumps({"format": 1, "settings": settings}))
    rows, manifest = label(built_in)
    assert [bool(row["stance"]) for row in rows] == [True, False, True]
    assert "1 of 3 rows, first in data row 2: The text is not in English" in capsys.readouterr().err
    assert (manifest["output"]["rows_without_result"], manifest["output"]["rows_in_other_languages"]) == (1, 0)


def test_english_rows_never_open_the_multilingual_model(built_in, monkeypatch):
    opened, load = [], loading.load
    monkeypatch.setattr(loading, "load", lambda name: opened.append(name) or load(name))
    detector().predict([ENGLISH, "No"], "le tea")
    assert opened == ["default"]


def test_a_users_english_model_refuses_other_languages_unless_told(built_in, english_encoder):
    own = str(make_model(built_in.parent / "own", "query", english_encoder))
    with pytest.raises(WsbertError, match=r"Row 1: The text is not in English.*any_language"):
        detector(own).predict([ENGLISH, FRENCH], "tea")
    assert [bool(row["stance"]) for row in label(built_in, "--model", own)[0]] == [True, False, True]
    rows, manifest = label(built_in, "--model", own, "--any-language", "--overwrite")
    assert float(rows[1]["p_favor"]) == p_favor(own, FRENCH) and manifest["any_language"]


def test_a_users_model_on_another_vocabulary_reads_everything(tiny_model):
    assert detector(tiny_model).check(FRENCH, "tea") is None


def test_a_folder_with_a_built_in_models_name_comes_first(built_in, encoders):
    before = loading.identify("multilingual")
    (built_in.parent / "multilingual").mkdir()
    assert loading.identify("multilingual") == before
    make_model(built_in.parent / "multilingual", "single", encoders["bert"])
    assert loading.load("multilingual")[0].config.variant == "single"


def test_training_an_english_model_on_french_rows_names_the_better_start(built_in, caplog):
    rows = pd.DataFrame({"text": [f"{FRENCH} {n}" for n in range(10)], "label": ["favor", "against"] * 5})
    with caplog.at_level(logging.WARNING, "wsbert"):
        detector().fit(rows, target="tea")
    assert "10 of 10 rows are not in English" in caplog.text and "--from multilingual" in caplog.text


@pytest.mark.parametrize(
    ("text", "target", "foreign"),
    [
        ("Non", "Faut-il construire un nouveau stade ?", True),
        ("No", "Should the town build a new stadium?", False),
        ("Ban them", "Alternative für Deutschland", False),
    ],
)
def test_a_bare_answer_has_the_language_of_its_question(text, target, foreign):
    assert routing.is_foreign_row(text, target) == foreign


@pytest.mark.slow
@pytest.mark.parametrize(
    ("encoder", "english"),
    [
        (RECIPES["default"].encoder, True),
        (RECIPES["paper-single"].encoder, True),
        ("FacebookAI/roberta-base", True),
        (RECIPES["multilingual"].encoder, False),
    ],
)
def test_real_vocabularies_tell_their_language(encoder, english):
    repo, revision = split_revision(encoder)
    tokenizer = AutoTokenizer.from_pretrained(repo, revision=revision)
    special = (getattr(tokenizer, f"{name}_token_id") for name in ("cls", "sep", "pad", "unk"))
    words = Vocabulary(lambda texts: tokenizer(texts, add_special_tokens=False)["input_ids"], *special)
    assert routing.is_english_only(words) == english
