"""Rebuild the built-in catalogue and the weights, and print their figures as JSON."""

import argparse
import json
import sys
from pathlib import Path

from wsbert.errors import require
from wsbert.events.catalogue import DATA
from wsbert.events.methods import BACKENDS, DTYPES
from wsbert.events.methods.base import Options
from wsbert.events.recipe.facts import extract
from wsbert.events.shipped import CODEBOOK_WEIGHTS, KIND_WEIGHTS

STEPS = ("facts", "kinds", "codebooks")  # Each reads what those before it wrote.

parser = argparse.ArgumentParser(prog="python -m wsbert.events.recipe", description=__doc__)
parser.add_argument("folder", type=Path, help="DATA/events, beside DATA/wikipedia")
parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS, help="what to rebuild (default: everything)")
parser.add_argument("--dtype", choices=DTYPES, default="float32", help="the encoders' precision")
parser.add_argument("--backend", choices=BACKENDS, default="auto", help="what runs the encoders")
args = parser.parse_args()
options = Options(dtype=args.dtype, backend=args.backend)

require("sklearn", "recipe")
from wsbert.events.recipe import own_classes, weights  # noqa: E402

figures = {}
if "facts" in args.steps:
    extract(args.folder).save(DATA / "wikidata.json", overwrite=True)
if "kinds" in args.steps:
    figures["kinds"] = weights.rebuild(args.folder, KIND_WEIGHTS, options)
if "codebooks" in args.steps:
    figures["codebooks"] = own_classes.rebuild(args.folder, CODEBOOK_WEIGHTS, options)
sys.stdout.write(json.dumps(figures, indent=2) + "\n")
