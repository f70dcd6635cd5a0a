"""Label, adapt, check: rows that taught the model never speak in its favour."""

import json
from pathlib import Path

import pytest

from tests.study.results import (
    biased_results,
    headline,
    labelled_sample,
    page_text,
    read,
    result,
    run,
    share_table,
    write,
)
from wsbert.hub.locating import model_hash
from wsbert.hub.uploads import folder_upload
from wsbert.training_rows import TrainingRows


def memorised(rows, taught):
    """The results of a model that has learnt the `taught` rows by heart, and nothing else."""
    texts = {row["text"] for row in taught}
    plain = [result(row["text"], stance=row["stance"]) | {"training_label": ""} for row in rows]
    truths = [row["text"].split()[0] for row in rows]
    return [
        result(row["text"], stance=truth, score=1) | {"training_label": truth} if row["text"] in texts else row
        for row, truth in zip(plain, truths, strict=True)
    ]


def favor(results, sample):
    row = share_table(results, "--sample", write(results.with_name("sample.csv"), sample))[0]
    return [float(row[end]) for end in ("low", "corrected_share", "high")]


@pytest.mark.parametrize("taught", ["all", "errors"])
def test_a_sample_that_was_trained_on_gives_what_its_labels_alone_would(tmp_path, taught):
    rows = biased_results()
    results = write(tmp_path / "out.csv", rows)
    sample = labelled_sample(results, 100)
    wrong = {row["text"] for row in rows if not row["text"].startswith(row["stance"])}
    training = [row for row in sample if taught == "all" or row["text"] in wrong]
    useless = write(tmp_path / "useless.csv", [result(row["text"]) for row in rows])

    assert favor(write(results, memorised(rows, training)), sample) == favor(useless, sample)
    words = page_text(results)
    assert f"leaves out {len(training)} labelled texts that the model was trained on" in words
    assert "rest on your labels alone" in words and "prediction-powered" not in words
    assert ("The model matches" in words) == (taught == "errors")


def test_a_new_sample_avoids_the_training_rows_and_their_labels_count(tmp_path, capsys):
    rows = biased_results(600)
    training = [row for row in rows if row["text"].startswith("against")][:250]
    results = write(tmp_path / "out.csv", memorised(rows, training))
    sample = labelled_sample(results, 100)
    assert not {row["text"] for row in sample} & {row["text"] for row in training}
    low, _, high = favor(results, sample)
    assert low < 0.5 < high < low + 0.1
    assert favor(results, labelled_sample(results, 600)) == [0.5] * 3

    assert run("report", write(results, rows), "--sample", tmp_path / "sample.csv", "--overwrite") == 1
    assert "training rows of another model" in capsys.readouterr().err


def test_a_class_that_only_training_rows_have_keeps_its_share(tmp_path):
    rows = [headline(f"flood {n}", "flood") | {"event_training_label": "fire" if n < 10 else ""} for n in range(40)]
    results = write(tmp_path / "out.csv", rows)
    sample = write(tmp_path / "sample.csv", labelled_sample(results))
    shares = {row["event_class"]: float(row["corrected_share"]) for row in share_table(results, "--sample", sample)}
    assert shares == {"flood": 0.75, "fire": 0.25, "no class": 0}


def test_training_rows_are_random_distinct_and_apart_from_the_check_sample(tmp_path):
    rows = [result(f"favor {n % 900}", "ab"[n % 2], score=0.4 if n % 3 == 0 else 0.9) for n in range(1200)]
    results = write(tmp_path / "out.csv", rows)
    training = labelled_sample(results, 40, "--for", "training")
    assert list(training[0]) == ["text", "target", "label"]
    assert [row["target"] for row in training].count("a") == 20
    texts = {row["text"] for row in training}
    assert len(texts) == 40 and 5 < sum(int(text.split()[1]) % 3 == 0 for text in texts) < 22
    assert not texts & {row["text"] for row in labelled_sample(results, 600)}

    first = write(tmp_path / "first.csv", training)
    assert not texts & {row["text"] for row in labelled_sample(results, 40, "--for", "training", "--exclude", first)}
    assert run("report", results, "--sample", first) == 1


def test_headlines_for_training_are_apart_from_the_check_sample_too(tmp_path, capsys):
    results = write(tmp_path / "out.csv", [headline(f"flood {n}", "flood") for n in range(60)])
    first = labelled_sample(results, 20, "--for", "training")
    assert list(first[0]) == ["headline", "label"] and "train --task events" in capsys.readouterr().out
    rest = labelled_sample(results, 20, "--for", "training", "--exclude", write(tmp_path / "first.csv", first))
    drawn = [row["headline"] for row in (*first, *rest, *labelled_sample(results, 30))]
    assert len(drawn) == len(set(drawn)) == 60


def test_a_trained_model_remembers_its_rows_for_every_check(tmp_path, tiny_model, capsys):
    rows = [
        {"text": f"we {('love', 'hate')[n % 2]} it {n}", "target": "Tea", "label": ("pro", "con")[n % 2]}
        for n in range(20)
    ]
    first, second, exported = tmp_path / "first", tmp_path / "second", tmp_path / "exported"
    for start, part, model in ((tiny_model, rows[:6], first), (first, rows[6:12], second)):
        data = "--train", write(tmp_path / "part.csv", part), "--validation", write(tmp_path / "rest.csv", rows[12:])
        assert run("train", "--from", start, *data, "--output", model) == 0
    assert run("export", second, "--output", exported, "--no-onnx") == 0
    memory = exported / "training_rows.json"
    assert "love" not in memory.read_text() and len(json.loads(memory.read_text())["labels"]) == 12
    assert folder_upload(exported, "user/name").left_out == [memory.name]

    retyped = [row | {"text": f" {row['text'].upper()}", "target": "tea"} for row in rows]
    gold, results = write(tmp_path / "gold.csv", retyped), tmp_path / "out.csv"
    assert run("stance", "--input", gold, "--output", results, "--model", exported) == 0
    assert [row["training_label"] for row in read(results)] == ["favor", "against"] * 6 + [""] * 8
    assert run("report", results) == 0
    assert "leaves out 12 labelled texts" in page_text(results) and "of 8 labels" in page_text(results)

    for systems in (["--model", tiny_model, "--versus", exported], ["--predictions", results]):
        capsys.readouterr()
        assert run("evaluate", gold, *systems, "--json") == 0
        report = json.loads(capsys.readouterr().out)
        assert (report["training_rows_left_out"], {system["rows"] for system in report["systems"]}) == (12, {8})
    assert run("evaluate", gold, "--predictions", results) == 0
    assert "Left out 12 rows that a model was trained on." in capsys.readouterr().out
    assert run("evaluate", tmp_path / "part.csv", "--model", second) == 1
    assert "trained on every one" in capsys.readouterr().err

    with_memory = model_hash(exported)
    memory.unlink()
    assert model_hash(exported) == with_memory


def test_the_stored_training_rows_open():
    remembered = TrainingRows.of_model(str(Path(__file__).parents[1] / "stored/training-rows-1"))
    assert [remembered.label("We love it", target) for target in ("tea", "rain")] == ["favor", None]
