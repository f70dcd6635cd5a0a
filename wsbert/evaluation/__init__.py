"""Metrics, their uncertainty, and the formats that predictions come in."""

from pathlib import Path

METRICS = ("stance_f1", "headline_ranking")


def metric_path(name: str) -> str:
    """What `evaluate.load` takes to load one of `METRICS` offline."""
    if name not in METRICS:
        raise ValueError(f"There is no metric {name!r}. The metrics are {', '.join(METRICS)}.")
    return str(Path(__file__).with_name(f"{name}.py"))
