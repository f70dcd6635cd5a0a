"""Walks over graphs that may have cycles, as Wikidata's subclass graph does."""

from collections.abc import Callable, Iterable


def distances(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> dict[str, int]:
    """The hops from the nearest start to every node that can be reached, nearest first."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for node in queue:
        for neighbour in neighbours(node):
            if neighbour not in found:
                found[neighbour] = found[node] + 1
                queue.append(neighbour)
    return found
