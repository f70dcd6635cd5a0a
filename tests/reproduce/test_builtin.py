"""The built-in model's corpus, and its recipe at a tiny scale."""

import json
from collections import Counter
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

from dataset_scripts import covid19, vast
from tests.stance.behaviours import CASES
from wsbert import WsbertError
from wsbert.cli import main
from wsbert.knowledge import open_knowledge
from wsbert.reproduce.builtin import model_labelled, public
from wsbert.reproduce.builtin.balancing import balanced, text_looks
from wsbert.reproduce.builtin.corpus import corpus_parts, first_corpus, wild_parts
from wsbert.reproduce.builtin.examples import example
from wsbert.reproduce.builtin.variation import varied_text
from wsbert.stance import loading


@pytest.fixture(scope="module")
def parts(shared):
    return corpus_parts(shared, Random(0))


def test_the_recipe_writes_an_adapter_whose_every_weight_loads(shared, encoders, tmp_path, monkeypatch):
    monkeypatch.setattr("modeling_wsbert.encoding_wsbert.Layout.max_target_length", 100)  # the tiny tokenizer spells
    monkeypatch.setattr("modeling_wsbert.encoding_wsbert.Layout.target_problem", lambda *_: None)
    output, tiny = tmp_path / "adapter", ["--encoder", encoders["deberta-v2"], "--max-rows", "40"]
    assert main(["reproduce", "default", "--data", str(shared), "--output", str(output), *tiny]) == 0
    record = json.loads((output / "training.json").read_text())
    assert sum(record["data"]["parts"].values()) == record["data"]["train_rows"] == 4 * 40
    record["settings"]["encoder"] = encoders["deberta-v2"]  # the record keeps a folder's path private
    (output / "training.json").write_text(json.dumps(record))

    weights, layer = load_file(output / loading.ADAPTER), "encoder.encoder.layer.1.output.dense"
    public_weight = load_file(f"{encoders['deberta-v2']}/model.safetensors")[f"{layer.removeprefix('encoder.')}.weight"]
    update = weights[f"{layer}.up"].float() @ weights[f"{layer}.down"].float()
    loaded = loading.load(str(output))[0].state_dict()
    assert update.abs().max() > 1e-4
    torch.testing.assert_close(loaded[f"{layer}.weight"], public_weight + update, atol=1e-6, rtol=0)
    assert torch.equal(loaded["relevance.weight"], weights["relevance.weight"].float())

    weights[f"{layer}.renamed"] = weights.pop(f"{layer}.up")
    save_file(weights, output / loading.ADAPTER)
    with pytest.raises(WsbertError, match="does not fit its encoder"):
        loading.load(str(output))


def test_the_corpus_holds_nothing_that_is_scored(shared, parts):
    rows = [row for part in (parts | wild_parts(shared)).values() for row in part]
    rows += [row for part in ("short", "opposed", "languages") for row in model_labelled.written_rows(part)]
    texts = {row["text"].lower() for row in rows if len(row["text"].split()) > 5}
    scored = [row for split in ("validation", "test") for row in vast.read_rows(shared / "vast", split)]
    published = {row["text"] for row in vast.read_rows(shared / "vast", "train")}
    scored = [row for row in scored if row["text"] not in published]  # VAST's own splits share a few posts
    scored += covid19.read_rows(shared / "covid19", "validation") + model_labelled.written_rows("check")
    scored += model_labelled.written_rows("translated")
    scored += [{"text": case[0]} for cases in CASES.values() for case in cases]
    assert not texts & {row["text"].lower() for row in scored}


def test_every_stored_hash_finds_its_text(shared):
    files = (model_labelled.FOLDER / "wild" / "real").glob("*.txt")
    stored = {line.split()[0] for path in files for line in path.read_text(encoding="utf-8").splitlines()}
    assert {model_labelled.text_hash(row["text"]) for row in wild_parts(shared)["wild_relabelled"]} == stored


