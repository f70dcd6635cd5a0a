"""Options that several commands share."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wsbert.knowledge import KnowledgeSource
    from wsbert.stance.detector import StanceDetector


def positive(value: str) -> int:
    """An argument that is a whole number above zero."""
    if not value.isdecimal() or not int(value):
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number above zero")
    return int(value)


def _pair(value: str) -> tuple[str, str]:
    target, _, rest = (part.strip() for part in value.partition("="))
    if not target or not rest:
        raise argparse.ArgumentTypeError(f"{value!r} lacks a target before '=' or a value after it")
    return target, rest


def add_language_option(parser: argparse.ArgumentParser) -> None:
    """`--any-language`."""
    parser.add_argument("--any-language", action="store_true", help="let an English model score other languages too")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    """`--model`, `--backend`, `--device` and `--any-language`."""
    parser.add_argument("--model", default="default", help="default, multilingual, a folder or a Hub repository")
    parser.add_argument("--backend", default="auto", help="auto (the default), int8, onnx, fp32, bf16 or fp16")
    parser.add_argument("--device", help="a PyTorch device such as cpu; by default a CUDA GPU if there is one")
    add_language_option(parser)


def add_knowledge_options(parser: argparse.ArgumentParser) -> None:
    """`--knowledge`, `--pin` and `--pin-text`."""
    sources = "wikipedia, wikipedia:LANGUAGE (such as wikipedia:de), none, paper, a snapshot or a manifest"
    parser.add_argument("--knowledge", metavar="SOURCE", help=sources)
    pair = {"type": _pair, "action": "append", "default": []}
    parser.add_argument("--pin", metavar="TARGET=PAGE", help="use this page for the target", **pair)  # type: ignore[arg-type]
    parser.add_argument("--pin-text", metavar="TARGET=TEXT", help="use this text as the target's knowledge", **pair)  # type: ignore[arg-type]


def knowledge_from(args: argparse.Namespace, strict: bool = False) -> "KnowledgeSource":
    """The source that `add_knowledge_options` describes."""
    from wsbert.knowledge import open_knowledge

    return open_knowledge(args.knowledge, strict=strict, pins=dict(args.pin), texts=dict(args.pin_text))


def detector_from(args: argparse.Namespace, strict: bool = False) -> "StanceDetector":
    """The detector that the model and knowledge options describe."""
    from wsbert.stance.detector import StanceDetector

    source = knowledge_from(args, strict)
    return StanceDetector.from_pretrained(
        args.model, knowledge=source, backend=args.backend, device=args.device, any_language=args.any_language
    )
