"""Build a catalogue of event classes from Wikidata."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wsbert.events.catalogue import Catalogue
from wsbert.events.class_lists import from_wikidata
from wsbert.knowledge import open_knowledge
from wsbert.knowledge.wikidata import open_wikidata
from wsbert.knowledge.wikidata.base import parse_qid
from wsbert.storage import check_free
from wsbert.tables import read_records

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """Classes by id, in a file of ids, or as everything under some roots."""

    qids: Sequence[str] = ()
    file: str | Path | None = None
    roots: Sequence[str] = ()
    depth: int | None = None
    limit: int | None = None


def build_classes(
    selection: Selection, output: Path, dump: Path | None = None, knowledge: str | None = None, overwrite: bool = False
) -> Catalogue:
    """Look the classes up in a dump or through the API, and save them with their Wikipedia leads."""
    check_free(output, overwrite)
    listed = [row["id"] for row in read_records(selection.file, {"id": None}, ["id"])] if selection.file else []
    qids = [parse_qid(part) for cell in (*selection.qids, *listed) for part in cell.replace(",", " ").split()]
    roots = list(map(parse_qid, selection.roots))
    leads = open_knowledge(knowledge, strict=True, english=True)
    wikidata = open_wikidata(dump)
    named = wikidata.require(list(dict.fromkeys(qids + roots)))
    below = wikidata.under((item.id for item in wikidata.require(roots)), selection.limit, selection.depth)
    found = wikidata.items(set(below) - {item.id for item in named})
    catalogue = from_wikidata(wikidata, named + [found[qid] for qid in below if qid in found], leads)
    catalogue.save(output, overwrite)
    with_lead = sum(bool(item.definition) for item in catalogue.classes)
    logger.info("Wrote %s classes, %s with a Wikipedia lead, to %s.", len(catalogue.classes), with_lead, output)
    return catalogue
