"""A few items in Wikidata's JSON. Some ids are real; the statements are made up."""

import bz2
import gzip
import json


def statement(qid, rank="normal"):
    value = {"entity-type": "item", "numeric-id": int(qid[1:]), "id": qid}
    return {"mainsnak": {"snaktype": "value", "datavalue": {"value": value}}, "rank": rank}


def entity(qid, label=None, aliases=(), page=None, news=None, **claims):
    return {
        "id": qid,
        "labels": {"en": {"value": label}} if label else [],
        "descriptions": {"en": {"value": f"about {label}"}} if label else [],
        "aliases": {"en": [{"value": alias} for alias in aliases]},
        "sitelinks": {site: {"title": title} for site, title in (("enwiki", page), ("enwikinews", news)) if title},
        "claims": {code: list(map(statement, targets.split())) for code, targets in claims.items()},
    }


ENTITIES = [
    entity("Q1190554", "occurrence"),
    entity("Q3839081", "disaster", P279="Q1190554 Q8065"),  # A cycle with natural disaster.
    entity("Q8065", "natural disaster", P279="Q3839081"),
    entity("Q7944", "earthquake", ["quake"], "Earthquake", "Category:Earthquakes", P279="Q8065", P1542="Q8070"),
    entity("Q8070", "tsunami", P279="Q8065", P828="Q7944"),
    entity("Q8081", "tornado", ["twister"], P279="Q8065"),
    entity("Q901", P279="Q8065"),
    entity("Q902", "ox", P279="Q1190554"),
    entity("Q5", "human"),
    entity("Q17633526", "Wikinews article"),
    entity("Q911", "Great Hanshin", page="Great Hanshin", news="Kobe shaken: 100% of lines down", P31="Q7944"),
    entity("Q912", news="Port reopens after the tremor", P31="Q17633526", P921="Q911"),
    entity("Q913", "A. Writer", news="An interview with a writer", P31="Q5"),
    entity("Q914", "show", news="Cattle show opens", P31="Q902"),
    entity("Q915", "storms", news="Category:Storms", P31="Q8081"),
    {"id": "P31", "type": "property"},
]


def write_dump(path):
    opener = {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix, open)
    with opener(path, "wt", encoding="utf-8") as file:
        file.write("[\n" + ",\n".join(map(json.dumps, ENTITIES)) + "\n]\n")
    return path
