"""The dependency graph: an edge runs from a condition or action to what waits for it."""

from __future__ import annotations

import contextlib
import graphlib
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from gatekit.model.requirements import Group

if TYPE_CHECKING:
    import networkx


def digraph(edges: Iterable[tuple[str, str]], nodes: Iterable[str] = ()) -> networkx.DiGraph[str]:
    import networkx  # Slow to import, and most commands never need it.

    graph: networkx.DiGraph[str] = networkx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    return graph


def dependency_graph(requirements: Mapping[str, Group]) -> networkx.DiGraph[str]:
    edges = ((needed, kind) for kind, group in requirements.items() for needed in group.kinds())
    return digraph(edges, requirements)


def cycles(requirements: Mapping[str, Group]) -> list[list[str]]:
    """One cycle from each knot in the graph, as kinds that each wait for the next."""
    with contextlib.suppress(graphlib.CycleError):
        graphlib.TopologicalSorter({kind: group.kinds() for kind, group in requirements.items()}).prepare()
        return []
    import networkx

    position = {kind: n for n, kind in enumerate(requirements)}
    waits_for = dependency_graph(requirements).reverse()
    found = []
    for knot in networkx.strongly_connected_components(waits_for):
        first = min(knot, key=position.__getitem__)
        if ahead := [kind for kind in waits_for[first] if kind in knot]:
            found.append([first, *networkx.shortest_path(waits_for, ahead[0], first)])
    return found


def path_between(edges: Sequence[tuple[str, str]], start: str, end: str) -> list[str] | None:
    """A shortest one. Every workflow with a `when` asks, so it does without networkx."""
    paths, reached = [[start]], {start}
    for path in paths:
        if path[-1] == end:
            return path
        for source, dest in edges:
            if source == path[-1] and dest not in reached:
                reached.add(dest)
                paths.append([*path, dest])
    return None
