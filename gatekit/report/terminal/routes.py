"""A route audit, in the terminal and on the dependency graph."""

from __future__ import annotations

import json
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table

from gatekit.audit.routes.records import Audit, Route, RouteFinding, WitnessStep
from gatekit.model.problems import counted
from gatekit.report.diagrams.model import Diagram, Edge, Node
from gatekit.report.terminal.console import indented, table, text
from gatekit.report.tones import Tone

# A longer witness is shown by its two ends.
_MOST_STEPS = 16
_MOST_CHARACTERS = 48


def draw_routes(diagram: Diagram, routes: Iterable[Route]) -> None:
    """Adds each tool that writes an action's work. A route is red if any of those given leaves it ungated."""
    gated: dict[tuple[str, str], bool] = {}
    for route in routes:
        if route["tool"] != "attempt_action":  # Every action has this one, and it is the gate itself.
            pair = (route["tool"], route["action"])
            gated[pair] = gated.get(pair, True) and route["gated"]
    for (tool, action), is_gated in gated.items():
        tone: Tone = "plain" if is_gated else "bad"
        # A tool may share its name with a condition or an action.
        diagram.nodes[f"tool {tool}"] = Node(tool, shape="tool", tone=tone)
        diagram.edges.append(Edge(f"tool {tool}", action, "gated" if is_gated else "ungated", is_gated, tone))


def print_audit(out: Console, audit: Audit, *, compact: bool = False) -> None:
    """The routes, the findings and what is trusted. `compact` leaves out the fixes, and the middle of a witness."""
    if audit["routes"]:
        routes = table("Action", "Route", "")
        for route in audit["routes"]:
            verdict = text("gated", "green") if route["gated"] else text("UNGATED", "bold red")
            routes.add_row(text(route["action"]), text(route["tool"]), verdict)
        out.print(indented(routes))
    for finding in audit["findings"]:
        out.print()
        _print_finding(out, finding, compact)
    if audit["trusted"]:
        out.print()
    for each in audit["trusted"]:
        out.print(indented(text("") + text(f"trusted {each['kind']}: ", "bold") + text(each["message"])))


def _print_finding(out: Console, finding: RouteFinding, compact: bool) -> None:
    level = text(finding["level"], "bold red" if finding["level"] == "error" else "bold yellow")
    out.print(indented(text("") + level + text(f" {finding['kind']}: ", "bold") + text(finding["message"])))
    details = table("", "")
    details.columns[0].no_wrap = True
    if finding["witness"]:
        details.add_row(text("Witness", "dim"), _steps(finding["witness"], 4 if compact else _MOST_STEPS))
        details.add_row(text("Recorded", "dim"), text(finding["recorded"]))
    if not compact:
        details.add_row(text("Fix", "dim"), text(finding["fix"]))
    if details.row_count:
        out.print(indented(details, 4))


def _steps(witness: list[WitnessStep], most: int) -> Table:
    steps = Table.grid(padding=(0, 1))
    steps.add_column(justify="right", no_wrap=True)
    steps.add_column(overflow="fold")
    hidden = range(most // 2, len(witness) - most // 2) if len(witness) > most + 1 else range(0)
    for n, step in enumerate(witness):
        if n not in hidden:
            steps.add_row(text(f"{n + 1}."), text(_step(step)))
        elif n == hidden.start:
            steps.add_row("", text(f"... {counted(len(hidden), 'more step')}, which --json gives", "dim"))
    return steps


def _step(step: WitnessStep) -> str:
    if "wait" in step:
        return f"wait {step['wait']}"
    who = step["role"] if step["actor"] == step["role"] else f"{step['actor']} as {step['role']}"
    return f"{who}: {step['tool']}({', '.join(f'{name}={_value(each)}' for name, each in step['args'].items())})"


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{name}: {_value(each)}' for name, each in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    shown = value.partition("\n")[0][:_MOST_CHARACTERS]
    shown += "..." if shown != value.rstrip("\n") else ""
    return f'"{shown}"' if " " in shown else shown


def summary(audit: Audit) -> str:
    ungated = sum(not route["gated"] for route in audit["routes"])
    errors = sum(finding["level"] == "error" for finding in audit["findings"])
    found = f"{counted(errors, 'error')} and {counted(len(audit['findings']) - errors, 'warning')}"
    return f"{counted(len(audit['routes']), 'route')}, {ungated or 'none'} ungated. {found}."
