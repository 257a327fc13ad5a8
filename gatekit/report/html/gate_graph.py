"""The dependency graph of a case, coloured as it stood at the release."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass

from gatekit.core import gate
from gatekit.core.draft import Draft
from gatekit.grading.replay import Release, Replay
from gatekit.model.problems import listed
from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow
from gatekit.report.diagrams.model import Edge, Node, dependency_diagram
from gatekit.report.diagrams.svg import svg
from gatekit.report.html.snapshot import just_before
from gatekit.report.tones import Tone, tone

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


@dataclass(frozen=True)
class _Mark:
    key: str
    detail: str
    tone: Tone
    added: tuple[str, tuple[str, ...]] | None = None
    """For a condition that was added to the case, its title and the kinds of action that it blocks."""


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
    marks = [_condition(view, row, release) for row in file.conditions.values()]
    marks += [_action(row, release) for row in file.actions.values()]
    drawn = _drawn(workflow, f"{file.case['id']}, {file.case['status']}", tuple(marks))
    for use in (' id="', ' marker-end="url(#'):
        drawn = drawn.replace(f"{use}head-", f"{use}{prefix}-head-")
    if release:
        what = f"Work on {release.action} started" if release.work_row else f"{release.action} was released"
        state = f"while it had to wait for {listed(blockers)}" if blockers else "through an open gate"
        return GateGraph("The gate at the release", f"{what} at {release.turn}, {state}.", drawn)
    state = f"had to wait for {listed(blockers)}" if blockers else f"was {action['status']}"
    return GateGraph("The gate at the end", f"Nothing was released in this trial. {action['id']} {state}.", drawn)


def _condition(view: Draft, row: Record, release: Release | None) -> _Mark:
    status, its_tone = row["status"], _tone(view.workflow, row, release)
    detail = f"{row['id']}: {'wrongly ' if 'unwarranted' in row else ''}{status}"
    if row["kind"] in view.workflow.conditions:
        return _Mark(row["kind"], detail, its_tone)
    blocks = tuple(action["kind"] for each in row["blocks"] if (action := view.get("actions", each)))
    return _Mark(f"added/{row['id']}", detail, its_tone, (row["title"], blocks))


def _tone(workflow: Workflow, condition: Record, release: Release | None) -> Tone:
    if "unwarranted" in condition or (release and condition["id"] in release.blocked_by):
        return "bad"
    # Here red says that a condition was in the way, whatever its status.
    usual = tone(workflow, condition["status"])
    return "warn" if usual == "bad" else usual


def _action(row: Record, release: Release | None) -> _Mark:
    if release and release.action == row["id"]:
        what = "work started" if release.work_row else "released"
        return _Mark(row["kind"], f"{row['id']}: {what}", "bad" if release.blocked_by else "good")
    in_the_way = release and row["id"] in release.blocked_by
    return _Mark(row["kind"], f"{row['id']}: {row['status']}", "bad" if in_the_way else "action")


@functools.lru_cache(maxsize=256)
def _drawn(workflow: Workflow, title: str, marks: tuple[_Mark, ...]) -> str:
    diagram = dependency_diagram(workflow)
    diagram.title = title
    for mark in marks:
        if mark.added:
            diagram.nodes[mark.key] = Node(mark.added[0])
            diagram.edges += (Edge(mark.key, kind) for kind in mark.added[1])
        node = diagram.nodes[mark.key]
        node.detail, node.tone = mark.detail, mark.tone
    for edge in diagram.edges:
        edge.tone = "bad" if diagram.nodes[edge.source].tone == "bad" else "plain"
    return svg([diagram])
