"""`wsbert sample`: rows of a file of results for the user to label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wsbert.errors import WsbertError
from wsbert.storage import check_free
from wsbert.study.results import EVENTS, STANCE, Columns, Results
from wsbert.study.samples.check import check_sample
from wsbert.study.samples.ids import fingerprint
from wsbert.study.samples.labelled import coder_columns
from wsbert.study.samples.teaching import training_sample
from wsbert.tables import read_records, write_records


@dataclass(frozen=True)
class SampleJob:
    """What to draw.

    Attributes:
        input: The results.
        output: The table to write.
        size: How many rows, at most.
        for_training: Whether to draw rows to train on, which are apart from those of the sample that checks the model.
        task: `stance` or `events`. By default stance, if the results have any.
        targets: The targets to draw for. Without any, all of them.
        coders: The names of the people who each get a label column.
        excluded: Tables whose rows are not to be drawn for training.
        seed: Fixes the random order.
        columns: The columns of the results, where their names don't tell.
        encoding: That of the results.
        overwrite: Whether an existing output may be replaced.
        guard_formulas: As for `write_records`.
    """

    input: Path
    output: Path
    size: int
    for_training: bool = False
    task: str | None = None
    targets: Sequence[str] = ()
    coders: Sequence[str] = ()
    excluded: Sequence[Path] = ()
    seed: int = 0
    columns: Columns = field(default_factory=Columns)
    encoding: str | None = None
    overwrite: bool = False
    guard_formulas: bool = True


def write_sample(job: SampleJob) -> tuple[int, Sequence[str]]:
    """Write the rows, and return how many there are and the stances to choose among. Events have none."""
    check_free(job.output, job.overwrite)
    if job.output.resolve() in [path.resolve() for path in (job.input, *job.excluded)]:
        raise WsbertError(f"The sample would replace {job.output}, which is an input. Choose another --output.")
    if job.excluded and not job.for_training:
        raise WsbertError("A check sample has to be drawn from all rows. --exclude goes with --for training.")
    results = Results(job.input, job.columns, job.encoding)
    task = job.task or (STANCE if results.has_stances else EVENTS)

    if job.for_training:
        excluded = {key for path in job.excluded for key in _fingerprints(path, task)}
        rows = training_sample(results, task, job.size, job.targets, job.seed, excluded)
    else:
        rows = check_sample(results, task, job.size, job.targets, job.seed)
    if not rows:
        raise WsbertError(f"{job.input} has no rows left to draw: they were trained on, or are kept for a check.")
    empty_labels = dict.fromkeys(coder_columns(job.coders), "")
    to_label = [row | empty_labels for row in rows]
    write_records(job.output, to_label, overwrite=job.overwrite, guard_formulas=job.guard_formulas)
    return len(rows), results.stances if task == STANCE else ()


def _fingerprints(path: Path, task: str) -> Iterator[str]:
    roles = ["text", "target"] if task == STANCE else ["headline"]
    for record in read_records(path, dict.fromkeys(roles), roles):
        yield fingerprint(record[roles[0]], record.get("target", ""))
