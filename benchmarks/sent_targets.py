"""How many sentences would be sent to English Wikipedia as targets, and how many phrases would be held back.

python benchmarks/sent_targets.py DATA

sent_targets.tsv holds model-written phrases, and claims and questions of a few words, as a private column might. The
rules were tuned on page_fit.tsv, and on one name of the other sets here. Nothing is sent.
"""

import argparse
import csv
from collections.abc import Collection
from pathlib import Path

from wsbert.knowledge.wikipedia.matching import clean_target
from wsbert.knowledge.wikipedia.sentences import is_phrase
from wsbert.reproduce.builtin.public import read_set


def _rows(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def target_sets(data: Path) -> dict[str, Collection[str]]:
    """Sentences, without the closing marks that would give them away, and then phrases."""
    public = [row for name in ("emergent", "iam", "cstance_zh") for row in read_set(data / "stance" / "measure", name)]
    written, judged = _rows("sent_targets.tsv"), _rows("page_fit.tsv")
    return {
        "public claims": {row["target"].rstrip(".?!。？！") for row in public if row.get("kind") != "noun_phrases"},
        "short sentences": [row["target"] for row in written if row["kind"] == "sentence"],
        "names and phrases": [row["target"] for row in written if row["kind"] == "phrase"],
        "page_fit.tsv, with a page": [row["target"] for row in judged if row["page"]],
        "page_fit.tsv, with a page that fits": [row["target"] for row in judged if row["fit"] in ("fits", "broader")],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds stance/measure")
    for name, targets in target_sets(parser.parse_args().data).items():
        sent = [target for target in targets if is_phrase(clean_target(target))]
        rarer = min(sent, [target for target in targets if target not in sent], key=len)
        print(f"{name}: {len(sent)} of {len(targets)} are sent. The exceptions: {'; '.join(sorted(rarer)) or 'none'}")


if __name__ == "__main__":
    main()
