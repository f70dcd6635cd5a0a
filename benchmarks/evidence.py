"""How often `--evidence` finds the one sentence with a stance in a long text, and what it costs.

    python benchmarks/evidence.py DATA [--rows 100] [--sentences 20] [--half report] [--model default]

Each text has one argument of the UKP Sentential corpus that names its topic, at a random place among sentences of that
corpus that are on other topics and make no argument. A row counts whatever stance the model gives the whole text.
The `dev` half of the corpus is for choosing how evidence is found, and shares no sentence with the other.
"""

import argparse
import random
import re
import time
from pathlib import Path

from measurement_sets import HALVES, measurement_sets
from scipy.stats import binomtest

from wsbert.cli.options import add_knowledge_options, add_model_options, detector_from, positive
from wsbert.stance.evidence import find_evidence
from wsbert.stance.sentences import sentences


def is_one_sentence(text: str) -> bool:
    """Whether the text stays in one piece, and apart from its neighbours, inside a longer one."""
    pieces = sentences(f"That was all. {text} It rained.")
    return 8 <= len(text.split()) <= 40 and [piece.strip() for piece in pieces[1:-1]] == [text]


def planted_texts(data: Path, half: str, count: int, length: int) -> list[dict[str, str]]:
    """Rows with a `text`, its `target`, and the `planted` sentence with its `label`."""
    rows = measurement_sets(data, half, 750)["ukp_sentential"]
    rows = [row | {"text": re.sub(r" (?=[,.;:?!%]|[’']s|n[’']t)", "", row["text"])} for row in rows]
    rows = [row for row in rows if is_one_sentence(row["text"])]
    arguments = [row for row in rows if row["label"] != "neutral" and row["target"].split()[0] in row["text"].lower()]
    generator = random.Random(0)
    planted = []
    for row in generator.sample(arguments, count):
        fillers = [other["text"] for other in rows if other["label"] == "neutral" and other["target"] != row["target"]]
        parts = generator.sample(fillers, length - 1)
        parts.insert(generator.randrange(length), row["text"])
        planted.append({**row, "text": " ".join(parts), "planted": row["text"]})
    return planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark files")
    parser.add_argument("--rows", type=positive, default=100)
    parser.add_argument("--sentences", type=positive, default=20, help="in each text")
    parser.add_argument("--half", choices=HALVES, default="report")
    add_model_options(parser)
    add_knowledge_options(parser)
    args = parser.parse_args()
    args.knowledge = args.knowledge or args.data / "wikipedia" / "leads.parquet"
    detector = detector_from(args, strict=True)
    rows = planted_texts(args.data, args.half, args.rows, args.sentences)
    texts, targets = [row["text"] for row in rows], [row["target"] for row in rows]
    pages = detector.pages(targets, [None] * len(rows))
    detector.score(["A first call is slow."] * len(rows), targets, pages)

    results, evidence, plain, with_evidence = [], [], 0.0, 0.0
    # The texts have sentences in common, which one call for all of them would read only once.
    for text, target, page in zip(texts, targets, pages, strict=True):
        start = time.process_time()
        results += detector.score([text], [target], [page])
        plain += time.process_time() - start
        evidence += find_evidence(detector, [text], [target], [page], results[-1:])
        with_evidence += time.process_time() - start

    found = [sentence == row["planted"] for sentence, row in zip(evidence, rows, strict=True)]
    right = [hit for hit, row, result in zip(found, rows, results, strict=True) if result.stance == row["label"]]
    print(f"{len(rows)} texts of {args.sentences} sentences; {sum(bool(page.text) for page in pages)} have knowledge.")
    low, high = binomtest(sum(found), len(rows)).proportion_ci(method="wilson")
    print(f"Found the planted sentence in {sum(found)} ({sum(found) / len(rows):.0%}; {low:.0%} to {high:.0%}).")
    print(f"Where the text got that sentence's label: {sum(right)} of {len(right)}.")
    print(f"CPU time: {plain:.1f} s plain, {with_evidence:.1f} s with evidence ({with_evidence / plain:.2f} times).")


if __name__ == "__main__":
    main()
