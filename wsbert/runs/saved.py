"""A run to a file. It keeps a journal as it goes, and ends by writing the output and its manifest."""

import errno
import logging
import os
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from wsbert import __version__
from wsbert.errors import WsbertError
from wsbert.knowledge.base import UNREACHABLE
from wsbert.runs.journal import Journal, flush_to_disk
from wsbert.runs.labelled_table import LabelledTable
from wsbert.runs.lookups import RecordedKnowledge
from wsbert.runs.manifest import manifest_path, write_manifest
from wsbert.runs.shards import Shard
from wsbert.storage import check_free, replace_file
from wsbert.tables import write_records
from wsbert.tables.source import file_sha256
from wsbert.tables.writing import output_format

logger = logging.getLogger(__name__)


class SavedRun:
    """Labels a table into a file, going on from where an earlier try stopped.

    Args:
        labelled: The input and its labeller.
        input_path: The input as the user named it, for the manifest.
        reading: The options with which the input is read.
        output: The file to write.
        overwrite: Whether an existing output, or the finished rows of a different run, may be given up.
        guard_formulas: As for `write_records`.
    """

    def __init__(
        self,
        labelled: LabelledTable,
        input_path: str,
        reading: Mapping[str, Any],
        output: Path,
        overwrite: bool,
        guard_formulas: bool,
    ) -> None:
        output_format(output, labelled.layout)
        self.labelled = labelled
        self.input_path = input_path
        self.output = output
        self.overwrite = overwrite
        self.guard_formulas = guard_formulas
        table = labelled.table
        self.input = {"sha256": table.source.sha256(), "sheet": table.source.sheet, "columns": table.roles, **reading}
        self.settings = dict(labelled.labeller.settings)
        if fingerprint := labelled.labeller.knowledge.fingerprint():
            self.settings["knowledge_hash"] = fingerprint
        self.journal = Journal(output.resolve())
        self.lookups = RecordedKnowledge(labelled.labeller.knowledge, self.journal.folder)

    def complete(self, shard: Shard) -> None:
        """Label this process's share of the missing blocks. The leading process then writes the output."""
        try:
            with shard.connected(), self.journal.held() if shard.leads else nullcontext():
                if shard.leads:
                    self._begin(self._settled_identity())
                shard.meet()
                self.journal.join(self._settled_identity())
                blocks = self._label_missing(shard)
                shard.meet()
                if shard.leads:
                    if self._reopen_failed_lookups():
                        self._label_missing(Shard())
                    self._deliver(blocks)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            cause = os.strerror(error.errno)
            raise WsbertError(
                f"No room to write {self.output} ({cause}). Free some space and run the same command to go on."
            ) from error

    def _settled_identity(self) -> dict[str, Any]:
        """What this run does, once it has taken over the backend that another machine may have picked for it."""
        identity = {"input": self.input, **self.settings, "wsbert_version": __version__}
        if backend := self.journal.other_backend(identity):
            self.labelled.labeller.keep_backend(backend)
            identity["backend"] = self.settings["backend"] = self.labelled.labeller.settings["backend"]
        return identity

    def _begin(self, identity: Mapping[str, Any]) -> None:
        self.journal.begin(identity, self.overwrite)
        if self.journal.has(0):
            logger.info("Going on with the unfinished run for %s.", self.output)
        self.labelled.announce_lookups()
        self._reopen_failed_lookups()

    def _reopen_failed_lookups(self) -> bool:
        """If the source answers again, forget the failures and the blocks that went without a page. Says if it did."""
        if not self.lookups.reachable_again():
            return False
        logger.info("Wikipedia can be reached now, so the rows that went without it are labelled again.")
        self.journal.discard({"knowledge_status": UNREACHABLE.status})
        self.lookups.forget_failures()
        return True

    def _label_missing(self, shard: Shard) -> int:
        """Returns how many blocks the input has."""
        labeller = self.labelled.labeller
        blocks = 0
        for block, records in enumerate(self.labelled.blocks(progress=shard.leads)):
            blocks += 1
            if not shard.owns(block):
                continue
            if self.journal.has(block):
                # These are in the log, unless it was damaged. The manifest needs them all.
                self.lookups.lookup(list(labeller.lookups(records)))
            else:
                self.labelled.table.source.check_unchanged()
                self.journal.save(block, labeller.label(records, self.lookups))
        return blocks

    def _deliver(self, blocks: int) -> None:
        output = self.journal.output
        with self.journal.drafts() as drafts:
            draft = drafts / output.name
            rows = self.labelled.rows(self.journal.results(blocks))
            write_records(draft, rows, layout=self.labelled.layout, guard_formulas=self.guard_formulas)
            write_manifest(manifest_path(draft), self._facts(draft), self.lookups.recorded())
            check_free(output, self.overwrite)
            for path in (manifest_path(draft), draft):
                flush_to_disk(path)
                replace_file(path, output.with_name(path.name))
        self.labelled.summary.count_lookups(self.lookups.recorded())
        self.journal.close()
        count = self.labelled.summary.rows
        logger.info("Wrote %s %s to %s.", f"{count:,}", "row" if count == 1 else "rows", self.output)

    def _facts(self, draft: Path) -> dict[str, Any]:
        """What the manifest says, apart from the pages."""
        labelled = self.labelled
        return {
            "versions": {"wsbert": __version__},
            **labelled.labeller.about,
            **self.settings,
            "input": {"path": self.input_path, "rows": labelled.table.size, **self.input},
            "output": {
                "sha256": file_sha256(draft),
                "rows": labelled.summary.rows,
                "rows_without_result": labelled.summary.problems.total(),
                "rows_in_other_languages": labelled.summary.other_language_rows,
                "columns": labelled.names,
                "formula_guard": self.guard_formulas,
            },
        }
