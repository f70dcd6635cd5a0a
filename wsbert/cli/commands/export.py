"""Write a stance model as a Hub folder that loads without wsbert, with ONNX graphs."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="default, a folder or a Hub repository")
    parser.add_argument("--output", required=True, metavar="DIR", type=Path, help="the folder to write")
    parser.add_argument("--no-onnx", action="store_false", dest="onnx", help="leave out onnx/, half of the size")
    parser.add_argument("--overwrite", action="store_true", help="replace a model that is already there")


def run(args: argparse.Namespace) -> None:
    from wsbert.workflows.export import export

    export(args.model, args.output, onnx=args.onnx, overwrite=args.overwrite)
    print(f"Wrote {args.output}")
