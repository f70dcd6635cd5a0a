"""Extracts Wikidata's facts about the paper's 64 classes."""

import csv
import gzip
import json
from collections import defaultdict
from pathlib import Path

from wsbert.events.catalogue import Catalogue, EventClass
from wsbert.events.graph import distances

VERBATIM = {"kgtk", "dump2023"}  # the sources whose edges are Wikidata's own P279 statements


def extract(folder: Path) -> Catalogue:
    """Build the catalogue. Derived subclass edges are kept only between two candidates."""
    labels = json.loads((folder / "candidates_64.json").read_bytes())
    with gzip.open(folder / "wikidata_classes.jsonl.gz") as lines:
        items = {item["qid"]: item for item in map(json.loads, lines)}
    names = {qid: item["label"] for qid, item in items.items() if item["label"]} | labels
    parents = defaultdict(list)
    with gzip.open(folder / "subclass_edges.tsv.gz", "rt", encoding="utf-8") as text:
        for edge in csv.DictReader(text, delimiter="\t"):
            trusted = VERBATIM & set(edge["sources"].split(",")) or {edge["child"], edge["parent"]} <= labels.keys()
            if trusted and edge["parent"] in names:
                parents[edge["child"]].append(edge["parent"])
    with (folder / "cause_effect.tsv").open(encoding="utf-8") as text:
        pairs = dict.fromkeys((edge["cause"], edge["effect"]) for edge in csv.DictReader(text, delimiter="\t"))
    causal = tuple(pair for pair in pairs if set(pair) & labels.keys() and set(pair) <= names.keys())

    def candidate(qid: str) -> EventClass:
        item = items.get(qid, {})
        description, title = item.get("description") or "", item.get("enwiki_title") or ""
        return EventClass(qid, labels[qid], description, tuple(item.get("aliases") or ()), tuple(parents[qid]), title)

    ancestors = distances(labels, parents.__getitem__)
    related = sorted({*ancestors, *(qid for pair in causal for qid in pair)} - labels.keys())
    context = (EventClass(qid, names[qid], parents=tuple(parents[qid]) if qid in ancestors else ()) for qid in related)
    return Catalogue(tuple(map(candidate, labels)), tuple(context), causal)
