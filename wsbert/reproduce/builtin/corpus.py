"""Joining the parts of the built-in model's corpus, and giving the rows their knowledge."""

import re
from pathlib import Path
from random import Random

from dataset_scripts import pstance, vast
from wsbert.knowledge import KnowledgeSource
from wsbert.reproduce.builtin import model_labelled, public
from wsbert.reproduce.builtin.balancing import balanced, target_looks, target_words, text_looks
from wsbert.reproduce.builtin.examples import CorpusRow, share_of_texts
from wsbert.reproduce.builtin.variation import varied_target, varied_text

NAME = "VAST, P-Stance, eleven more public stance sets, and model-labelled rows"
SOURCES = (
    "VAST (Allaway and McKeown, 2020), which states no licence",
    "P-Stance (Li et al., 2021), from an MIT-licensed repository",
    *(each.credit for each in public.SETS.values()),
    "Wikipedia's lead sections, CC BY-SA",
    "model-written texts, and model labels on texts of the sets above",
)
TERMS = (
    f"The sources are {'; '.join(SOURCES)}. A repository's licence does not settle the rights in texts that it quotes."
)
OWN_PAGE = 0.5  # the share of rows that get their target's page, of those that have one
WRONG_PAGE = 0.04  # and that get another target's
MIXED_SHARES = {"written": 0.2, "relabelled": 0.3, "vast": 0.36, "pstance": 0.26, "wild_written": 0.3, "short": 0.3,
                "wild_relabelled": 0.3}  # fmt: skip
SENTENCE_BREAK = re.compile(r'(?<=[.!?])\s+(?=[A-Z"“])')  # the hashes in `labels/wild/real/` depend on it


def corpus_parts(data: Path, rng: Random) -> dict[str, list[CorpusRow]]:
    """The rows from each source."""
    posts = vast.read_rows(data / "vast", "train")
    tweets = pstance.read_rows(data / "pstance", "train", keep_none=True)
    sets = {name: public.read_set(data / "stance" / "train", name) for name in public.SETS}
    relabelled = model_labelled.relabelled_rows(row["text"] for row in (*posts, *tweets, *sets["newsmtsc"]))
    for looks in (target_words, target_looks):
        relabelled = balanced(relabelled, looks, rng)
    return {
        "written": balanced(model_labelled.written_rows(), text_looks, rng),
        "relabelled": relabelled,
        "vast": public.vast_rows(posts, rng),
        "pstance": public.pstance_rows(tweets, {row["text"] for row in relabelled}, rng),
        **{name: public.set_rows(rows, public.SETS[name], rng) for name, rows in sets.items()},
    }


def wild_parts(data: Path) -> dict[str, list[CorpusRow]]:
    """Rows on replies, posts and loose sentences, whose tone is often aimed at something other than the target."""
    documents = vast.read_rows(data / "vast", "train")
    for name in ("procon20", "ukp_convarg"):
        documents += public.read_set(data / "stance" / "train", name)
    sentences = [sentence for row in documents for sentence in SENTENCE_BREAK.split(row["text"])]
    tweets = [row["text"] for row in pstance.read_rows(data / "pstance", "train", keep_none=True)]
    return {
        "wild_written": model_labelled.written_rows("wild/written"),
        "wild_relabelled": model_labelled.relabelled_rows([*sentences, *tweets], "wild/real"),
    }


def _add_pages(rows: list[CorpusRow], source: KnowledgeSource, rng: Random) -> None:
    """Give some targets that are a page's title that page, and a few another, so that the model copes with both."""
    pages = [page.text for page in source.pages([row["target"] for row in rows])]
    found = [page for page in pages if page]
    for row, page in zip(rows, pages, strict=True):
        if page and not row["knowledge"]:
            shares = OWN_PAGE, WRONG_PAGE, 1 - OWN_PAGE - WRONG_PAGE
            row["knowledge"] = rng.choices((page, rng.choice(found), ""), shares)[0]


def _joined(parts: dict[str, list[CorpusRow]], source: KnowledgeSource, rng: Random) -> list[CorpusRow]:
    """The training rows, each with the name of its `part`. Rows that share a text still do after it is varied."""
    rows = [row | {"part": part} for part, members in parts.items() for row in members]
    _add_pages(rows, source, rng)
    texts = {text: varied_text(text, rng) for text in dict.fromkeys(row["text"] for row in rows)}
    return [row | {"text": texts[row["text"]], "target": varied_target(row["target"], rng)} for row in rows]


def first_corpus(data: Path, source: KnowledgeSource) -> list[CorpusRow]:
    """The first stage's rows: the public sets, and model-labelled rows on clear cases."""
    rng = Random(0)
    return _joined(corpus_parts(data, rng), source, rng)


def _replayed(parts: dict[str, list[CorpusRow]], share: float, rng: Random) -> dict[str, list[CorpusRow]]:
    """Some of an earlier stage's kinds of rows, so that a later stage does not forget them."""
    return {part: share_of_texts(rows, share, rng) for part, rows in parts.items()}


def second_corpus(data: Path, source: KnowledgeSource) -> list[CorpusRow]:
    """The second stage's rows: the wild ones, and a fifth of the first stage's kinds."""
    rng = Random(1)
    return _joined(_replayed(corpus_parts(data, rng), 0.2, rng) | wild_parts(data), source, rng)


def third_corpus(data: Path, source: KnowledgeSource) -> list[CorpusRow]:
    """The third stage's rows: slogans and bare answers, and some of all the earlier kinds."""
    rng = Random(2)
    earlier = _replayed(corpus_parts(data, rng), 0.08, rng) | _replayed(wild_parts(data), 0.2, rng)
    return _joined(earlier | {"short": model_labelled.written_rows("short")}, source, rng)


def _mixed_parts(data: Path, scale: float, rng: Random) -> dict[str, list[CorpusRow]]:
    """Some texts of every English part: `scale` times the share that `MIXED_SHARES` gives it."""
    parts = corpus_parts(data, rng) | wild_parts(data) | {"short": model_labelled.written_rows("short")}
    return {part: share_of_texts(rows, scale * MIXED_SHARES.get(part, 0.4), rng) for part, rows in parts.items()}


def mixed_corpus(data: Path, source: KnowledgeSource) -> list[CorpusRow]:
    """A sample of the first three stages' rows, for a model that learns them all in one stage."""
    rng = Random(3)
    return _joined(_mixed_parts(data, 1, rng), source, rng)


def fourth_corpus(data: Path, source: KnowledgeSource) -> list[CorpusRow]:
    """The fourth stage's rows: texts with reworded and opposite targets, more of VAST, and some of all other kinds."""
    rng = Random(5)
    posts = share_of_texts(public.vast_rows(vast.read_rows(data / "vast", "train"), rng), 0.42, rng)
    new = {"vast": posts, "opposed": model_labelled.written_rows("opposed")}
    return _joined(_mixed_parts(data, 0.6, rng) | new, source, rng)


def language_corpus(data: Path, source: KnowledgeSource) -> list[CorpusRow]:
    """The rows in other languages, and some English ones of every kind."""
    rng = Random(4)
    english = _mixed_parts(data, 0.5, rng) | _replayed({"opposed": model_labelled.written_rows("opposed")}, 0.3, rng)
    return _joined(english | {"languages": model_labelled.written_rows("languages")}, source, rng)
