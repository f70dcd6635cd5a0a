"""Say where a text, or each row of a file, stands on a target."""

import argparse
import logging
import re
from pathlib import Path

from wsbert.cli.options import add_knowledge_options, add_model_options, detector_from
from wsbert.cli.table_options import add_file_options, job_from
from wsbert.errors import WsbertError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="one text to label, in place of --input")
    parser.add_argument(
        "--target", action="append", default=[], help="what the stance is toward; repeat it for several targets"
    )
    parser.add_argument("--evidence", action="store_true", help="add the sentence that decided each result")
    add_model_options(parser)
    add_knowledge_options(parser)
    add_file_options(parser, ("text", "target", "knowledge"))


def run(args: argparse.Namespace) -> None:
    if (args.text is None) == (args.input is None):
        raise WsbertError('Give either one text or a file: wsbert stance "TEXT" --target T, or --input FILE.')
    if args.input is None:
        _one_text(args)
    else:
        from wsbert.workflows.stance_file import stance_file

        pins = {"pins": {"pages": dict(args.pin), "texts": dict(args.pin_text)}}
        stance_file(job_from(args), lambda: detector_from(args), args.target, pins, args.evidence)


def _one_text(args: argparse.Namespace) -> None:
    from wsbert.labeller import OTHER_LANGUAGE
    from wsbert.runs.labelled_table import HANDED_OVER
    from wsbert.stance.labeller import clean_targets, stance_cells
    from wsbert.tables import print_records
    from wsbert.tables.cells import clean_text

    text, targets = clean_text(args.text), clean_targets(args.target)
    if not text:
        raise WsbertError("The text is empty. Put it in quotation marks after `wsbert stance`.")
    if re.fullmatch(r"[ -~]{1,240}\.\w{2,7}", text) and Path(text).is_file():
        raise WsbertError(f"{text} is a file. To label its rows, write --input before it.")
    if not targets:
        raise WsbertError("Say what the stance is toward with --target.")
    if args.output not in (None, "-"):
        raise WsbertError("--output goes with --input. To save the result for one text, use --print csv > FILE.")
    detector = detector_from(args)
    for target in targets:
        if problem := detector.check(text, target):
            raise WsbertError(problem)
    detector.knowledge.expect(targets)
    pages = detector.pages(targets, [None] * len(targets))
    scored = stance_cells(detector, [text] * len(targets), targets, pages, args.evidence)
    if handed_over := sum(cells.pop(OTHER_LANGUAGE, 0) for cells in scored):
        logger.info(HANDED_OVER, handed_over, len(scored))
    rows = [{"target": target, **cells} for target, cells in zip(targets, scored, strict=True)]
    print_records(rows, args.print_format or "table", guard_formulas=args.guard_formulas)
