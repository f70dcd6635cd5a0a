"""Say which event class a headline, or each row of a file, reports."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from wsbert.cli.event_options import add_mapper_options, mapper_options
from wsbert.cli.options import add_language_option, positive
from wsbert.cli.table_options import add_file_options, job_from
from wsbert.errors import WsbertError
from wsbert.events.methods import NAMES

if TYPE_CHECKING:
    from wsbert.events.mapper import EventMapper


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("headline", nargs="?", metavar="HEADLINE", help="one headline to map, in place of --input")
    parser.add_argument("--method", choices=NAMES, default="default", metavar="METHOD", help=", ".join(NAMES))
    parser.add_argument("--top-k", type=positive, metavar="N", help="classes per headline (default: 3; 1 for a file)")
    abstaining = parser.add_mutually_exclusive_group()
    abstaining.add_argument("--no-abstain", action="store_false", dest="abstain", help="give a class even if none fits")
    abstaining.add_argument("--min-score", type=_score, metavar="S", help="give just the classes that score S or more")
    parser.add_argument("--explain", action="store_true", help="add the best class's ancestors, causes and effects")
    add_mapper_options(parser)
    add_language_option(parser)
    add_file_options(parser, ("headline",))


def _score(value: str) -> float:
    if not 0 <= float(value) <= 1:
        raise argparse.ArgumentTypeError(f"{value} is not a number from 0 to 1")
    return float(value)


def run(args: argparse.Namespace) -> None:
    if (args.headline is None) == (args.input is None):
        raise WsbertError('Give either one headline or a file: wsbert events "HEADLINE", or --input FILE.')
    if args.input is None:
        _one_headline(args)
    else:
        from wsbert.events.labeller import EventOptions
        from wsbert.workflows.events_file import events_file

        options = EventOptions(args.top_k or 1, args.abstain, args.explain, args.min_score)
        events_file(job_from(args), lambda: _mapper(args), options)


def _mapper(args: argparse.Namespace) -> "EventMapper":
    from wsbert.events.class_lists import open_catalogue
    from wsbert.events.mapper import EventMapper

    classes = open_catalogue(args.classes, args.classes_encoding) if args.classes else None
    return EventMapper(args.method, classes, any_language=args.any_language, **mapper_options(args))


def _one_headline(args: argparse.Namespace) -> None:
    from wsbert.events.labeller import EXPLAINED, explanation_cells
    from wsbert.tables import print_records

    if not args.headline.strip():
        raise WsbertError("The headline is empty. Put it in quotation marks after `wsbert events`.")
    if args.output not in (None, "-"):
        raise WsbertError("--output goes with --input. To save the result for one headline, use --print csv > FILE.")
    mapper = _mapper(args)
    if problem := mapper.check(args.headline):
        raise WsbertError(problem)
    [result] = mapper.predict([args.headline], args.top_k or 3, args.abstain, args.min_score)
    rows = [{**asdict(match), "score": round(match.score, 4)} for match in result.matches]
    if args.print_format not in (None, "table"):
        empty = dict.fromkeys(["id", "label", "score", "url", *(EXPLAINED if args.explain else ())])
        rows = [row | explanation_cells(mapper, row["id"]) if args.explain else row for row in rows]
        print_records(rows or [empty], args.print_format, guard_formulas=args.guard_formulas)
    elif result.best is None and args.min_score is not None:
        print(f"No class scores {args.min_score:g} or more.")
    elif result.best is None:
        print("No class fits." + (" --no-abstain shows the nearest." if result.p_event is not None else ""))
    else:
        print_records(rows, "table", shown=["id", "label", "score", *(["url"] if result.best.url else [])])
        if args.explain:
            print(f"\n{result.best.label}")
            for part, labels in explanation_cells(mapper, result.best.id).items():
                print(f"  {part + ':':11}{labels or 'none known'}")
