"""Whether the labels of the model-labelled rows can be guessed from the text alone, or from the target alone.

python benchmarks/corpus_shortcuts.py --data DATA

Each figure is the out-of-fold balanced accuracy of a logistic regression, for which chance is 33.3.
"""

import argparse
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from wsbert.knowledge import open_knowledge
from wsbert.reproduce.builtin.corpus import first_corpus, wild_parts
from wsbert.reproduce.builtin.model_labelled import written_rows

VIEWS = {
    "text": lambda row: row["text"],
    "target": lambda row: row["target"],
    "length and end mark": lambda row: (
        f"words{len(row['text'].split()) // 5} end{row['text'][-1] in '.'}"
        + "".join(f" mark{n}" for n, mark in enumerate("!?") if row["text"].endswith(mark))
    ),
}


def guessed(rows: list[dict], view: str) -> float:
    """The score of a bag of words. Rows of one subject, or of one public text, stay in one fold."""
    inputs, labels = [VIEWS[view](row) for row in rows], [row["label"] for row in rows]
    groups = [row.get("subject", row["text"]) for row in rows]
    model = make_pipeline(TfidfVectorizer(token_pattern=r"\w+|[?!]"), LogisticRegression(class_weight="balanced"))
    return balanced_accuracy_score(labels, cross_val_predict(model, inputs, labels, groups=groups, cv=GroupKFold(5)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parts: dict[str, list[dict]] = {}
    data = parser.parse_args().data
    made = [row for row in first_corpus(data, open_knowledge("none")) if row["part"] in ("written", "relabelled")]
    made += [row | {"part": part} for part, rows in wild_parts(data).items() for row in rows]
    made += [row | {"part": "short"} for row in written_rows("short")]
    made += [row | {"genre": "opposed"} for row in written_rows("opposed")]
    for row in made:
        parts.setdefault(row.get("genre") or row["part"], []).append(row)
    print(f"| Part | Rows | {' | '.join(VIEWS)} |")
    for name, rows in parts.items():
        print(f"| {name} | {len(rows):,} | {' | '.join(f'{100 * guessed(rows, view):.0f}' for view in VIEWS)} |")
