"""Model and dataset cards: what was recorded, put through a template."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from huggingface_hub import DatasetCardData, EvalResult, ModelCard, ModelCardData

from modeling_wsbert.designs_wsbert import DESIGNS
from wsbert.hub.locating import CARD, EVENTS, TRAINING, kind_of
from wsbert.rendering import renderer
from wsbert.storage import read_json, staged

#: Stands for the repository in usage examples. Pushing puts the repo id in its place.
PLACEHOLDER = "path/to/this/folder"
_RESULTS = re.compile(r"^## Results\r?\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)


def public_name(name: str) -> str:
    """A source's name without the folders of the machine that it was on."""
    return PureWindowsPath(name).name if re.match(r"[/\\~]|\.\.?[/\\]|[A-Za-z]:[/\\]", name) else name


def _text(value: Any) -> str:
    """Keep a recorded value one line of plain text in Markdown."""
    words = " ".join(public_name(str(value)).split())
    return re.sub(r"([\\|`*\[\]])", r"\\\1", words).replace("<", "&lt;")


_render = renderer("wsbert.hub", text=_text)


def render(template: str, **values: Any) -> str:
    """Fill in one of the files in `templates/`."""
    return _render(f"{template}.jinja", repo=PLACEHOLDER, **values)


def read_record(folder: Path) -> dict[str, Any]:
    """A model folder's training.json. For one that has none, as from `Trainer`, what its config tells."""
    if (folder / TRAINING).exists():
        return read_json(folder / TRAINING, 1, "is damaged. Train or export the model again.")
    config = json.loads((folder / "config.json").read_bytes())
    labels = list(config["id2label"].values())
    if kind_of(folder) == EVENTS:
        untold: dict[str, Any] = {"base_models": [], "trainings": [], "versions": {}}
        return {"format": 1, "architecture": "events", "method": config["method"], "labels": labels, **untold}
    return {
        "format": 1,
        "architecture": config["variant"],
        "labels": labels,
        "base_models": [],
        "data": None,
        "results": [],
    }


def _dataset_type(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", public_name(name).lower()).strip("-") or "custom"


def _eval_results(run: Mapping[str, Any]) -> list[EvalResult]:
    return [
        EvalResult(
            task_type="text-classification",
            task_name="Stance detection",
            dataset_type=_dataset_type(result["dataset"]),
            dataset_name=public_name(result["dataset"]),
            dataset_split=result["split"],
            metric_type=kind,
            metric_name=title,
            metric_value=round(float(result[key]), 4),
        )
        for result in run["results"]
        for key, kind, title in (("macro_f1", "f1", "Macro-F1"), ("accuracy", "accuracy", "Accuracy"))
    ]


def _event_results(run: Mapping[str, Any]) -> list[EvalResult]:
    return [
        EvalResult(
            task_type="text-classification",
            task_name="Event classification",
            dataset_type=_dataset_type(training["dataset"]),
            dataset_name=public_name(training["dataset"]),
            dataset_split=training["after"]["split"],
            metric_type="accuracy",
            metric_value=round(training["after"]["accuracy"], 4),
        )
        for training in run["trainings"][-1:]
    ]


def _metadata(run: Mapping[str, Any], tags: list[str], results: list[EvalResult]) -> str:
    # The Hub rejects a base_model that is not a repo id, and only a download has a revision.
    on_hub = [base["name"] for base in run["base_models"] if base["revision"]]
    bases = [name for name in dict.fromkeys(on_hub) if re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name)]
    return ModelCardData(
        language=run.get("languages") or "en",
        library_name="transformers",
        pipeline_tag="text-classification",
        tags=[*tags, "wsbert"],
        license="other",
        license_name="terms-of-base-model-and-data",
        datasets=(run.get("data") or {}).get("datasets") or None,
        base_model=bases or None,
        base_model_relation="finetune" if bases else None,  # or the Hub takes two base models for a merge
        model_name=f"wsbert-{run['architecture']}",
        eval_results=results or None,
    ).to_yaml()


def model_card(run: Mapping[str, Any]) -> str:
    """The text of the card for the record `run`."""
    if run["architecture"] == "events":
        return render("events_card.md", metadata=_metadata(run, ["event-detection"], _event_results(run)), run=run)
    metadata = _metadata(run, ["stance-detection", "ws-bert"], _eval_results(run))
    return render("model_card.md", metadata=metadata, run=run, design=DESIGNS[run["architecture"]])


def write_model_card(folder: str | Path) -> Path:
    """Write a model folder's README.md from its record."""
    path = Path(folder) / CARD
    path.write_text(model_card(read_record(Path(folder))), encoding="utf-8")
    return path


def write_card_results(folder: Path, run: Mapping[str, Any]) -> None:
    """Show the results of the record `run` on the card in `folder`. The rest of the card stays as its owner left it."""
    path = folder / CARD
    card: Any = ModelCard(path.read_text(encoding="utf-8-sig") if path.exists() else model_card(run))
    ours = _eval_results(run)
    places = {(result.dataset_name, result.dataset_split) for result in ours}
    theirs = [each for each in card.data.eval_results or () if (each.dataset_name, each.dataset_split) not in places]
    card.data.eval_results = ours + theirs
    card.data.model_name = card.data.model_name or f"wsbert-{run['architecture']}"
    section = render("results.md", run=run)
    text, found = _RESULTS.subn(lambda _: section, card.text, count=1)
    card.text = text if found else f"{text.rstrip()}\n\n{section}"
    with staged(path, overwrite=True) as draft:
        draft.write_text(card.content, encoding="utf-8")


def write_dataset_card(folder: Path, manifest: Mapping[str, Any]) -> None:
    """Write the README.md whose `configs` make a folder of Parquet files a dataset."""
    configs = [
        {
            "config_name": config,
            # `datasets` keys its cache on this block, not on the files, so a rebuild must change it.
            "description": "content "
            + hashlib.sha256("".join(entry["sha256"] for entry in splits.values()).encode()).hexdigest()[:16],
            "data_files": [{"split": split, "path": entry["path"]} for split, entry in splits.items()],
        }
        for config, splits in manifest["configs"].items()
    ]
    configs[0]["default"] = True
    entries = [entry for splits in manifest["configs"].values() for entry in splits.values()]
    quotes_wikipedia = any(entry.get("with_knowledge") for entry in entries)
    stance = "labels" in entries[0]
    # The Hub wants a name for a licence that is not on its list. The card's "Terms" say what it is.
    own_terms = {"license_name": f"{manifest['name']}-terms", "license_link": manifest["homepage"]}
    metadata = DatasetCardData(
        pretty_name=manifest["title"],
        language=["en"],
        license=[manifest["license"], *(["cc-by-sa-4.0"] if quotes_wikipedia else [])],
        task_categories=["text-classification"],
        tags=["stance-detection" if stance else "event-detection", "wsbert"],
        configs=configs,
        **(own_terms if manifest["license"] == "other" else {}),
    )
    card = render("dataset_card.md", metadata=metadata.to_yaml(), stance=stance, wikipedia=quotes_wikipedia, **manifest)
    (folder / CARD).write_text(card, encoding="utf-8")
