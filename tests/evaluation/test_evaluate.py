"""`wsbert evaluate`."""

import csv
import json
import subprocess
import sys

import pytest
from sklearn.metrics import f1_score

from tests.dataset_scripts.files import HEADLINES, write_csv, write_sources
from wsbert.cli import main
from wsbert.evaluation import paper_format
from wsbert.evaluation.predictions import class_ids
from wsbert.workflows.build_dataset import build_dataset

LABELS = ["against", "favor", "neutral"]
GOLD = [[f"=post {n // 2}", ("tea", "coffee")[n % 2], LABELS[n % 3]] for n in range(30)]
QUAKE, BRIBES, TROOPS = HEADLINES


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    data = write_sources(tmp_path_factory.mktemp("data"))
    for name in ("vast", "pstance", "headlines"):
        build_dataset(name, data / f"{name}-built", data, data / "pages.jsonl")
    write_csv(data / "gold.csv", [["text", "target", "label"], *GOLD])
    return data


@pytest.fixture
def scores(capsys):
    def run(*arguments):
        status = main(["evaluate", *map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return run


def saved(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_predictions_match_in_any_order_and_missing_ones_are_wrong(data, tmp_path, scores):
    guesses = [[text, target.upper(), "PRO" if target == "tea" else label] for text, target, label in GOLD[6:]]
    path = write_csv(tmp_path / "p.csv", [["Tweet", "Target", "prediction"], *guesses[::-1]], delimiter=";")
    (system,) = scores(data / "gold.csv", "--predictions", path, "--output", tmp_path / "rows.csv")["systems"]
    expected = [""] * 6 + ["favor" if target == "tea" else label for _, target, label in GOLD[6:]]
    assert [row["stance"] for row in saved(tmp_path / "rows.csv")] == expected
    assert system["macro_f1"] == pytest.approx(
        f1_score([row[2] for row in GOLD], expected, labels=LABELS, average="macro")
    )
    assert (system["rows"], system["missing"], system["by_target"]["coffee"]["accuracy"]) == (30, 6, 0.8)
    assert system["interval"][0] < system["macro_f1"] < system["interval"][1]
    assert system["mean_over_targets"] == pytest.approx(sum(s["macro_f1"] for s in system["by_target"].values()) / 2)
    again = scores(tmp_path / "rows.csv", "--predictions", tmp_path / "rows.csv")["systems"][0]
    assert again["macro_f1"] == system["macro_f1"]


def test_retyped_texts_and_targets_still_match(tmp_path, scores):
    gold = [["text", "target", "label"], ["It's  fine", "Tea", "favor"], ["No", "tea.", "against"]]
    guesses = [["text", "target", "stance"], ["It’s\xa0fine", "ｔｅａ", "favor"], ["No", "TEA", "against"]]
    report = scores(write_csv(tmp_path / "g.csv", gold), "--predictions", write_csv(tmp_path / "p.csv", guesses))
    assert (report["targets"], report["systems"][0]["accuracy"]) == (1, 1)


def test_two_systems_are_compared(data, tmp_path, scores, capsys):
    right = write_csv(tmp_path / "right.csv", [["prediction"], *([row[2]] for row in GOLD)])
    lazy = write_csv(tmp_path / "lazy.csv", [["stance"], *[["favor"]] * 30])
    (comparison,) = scores(data / "gold.csv", "--predictions", right, lazy)["comparisons"]
    assert comparison["difference"] == pytest.approx(1 - 0.5 / 3)
    assert comparison["p_value"] < 0.001
    assert main(["evaluate", str(data / "gold.csv"), "--predictions", str(right), str(lazy)]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["all", "rows", "30", "100.0", "100.0", "to", "100.0", "100.0"] in lines
    assert lines[-1][:2] == [str(lazy), "83.3"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["text", "target", "label"], *GOLD], "no 'prediction' or 'stance' column"),
        ([["stance"], ["favor"]], "1 predictions for 30 rows"),
        ([["text", "target", "stance"], ["other", "tea", "favor"]], "No row of"),
        ([["text", "stance"], ["=post 0", "favor"]], "some texts have several targets"),
        ([["text", "target", "stance"], ["=post 0", "tea", "maybe"]], "data row 1: Unknown label 'maybe'"),
    ],
)
def test_unusable_predictions(data, tmp_path, scores, rows, message):
    assert message in scores(data / "gold.csv", "--predictions", write_csv(tmp_path / "p.csv", rows))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["text", "target", "stance"], *GOLD], "both the gold label and the prediction"),
        ([["headline", "event_id"], [QUAKE, "Q7944"]], "both the gold label and the prediction"),
        ([["text", "target", "label", "stance"], ["Hi", "tea", "", "favor"]], "data row 1: the label is empty"),
        ([["text", "label", "stance"], ["Hi", "favor", "favor"]], "no target column"),
    ],
)
def test_unusable_gold(tmp_path, scores, rows, message):
    path = write_csv(tmp_path / "both.csv", rows)
    assert message in scores(path, "--predictions", path)


def test_an_input_is_never_overwritten(data, scores):
    assert "also an input" in scores(data / "gold.csv", "--output", data / "gold.csv", "--overwrite")


