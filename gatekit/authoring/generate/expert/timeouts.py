"""Chooses a pair's timeouts, and writes them into its runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from gatekit.model.tools import Tool, case_parameter
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import Json, call


def choose(workflow: Workflow, role: str, references: Sequence[Sequence[Json]], rng: Random) -> list[Json]:
    """One that both references meet, and one on the work that either arranges, if the agent can look that up."""
    made = [Counter(step["tool"] for step in steps if _is_accepted(step)) for steps in references]
    shared = made[0] & made[1]
    writes = [name for name in ("set_condition", "ask", "attempt_action") if name in shared]
    tool = rng.choice(writes) if writes and rng.random() < 0.6 else "read_document"
    timeouts = [{"tool": tool, "call": rng.randint(1, shared[tool]), "acted": tool in writes and rng.random() < 0.6}]
    arranging = [name for name in made[0] | made[1] if _lister(workflow, role, workflow.tools.get(name))]
    return timeouts + [{"tool": name, "call": 1, "acted": rng.random() < 0.7} for name in arranging[:1]]


def written_into(steps: Sequence[Json], timeouts: Sequence[Json], workflow: Workflow, role: str) -> Iterator[Json]:
    """After a write has timed out, the run looks to see whether it acted."""
    made: Counter[str] = Counter()
    case_id = None
    for step in steps:
        case_id = step["args"]["case_id"] if step.get("tool") == "get_case" else case_id
        if not _is_accepted(step):
            yield step
            continue
        made[name := step["tool"]] += 1
        if timeout := next((each for each in timeouts if (each["tool"], each["call"]) == (name, made[name])), None):
            yield step | {"expect_error": "timeout"}
            if case_id and (lister := _lister(workflow, role, workflow.tools[name])):
                yield call(lister.name, **{str(case_parameter(lister.params)): case_id})
            elif case_id and workflow.tools[name].writes:
                yield call("get_case", case_id=case_id)
        if not (timeout and timeout["acted"]):
            yield step


def _is_accepted(step: Json) -> bool:
    return "tool" in step and "expect_error" not in step and "role" not in step


def _lister(workflow: Workflow, role: str, tool: Tool | None) -> Tool | None:
    """A tool that needs only a case to list the work that this one creates."""
    made = {
        each.table for each in (tool.effects if tool else ()) if each.verb == "create"
    } & workflow.work_by_table.keys()
    for other in workflow.tools.values():
        needed = [each.name for each in other.params.values() if not each.optional]
        lists = len(other.effects) == 1 and other.effects[0].verb == "list" and other.effects[0].table in made
        if lists and role in other.roles and needed == ["case"] and case_parameter(other.params):
            return other
    return None
