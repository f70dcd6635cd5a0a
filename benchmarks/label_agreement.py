"""How often a second, blind pass gives the model-labelled rows the same label.

python benchmarks/label_agreement.py --data DATA [--blank FILE]

`--blank` writes the sample without its labels, for that pass. Its letters go to `labels/second_pass.txt`.
"""

import argparse
from pathlib import Path
from random import Random

from sklearn.metrics import accuracy_score, cohen_kappa_score

from wsbert.reproduce.builtin.corpus import corpus_parts, wild_parts
from wsbert.reproduce.builtin.examples import LETTERS
from wsbert.reproduce.builtin.model_labelled import FOLDER, written_rows

SIZES = {"written": 400, "relabelled": 150, "check": 150}
WILD_SIZES = {"wild_written": 150, "wild_relabelled": 150}
LATER_SIZES = {"short": 150, "opposed": 150, "languages": 150}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--blank", type=Path)
    args = parser.parse_args()
    rng = Random(0)
    parts = (
        corpus_parts(args.data, rng)
        | wild_parts(args.data)
        | {part: written_rows(part) for part in ("check", *LATER_SIZES)}
    )
    rows = []
    for sizes in (SIZES, WILD_SIZES, LATER_SIZES):
        drawn = [row | {"part": part} for part, size in sizes.items() for row in rng.sample(parts[part], size)]
        rng.shuffle(drawn)
        rows += drawn
    if args.blank:
        targets = [" :: ".join(filter(None, (row["target"], row["knowledge"]))) for row in rows]
        lines = [f"{n} | {targets[n - 1]} | {' '.join(row['text'].split())}\n" for n, row in enumerate(rows, 1)]
        args.blank.write_text("".join(lines), encoding="utf-8")
        raise SystemExit
    letters = [line.split()[1] for line in (FOLDER / "second_pass.txt").read_text().splitlines()]
    for part in SIZES | WILD_SIZES | LATER_SIZES:
        pairs = [(row, LETTERS[letter]) for row, letter in zip(rows, letters, strict=True) if row["part"] == part]
        first, second = [row["label"] for row, _ in pairs], [label for _, (label, _) in pairs]
        whole = sum((row["label"], row["relevant"]) == again for row, again in pairs) / len(pairs)
        print(
            f"{part}: {len(pairs)} rows, the same stance {accuracy_score(first, second):.1%},"
            f" kappa {cohen_kappa_score(first, second):.2f}, the same letter {whole:.1%}"
        )
