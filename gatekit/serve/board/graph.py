"""A case's dependency graph, toned by status."""

from __future__ import annotations

from markupsafe import Markup

from gatekit.core.draft import Draft
from gatekit.live.one_unit import Unit
from gatekit.report.diagrams.case import Look, case_diagram
from gatekit.report.diagrams.svg import PAGE_WIDTH, svg
from gatekit.report.tones import tone
from gatekit.wording.values import words


def case_graph(view: Draft, case_id: str, unit: Unit | None) -> Markup:
    """Without clocks, which have a card of their own."""
    workflow = view.workflow
    diagram = case_diagram(
        view, case_id, lambda row: Look(words(row["status"]), tone(workflow, row["status"])), unit, clocks=False
    )
    diagram.title = "What waits for what"
    for edge in diagram.edges:
        if (source := diagram.nodes[edge.source].tone) in ("good", "bad"):
            edge.tone = source
    # `svg` escapes every word that it draws.
    return Markup(svg([diagram], PAGE_WIDTH))
