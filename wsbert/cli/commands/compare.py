"""Compare event methods on labelled headlines: the paper's table and its overlap picture."""

import argparse
from pathlib import Path

from wsbert.cli.event_options import add_mapper_options, mapper_options
from wsbert.cli.table_options import add_table_options, columns_from
from wsbert.events.methods import NAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "gold", nargs="?", metavar="GOLD", help="a labelled table, or the benchmark's file (default: download it)"
    )
    parser.add_argument(
        "--methods", nargs="+", choices=(*NAMES, "all"), metavar="METHOD", help=f"all, or some of: {', '.join(NAMES)}"
    )
    parser.add_argument(
        "--predictions", nargs="+", default=[], metavar="[NAME=]FILE", help="saved answers to score beside them"
    )
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="the folder for the results")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier comparison")
    add_mapper_options(parser)
    add_table_options(parser, ("headline", "label", "event_ids"))


def run(args: argparse.Namespace) -> None:
    from wsbert.evaluation.gold_headlines import require_gold_headlines
    from wsbert.evaluation.predictions import TableOptions
    from wsbert.events.class_lists import open_catalogue
    from wsbert.events.comparing import Systems
    from wsbert.workflows.compare_methods import compare

    methods = args.methods or ([] if args.predictions else ["default", "fast", "fuzzy"])
    systems = Systems.of(
        NAMES if "all" in methods else list(dict.fromkeys(methods)),
        open_catalogue(args.classes, args.classes_encoding) if args.classes else None,
        mapper_options(args),
        list(map(_named, args.predictions)),
    )
    gold = require_gold_headlines(args.gold, TableOptions(columns_from(args), args.encoding), systems.known_classes())
    print(compare(gold, systems, args.output, args.overwrite), end="")


def _named(value: str) -> tuple[str, Path]:
    name, _, path = value.partition("=")
    return (name, Path(path)) if path and not Path(value).exists() else (Path(value).stem, Path(value))
