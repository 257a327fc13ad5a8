"""The dependency graph and the state machines, as boxes and arrows in no particular format."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from gatekit.model.lifecycles import Lifecycle
from gatekit.model.requirements import Group, Link
from gatekit.model.workflow import Workflow
from gatekit.report.tones import Tone, tone

Shape = Literal["box", "round", "gate", "tool"]


@dataclass
class Node:
    title: str
    detail: str = ""
    shape: Shape = "box"
    tone: Tone = "plain"


@dataclass
class Edge:
    source: str
    dest: str
    label: str = ""
    dashed: bool = False
    tone: Tone = "plain"


@dataclass
class Diagram:
    title: str
    nodes: dict[str, Node] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)


def dependency_diagram(workflow: Workflow) -> Diagram:
    """The graph of what waits for what.

    Nodes are keyed by kind. An arrow runs from a condition or action to what waits for it.
    """
    diagram = Diagram(workflow.title)
    for kind, condition in workflow.conditions.items():
        details = [kind] * (kind != condition.title) + [f"if {condition.applies_if}"] * bool(condition.applies_if)
        diagram.nodes[kind] = Node(condition.title, ", ".join(details))
    for kind, action in workflow.actions.items():
        diagram.nodes[kind] = Node(action.title, "" if kind == action.title else kind, "round", "action")
    for kind, group in workflow.requirements.items():
        _link(diagram, group, kind, "after" if kind in workflow.conditions else "")
    return diagram


def _link(diagram: Diagram, group: Group, dest: str, label: str = "") -> None:
    for n, member in enumerate(group.members):
        if isinstance(member, Group):
            source = f"{dest}/{n}"
            diagram.nodes[source] = Node(member.label, shape="gate")
            _link(diagram, member, source)
        elif isinstance(member, Link):
            source = f"{dest}/{n}"
            diagram.nodes[source] = Node(str(member), shape="gate")
        else:
            source = member
        diagram.edges.append(Edge(source, dest, label, dashed=bool(label)))


def lifecycle_diagram(workflow: Workflow, lifecycle: Lifecycle) -> Diagram:
    """One state machine's statuses and moves.

    A solid arrow is a call. A dashed one happens by itself, for the cause on it.
    """
    diagram = Diagram(lifecycle.name)
    for status in lifecycle.statuses:
        start = "start" if status == lifecycle.statuses[0] else ""
        diagram.nodes[status] = Node(status, start, "round", tone(workflow, status))
    for move in lifecycle.moves:
        label = f"when {move.when}" if move.when else move.cause or ", ".join(sorted(move.by or ()))
        if move.kinds:
            label = f"{label} (for {', '.join(sorted(move.kinds))})".strip()
        diagram.edges.append(Edge(move.source, move.dest, label, dashed=move.cause is not None))
    return diagram
