"""The `wsbert` command. Modules in `commands/` parse and print; they import the work only when it runs."""

import argparse
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from wsbert import __version__
from wsbert.cli import commands
from wsbert.errors import WsbertError, first_line


def build_parser() -> argparse.ArgumentParser:
    """One subcommand per module in `commands/`: its docstring is the help, `add_arguments` and `run` the rest."""
    parser = argparse.ArgumentParser(prog="wsbert", description="Stance detection and headline event mapping.")
    parser.add_argument("--version", action="version", version=f"wsbert {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        subparser = subparsers.add_parser(found.name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    args = build_parser().parse_args(argv)
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    handler = logging.StreamHandler()
    logger = logging.getLogger("wsbert")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        args.run(args)
    except BrokenPipeError:
        return 141
    except (WsbertError, OSError) as error:
        print(f"wsbert: {first_line(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("wsbert: interrupted", file=sys.stderr)
        return 130
    finally:
        logger.removeHandler(handler)
    return 0
