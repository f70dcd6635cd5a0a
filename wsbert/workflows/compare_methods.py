"""`wsbert compare`: event methods on labelled headlines."""

import logging
from dataclasses import replace
from pathlib import Path

from wsbert.errors import WsbertError, require
from wsbert.evaluation.comparing import saved_events
from wsbert.evaluation.comparison_folder import RESULTS, comparison_files, write_comparison
from wsbert.evaluation.gold_headlines import GoldHeadlines
from wsbert.evaluation.predictions import TableOptions
from wsbert.events.comparing import Systems
from wsbert.storage import staged

logger = logging.getLogger(__name__)


def compare(gold: GoldHeadlines, systems: Systems, output: Path, overwrite: bool = False) -> str:
    """Run the methods, write the comparison, and return its table.

    Args:
        gold: The headlines and their right classes.
        systems: The methods to run, and the saved predictions to score beside them.
        output: The folder to write.
        overwrite: Whether an earlier comparison may be replaced.
    """
    require("matplotlib", "plots")
    systems.check()
    saved = [replace(saved_events(path, None, gold, TableOptions()), name=name) for name, path in systems.saved]
    gold_ids = {qid for ids in gold.classes for qid in ids}
    if systems.running and gold_ids and gold_ids.isdisjoint(systems.catalogue.positions):
        raise WsbertError("No gold class is in the catalogue. Give the --classes that the labels name.")
    with staged(output, overwrite, marker=RESULTS, written=comparison_files) as folder:
        ran = []
        for method in systems.running:
            logger.info("Running %s.", method)
            ran.append(systems.run(method, gold))
        return write_comparison(folder, gold, ran + saved)
