"""Joining the corpus's parts, and giving the rows their knowledge."""

from pathlib import Path
from random import Random

from dataset_scripts import pstance, vast
from wsbert.knowledge import KnowledgeSource
from wsbert.workflows.corpus import parts

WITHOUT_KNOWLEDGE = 0.3


def default_corpus(data: Path, source: KnowledgeSource, seed: int = 0) -> list[dict]:
    """The training rows. A share of them loses its page, so that the model works offline too."""
    rng = Random(seed)
    posts = parts.clean_vast(vast.read_rows(data / "vast", "train"))
    topics = parts.short_topics(posts)
    news = data / "wikipedia" / "current_events.jsonl.gz", data / "events" / "headlines_unlabelled.txt"
    triples = {
        "vast": parts.vast_part(posts, topics, rng),
        "pstance": parts.pstance_part(pstance.read_rows(data / "pstance", "train", keep_none=True), topics, rng),
        "news": parts.news_part(*news, rng),
        "frames": parts.framed_part(topics, rng),
    }
    rows = [{"text": a, "target": b, "label": c, "part": part} for part, each in triples.items() for a, b, c in each]
    for row, page in zip(rows, source.lookup([row["target"] for row in rows]), strict=True):
        row["knowledge"] = "" if rng.random() < WITHOUT_KNOWLEDGE else page.text
    return rows
