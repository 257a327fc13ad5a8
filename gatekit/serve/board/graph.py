"""A case's dependency graph, toned by status."""

from __future__ import annotations

import re
from dataclasses import dataclass

from markupsafe import Markup

from gatekit.core.draft import Draft
from gatekit.report.diagrams.model import Edge, Node, dependency_diagram
from gatekit.report.diagrams.svg import svg
from gatekit.report.tones import tone
from gatekit.serve.board.rendering import words

_WIDEST_IN_A_COLUMN = 860


@dataclass(frozen=True)
class Graph:
    svg: Markup
    is_wide: bool


def case_graph(view: Draft, case_id: str) -> Graph:
    workflow, file = view.workflow, view.case_file(case_id)
    diagram = dependency_diagram(workflow)
    diagram.title = "What waits for what"
    kind_of = {row["id"]: kind for kind, row in file.actions.items()}
    for row in (*file.conditions.values(), *file.actions.values()):
        key = row["kind"] or f"added/{row['id']}"
        if row["kind"] is None:
            diagram.nodes[key] = Node(row["title"])
            diagram.edges += (Edge(key, kind_of[each]) for each in row["blocks"] if each in kind_of)
        diagram.nodes[key].detail, diagram.nodes[key].tone = words(row["status"]), tone(workflow, row["status"])
    for edge in diagram.edges:
        if (source := diagram.nodes[edge.source].tone) in ("good", "bad"):
            edge.tone = source
    drawn = svg([diagram])
    width = re.search(r' width="(\d+)"', drawn)
    # `svg` escapes every word that it draws.
    return Graph(Markup(drawn), width is not None and int(width[1]) > _WIDEST_IN_A_COLUMN)