def test_a_model_on_vast_by_slice(data, tiny_model, tmp_path, scores, monkeypatch):
    monkeypatch.setenv("WSBERT_KNOWLEDGE", "wikipedia")  # a built dataset needs no lookup, even where it has no page
    report = scores(data / "vast-built", "--model", tiny_model, "--versus", tiny_model, "--output", tmp_path / "o.csv")
    system = report["systems"][0]
    assert {name: each["rows"] for name, each in system["by_slice"].items()} == {
        "zero_shot": 1,
        "few_shot": 2,
        "implicit": 1,
        "multiple_stances": 1,
        "multiple_targets": 2,
        "quotation": 1,
        "sarcasm": 1,
    }
    assert system["knowledge"] == {"rows_with_their_own": 2, "others": "none"}
    assert (system["interval"], report["comparisons"][0]["p_value"]) == (None, 1)
    for row in saved(tmp_path / "o.csv"):
        assert row["stance"] == row["system2_stance"] == max(LABELS, key=lambda label: float(row[f"p_{label}"]))


def test_a_model_agrees_with_its_own_labelled_file(data, tiny_model, tmp_path, scores):
    labelled = tmp_path / "labelled.csv"
    assert (
        main(["stance", "--input", str(data / "gold.csv"), "--output", str(labelled), "--model", str(tiny_model)]) == 0
    )
    model, file = scores(labelled, "--model", tiny_model, "--predictions", labelled)["systems"]
    assert model["by_label"] == file["by_label"]
    assert file["missing"] == 0


def test_two_label_data_withholds_neutral(data, tiny_model, tmp_path, scores):
    arguments = data / "pstance-built", "--config", "trump_to_biden", "--model", tiny_model
    report = scores(*arguments, "--output", tmp_path / "o.csv")
    assert (report["labels"], report["systems"][0]["rows"]) == (["against", "favor"], 6)
    for row in saved(tmp_path / "o.csv"):
        assert float(row["p_favor"]) + float(row["p_against"]) == pytest.approx(1)
    assert report["systems"][0]["neutral_withheld"]
    assert not scores(*arguments, "--keep-neutral")["systems"][0]["neutral_withheld"]


def test_a_row_that_the_model_cannot_score_is_wrong(tiny_model, tmp_path, scores):
    rows = [["text", "target", "label"], ["Yes.", "tea " * 2000, "favor"], ["No.", "", "against"]]
    report = scores(write_csv(tmp_path / "gold.csv", rows), "--model", tiny_model, "--target", "tea")
    assert (report["systems"][0]["rows"], report["systems"][0]["missing"]) == (2, 1)


@pytest.mark.parametrize("gold", ["headlines-built", "events", "events/news_event_identication_dataset.json"])
def test_a_headline_left_out_of_the_papers_format_is_wrong(data, tmp_path, scores, gold):
    paper_format.write_predictions(tmp_path / "p.json", {QUAKE: None, BRIBES: "Q83267"})
    assert paper_format.read_predictions(tmp_path / "p.json") == {QUAKE: "", BRIBES: "Q83267"}
    (system,) = scores(data / gold, "--predictions", tmp_path / "p.json")["systems"]
    assert (system["correct"], system["rows"], system["missing"]) == (1, 3, 1)


def test_ranked_headline_predictions_against_a_table(tmp_path, scores):
    gold = tmp_path / "gold.jsonl"
    rows = [{"headline": QUAKE, "qids": ["Q1", "Q2"]}, {"headline": TROOPS, "qids": []}]
    gold.write_text("".join(json.dumps(row) + "\n" for row in rows))
    path = write_csv(
        tmp_path / "p.csv", [["headline", "event_id", "event_id_2"], [QUAKE, "Q3", "Q2"], [TROOPS, "", ""]]
    )
    (system,) = scores(gold, "--predictions", path, "--output", tmp_path / "o.csv")["systems"]
    assert (system["accuracy"], system["hits_at_3"], system["mrr"]) == (0.5, 1, 0.75)
    assert scores(tmp_path / "o.csv", "--predictions", tmp_path / "o.csv")["systems"][0]["mrr"] == 0.75
    assert "wsbert events" in scores(gold)


def test_gold_labels_name_a_codebooks_classes_as_training_labels_do(tmp_path, scores):
    rows = [
        ["headline", "label", "event_id", "event_label"],
        ["a", "crime, law", "Crime, law", "Crime, law"],
        ["b", "air-strike", "01", "Air strike"],
        ["c", "1", "01", "Air strike"],
        ["d", "None", "", ""],
        ["e", "Riot; Air strike", "01", "Air strike"],
        ["f", "Crime", "Crime, law", "Crime, law"],
        ["g", "", "", ""],
    ]
    gold, path = write_csv(tmp_path / "gold.csv", [row[:2] for row in rows]), write_csv(tmp_path / "p.csv", rows)
    (system,) = scores(gold, "--predictions", path)["systems"]
    assert (system["correct"], system["rows"]) == (5, 6)


@pytest.mark.parametrize(
    "cell", ["Q1, Q2", '["Q1","Q2"]', "['Q1' 'Q2']", "Q1|Q2", "Q1 Q2", "http://www.wikidata.org/entity/Q1; Q2"]
)
def test_lists_of_classes_as_people_write_them(cell):
    assert class_ids(cell) == ["Q1", "Q2"]


def test_table_1_of_the_headline_paper(shared, scores):
    runs = ["fuzzywuzzy_spacy", "zero_shot_classifier", "falcon_el", "wikifier", "gptj_el", "gptj_el_types"]
    files = [shared / f"events/paper_outputs/{run}_output.json" for run in runs]
    report = scores(shared / "events", "--predictions", *files)
    assert [system["correct"] for system in report["systems"]] == [22, 23, 33, 49, 65, 74]


def test_scoring_a_file_loads_neither_torch_nor_datasets(data, tmp_path):
    path = write_csv(tmp_path / "p.csv", [["stance"], *[["favor"]] * 30])
    code = (
        "import sys, wsbert.cli as c; assert not c.main(sys.argv[1:]) and not {'torch', 'datasets'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, "evaluate", data / "gold.csv", "--predictions", path], check=True)
