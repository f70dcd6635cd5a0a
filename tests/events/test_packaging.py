"""Training from the command, and mappers as Hub folders, with tiny random networks."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.events import tiny
from tests.events.test_commands import rows, run
from tests.events.test_training import frame
from tests.hub.conftest import hub  # noqa: F401
from tests.hub.test_pushing import WITHOUT_WSBERT, succeeded
from wsbert import EventMapper, StanceDetector, WsbertError
from wsbert.events import pretrained
from wsbert.study.results import Results
from wsbert.tables import write_records
from wsbert.workflows.push import plan_upload

STORED = Path(__file__).parents[1] / "stored" / "events-1"
HEADLINES = ["dockers refuse cargo", "BREAKING: gardening tips weekend - BBC News", "Café </s> fire <pad> 🔥", "tea"]
SCRIPT = """
import json
found = {"pipeline": classify(HEADLINES, top_k=None, batch_size=3), "best": [classify(h)[0] for h in HEADLINES]}
model.save_pretrained(COPY)
tokenizer.save_pretrained(COPY)
found["copy"] = pipeline("text-classification", model=COPY, trust_remote_code=True)(HEADLINES, top_k=None)
print(json.dumps(found))
"""


@pytest.fixture(autouse=True)
def _tiny(monkeypatch, tmp_path):
    monkeypatch.setattr(pretrained, "load", tiny.load)
    monkeypatch.chdir(tmp_path)
    frame().to_csv("rows.csv", index=False)
    Path("classes.txt").write_text("K1\nK2\nharvest festival\n")


def scores(mapper):
    return [{match.label: match.score for match in found.matches} for found in mapper.predict(HEADLINES, 99, False)]


def close(expected):
    return [pytest.approx(row, abs=1e-4) for row in expected]


def test_a_trained_codebook_is_pushed_and_gives_the_same_scores_without_wsbert(hub, tmp_path, capsys):  # noqa: F811
    assert run("train", "--task", "events", "--train", "rows.csv", "--classes", "classes.txt", "--output", "mine") == 0
    assert re.match(r"Accuracy on 24 rows \(out-of-fold\): [\d.]+ before, [\d.]+ after", capsys.readouterr().out)
    mapper = EventMapper.from_pretrained("mine")
    assert scores(mapper) == close(scores(EventMapper(classes="classes.txt").fit("rows.csv")))

    succeeded(hub.wsbert("push", tmp_path / "mine", "me/events"))
    files = hub.repos["model", "me/events"].files
    assert "training_rows.json" not in files
    assert not any(b"dockers" in content or str(tmp_path).encode() in content for content in files.values())
    card = files["README.md"].decode()
    assert "| rows.csv | 24 |" in card
    example = re.search(r"```python\n(.*?)```", card, re.DOTALL)[1]
    names = f"HEADLINES, COPY = {HEADLINES!a}, {str(tmp_path / 'copy')!r}\n"
    found = json.loads(succeeded(hub.python(WITHOUT_WSBERT + names + example + SCRIPT)).splitlines()[-1])
    for key in ("pipeline", "copy"):
        theirs = [{each["label"]: each["score"] for each in row if each["label"] != "no class"} for row in found[key]]
        assert theirs == close(scores(mapper))
    ours = [result.best.label if result.best else "no class" for result in mapper.predict(HEADLINES)]
    assert [each["label"] for each in found["best"]] == ours
    assert {"K1", "no class"} <= set(ours)
    assert scores(EventMapper.from_pretrained("copy")) == close(scores(mapper))
    assert b"K2" in plan_upload("copy", "me/copy").files["README.md"]


def test_the_builtin_mapper_is_exported_and_replaces_only_its_own_files():
    assert run("export", "events", "--method", "fast", "--output", "out") == 0
    exported, built_in = EventMapper.from_pretrained("out"), EventMapper("fast")
    assert (exported.name, exported.catalogue) == ("fast", built_in.catalogue)
    assert scores(exported) == close(scores(built_in))
    Path("out/notes.txt").write_text("mine")
    command = ["export", "events", "--method", "fast", "--classes", "classes.txt", "--output", "out"]
    assert (run(*command), run(*command, "--overwrite")) == (1, 0)
    assert run("export", "out", "--output", "again") == 0
    assert len(EventMapper.from_pretrained("again").catalogue.classes) == 3
    assert Path("out/notes.txt").read_text() == "mine"


def test_a_file_is_labelled_by_a_trained_model_and_its_report_knows_the_training_rows():
    assert run("train", "--task", "events", "--method", "fast", "--train", "rows.csv", "--output", "mine") == 0
    assert run("events", "--input", "rows.csv", "--output", "out.csv", "--model", "mine") == 0
    assert [row["event_training_label"] for row in rows(Path("out.csv"))][::8] == ["K1", "K2", "no class"]
    assert len(json.loads(Path("out.csv.manifest.json").read_text())["model_hash"]) == 64
    assert run("report", "out.csv") == 0
    assert {answer.training_label for answer in Results(Path("out.csv")).answers()} == {"K1", "K2", "no class"}


def test_evaluate_and_compare_leave_out_a_mappers_training_rows(capsys):
    assert run("train", "--task", "events", "--method", "fast", "--train", "rows.csv", "--output", "mine") == 0
    new = [("dockers refuse cargo today", "k1"), ("gardening tips for May", "None"), ("not yet labelled", "")]
    write_records("gold.csv", [*rows(Path("rows.csv")), *({"headline": text, "label": label} for text, label in new)])
    assert run("events", "--input", "gold.csv", "--output", "out.csv", "--model", "mine") == 0
    capsys.readouterr()
    assert run("evaluate", "gold.csv", "--predictions", "out.csv", "--json") == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["training_rows_left_out"], report["systems"][0]["rows"]) == (24, 2)

    assert (
        run("compare", "gold.csv", "--model", "mine", "--methods", "fuzzy", "--backend", "fp32", "--output", "c") == 0
    )
    stored = json.loads(Path("c/comparison.json").read_text())
    assert (list(stored["systems"]), stored["headlines"]) == (["trained", "fuzzy"], 2)
    assert stored["systems"]["trained"]["correct"] == report["systems"][0]["correct"]
    assert run("evaluate", "rows.csv", "--predictions", "out.csv") == 1
    assert "trained on every one" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --task events --train rows.csv --output out --epochs 2", "--epochs goes with --task stance"),
        ("train --train rows.csv --output out --classes classes.txt", "--classes goes with --task events"),
        ("train --task events --train rows.csv --output out --classes wikidata", "row 1: 'K1' is no class"),
        ("train --task events --train rows.csv --output .", "holds other files"),
        ("export default --output out --classes classes.txt", "go with `wsbert export events`"),
        (f"events Fire --model {STORED} --classes classes.txt", "has classes of its own"),
        ("events Fire --model .", "not a WS-BERT model"),
    ],
)
def test_mistakes_get_one_line_and_write_nothing(arguments, message, capsys):
    assert run(*arguments.split()) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not Path("out").exists()


def test_each_task_refuses_the_others_model(tiny_model):
    with pytest.raises(WsbertError, match="is a stance model"):
        EventMapper.from_pretrained(tiny_model)
    with pytest.raises(WsbertError, match="is an event mapper"):
        StanceDetector.from_pretrained(STORED)


def test_the_stored_mapper_opens_and_a_later_or_damaged_one_does_not():
    assert scores(EventMapper.from_pretrained(STORED)) == close(json.loads((STORED / "scores.json").read_text()))
    config = shutil.copytree(STORED, Path("later")) / "config.json"
    config.write_text(config.read_text().replace('"format_version": 1', '"format_version": 2'))
    with pytest.raises(WsbertError, match="Upgrade"):
        EventMapper.from_pretrained("later")
    (shutil.copytree(STORED, Path("cut")) / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(WsbertError, match="Can't load"):
        EventMapper.from_pretrained("cut")
