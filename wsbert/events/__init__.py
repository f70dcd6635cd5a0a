"""Map news headlines to event classes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wsbert.events.catalogue import Catalogue, EventClass
from wsbert.events.results import EventMatch, EventResult

if TYPE_CHECKING:
    from wsbert.events.mapper import EventMapper

__all__ = ["Catalogue", "EventClass", "EventMapper", "EventMatch", "EventResult"]


def __getattr__(name: str) -> Any:
    if name != "EventMapper":
        raise AttributeError(f"module 'wsbert.events' has no attribute {name!r}")
    return import_module("wsbert.events.mapper").EventMapper
