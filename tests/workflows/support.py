"""A detector whose results are a plain function of its input, and tools around it."""

import csv
import zlib

from wsbert.knowledge import Knowledge, KnowledgeSource
from wsbert.knowledge.base import UNREACHABLE
from wsbert.stance.results import StanceResult
from wsbert.stance.rows import row_knowledge
from wsbert.workflows.label_file import FileJob
from wsbert.workflows.stance_file import stance_file


class Pages(KnowledgeSource):
    """Gives every target a page of one revision, or none while `revision` is None."""

    name = "pages"

    def __init__(self, revision="1"):
        super().__init__()
        self.revision, self.asked = revision, []

    def find(self, targets):
        self.asked += targets
        if self.revision is None:
            return [UNREACHABLE] * len(targets)
        return [Knowledge(f"On {t}, edition {self.revision}", t.title(), "", self.revision, "exact") for t in targets]


class Detector:
    """Records its calls. The call numbered `fail_at` raises `fault`, after its lookups."""

    labels = ("against", "favor", "neutral")
    relevance = False

    def __init__(self, knowledge=None, model_hash="abc", fail_at=None, fault=KeyboardInterrupt):
        self.knowledge = knowledge or Pages()
        self.model_hash, self.fail_at, self.fault, self.calls = model_hash, fail_at, fault, []

    def describe(self):
        return {"model": "stub", "model_hash": self.model_hash, "backend": "fp32", "versions": {"wsbert": "0"}}

    def language_settings(self):
        return {}

    def readers(self, texts, targets):
        return [(self, range(len(texts)))]

    def check(self, text, target):
        return None if text and target else f"The {'target' if text else 'text'} is empty."

    def pages(self, targets, given, source=None):
        return row_knowledge(source or self.knowledge, targets, given)

    def score(self, texts, targets, pages):
        self.calls.append(list(zip(texts, targets, strict=True)))
        if len(self.calls) == self.fail_at:
            raise self.fault
        scores = [
            zlib.crc32(f"{row}{page.text}".encode()) / 2**32 for row, page in zip(self.calls[-1], pages, strict=True)
        ]
        return [
            StanceResult("favor" if p > 0.5 else "against", p, 1 - p, 0.0, page.title, page.status)
            for p, page in zip(scores, pages, strict=True)
        ]


def label(source, output, detector=None, targets=(), **options):
    detector = detector or Detector()
    stance_file(FileJob(source, output, **options), lambda: detector, targets)
    return detector


def posts(path, count):
    """Save rows whose target changes every 300."""
    rows = (f"{n:05d},i love {n} cats,topic {n // 300}\n" for n in range(count))
    path.write_text("id,text,target\n" + "".join(rows))
    return path


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
