"""The dependency graph: an edge runs from a condition or action to what waits for it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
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
    position = {kind: n for n, kind in enumerate(requirements)}
    if all(position[needed] < position[kind] for kind, group in requirements.items() for needed in group.kinds()):
        return []  # The order of the file is already a topological one.
    import networkx

    waits_for = dependency_graph(requirements).reverse()
    found = []
    for knot in networkx.strongly_connected_components(waits_for):
        first = min(knot, key=position.__getitem__)
        if ahead := [kind for kind in waits_for[first] if kind in knot]:
            found.append([first, *networkx.shortest_path(waits_for, ahead[0], first)])
    return found


def path_between(edges: Iterable[tuple[str, str]], start: str, end: str) -> list[str] | None:
    import networkx

    graph = digraph(edges, (start, end))
    return networkx.shortest_path(graph, start, end) if networkx.has_path(graph, start, end) else None
