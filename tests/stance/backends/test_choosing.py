"""What `auto` picks, and that a run keeps it."""

import json
import shutil

import pytest

from tests.tiny import make_model
from tests.workflows.support import posts
from wsbert import StanceDetector, WsbertError
from wsbert.stance.backends import choosing
from wsbert.stance.backends.choosing import automatic_backend
from wsbert.stance.labeller import StanceLabeller

INT8_FIRST = ["int8", "onnx", "fp32"]


@pytest.fixture(autouse=True)
def ranking(monkeypatch):
    """The machine's backends, from the quickest."""
    order = INT8_FIRST.copy()
    monkeypatch.setattr(choosing, "cpu_ranking", lambda: order)
    return order


@pytest.fixture
def like_the_built_in(tiny_model, monkeypatch):
    """The tiny model, with its encoder standing for the built-in model's."""
    encoder = json.loads((tiny_model / "config.json").read_bytes())["encoder_config"]
    shape = tuple(encoder[key] for key in ("num_hidden_layers", "hidden_size", "vocab_size"))
    monkeypatch.setattr(choosing, "INT8_ENCODERS", {"tiny": shape})
    return tiny_model


@pytest.mark.parametrize("order", [INT8_FIRST, ["onnx", "fp32", "int8"], ["fp32", "int8", "onnx"]])
def test_the_built_in_model_gets_the_quickest(ranking, order):
    ranking[:] = order
    assert automatic_backend("default", "cpu") == order[0]


@pytest.mark.parametrize(("device", "expected"), [("cuda:1", "fp16"), ("mps", "fp32")])
def test_another_device_gets_pytorch(device, expected):
    assert automatic_backend("default", device) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "int8"),
        ({"vocab_size": 128_150}, "int8"),
        ({"vocab_size": 251_000}, "int8"),
        ({"vocab_size": 50_265}, "onnx"),
        ({"num_hidden_layers": 24}, "onnx"),
        ({"conv_kernel_size": 3}, "fp32"),
    ],
)
def test_int8_is_for_the_built_in_models_encoder_alone(tiny_model, tmp_path, changes, expected):
    model = shutil.copytree(tiny_model, tmp_path / "model")
    config = json.loads((model / "config.json").read_bytes())
    config["encoder_config"] |= {"num_hidden_layers": 12, "hidden_size": 768, "vocab_size": 128_100, **changes}
    (model / "config.json").write_text(json.dumps(config))
    assert automatic_backend(str(model), "cpu") == expected


@pytest.mark.parametrize(("second", "expected"), [("bert", "onnx"), ("deberta", "fp32")])
def test_a_model_with_an_encoder_to_trace_stays_in_pytorch(encoders, tmp_path, second, expected):
    model = make_model(tmp_path, "dual", encoders["bert"], encoders[second])
    assert automatic_backend(str(model), "cpu") == expected


def test_a_model_adapted_to_labels_of_your_own_keeps_int8(like_the_built_in, tmp_path):
    rows = (f"i {verb} {n} cats,cats,{verb}\n" for n in range(12) for verb in ("love", "hate"))
    (tmp_path / "rows.csv").write_text("text,target,label\n" + "".join(rows))
    detector = StanceDetector.from_pretrained(like_the_built_in, device="cpu")
    detector.fit(tmp_path / "rows.csv", labels=["love", "hate"])
    assert (detector.describe()["backend"], detector.labels) == ("int8", ("love", "hate"))


@pytest.fixture
def stopped(like_the_built_in, tmp_path, monkeypatch):
    """The input and the output of a run on int8 that stopped after a block, and what it would have written."""
    source, output = posts(tmp_path / "in.csv", 520), tmp_path / "out.csv"
    detector = StanceDetector.from_pretrained(like_the_built_in, device="cpu")
    detector.label_file(source, tmp_path / "whole.csv")
    label = StanceLabeller.label

    def label_one_block(self, records, knowledge):
        if len(records) < 500:
            raise KeyboardInterrupt
        return label(self, records, knowledge)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(StanceLabeller, "label", label_one_block)
        detector.label_file(source, output)
    return source, output, (tmp_path / "whole.csv").read_bytes()


def test_a_run_that_goes_on_on_another_machine_keeps_its_backend(stopped, tiny_model, ranking):
    source, output, whole = stopped
    ranking[:] = ["onnx", "fp32", "int8"]
    detector = StanceDetector.from_pretrained(tiny_model, device="cpu")
    detector.label_file(source, output)
    assert output.read_bytes() == whole
    assert json.loads(output.with_name("out.csv.manifest.json").read_bytes())["backend"] == "int8"
    assert detector.describe()["backend"] == "onnx"


def test_a_backend_that_was_named_is_not_replaced(stopped, tiny_model):
    with pytest.raises(WsbertError, match="different backend"):
        StanceDetector.from_pretrained(tiny_model, backend="onnx").label_file(*stopped[:2])
