"""The built-in tools, as a workflow that uses every feature is given them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gatekit.loading.paths import load_workflow
from gatekit.model.builtin_tools import BUILT_IN_TOOLS, knowledge_tools, usual_tools
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.problems import listed
from gatekit.model.tools import Tool
from manual.markdown import Undescribed, described, link, table
from manual.schema_words import Schema, properties_table

WORKFLOW = Path(__file__).with_name("workflow.yaml")

# Tools that only some workflows or scenarios have.
_ONLY = {
    "set_clock": "Only a workflow with `clocks` has it.",
    "drop_unit": "Only a workflow that uses `per` has it.",
    **dict.fromkeys(knowledge_tools(()), "Only a scenario with `knowledge` has it."),
    HAND_OVER.name: "Only a scenario with `hand_over: true` has it.",
}
# Where a call's subject narrows the roles further. An agent is not told these, so they are in no description.
_NARROWER = {
    "answer": "The caller must have the role that was asked.",
    "attest": "The case's deciders may attest only a kind of document that has an `attested_by`.",
    "move_document": "Only a role in `case.decided_by` may move a document that is already on a case, or an inbox "
    "document that another case rests on or that supersedes one of another case's.",
    "set_clock": "The role must decide the case or condition whose clock it is.",
    "set_condition": "Waiving needs `waived_by`, and any other decision needs `decided_by`. The case's deciders "
    "decide and waive only the conditions that `add_condition` made without `like`.",
}


def page() -> Iterator[str]:
    workflow = load_workflow(WORKFLOW)
    extra = {**knowledge_tools(workflow.roles), HAND_OVER.name: replace(HAND_OVER, roles=frozenset(workflow.roles))}
    tools = {**workflow.tools, **extra}
    offered = {*usual_tools(workflow), *extra}
    offered_without_attesters = {*usual_tools(replace(workflow, documents={})), *extra}
    yield "# Built-in tools"
    yield (
        "A tool is an operation that a person, a program or an agent calls to read or change a case. gatekit gives "
        "a workflow the tools on this page, beside those that it declares under `tools`. The roles are named by the "
        "[workflow keys](workflow-keys.md) that list them. A transition under `lifecycles` can add further roles."
    )
    yield table(
        ("Tool", "What it does"),
        ((link(f"`{name}`"), _about(tool).partition(". ")[0].rstrip(".") + ".") for name, tool in tools.items()),
    )
    for name, tool in tools.items():
        if name in extra and name not in _ONLY:
            raise Undescribed(f"When {name} is offered")
        roles = [f"`{role}`" for role in workflow.roles if role in tool.roles]
        who = "Any role." if len(roles) == len(workflow.roles) else f"A role in {listed(roles, 'or')}."
        when = [_ONLY.get(name, "Every workflow has it.")]
        if name not in offered:
            when.append("A scenario offers it only if its `tools` lists it.")
        elif name not in offered_without_attesters:
            when.append("A scenario offers it by default only if some kind of document has an `attested_by`.")
        if name not in (*BUILT_IN_TOOLS, *extra):
            when.append("A workflow's own tool of this name takes its place.")
        yield f"## `{name}`"
        yield _about(tool)
        yield (
            f"- **Who may call it:** {who} {_NARROWER.get(name, '')}".rstrip()
            + f"\n- **When it is offered:** {' '.join(when)}"
        )
        yield properties_table("Parameter", name, _for_any_workflow(tool.offer()["input_schema"]))


def _about(tool: Tool) -> str:
    return described(f"The tool {tool.name}", tool.description)


def _for_any_workflow(schema: Schema) -> Schema:
    """Without the choices and fields that come from this one workflow."""
    own = {"enum", "anyOf", "properties"}
    return schema | {
        "properties": {
            name: {key: value for key, value in each.items() if key not in own or "type" not in each}
            for name, each in schema["properties"].items()
        }
    }
