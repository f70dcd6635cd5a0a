"""Build a benchmark, with its Wikipedia knowledge, as a Hub dataset repository."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from dataset_scripts import covid19, headlines, pstance, vast
from dataset_scripts.sources import SourceError
from wsbert.errors import WsbertError
from wsbert.hub.cards import write_dataset_card
from wsbert.hub.dataset_package import MANIFEST, package_files, write_package
from wsbert.knowledge import KnowledgeSource, open_knowledge
from wsbert.reproduce.paper.benchmark_knowledge import class_rows, target_pages
from wsbert.storage import staged

SCRIPTS: dict[str, Any] = {"vast": vast, "pstance": pstance, "covid19": covid19, "headlines": headlines}


def build_dataset(
    name: str,
    output: str | Path,
    source: str | Path | None = None,
    knowledge: str | Path | KnowledgeSource | None = None,
    *,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Build a benchmark, and return its manifest.

    Args:
        name: `vast`, `pstance`, `covid19` or `headlines`.
        output: The folder to write.
        source: The publisher's files. Without them they are downloaded, where the publisher allows that.
        knowledge: As for `open_knowledge`. An unreachable Wikipedia stops the build, so that no dataset is silently
            left without its knowledge.
        overwrite: Whether an earlier build may be replaced.
    """
    if name not in SCRIPTS:
        raise WsbertError(f"There is no dataset '{name}'. The datasets are {', '.join(SCRIPTS)}.")
    script, source = SCRIPTS[name], None if source is None else Path(source)
    with staged(output, overwrite, marker=MANIFEST, written=package_files) as folder:
        pages = open_knowledge(knowledge, strict=True, public=True, english=True)
        try:
            if script is headlines:
                configs = headlines.build(source, class_rows(pages))
            else:
                configs = script.build(source, partial(target_pages, pages, script.PAGES))
        except SourceError as error:
            raise WsbertError(str(error)) from error
        manifest = write_package(folder, configs, {"name": name, **asdict(script.ABOUT), "knowledge": pages.name})
        write_dataset_card(folder, manifest)
    return manifest
