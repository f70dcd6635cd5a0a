import json
import shutil

import pytest

from tests.dataset_scripts.files import write_sources
from tests.hub.loopback import Hub
from wsbert.hub.cards import write_model_card
from wsbert.workflows.build_dataset import build_dataset


@pytest.fixture
def hub(tmp_path_factory):
    with Hub(tmp_path_factory.mktemp("hf-home")) as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    data = write_sources(tmp_path_factory.mktemp("data"))
    for name in ("vast", "headlines"):
        build_dataset(name, data / f"{name}-built", data, data / "pages.jsonl")
    return data


@pytest.fixture
def run():
    """What training records."""
    return {
        "format": 1,
        "architecture": "dual",
        "recipe": "paper-dual",
        "settings": {"learning_rate": 2e-5, "encoder": "/home/someone/encoder"},
        "base_models": [{"name": "vinai/bertweet-base", "revision": "abc"}, {"name": "models/mine", "revision": None}],
        "data": {"name": "VAST", "train_rows": 13477, "validation_rows": 2062, "terms": "No licence is stated."},
        "knowledge": "wikipedia",
        "labels": ["against", "favor", "neutral"],
        "results": [{"dataset": "VAST", "split": "validation", "macro_f1": 0.61234, "accuracy": 0.625, "rows": 2062}],
        "versions": {"wsbert": "0.1.0"},
    }


@pytest.fixture
def model(tiny_model, tmp_path, run):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / "training.json").write_text(json.dumps(run))
    write_model_card(folder)
    return folder
