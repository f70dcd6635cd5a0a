"""Tiny invented files in each publisher's layout."""

import csv
import json
from pathlib import Path

from dataset_scripts import covid19, pstance

VAST_COLUMNS = ["post", "new_topic", "topic_str", "label", "type_idx", "seen?", "Qte", "Sarc", "Imp", "mlS", "mlT"]
HEADLINES = {
    "Quake shakes the coast": [{"id": "Q7944", "label": "earthquake"}],
    'Minister held over bribes, "regrets nothing"': [
        {"id": "Q192909", "label": "scandal"},
        {"id": "Q83267", "label": "crime"},
    ],
    "Troops seize the café": [{"id": "Q45382", "label": "coup d'état"}],
}
PAGES = {
    **{title: f"{title} is the subject of this page." for title in (*pstance.PAGES.values(), *covid19.PAGES.values())},
    "Wind power": "Wind power is electricity made from moving air.",
    "Chess": "Chess is a board game.",
    "Earthquake": "An earthquake is a shaking of the ground.",
}


def write_csv(path: Path, rows, **dialect) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def vast_rows(part: str) -> list[list[str]]:
    post = f"Turbines are not ugly, says the {part} set."
    return [
        [post, "Wind Power", "wind power", "1", "1", "1", "1", "0", "0", "0", "1"],
        [post, "Wind Power", "chess", "2", "4", "1" if part == "train" else "0", "0", "0", "1", "0", "1"],
        ["NA", "the null", "null", "0", "2", "1", "0", "1", "0", "1", "0"],
    ]


def write_sources(data: Path) -> Path:
    """Fill `data` with a folder per benchmark and a snapshot, pages.jsonl."""
    for name in ("vast", "pstance", "covid19", "events"):
        (data / name).mkdir(parents=True)
    for part in ("train", "dev", "test"):
        width = None if part == "test" else 6
        write_csv(data / f"vast/vast_{part}.csv", [row[:width] for row in (VAST_COLUMNS, *vast_rows(part))])
    for part in ("train", "val", "test"):
        for key in ("trump", "biden", "bernie", *covid19.TARGETS):
            name = f"covid19/{key}_{part}.csv" if key in covid19.TARGETS else f"pstance/raw_{part}_{key}.csv"
            rows = [[f"{key} {part} tweet {n}", key, label] for n, label in enumerate(("FAVOR", "AGAINST", "NONE"))]
            write_csv(data / name, [["Tweet", "Target", "Stance"], *rows])
    (data / "events/news_event_identication_dataset.json").write_text(json.dumps(HEADLINES))
    pages = (json.dumps({"title": title, "text": text}) + "\n" for title, text in PAGES.items())
    (data / "pages.jsonl").write_text("".join(pages))
    return data
