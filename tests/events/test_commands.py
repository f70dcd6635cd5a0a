"""`wsbert events` and `wsbert compare`."""

import csv
import json
import subprocess
import sys

import pytest

from wsbert.cli import main
from wsbert.evaluation.paper_format import read_predictions, write_predictions
from wsbert.tables import write_records

GOLD = [
    {"headline": "Volcanic eruption closes airport", "event_ids": "Q7692360"},
    {"headline": "Stabbing attack at station", "event_ids": "Q1174599; Q6813020"},
    {"headline": "Ground shakes in Lima", "event_ids": "Q7944"},
]


def run(*arguments):
    return main(list(map(str, arguments)))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_one_headline_explained(capsys):
    assert run("events", "Volcanic eruption closes airport", "--method", "fuzzy", "--top-k", 1, "--explain") == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].split() == ["Q7692360", "volcanic", "eruption", "1.000", "https://www.wikidata.org/wiki/Q7692360"]
    assert lines[4].startswith("  ancestors:")
    assert "natural disaster" in lines[4]


def test_one_headline_that_fits_nothing(embedded, capsys):
    assert run("events", "Earthquake", "--method", "fast") == 0
    assert capsys.readouterr().out == "No class fits. --no-abstain shows the nearest.\n"
    assert run("events", "Earthquake", "--method", "fast", "--print", "jsonl") == 0
    assert json.loads(capsys.readouterr().out) == {"id": None, "label": None, "score": None, "url": None}


def test_a_file_keeps_its_rows_and_gains_ranked_columns(tmp_path):
    (tmp_path / "in.csv").write_text("n,Title\n1,Energy crisis deepens\n2,\n3,???\n")
    options = ["--input", tmp_path / "in.csv", "--output", tmp_path / "out.csv", "--method", "fuzzy"]
    assert run("events", *options, "--top-k", 2, "--explain") == 0
    first, empty, nothing = rows(tmp_path / "out.csv")
    assert list(first)[:6] == ["n", "Title", "event_id", "event_label", "event_score", "event_id_2"]
    assert (first["event_id"], first["event_score"]) == ("Q1341376", "1.0")
    assert first["event_ancestors"].startswith("economic crisis")
    assert [(row["n"], row["event_id"]) for row in (empty, nothing)] == [("2", ""), ("3", "")]
    assert run("events", *options) == 1


def test_a_file_with_own_classes_abstains_unless_told_not_to(embedded, tmp_path):
    (tmp_path / "classes.csv").write_text("label\n=grève\nproduct recall\n", encoding="cp1252")
    (tmp_path / "in.txt").write_text("Grève\n", encoding="utf-8")
    options = ["--input", tmp_path / "in.txt", "--classes", tmp_path / "classes.csv", "--classes-encoding", "cp1252"]
    options.append("--any-language")
    assert run("events", *options, "--output", tmp_path / "a.csv") == 0
    assert run("events", *options, "--output", tmp_path / "b.csv", "--no-abstain") == 0
    assert [rows(tmp_path / name)[0]["event_label"] for name in ("a.csv", "b.csv")] == ["", "'=grève"]


def test_a_least_score_holds_for_every_rank(tmp_path, capsys):
    (tmp_path / "in.txt").write_text("Energy crisis deepens\nGround shakes in Lima\n")
    options = ["--method", "fuzzy", "--min-score", 0.95, "--top-k", 2]
    assert run("events", "--input", tmp_path / "in.txt", "--output", tmp_path / "out.csv", *options) == 0
    assert [(row["event_id"], row["event_id_2"]) for row in rows(tmp_path / "out.csv")] == [("Q1341376", ""), ("", "")]
    assert run("events", "Ground shakes in Lima", *options) == 0
    assert capsys.readouterr().out == "No class scores 0.95 or more.\n"


@pytest.mark.parametrize("arguments", [[], [" "], ["A riot", "--input", "x.csv"], ["A riot", "--output", "x.csv"]])
def test_mistaken_arguments_get_one_line(arguments, capsys):
    assert run("events", *arguments) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_fuzzy_loads_no_torch():
    code = (
        "import sys, wsbert.cli as c; c.main(['events', 'A riot', '--method=fuzzy']); assert 'torch' not in sys.modules"
    )
    assert b"Q124757" in subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout


def test_compare_counts_a_headline_left_out_as_wrong(tmp_path, capsys):
    write_records(tmp_path / "gold.csv", GOLD)
    write_predictions(tmp_path / "theirs.json", {"Ground shakes in Lima": "Q7944"})
    options = ["--methods", "fuzzy", "--predictions", tmp_path / "theirs.json", "--output", tmp_path / "out"]
    assert run("compare", tmp_path / "gold.csv", *options) == 0
    stored = json.loads((tmp_path / "out/comparison.json").read_text())
    assert {name: found["correct"] for name, found in stored["systems"].items()} == {"fuzzy": 2, "theirs": 1}
    assert (stored["union"], stored["systems"]["fuzzy"]["published"]) == (3, None)
    assert "| theirs | 1 | 33.3% |" in capsys.readouterr().out
    assert read_predictions(tmp_path / "out/predictions/fuzzy.json")[GOLD[0]["headline"]] == "Q7692360"
    assert (tmp_path / "out/overlap.png").read_bytes().startswith(b"\x89PNG")


def test_compare_replaces_only_its_own_files(tmp_path):
    write_records(tmp_path / "gold.csv", GOLD)
    write_predictions(tmp_path / "theirs.json", {"Ground shakes in Lima": "Q7944"})
    command = ["compare", tmp_path / "gold.csv", "--output", tmp_path / "out", "--overwrite", "--predictions"]
    assert run(*command, f"first={tmp_path}/theirs.json") == 0
    (tmp_path / "out/predictions/mine.json").write_text("mine")
    assert run(*command, f"second={tmp_path}/theirs.json") == 0
    assert sorted(path.name for path in (tmp_path / "out/predictions").iterdir()) == ["mine.json", "second.json"]


def test_compare_finds_a_missing_index_before_it_runs_anything(tmp_path, capsys):
    write_records(tmp_path / "gold.csv", GOLD)
    assert run("compare", tmp_path / "gold.csv", "--methods", "fuzzy", "falcon", "--output", tmp_path / "out") == 1
    [read, line] = capsys.readouterr().err.splitlines()
    assert read.startswith("Read ")
    assert "wsbert linker falcon" in line


def test_the_papers_own_outputs_give_its_table(shared, tmp_path):
    runs = {"fuzzy": "fuzzywuzzy_spacy", "zstc": "zero_shot_classifier", "falcon": "falcon_el", "wikifier": "wikifier"}
    runs |= {"llm": "gptj_el", "llm-types": "gptj_el_types"}
    saved = [f"{name}={shared}/events/paper_outputs/{file}_output.json" for name, file in runs.items()]
    assert run("compare", shared / "events", "--predictions", *saved, "--output", tmp_path / "out") == 0
    stored = json.loads((tmp_path / "out/comparison.json").read_text())
    assert [found["correct"] for found in stored["systems"].values()] == [22, 23, 33, 49, 65, 74]
    assert all(found["correct"] == found["published"] for found in stored["systems"].values())
    assert stored["union"] == 100
