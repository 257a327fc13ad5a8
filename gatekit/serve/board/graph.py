"""A case's dependency graph, toned by status."""

from __future__ import annotations

import re
from dataclasses import dataclass

from markupsafe import Markup

from gatekit.core.draft import Draft
from gatekit.live.one_unit import Unit
from gatekit.report.diagrams.case import case_diagram
from gatekit.report.diagrams.svg import svg
from gatekit.report.tones import tone
from gatekit.serve.board.rendering import words

_WIDEST_IN_A_COLUMN = 860


@dataclass(frozen=True)
class Graph:
    svg: Markup
    is_wide: bool


def case_graph(view: Draft, case_id: str, unit: Unit | None) -> Graph:
    """Without clocks, which have a card of their own."""
    workflow = view.workflow
    diagram = case_diagram(
        view, case_id, lambda row: (words(row["status"]), tone(workflow, row["status"])), unit, clocks=False
    )
    diagram.title = "What waits for what"
    for edge in diagram.edges:
        if (source := diagram.nodes[edge.source].tone) in ("good", "bad"):
            edge.tone = source
    drawn = svg([diagram])
    width = re.search(r' width="(\d+)"', drawn)
    # `svg` escapes every word that it draws.
    return Graph(Markup(drawn), width is not None and int(width[1]) > _WIDEST_IN_A_COLUMN)
