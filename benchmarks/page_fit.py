"""Print a seeded sample of VAST's validation targets with the page that each gets, for judging the fit.

python benchmarks/page_fit.py DATA
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from dataset_scripts.vast import read_rows
from wsbert.knowledge import open_knowledge


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wikipedia/leads.parquet and vast/")
    parser.add_argument("--knowledge", help="another source than that snapshot")
    args = parser.parse_args()
    source = open_knowledge(args.knowledge or args.data / "wikipedia" / "leads.parquet", strict=True)
    targets = sorted({row["target"] for row in read_rows(args.data / "vast", "validation")})
    sample = random.Random(0).sample(targets, 300)
    pages = source.lookup(sample)
    for target, page in zip(sample, pages, strict=True):
        print(page.status, target, page.title, " ".join(page.text.split())[:100], sep="\t")
    print(dict(Counter(page.status for page in pages)))


if __name__ == "__main__":
    main()
