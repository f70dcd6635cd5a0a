"""Options of the commands that map headlines."""

import argparse
from pathlib import Path
from typing import Any

from wsbert.events.methods import BACKENDS, DTYPES


def add_classes_options(parser: argparse._ActionsContainer, default: str = "the paper's 64") -> None:
    """`--classes`, whose `default` is described in its help, and `--classes-encoding`."""
    parser.add_argument(
        "--classes",
        metavar="FILE",
        help=f"a table of your classes, a catalogue from `wsbert classes`, or wikidata (default: {default})",
    )
    parser.add_argument("--classes-encoding", metavar="ENCODING", help="of the class table, as for --encoding")


def add_mapper_options(parser: argparse.ArgumentParser) -> None:
    """`--classes`, `--model`, `--index`, `--backend`, `--device` and `--dtype`."""
    add_classes_options(parser)
    parser.add_argument("--model", help="a trained mapper's folder or repository; for zstc or llm, a language model")
    parser.add_argument("--index", type=Path, metavar="FILE", help="for falcon or wikifier (default: in the cache)")
    parser.add_argument("--backend", choices=BACKENDS, default="auto", help="auto (the default) is the quickest here")
    parser.add_argument("--device", help="a PyTorch device such as cpu; by default a CUDA GPU if there is one")
    parser.add_argument("--dtype", choices=DTYPES, default="float32", help="precision in PyTorch (default: float32)")


def mapper_options(args: argparse.Namespace) -> dict[str, Any]:
    """What those say, but for the classes, as keywords of `EventMapper`."""
    return {option: getattr(args, option) for option in ("model", "index", "backend", "device", "dtype")}
