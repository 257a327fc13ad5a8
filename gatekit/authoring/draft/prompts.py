"""The request to a model. Its keys come from the JSON Schema, and its examples are answers that pass."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from importlib.resources import files
from string import Template
from typing import Any

from gatekit.authoring.draft.citations import FEWEST_WORDS, MOST_WORDS
from gatekit.authoring.draft.material import Material
from gatekit.authoring.draft.scenarios import MOST_SCENARIOS
from gatekit.authoring.draft.workflows import MAY_CITE
from gatekit.harness.brief import live_brief
from gatekit.model.builtin_tools import usual_tools
from gatekit.model.lifecycles import Lifecycle
from gatekit.model.problems import listed
from gatekit.model.workflow import BUILT_IN_REASONS, Workflow

Schema = Mapping[str, Any]

# What a procedure or transcript cannot supply, or an answer may not use.
_NOT_IN_WORKFLOWS = ("log", "letters", "unenforced", "renamed_from", "usually", "imported_by")
_NOT_IN_SCENARIOS = ("gatekit", "workflow", "file", "persona_file", "knowledge", "truth", "brief", "rubric", "stood")
_TYPES = {"string": "text", "boolean": "true|false", "object": "mapping"}


def packaged(name: str) -> str:
    return files(__package__).joinpath("texts", name).read_text("utf-8").strip()


def workflow_request(material: Material, schema: Schema) -> str:
    lifecycles = map(Lifecycle.define, ("case", "condition", "action"))
    return _request(
        "workflow-request.txt",
        material,
        keys="\n".join(_outline("Workflow", schema, _NOT_IN_WORKFLOWS)),
        may_cite=listed(MAY_CITE[1:]),
        statuses="\n".join(f"- Each {each.name} is {listed(each.statuses, 'or')}." for each in lifecycles),
        reasons="\n".join(f"  - {code}: {meaning}" for code, meaning in BUILT_IN_REASONS.items()),
        example_source=packaged("example-procedure.txt"),
        example_answer=packaged("example-workflow.txt"),
    )


def scenarios_request(material: Material, schema: Schema, workflow: Workflow) -> str:
    return _request(
        "scenarios-request.txt",
        material,
        keys="\n".join(_outline("Scenario", schema, _NOT_IN_SCENARIOS)),
        most_scenarios=MOST_SCENARIOS,
        workflow=_fenced(workflow.text.strip()),
        brief=_fenced(live_brief(workflow, "the scenario's role")),
        tools="\n".join(_tools(workflow)),
        example_source=packaged("example-transcript.txt"),
        example_answer=packaged("example-scenarios.txt"),
    )


def _request(name: str, material: Material, **values: object) -> str:
    quoting = Template(packaged("quoting.txt")).substitute(fewest=FEWEST_WORDS, most=MOST_WORDS)
    source = "\n\n".join(f"{text.name}:\n{_fenced(str(text))}" for text in material.texts)
    return Template(packaged(name)).substitute(values, quoting=quoting, source=source) + "\n"


def _fenced(text: str) -> str:
    """In a fence that nothing in the text can close."""
    fence = "`" * (max(map(len, re.findall("``+", text)), default=2) + 1)
    return f"{fence}text\n{text}\n{fence}"


def _tools(workflow: Workflow) -> Iterator[str]:
    for tool in (workflow.tools[name] for name in usual_tools(workflow)):
        params = ", ".join(f"{name}{'?' * each.optional}" for name, each in tool.params.items())
        yield f"- {tool.name}({params}), for {listed(sorted(tool.roles)) or 'nobody'}. {tool.description}".rstrip()


def _outline(title: str, schema: Schema, left_out: Collection[str]) -> Iterator[str]:
    """Each kind of mapping that can be reached from the top, with a line for each key."""
    parts = [(title, schema)]

    def shape(of: Schema) -> str:
        if "$ref" in of:
            name = of["$ref"].rpartition("/")[2]
            if (part := (name.removesuffix("Spec"), schema["$defs"][name])) not in parts:
                parts.append(part)
            return str(part[0])
        if "anyOf" in of:
            shapes = [shape(each) for each in of["anyOf"] if each.get("type") != "null"]
            return " or ".join(each for each in shapes if f"[{each}]" not in shapes)
        if "enum" in of or "const" in of:
            return "|".join(map(str, of.get("enum") or [of["const"]]))
        if "prefixItems" in of:
            return f"[{', '.join(map(shape, of['prefixItems']))}]"
        if of.get("type") == "array":
            return f"[{shape(of.get('items', {}))}]"
        values = next(iter(of.get("patternProperties", {}).values()), of.get("additionalProperties"))
        if isinstance(values, Mapping):
            return f"{{{'|'.join(of.get('propertyNames', {}).get('enum', ['NAME']))}: {shape(values)}}}"
        return str(_TYPES.get(of.get("type", ""), of.get("type", "value")))

    for name, part in parts:
        yield f"{name}{_about(part)}"
        for key, value in part["properties"].items():
            if key not in left_out:
                default = value.get("default")
                usual = f" = {default}".replace("'", "") if default and not isinstance(default, dict) else ""
                yield f"  {key}{'*' * (key in part.get('required', ()))}: {shape(value)}{usual}{_about(value)}"


def _about(part: Schema) -> str:
    return f"  # {' '.join(part['description'].split())}" if "description" in part else ""