def test_the_check_set_is_on_other_subjects():
    written, check = ({row["subject"].lower() for row in model_labelled.written_rows(p)} for p in ("written", "check"))
    assert len(written) >= 1000 and not written & check


def test_no_slogan_of_the_check_set_is_taught():
    def letters(rows):
        return {"".join(filter(str.isalnum, row["text"].lower())) for row in rows if row["genre"] == "slogans"} - {""}

    short, opposed, checked = (letters(model_labelled.written_rows(part)) for part in ("short", "opposed", "check"))
    assert len(checked) > 50 and not (short | opposed) & checked


def test_a_block_gives_a_row_for_each_label(tmp_path):
    path = tmp_path / "tweets-12.txt"
    path.write_text("# tea\n1 tea\n2 Plan B :: a tax on tea\n1F 2A | More tea | now\n\n# rain\n1 rain\n1U | More tea\n")
    rows = [tuple(row.values()) for row in model_labelled.read_blocks(path)]
    assert rows == [
        ("More tea | now", "tea", "favor", None, "", "tea", 1, "tweets"),
        ("More tea | now", "Plan B", "against", None, "a tax on tea", "tea", 2, "tweets"),
        ("More tea", "rain", "neutral", False, "", "rain", 1, "tweets"),
    ]
    path.write_text("# tea\n1 tea\nF | More tea\n")
    with pytest.raises(WsbertError, match="no heading, target or text"):
        list(model_labelled.read_blocks(path))


@given(
    st.lists(st.tuples(st.sampled_from(["Tea.", "Tea?", "Rain?"]), st.sampled_from(["favor", "against", "neutral"])))
)
def test_among_rows_that_look_alike_no_label_dominates(pairs):
    rows = [example(text, str(n), label) for n, (text, label) in enumerate(pairs)]
    kept = balanced(rows, text_looks, Random(0))
    assert all(row in rows for row in kept) and len({row["target"] for row in kept}) == len(kept)
    for mark in ".?":
        before, after = (Counter(r["label"] for r in each if r["text"][-1] == mark) for each in (rows, kept))
        least, middle, most = sorted(after[label] for label in ("favor", "against", "neutral"))
        assert most <= 1.1 * middle + 1
        assert [least, middle] == [min(count, most) for count in sorted([0, 0, 0, *before.values()])[-3:-1]]


def test_varying_a_text_changes_its_looks_and_keeps_its_words():
    rng = Random(0)
    forms = Counter(varied_text("Tea and cake beat rain.", rng) for _ in range(1000))
    assert forms.most_common(1)[0][0] == "Tea and cake beat rain."
    assert all("cake beat rain" in form.lower() for form in forms)
    assert all(any(mark in form for form in forms) for mark in ("RT @", "https://", "&amp;", "TEA", "tea"))


def test_rows_that_share_a_text_still_do_in_the_corpus(shared, parts):
    corpus = first_corpus(shared, open_knowledge("none"))
    plain = [row["text"] for rows in parts.values() for row in rows]
    assert len(set(zip(plain, (row["text"] for row in corpus), strict=True))) == len(set(plain))


def test_cleaning_drops_conflicts_and_lost_negations():
    def row(target, written, label):
        return {"text": "post", "target": target, "written_target": written, "label": label, "synthetic": False}

    rows = [row("tax", "no tax", "favor"), row("zoo", "zoos", "favor"), row("zoo", "the zoo", "against")]
    kept = [row("no tipping", "no-tipping", "favor"), row("tea", "tea", "against")]
    assert public.clean_vast(rows + kept + kept) == kept


def test_a_targets_form_does_not_reveal_a_synthetic_neutral(parts):
    total = Counter(row["label"] for row in parts["vast"])
    capitalised = Counter(row["label"] for row in parts["vast"] if row["target"][0].isupper())
    shares = [capitalised[label] / total[label] for label in total]
    assert max(shares) - min(shares) < 0.05
