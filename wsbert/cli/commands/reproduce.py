"""Run the experiments of the WS-BERT paper, or rebuild a built-in model."""

import argparse
from dataclasses import replace
from pathlib import Path

from wsbert.cli.recipe_options import add_recipe_options, settings_from
from wsbert.errors import WsbertError
from wsbert.stance.training.recipes import ADAPTERS, RECIPES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=("pstance", "cross-target", "covid19", "vast", *ADAPTERS))
    parser.add_argument("--data", required=True, type=Path, metavar="DIR", help="holds vast/, pstance/ and so on")
    parser.add_argument("--output", required=True, type=Path, metavar="DIR", help="where the results go")
    parser.add_argument("--small", action="store_true", help="one setting, base-size encoders and a few epochs")
    parser.add_argument("--knowledge", metavar="SOURCE", help="wikipedia, none, paper, a snapshot or a manifest")
    parser.add_argument(
        "--from", dest="start", metavar="MODEL", help="go on from this earlier output, and skip the stages that it had"
    )
    add_recipe_options(parser)


def run(args: argparse.Namespace) -> None:
    from wsbert.knowledge import open_knowledge
    from wsbert.reproduce.builtin.rebuild import rebuild
    from wsbert.reproduce.paper.plans import plan
    from wsbert.reproduce.paper.running import Experiment
    from wsbert.reproduce.paper.tables import write_tables

    limits = args.max_rows, args.batch_tokens, args.precision
    if args.name in ADAPTERS:
        recipe, source = replace(RECIPES[args.name], **settings_from(args)), open_knowledge(args.knowledge, strict=True)
        record = rebuild(args.name, args.data, args.output, source, recipe, *limits, args.start)
        score = record["results"][0]
        print(f"Macro-F1 on {score['rows']} rows of VAST's validation split: {100 * score['macro_f1']:.1f}")
        return
    if args.start:
        raise WsbertError(f"--from goes only with {', '.join(ADAPTERS)}.")
    benchmark = "pstance" if args.name == "cross-target" else args.name
    knowledge = args.knowledge or (RECIPES["paper-single"].knowledge_source() if benchmark == "vast" else None)
    experiment = Experiment(benchmark, args.data, args.output, knowledge, *limits)
    for column, systems in write_tables(experiment, plan(benchmark, args.small, settings_from(args)))[
        args.name
    ].items():
        print(column)
        for system, scores in systems.items():
            if system != "rows":
                low, high = scores["interval"]
                print(f"  {system:28}{100 * scores['macro_f1']:5.1f}  ({100 * low:.1f} to {100 * high:.1f})")
