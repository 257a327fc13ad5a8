"""The dependency graph of one case, with how each part of it stands."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from gatekit.core import views
from gatekit.core.draft import Draft
from gatekit.core.sight import is_shown
from gatekit.core.world import CaseFile
from gatekit.model.tables import Record
from gatekit.model.units import rows_of
from gatekit.report.clocks import clock_state, clock_tone
from gatekit.report.diagrams.model import THE_CASE, Diagram, Edge, Node, clock_key, dependency_diagram
from gatekit.report.tones import Tone, tone
from gatekit.report.units import tally


class Look(NamedTuple):
    """How a condition or action is drawn."""

    words: str
    tone: Tone
    crossed: bool = False


Describe = Callable[[Record], Look]
_WORST_FIRST: tuple[Tone, ...] = ("bad", "warn", "action", "plain", "good")


def case_diagram(
    view: Draft, case_id: str, describe: Describe, unit: tuple[str, str] | None = None, *, clocks: bool = True
) -> Diagram:
    """A kind that has units is one box, which counts them. Given a list and one `unit` of it, it shows only that."""
    workflow, file = view.workflow, view.case_file(case_id)
    diagram = dependency_diagram(workflow, clocks=clocks)
    for kind in workflow.requirements:
        is_chosen = unit and workflow.per.get(kind) == unit[0]
        _mark(
            diagram.nodes[kind], [file.row(kind, unit[1])] if unit and is_chosen else _rows(view, file, kind), describe
        )
    for row in (file.conditions[key] for key in file.added):
        blocked = [action for action in file.actions.values() if action["id"] in row["blocks"]]
        if unit:
            blocked = [each for each in blocked if workflow.per.get(each["kind"]) != unit[0] or each["unit"] == unit[1]]
        if blocked or not unit:
            diagram.nodes[key := f"added/{row['id']}"] = Node(row["title"])
            _mark(diagram.nodes[key], [row], describe)
            diagram.edges += (Edge(key, kind) for kind in dict.fromkeys(each["kind"] for each in blocked))
    for key, (path, linked_kind) in diagram.linked.items():
        node, linked = diagram.nodes[key], _follow(view, file, path)
        if linked is None:
            node.detail = "no case is linked"
        elif not is_shown(view, "cases", linked.case):
            node.detail = "not yours to see"
        elif linked_kind:
            _mark(node, _rows(view, linked, linked_kind), describe)
        else:
            node.detail, node.tone = (
                f"{linked.case['id']}: {linked.case['status']}",
                tone(workflow, linked.case["status"]),
            )
    if clocks and workflow.clocks:
        _mark_clocks(diagram, view, file)
    return diagram


def _rows(view: Draft, file: CaseFile, kind: str) -> list[Record]:
    return [file.row(*each) for each in rows_of(view.workflow, file.case, [kind])]


def _follow(view: Draft, file: CaseFile, path: tuple[str, ...]) -> CaseFile | None:
    """It stops at a case that is hidden."""
    for field in path:
        if not is_shown(view, "cases", file.case):
            break
        if (case_id := file.case.get(field)) is None:
            return None
        file = view.case_file(case_id)
    return file


def _mark(node: Node, rows: list[Record], describe: Describe) -> None:
    if len(rows) == 1:
        node.detail, node.tone, node.crossed = describe(rows[0])
    elif rows:
        node.detail = tally(row["status"] for row in rows)
        looks = [describe(row) for row in rows]
        node.tone = min((look.tone for look in looks), key=_WORST_FIRST.index)
        if crossed := [look.words for look in looks if look.crossed]:
            node.detail, node.crossed = f"{crossed[0]}. In all, {node.detail}", True


def _mark_clocks(diagram: Diagram, view: Draft, file: CaseFile) -> None:
    if node := diagram.nodes.get(THE_CASE):
        node.detail, node.tone = file.case["status"], tone(view.workflow, file.case["status"])
    every = views.clocks(view, file)
    for name in view.workflow.clocks:
        node, clocks = diagram.nodes[clock_key(name)], [each for each in every if each["clock"] == name]
        if len(clocks) == 1:
            node.detail = clock_state(clocks[0]) + (f", due {clocks[0]['due']}" if clocks[0]["due"] else "")
        else:
            node.detail = tally(map(clock_state, clocks))
        node.tone = min(map(clock_tone, clocks), key=_WORST_FIRST.index, default="plain")
