"""The multilingual model against its encoder's zero-shot pipeline, and which rows the default model hands to it.

python benchmarks/languages.py --data DATA

Answers are kept in wsbert's cache folder, so a stopped run goes on. `--half dev` is for choosing settings.
"""

import argparse
from pathlib import Path
from statistics import fmean

from measurement_sets import HALVES, NAMES, half_of
from stance_accuracy import calibration_error, column, line, score
from stance_systems import System, wsbert_model, zero_shot_pipeline

from wsbert.evaluation.metrics import accuracy
from wsbert.reproduce.builtin.model_labelled import written_rows
from wsbert.reproduce.builtin.public import read_set
from wsbert.stance.routing import is_foreign_row
from wsbert.stance.training.recipes import MULTILINGUAL_DEBERTA

PARTS = ("sets", "peer", "translations", "routing")
FOREIGN_NAMES = ("catalonia", "cstance_zh")


def sets_table(model: System, peer: System | None, sets: dict[str, list[dict]]) -> None:
    line("Set", "Rows", "Model", "Calibration error", "Zero-shot pipeline")
    for name, rows in sets.items():
        line(name, len(rows), score(model, rows), calibration_error(model, rows), score(peer, rows) if peer else "")


def translations_table(model: System, english: System) -> None:
    line("The check set", "Rows", "Right", "Macro-F1")
    for name, system, part in (
        ("English model, in English", english, "check"),
        ("Model, in English", model, "check"),
        ("Model, translated", model, "translated"),
    ):
        rows = written_rows(part)
        line(name, len(rows), accuracy(column(rows, "label"), column(system(rows), "stance")), score(system, rows))


def routing_table(groups: dict[str, list[dict]]) -> None:
    line("Rows", "Number", "Taken for another language")
    for name, rows in groups.items():
        line(name, len(rows), f"{100 * fmean(is_foreign_row(row['text'], row['target']) for row in rows):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="multilingual", help="also a folder from `wsbert reproduce multilingual`")
    parser.add_argument("--english-model", default="default")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--half", choices=HALVES, default="report")
    parser.add_argument("--rows", type=int, default=200, help="of each measurement set")
    parser.add_argument("--routed-rows", type=int, default=2000, help="of each set, to identify the language of")
    args = parser.parse_args()

    def rows_of(name: str, count: int) -> list[dict]:
        rows = half_of(read_set(args.data / "stance" / "measure", name), args.half, count)
        return [row | {"knowledge": ""} for row in rows]

    model = wsbert_model(args.model)
    if {"sets", "peer"} & set(args.parts):
        peer = zero_shot_pipeline("float32", MULTILINGUAL_DEBERTA.partition("@")[0]) if "peer" in args.parts else None
        sets_table(model, peer, {name: rows_of(name, args.rows) for name in FOREIGN_NAMES})
    if "translations" in args.parts:
        translations_table(model, wsbert_model(args.english_model))
    if "routing" in args.parts:
        routing_table(
            {
                "The English measurement sets": [row for name in NAMES for row in rows_of(name, args.routed_rows)],
                "The check set": written_rows("check"),
                **{name: rows_of(name, args.routed_rows) for name in FOREIGN_NAMES},
                "The translated check set": written_rows("translated"),
            }
        )
