"""Draw rows of results for you to label: a random sample that corrects the shares, or rows to train on."""

import argparse
import shlex
from pathlib import Path

from wsbert.cli.options import positive
from wsbert.cli.table_options import add_guard_option, add_table_options

SIZES = {"check": 300, "training": 100}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an output of wsbert stance or wsbert events")
    parser.add_argument("--output", type=Path, required=True, help="the table to label, such as sample.xlsx")
    parser.add_argument(
        "--for",
        dest="purpose",
        choices=SIZES,
        default="check",
        help="check (the default): random rows, for wsbert report; training: other random rows, for wsbert train",
    )
    parser.add_argument(
        "--size", type=positive, help="rows, shared evenly among targets (default: 300, or 100 for training)"
    )
    parser.add_argument("--target", action="append", default=[], help="sample only this target; may be repeated")
    parser.add_argument("--task", choices=("stance", "events"), help="for a file that has both (default: stance)")
    parser.add_argument(
        "--coder", action="append", default=[], metavar="NAME", help="give each coder a label column; may be repeated"
    )
    parser.add_argument(
        "--exclude", action="append", default=[], type=Path, metavar="TABLE", help="for training, pass over its rows"
    )
    parser.add_argument("--seed", type=int, default=0, help="the same seed draws the same rows (default: 0)")
    parser.add_argument("--overwrite", action="store_true", help="replace the output if it exists")
    add_guard_option(parser)
    add_table_options(parser, ("text", "target"))


def run(args: argparse.Namespace) -> None:
    from modeling_wsbert.scoring_wsbert import are_own
    from wsbert.study.results import Columns
    from wsbert.workflows.sample import SampleJob, write_sample

    job = SampleJob(
        args.file,
        args.output,
        args.size or SIZES[args.purpose],
        for_training=args.purpose == "training",
        task=args.task,
        targets=args.target,
        coders=args.coder,
        excluded=args.exclude,
        seed=args.seed,
        columns=Columns(args.text_column, args.target_column),
        encoding=args.encoding,
        overwrite=args.overwrite,
        guard_formulas=args.guard_formulas,
    )
    rows, stances = write_sample(job)
    labels = f"one of {', '.join(stances)}" if stances else "a class's name or id, or none"
    print(f"Wrote {rows:,} {'row' if rows == 1 else 'rows'} to {args.output}.")
    print(f"From the top, fill each label with {labels}. Then:")
    results, sample = shlex.quote(str(args.file)), shlex.quote(str(args.output))
    if job.for_training and not stances:
        print(f"  wsbert train --task events --train {sample} --output my-events  # add any --classes that you used")
    elif job.for_training:
        scheme = f" --labels={shlex.quote(','.join(stances))}" if are_own(stances) else ""
        print(f"  wsbert train --from default --train {sample}{scheme} --output my-model")
    else:
        print(f"  wsbert report {results} --sample {sample}")
