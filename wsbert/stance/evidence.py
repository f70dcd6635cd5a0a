"""The sentence that decided a result: of those about the target, the one that, read alone, speaks most strongly for it.

Every piece that is read alone repeats the target's query. Where that would cost too much, the knowledge in it is cut
short. If that is not enough, passages of a few sentences are read first, and then the sentences of the best passage.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import TYPE_CHECKING

from modeling_wsbert.encoding_wsbert import Layout
from modeling_wsbert.scoring_wsbert import sides
from modeling_wsbert.wording_wsbert import gloss
from wsbert.knowledge import Knowledge
from wsbert.stance.results import AnyResult
from wsbert.stance.sentences import sentences

if TYPE_CHECKING:
    from wsbert.stance.detector import StanceDetector

#: The search aims to read at most so many tokens for each that the result took.
BUDGET = 1.9
BRIEF_KNOWLEDGE_WORDS = 8
#: Cut from its text, a sentence on another subject often seems to take a side, and is then relevant with 0.9 or so.
#: One on the target has 0.99. This power tells the two apart.
RELEVANCE_POWER = 16


@dataclass
class _Search:
    """The `sentences` still in question for one row, and the `strength` with which they together support its stance."""

    target: str
    page: Knowledge
    stance: str
    sentences: list[str]
    strength: float
    passage_length: int = 1

    def passages(self) -> list[list[str]]:
        """The sentences, in the groups that are to be read next."""
        starts = range(0, len(self.sentences), self.passage_length)
        return [self.sentences[start : start + self.passage_length] for start in starts]


def find_evidence(
    detector: "StanceDetector",
    texts: Sequence[str],
    targets: Sequence[str],
    pages: Sequence[Knowledge],
    results: Sequence[AnyResult],
) -> list[str]:
    """A sentence of each text, as it stands there. A neutral text gives the one most about the target, or else "".

    Args:
        detector: The model that gave the results.
        texts: Each row's text.
        targets: Each row's target.
        pages: Each row's knowledge, from `detector.pages`.
        results: What `detector.score` made of those.
    """
    searches = [
        _Search(target, page, result.stance, sentences(text), _strength(result, result.stance))
        for text, target, page, result in zip(texts, targets, pages, results, strict=True)
    ]
    searches = [_affordable(detector, search) for search in searches]
    while unfinished := [search for search in searches if len(search.sentences) > 1]:
        _narrow(detector, unfinished)
    return [
        search.sentences[0].strip() if search.stance in sides(list(result.scores)) or search.strength >= 0.5 else ""
        for search, result in zip(searches, results, strict=True)
    ]


def _strength(result: AnyResult, stance: str) -> float:
    """For a `stance` that takes no side, it is the probability that the text is about the target."""
    sided = sides(list(result.scores))
    relevant = getattr(result, "p_relevant", None)
    if stance in sided:
        return result.scores[stance] * (1 if relevant is None else relevant**RELEVANCE_POWER)
    return sum(result.scores[label] for label in sided) if relevant is None else relevant


def _narrow(detector: "StanceDetector", searches: Sequence[_Search]) -> None:
    """Keep the best passage of each search, whose sentences are to be read next. One call scores them all."""
    rows = [("".join(passage), search.target, search.page) for search in searches for passage in search.passages()]
    results = iter(detector.score(*zip(*rows, strict=True)))
    for search in searches:
        passages = search.passages()
        strengths = [_strength(result, search.stance) for result in islice(results, len(passages))]
        search.strength = max(strengths)
        search.sentences, search.passage_length = passages[strengths.index(search.strength)], 1


def _affordable(detector: "StanceDetector", search: _Search) -> _Search:
    """The search with the shortest passages, and then the most knowledge, that its budget allows; or the cheapest."""
    count = len(search.sentences)
    if count < 3:
        return search
    layout = detector.scorer.layout
    brief = Knowledge(" ".join(gloss(search.page.text).split()[:BRIEF_KNOWLEDGE_WORDS]))
    choices = product(range(1, math.isqrt(count) + 2), (search.page, brief))
    plans = [replace(search, passage_length=length, page=page) for length, page in choices]
    budget = BUDGET * _tokens(layout, search, [search.sentences])

    def cost(plan: _Search) -> float:
        first_round = _tokens(layout, plan, plan.passages())
        if plan.passage_length == 1:
            return first_round
        every_sentence = _tokens(layout, plan, [[sentence] for sentence in plan.sentences])
        return first_round + every_sentence * plan.passage_length / count

    return next((plan for plan in plans if cost(plan) <= budget), None) or min(plans, key=cost)


def _tokens(layout: Layout, search: _Search, passages: Sequence[Sequence[str]]) -> int:
    texts = ["".join(passage) for passage in passages]
    rows = layout.windows(texts, [search.target] * len(texts), [search.page.text] * len(texts))
    return sum(len(window.text) + len(window.query) for row in rows for window in row)
