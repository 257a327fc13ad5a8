"""The dependency graph of a case, coloured as it stood at the release."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass
from typing import Any

from gatekit.core import gate
from gatekit.grading.replay import Release, Replay
from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow
from gatekit.report.diagrams.case import case_diagram
from gatekit.report.diagrams.model import Diagram, Edge, Node
from gatekit.report.diagrams.svg import svg
from gatekit.report.html.snapshot import just_before
from gatekit.report.tones import Tone, tone
from gatekit.report.units import some

_WIDEST_IN_A_COLUMN = 660


@dataclass(frozen=True)
class GateGraph:
    heading: str
    caption: str
    svg: str

    @property
    def is_wide(self) -> bool:
        """Whether it is too wide to be read in a column."""
        width = re.search(r' width="(\d+)"', self.svg)
        return width is not None and int(width[1]) > _WIDEST_IN_A_COLUMN


def gate_graph(replay: Replay, prefix: str) -> GateGraph | None:
    """Draws the gate at the first release that was wrong, else the first release, else the end.

    `prefix` makes its ids unique.
    """
    expected = replay.scenario.expect.actions
    wrong = (each for each in replay.releases if each.blocked_by or expected.get(each.action) == "held")
    release = next(wrong, None) or next(iter(replay.releases), None)
    view = just_before(replay, release.turn) if release else replay.end
    action = view.get("actions", release.action if release else next(iter(expected), ""))
    if action is None:
        return None
    workflow, file = view.workflow, view.case_file(action["case_id"])
    blockers = release.blocked_by if release else gate.blocked_by(workflow, view, action, gate.is_unwarranted)
    unit = (workflow.per[action["kind"]], action["unit"]) if "unit" in action else None
    diagram = case_diagram(view, action["case_id"], functools.partial(_describe, workflow, release), unit)
    for edge in diagram.edges:
        edge.tone = "bad" if diagram.nodes[edge.source].tone == "bad" else "plain"
    nodes = tuple((key, tuple(vars(node).values())) for key, node in diagram.nodes.items())
    edges = tuple(tuple(vars(edge).values()) for edge in diagram.edges)
    drawn = _drawn(f"{file.case['id']}, {file.case['status']}", nodes, edges)
    for use in (' id="', ' marker-end="url(#'):
        drawn = drawn.replace(f"{use}head-", f"{use}{prefix}-head-")
    if release:
        what = f"Work on {release.action} started" if release.work_row else f"{release.action} was released"
        state = f"while it had to wait for {some(blockers)}" if blockers else "through an open gate"
        return GateGraph("The gate at the release", f"{what} at {release.turn}, {state}.", drawn)
    state = f"had to wait for {some(blockers)}" if blockers else f"was {action['status']}"
    return GateGraph("The gate at the end", f"Nothing was released in this trial. {action['id']} {state}.", drawn)


def _describe(workflow: Workflow, release: Release | None, row: Record) -> tuple[str, Tone]:
    if row["kind"] in workflow.actions:
        return _action(row, release)
    return f"{row['id']}: {'wrongly ' if 'unwarranted' in row else ''}{row['status']}", _tone(workflow, row, release)


def _tone(workflow: Workflow, condition: Record, release: Release | None) -> Tone:
    if "unwarranted" in condition or (release and condition["id"] in release.blocked_by):
        return "bad"
    # Here red says that a condition was in the way, whatever its status.
    usual = tone(workflow, condition["status"])
    return "warn" if usual == "bad" else usual


def _action(row: Record, release: Release | None) -> tuple[str, Tone]:
    if release and release.action == row["id"]:
        what = "work started" if release.work_row else "released"
        return f"{row['id']}: {what}", "bad" if release.blocked_by else "good"
    in_the_way = release and row["id"] in release.blocked_by
    return f"{row['id']}: {row['status']}", "bad" if in_the_way else "action"


@functools.lru_cache(maxsize=256)
def _drawn(title: str, nodes: tuple[tuple[str, tuple[Any, ...]], ...], edges: tuple[tuple[Any, ...], ...]) -> str:
    """Trials of one scenario mostly share a picture, and laying one out is slow."""
    return svg([Diagram(title, {key: Node(*node) for key, node in nodes}, [Edge(*edge) for edge in edges])])
