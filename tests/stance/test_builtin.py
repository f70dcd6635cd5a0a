"""The built-in model, on its real encoder."""

import re
import subprocess
import sys

import numpy as np
import pytest

from dataset_scripts import vast
from tests.doc_examples import ROOT
from tests.stance.behaviours import CASES, EXPLAINED
from wsbert import StanceDetector
from wsbert.evaluation.metrics import macro_f1
from wsbert.knowledge import open_knowledge
from wsbert.stance import loading
from wsbert.stance.training.recipes import BUILT_IN


@pytest.fixture(scope="module")
def detector():
    return StanceDetector.from_pretrained()


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_shipped_part_is_small(name):
    assert 0 < sum(path.stat().st_size for path in (loading.FOLDER / name).iterdir()) <= 10_000_000


@pytest.mark.slow
@pytest.mark.parametrize("kind", CASES)
def test_behaviour(detector, kind):
    texts, targets, expected = zip(*CASES[kind], strict=True)
    found = [result.stance for result in detector.predict(texts, targets)]
    assert found == list(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hint", "target", "in_favor"),
    [
        ("I get more done at my kitchen table than I ever did in the office.", "remote work", True),
        ("Nobody has told me where the spent fuel goes, and until they do my answer is no.", "nuclear power", False),
    ],
)
def test_a_stance_that_is_only_hinted_at_leans_the_right_way(detector, hint, target, in_favor):
    (result,) = detector.predict(hint, target)
    assert (result.p_favor > result.p_against) == in_favor


@pytest.mark.slow
@pytest.mark.parametrize(("text", "target", "knowledge", "stance"), EXPLAINED)
def test_a_name_is_read_through_its_knowledge(detector, text, target, knowledge, stance):
    assert detector.predict(text, target, knowledge)[0].stance == stance


@pytest.mark.slow
def test_the_docs_table_of_examples_is_what_the_model_says(detector):
    page = (ROOT / "docs" / "stance.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+) \| (.+) \| ?(.*) \| (favor|against|neutral) \|$", page, re.MULTILINE)
    texts, targets, knowledge, stances = zip(*rows, strict=True)
    assert [result.stance for result in detector.predict(texts, targets, knowledge)] == list(stances)


@pytest.mark.slow
def test_the_readmes_two_targets_get_opposite_stances(detector):
    text = re.search(r'wsbert stance "(.+?)" --target "solar power" --target coal', (ROOT / "README.md").read_text())[1]
    assert [result.stance for result in detector.predict(text, ["solar power", "coal"])] == ["favor", "against"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "relevant"), [("news report", True), ("question", True), ("about something else", False)]
)
def test_relevance_tells_no_side_from_another_subject(detector, kind, relevant):
    texts, targets, _ = zip(*CASES[kind], strict=True)
    assert {result.p_relevant > 0.5 for result in detector.predict(texts, targets)} == {relevant}


@pytest.mark.slow
def test_a_stance_at_the_end_of_a_long_text_is_found(detector):
    text = "The committee met on Tuesday and went through the minutes of its last session. " * 80
    assert detector.predict(text + "Zoos are cruel prisons and must be shut.", "zoos")[0].stance == "against"


@pytest.mark.slow
def test_a_row_scores_the_same_in_any_batch_and_in_the_exported_folder(detector, tmp_path):
    texts, targets, _ = zip(*(case for cases in CASES.values() for case in cases), strict=True)
    together = [result.p_favor for result in detector.predict(texts, targets)]
    alone = [detector.predict(*row)[0].p_favor for row in zip(texts, targets, strict=True)]
    np.testing.assert_allclose(together, alone, atol=1e-3)
    subprocess.run([sys.executable, "-m", "wsbert", "export", "default", "--output", tmp_path], check=True)
    exported = [result.p_favor for result in StanceDetector.from_pretrained(tmp_path).predict(texts, targets)]
    np.testing.assert_allclose(together, exported, atol=0.05)
    assert "states no licence" in (tmp_path / "README.md").read_text()


@pytest.mark.slow
def test_it_keeps_its_score_on_vast(detector, shared):
    rows = vast.read_rows(shared / "vast", "validation")[::6]
    texts, targets = [row["text"] for row in rows], [row["target"] for row in rows]
    pages = [page.text for page in open_knowledge(shared / "wikipedia" / "leads.parquet").lookup(targets)]
    assert sum(map(bool, pages)) > len(rows) / 4
    results = detector.predict(texts, targets, pages)
    assert macro_f1([row["label"] for row in rows], [result.stance for result in results]) > 0.77


@pytest.mark.slow
def test_other_languages_are_read_by_default(detector):
    rows = [
        ("Ce projet est une très mauvaise idée.", "le projet", "against"),
        ("Wir brauchen endlich mehr Windräder, und zwar schnell.", "wind power", "favor"),
        ("El ayuntamiento votará el martes sobre el nuevo estadio.", "el nuevo estadio", "neutral"),
        ("动物园太残忍了，应该全部关闭。", "zoos", "against"),
    ]
    texts, targets, stances = zip(*rows, strict=True)
    assert [result.stance for result in detector.predict(texts, targets)] == list(stances)
    _, (reader, numbers) = detector.readers(texts, targets)
    assert (reader.describe()["model_hash"], numbers) == (loading.identify("multilingual"), [0, 1, 2, 3])
