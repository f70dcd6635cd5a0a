"""Score a stance model, or files of stance or headline predictions, against gold labels."""

import argparse
import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsbert.cli.options import add_knowledge_options, add_model_options, detector_from
from wsbert.cli.table_options import add_guard_option, add_table_options, columns_from
from wsbert.errors import WsbertError

if TYPE_CHECKING:
    from wsbert.stance.detector import StanceDetector


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a labelled table, or a folder or repo from `wsbert dataset`")
    parser.add_argument("--config", help="the dataset's config (default: its first)")
    parser.add_argument("--split", help="the dataset's split (default: test)")
    add_model_options(parser)
    parser.set_defaults(model=None)
    parser.add_argument(
        "--predictions",
        metavar="FILE",
        nargs="+",
        action="extend",
        default=[],
        help="score these; no model is run unless named",
    )
    parser.add_argument(
        "--versus", metavar="MODEL", action="append", default=[], help="also run and compare this model"
    )
    parser.add_argument("--labels", metavar="A,B,C", help="the gold labels' scheme (default: the first system's)")
    parser.add_argument(
        "--keep-neutral", action="store_true", help="let a model answer neutral although no gold label is neutral"
    )
    parser.add_argument("--output", metavar="FILE", help="save each row with its predictions, as a table")
    parser.add_argument("--overwrite", action="store_true", help="replace the output if it exists")
    parser.add_argument("--write-card", action="store_true", help="put the scores on the card in the --model folder")
    parser.add_argument("--json", action="store_true", help="print the scores as JSON, in fractions")
    add_knowledge_options(parser)
    parser.add_argument("--target", help="the target of a table's rows that name none")
    add_guard_option(parser)
    add_table_options(parser, ("text", "target", "label", "knowledge", "headline", "prediction"))


def run(args: argparse.Namespace) -> None:
    from wsbert.evaluation.predictions import TableOptions
    from wsbert.storage import check_free, same_file
    from wsbert.tables.writing import output_format, write_records
    from wsbert.workflows.evaluate import Model, evaluate

    if args.output:
        if any(same_file(args.output, path) for path in (args.data, *args.predictions)):
            raise WsbertError(f"{args.output} is also an input. Choose another --output.")
        check_free(Path(args.output), args.overwrite)
        output_format(args.output)
    first = [args.model or "default"] if args.model or not args.predictions else []
    systems = [Model(name, partial(_load, args, name)) for name in (*first, *args.versus)]
    systems[len(first) : len(first)] = args.predictions
    options = TableOptions(columns_from(args), args.encoding, args.label_map, args.target)
    choices = {"labels": args.labels, "keep_neutral": args.keep_neutral, "write_card": args.write_card}
    result = evaluate(args.data, systems, args.config, args.split, options, **choices)
    if args.output:
        write_records(args.output, result.rows, overwrite=args.overwrite, guard_formulas=args.guard_formulas)
    if args.json:
        print(json.dumps(result.report, indent=2))
    else:
        _print_report(result.report)


def _load(args: argparse.Namespace, model: str, settled: bool) -> "StanceDetector":
    knowledge = args.knowledge or ("none" if settled else None)
    return detector_from(argparse.Namespace(**vars(args) | {"model": model, "knowledge": knowledge}), strict=True)


def _print_report(report: dict[str, Any]) -> None:
    print(" ".join(filter(None, (report["data"], report.get("config"), report.get("split")))))
    if trained := report["training_rows_left_out"]:
        print(f"Left out {trained:,} {'row' if trained == 1 else 'rows'} that a model was trained on.")
    if report["task"] == "stance":
        for system in report["systems"]:
            _print_stance(system, report)
    else:
        keys = ("correct", "rows", "accuracy", "interval", "hits_at_3", "hits_at_5", "mrr", "missing")
        _print_table(
            ("", "Correct", "Of", "Accuracy", "95% interval", "Hits@3", "Hits@5", "MRR", "Missing"),
            [(system["name"], *map(system.get, keys)) for system in report["systems"]],
        )
    if report["comparisons"]:
        score = "Macro-F1" if report["task"] == "stance" else "Accuracy"
        _print_table(
            (f"{score} of {report['systems'][0]['name']}, less that of", "Difference", "95% interval", "p"),
            [(c["second"], c["difference"], c["interval"], f"{c['p_value']:.4f}") for c in report["comparisons"]],
        )


def _print_stance(system: dict[str, Any], report: dict[str, Any]) -> None:
    from wsbert.evaluation.reports import MAIN_TARGETS

    targets = list(system["by_target"].items())[:MAIN_TARGETS] if report["targets"] > 1 else []
    parts = [("all rows", system), *system["by_slice"].items()]
    parts += [(f"target: {target}", scores) for target, scores in targets]
    lines = [(name, *map(scores.get, ("rows", "macro_f1", "interval", "accuracy"))) for name, scores in parts]
    if "mean_over_targets" in system:
        lines.append(("mean over targets", None, system["mean_over_targets"], None, None))
    _print_table((system["name"], "Rows", "Macro-F1", "95% interval", "Accuracy"), lines)
    _print_table(
        ("Label", "Rows", "Precision", "Recall", "F1"),
        [(label, *map(s.get, ("support", "precision", "recall", "f1"))) for label, s in system["by_label"].items()],
    )
    print()
    if system["missing"]:
        print(f"{system['missing']:,} rows have no prediction and count as wrong.")
    if report["targets"] > MAIN_TARGETS:
        print(f"These are the {MAIN_TARGETS} largest of {report['targets']:,} targets; --json lists them all.")
    if system.get("neutral_withheld"):
        print("No gold label is neutral, so the model chose between favor and against (see --keep-neutral).")
    if knowledge := system.get("knowledge"):
        own = knowledge["rows_with_their_own"]
        print(f"Knowledge: {own:,} rows bring their own; for the others, {knowledge['others']}.")
    if "calibration_error" in system:
        print(f"Calibration error: {_cell(system['calibration_error'])} points.")


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return " to ".join(map(_cell, value))
    if isinstance(value, float):
        return f"{100 * value:z.1f}"
    return f"{value:,}" if isinstance(value, int) else "".join(filter(str.isprintable, value or ""))


def _print_table(header: tuple[str, ...], lines: list[Any]) -> None:
    table = [list(map(_cell, line)) for line in (header, *lines)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    print()
    for name, *cells in table:
        print("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip())
