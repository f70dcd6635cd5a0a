"""The nine English stance sets that train nothing, each cut into a half for choosing settings and a half to report."""

import hashlib
from pathlib import Path

from dataset_scripts import covid19
from wsbert.knowledge import open_knowledge
from wsbert.reproduce.builtin.public import read_set
from wsbert.stance.training.data import add_knowledge

NAMES = ("covid_vax", "mtcsd", "spinos", "multitarget", "ukp_sentential", "iam", "emergent", "srq")
HALVES = ("dev", "report")


def half_of(rows: list[dict], half: str, count: int) -> list[dict]:
    """Rows in the order of their texts' hashes: `dev` takes them from one end, and `report` from the other."""
    ordered = sorted(rows, key=lambda row: hashlib.sha256(row["text"].encode()).digest(), reverse=half == "report")
    return ordered[: min(count, len(rows) // 2)]


def measurement_sets(data: Path, half: str, count: int) -> dict[str, list[dict]]:
    """Up to `count` rows of each set, with what the snapshot has on their targets. COVID-19 has the paper's pages."""
    leads = open_knowledge(data / "wikipedia" / "leads.parquet")
    sets = {name: half_of(read_set(data / "stance" / "measure", name), half, count) for name in NAMES}
    for rows in sets.values():
        add_knowledge(rows, leads)
    tweets = half_of(covid19.read_rows(data / "covid19", "validation"), half, count)
    titles = [covid19.PAGES[row["target"]] for row in tweets]
    pages = open_knowledge(data / "wikipedia" / "paper_pages.jsonl").pages(titles)
    return sets | {"covid19": [row | {"knowledge": page.text} for row, page in zip(tweets, pages, strict=True)]}
