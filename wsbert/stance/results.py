"""What a stance prediction returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StanceResult:
    """The stance of one text toward one target. `p_neutral` is 0 for a two-label model."""

    stance: str
    p_favor: float
    p_against: float
    p_neutral: float
    knowledge_title: str
    knowledge_status: str
