"""Write an HTML page about a file of results: shares, groups, trends and examples."""

import argparse
from pathlib import Path

from wsbert.cli.table_options import add_table_options, columns_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an output of wsbert stance or wsbert events")
    parser.add_argument("--output", type=Path, metavar="PAGE", help="default: FILE with the extension .html")
    parser.add_argument("--sample", type=Path, help="a labelled file from wsbert sample, to correct the shares")
    parser.add_argument("--sample-encoding", metavar="ENCODING", help="the sample's encoding (default: UTF-8)")
    parser.add_argument(
        "--shares", type=Path, metavar="TABLE", help="also write the shares and intervals, as to a .csv"
    )
    parser.add_argument("--date-order", choices=("dmy", "mdy"), help="how to read dates such as 03/04/2024")
    parser.add_argument("--overwrite", action="store_true", help="replace the outputs if they exist")
    add_table_options(parser, ("text", "target", "label", "date", "group"))


def run(args: argparse.Namespace) -> None:
    from wsbert.workflows.report import ReportJob, write_report

    output = args.output or args.file.parent / f"{Path(args.file.name.removesuffix('.gz')).stem}.html"
    names = ("sample", "shares", "encoding", "sample_encoding", "label_map", "date_order", "overwrite")
    write_report(ReportJob(args.file, output, columns=columns_from(args), **{n: getattr(args, n) for n in names}))
    print(f"Wrote {output}" + (f" and {args.shares}." if args.shares else "."))
