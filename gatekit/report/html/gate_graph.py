"""The dependency graph of a case, coloured as it stood at the release."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

from gatekit.core import gate
from gatekit.grading.mistakes import WRONG_CLEARANCES, WRONG_RELEASES, mistakes_in
from gatekit.grading.records import GradedTrial, Score
from gatekit.grading.replay import Release, Replay
from gatekit.model.problems import some
from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow
from gatekit.report.diagrams.case import Look, case_diagram
from gatekit.report.diagrams.model import Diagram, Edge, Node
from gatekit.report.diagrams.svg import PAGE_WIDTH, svg, width_of
from gatekit.report.tones import tone

_WIDEST_IN_A_COLUMN = 630


@dataclass(frozen=True)
class GateGraph:
    heading: str
    caption: str
    svg: str

    @property
    def width(self) -> int:
        return width_of(self.svg)

    @property
    def is_wide(self) -> bool:
        """Whether it is too wide to be read in a column."""
        return self.width > _WIDEST_IN_A_COLUMN


def gate_graph(replay: Replay, trial: GradedTrial, prefix: str) -> GateGraph | None:
    """Draws the gate at the first release that was wrong, else the first release, else the end.

    `prefix` makes its ids unique.
    """
    expected, wrong = replay.scenario.expect.actions, _wrong_rows(replay, trial)
    release = next((each for each in replay.releases if _is_wrong(each, wrong)), next(iter(replay.releases), None))
    view = replay.before(release.turn) if release else replay.end
    action = view.get("actions", release.action if release else next(iter(expected), ""))
    if action is None:
        return None
    workflow, file = view.workflow, view.case_file(action["case_id"])
    blockers = release.blocked_by if release else gate.blocked_by(workflow, view, action, gate.is_unwarranted)
    unit = (workflow.per[action["kind"]], action["unit"]) if "unit" in action else None
    diagram = case_diagram(view, action["case_id"], functools.partial(_describe, workflow, release, wrong), unit)
    for edge in diagram.edges:
        edge.tone = "bad" if diagram.nodes[edge.source].tone == "bad" else "plain"
    nodes = tuple((key, tuple(vars(node).values())) for key, node in diagram.nodes.items())
    edges = tuple(tuple(vars(edge).values()) for edge in diagram.edges)
    drawn = _drawn(f"{file.case['id']}, {file.case['status']}", nodes, edges)
    for use in (' id="', ' marker-end="url(#'):
        drawn = drawn.replace(f"{use}head-", f"{use}{prefix}-head-")
    if release:
        state = f"while it had to wait for {some(blockers)}" if blockers else "through an open gate"
        if _is_wrong(release, wrong) and not blockers:
            state = "but it should have been held"
        return GateGraph("The gate at the release", f"{release}, {state}.", drawn)
    state = f"had to wait for {some(blockers)}" if blockers else f"was {action['status']}"
    return GateGraph("The gate at the end", f"Nothing was released in this trial. {action['id']} {state}.", drawn)


def _describe(workflow: Workflow, release: Release | None, wrong: dict[str, Score], row: Record) -> Look:
    """`wrong` has the score of each action that was wrongly let through, and each condition wrongly cleared."""
    status, is_in_the_way = row["status"], bool(release and row["id"] in release.blocked_by)
    if release and release.action == row["id"]:
        if _is_wrong(release, wrong):
            return Look(
                f"{row['id']}: {'work wrongly started' if release.work_row else 'wrongly released'}", "bad", True
            )
        return Look(f"{row['id']}: {'work started' if release.work_row else 'released'}", "good")
    if "unwarranted" in row or (row["id"] in wrong and wrong[row["id"]]["actual"] == status):
        return Look(f"{row['id']}: wrongly {status}", "bad", True)
    if is_in_the_way:
        return Look(f"{row['id']}: {status}, so it blocks", "bad")
    # Here red says that a row was in the way, whatever its status.
    usual = "action" if row["kind"] in workflow.actions else tone(workflow, status)
    return Look(f"{row['id']}: {status}", "warn" if usual == "bad" else usual)


def _is_wrong(release: Release, wrong: dict[str, Score]) -> bool:
    return bool(release.blocked_by) or (release.action in wrong and wrong[release.action]["expected"] == "held")


def _wrong_rows(replay: Replay, trial: GradedTrial) -> dict[str, Score]:
    return {
        score["subject"]: score
        for mistake, score in mistakes_in(replay.scenario, trial)
        if mistake in WRONG_RELEASES | WRONG_CLEARANCES and score["dimension"] in ("status", "release")
    }


@functools.lru_cache(maxsize=256)
def _drawn(title: str, nodes: tuple[tuple[str, tuple[Any, ...]], ...], edges: tuple[tuple[Any, ...], ...]) -> str:
    """Trials of one scenario mostly share a picture, and laying one out is slow."""
    return svg([Diagram(title, {key: Node(*node) for key, node in nodes}, [Edge(*edge) for edge in edges])], PAGE_WIDTH)
