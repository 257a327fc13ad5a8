"""The dependency graph and the state machines, as boxes and arrows in no particular format."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from gatekit.model.clocks import Clock
from gatekit.model.lifecycles import Lifecycle
from gatekit.model.problems import listed
from gatekit.model.requirements import Group, Link
from gatekit.model.workflow import Action, Workflow
from gatekit.report.tones import Tone, tone
from gatekit.wording.values import singular

Shape = Literal["box", "round", "gate", "tool"]

THE_CASE = "/case"
"""The key of the node that the case's own clocks point to."""


@dataclass
class Node:
    title: str
    detail: str = ""
    shape: Shape = "box"
    tone: Tone = "plain"
    crossed: bool = False
    """It shows a mistake, so it has a heavy outline and a cross, which need no colour."""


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
    linked: dict[str, tuple[tuple[str, ...], str | None]] = field(default_factory=dict)
    """For each node that is of another case: the links that lead there, and its kind, or None for the case itself."""


def dependency_diagram(workflow: Workflow, *, clocks: bool = True) -> Diagram:
    """The graph of what waits for what.

    Nodes are keyed by kind. An arrow runs from a condition or action to what waits for it.
    """
    diagram = Diagram(workflow.title)
    for kind in workflow.requirements:
        diagram.nodes[kind] = _kind_node(workflow, kind)
    for kind, group in workflow.requirements.items():
        _require(diagram, workflow, group, kind, workflow.per.get(kind), "after" if kind in workflow.conditions else "")
    for kind, condition in workflow.conditions.items():
        relied_on = sorted(condition.evidence.relies_on) if condition.evidence else []
        diagram.edges += (Edge(source, kind, "evidence", dashed=True) for source in relied_on)
    for clock in workflow.clocks.values() if clocks else ():
        _add_clock(diagram, workflow, clock)
    return diagram


def _kind_node(workflow: Workflow, kind: str) -> Node:
    declared = workflow.conditions.get(kind) or workflow.actions[kind]
    details = [kind] * (kind != declared.title) + ([f"for each {singular(declared.per)}"] if declared.per else [])
    if isinstance(declared, Action):
        return Node(declared.title, ", ".join(details), "round", "action")
    return Node(declared.title, ", ".join(details + [f"if {declared.applies_if}"] * bool(declared.applies_if)))


def _require(
    diagram: Diagram,
    workflow: Workflow,
    group: Group,
    dest: str,
    per: str | None,
    label: str = "",
    path: tuple[str, ...] = (),
) -> None:
    """`per` is the list of units of whatever waits, and `path` the links to the case that the group is about."""
    for n, member in enumerate(group.members):
        source, units = f"{dest}/{n}", ""
        if isinstance(member, Group):
            diagram.nodes[source] = Node(member.label, shape="gate")
            _require(diagram, workflow, member, source, per, path=path)
        elif isinstance(member, Link):
            needs = "" if member.needs.at_least is None else member.needs.label
            optional = "if there is one" if workflow.case.fields[member.field].optional else ""
            title = f"{needs} on the case in {member.field.replace('_', ' ')}".strip()
            diagram.nodes[source] = Node(title, optional, "gate")
            diagram.linked[source] = ((*path, member.field), None)
            _require(diagram, workflow, member.needs, source, None, path=(*path, member.field))
        else:
            if path:
                diagram.nodes[source], diagram.linked[source] = _kind_node(workflow, member), (path, member)
                diagram.nodes[source].title += f" ({path[-1].replace('_', ' ')})"
            else:
                source = member
            if its_list := workflow.per.get(member):
                units = f"{'same' if its_list == per else 'every'} {singular(its_list)}"
        diagram.edges.append(Edge(source, dest, ", ".join(filter(None, (label, units))), dashed=bool(label)))


def clock_key(name: str) -> str:
    return f"/clock/{name}"


def _add_clock(diagram: Diagram, workflow: Workflow, clock: Clock) -> None:
    """Its arrow goes to what it times, and names the statuses that it can lead to."""
    allowed = str(clock.allow) + (f" from {clock.start}" if clock.start else "")
    diagram.nodes[clock_key(clock.name)] = Node(f"clock {clock.name}", allowed, "round")
    if clock.kinds is None:
        diagram.nodes.setdefault(THE_CASE, Node("the case"))
    lifecycles = {THE_CASE: workflow.case.lifecycle} | {k: each.lifecycle for k, each in workflow.conditions.items()}
    for key, lifecycle in lifecycles.items():
        is_timed = key == THE_CASE if clock.kinds is None else key in clock.kinds
        moves = [move for move in lifecycle.moves if move.when and clock.name in move.when.clocks]
        if is_timed or (moves and clock.kinds is None):
            label = f"to {listed(dict.fromkeys(move.dest for move in moves), 'or')}" if moves else ""
            diagram.edges.append(Edge(clock_key(clock.name), key, label, dashed=True))


def lifecycle_diagram(workflow: Workflow, lifecycle: Lifecycle) -> Diagram:
    """One state machine's statuses and moves.

    A solid arrow is a call. A dashed one happens by itself, for the cause on it.
    """
    diagram = Diagram(lifecycle.name)
    clocks = [each for each in workflow.clocks.values() if lifecycle.name == ("condition" if each.kinds else "case")]
    for status in lifecycle.statuses:
        details = ["start"] * (status == lifecycle.statuses[0])
        details += (f"{clock.name} runs" for clock in clocks if status in clock.runs_in)
        details += (f"{clock.name} pauses" for clock in clocks if status in clock.paused_in)
        diagram.nodes[status] = Node(status, ", ".join(details), "round", tone(workflow, status))
    for move in lifecycle.moves:
        label = f"when {move.when}" if move.when else move.cause or ", ".join(sorted(move.by or ()))
        if move.kinds:
            label = f"{label} (for {', '.join(sorted(move.kinds))})".strip()
        diagram.edges.append(Edge(move.source, move.dest, label, dashed=move.cause is not None))
    return diagram
