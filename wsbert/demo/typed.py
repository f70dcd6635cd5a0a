"""What the Stance and Events tabs do with typed text, apart from how they are laid out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wsbert.demo.services import render
from wsbert.errors import WsbertError
from wsbert.knowledge.base import Knowledge, NoKnowledge
from wsbert.stance.labeller import clean_targets, stance_cells
from wsbert.study.report.charts import Palette
from wsbert.study.report.quotes import excerpt
from wsbert.study.results import RELEVANT_FROM, shown_order
from wsbert.tables.cells import clean_text
from wsbert.targets import target_key

if TYPE_CHECKING:
    from wsbert.events import EventMapper
    from wsbert.stance.detector import StanceDetector

MOST_TARGETS = 10
#: A class after the best gets a full entry from this score up.
NOTABLE_SCORE = 0.05


@dataclass(frozen=True)
class Card:
    """A `target` with the `page` that was found for it, and its `knowledge`: that page's text, or the user's edit."""

    target: str
    page: Knowledge
    knowledge: str

    @property
    def edited(self) -> bool:
        """Whether the knowledge is no longer the page's."""
        return self.knowledge.split() != self.page.text.split()


def target_lines(targets: str) -> list[str]:
    """The distinct targets in a box that has one per line."""
    return clean_targets(line for line in targets.splitlines() if clean_text(line))


def look_up(detector: "StanceDetector", targets: str, earlier: Sequence[Card]) -> list[Card]:
    """A card for each line of `targets`. One that was edited among the `earlier` cards keeps its knowledge."""
    names = target_lines(targets)
    if not names:
        raise WsbertError("Type at least one target.")
    if len(names) > MOST_TARGETS:
        raise WsbertError(f"This tab shows up to {MOST_TARGETS} targets. Use the File tab for more.")
    edits = {target_key(card.target): card.knowledge for card in earlier if card.edited}
    pages = detector.pages(names, [None] * len(names))
    return [Card(name, page, edits.get(target_key(name), page.text)) for name, page in zip(names, pages, strict=True)]


def stance_html(detector: "StanceDetector", text: str, card: Card) -> str:
    """A text's scores, with its deciding sentence. Emptied knowledge means the target alone."""
    text = clean_text(text)
    if problem := detector.check(text, card.target):
        raise WsbertError(problem)
    pages = detector.pages([card.target], [card.knowledge], NoKnowledge())
    (cells,) = stance_cells(detector, [text], [card.target], pages, evidence=True)
    labels = shown_order(detector.labels)
    return render(
        "stance.html.jinja",
        target=card.target,
        stance=cells["stance"],
        scores={label: cells[f"p_{label}"] for label in labels},
        colours=Palette(labels).colours,
        p_relevant=cells["p_relevant"] if detector.relevance else None,
        relevant_from=RELEVANT_FROM,
        excerpt=excerpt(text, cells["evidence"] if cells["evidence"] != text else ""),
        page=Knowledge(status=cells["knowledge_status"]) if card.edited else card.page,
    )


def events_html(mapper: "EventMapper", headline: str) -> str:
    """A headline's likely classes, each with its causes and effects."""
    if problem := mapper.check(headline):
        raise WsbertError(problem)
    (result,) = mapper.predict([headline], top_k=3)
    notable = [match for match in result.matches if match is result.best or match.score >= NOTABLE_SCORE]
    return render("events.html.jinja", matches=[(match, mapper.explain(match.id)) for match in notable])
