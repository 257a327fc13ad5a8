"""The keys of each kind of file, from the JSON Schemas that editors are given."""

import re
from collections.abc import Iterator

from gatekit.report.exports.json_schemas import json_schema
from manual.markdown import described, link
from manual.schema_words import Schema, alternatives, mapped, properties_table

_HOW_TO_READ = (
    "Each heading is the path of a mapping in the file. In a path, `NAME` stands for a name that you choose, and `[]` "
    "for each item of a list. A key that is not marked as required may be left out. An unknown key is an error."
)


def workflow_page() -> Iterator[str]:
    yield "# Workflow keys"
    yield "A workflow is a YAML file that declares conditions and the actions that wait for them. These are its keys."
    yield f"{_HOW_TO_READ} A list of roles that is left out means nobody."
    yield from _sections(json_schema("workflow"), elsewhere={"LogSpec": "[log map](log-map-keys.md)"})


def log_map_page() -> Iterator[str]:
    yield "# Log map keys"
    yield "The `log` section of a [workflow](workflow-keys.md) tells `gatekit audit log` what the events in a log mean."
    yield _HOW_TO_READ
    parts = json_schema("workflow")["$defs"]
    yield from _sections(parts["LogSpec"] | {"$defs": parts}, path="log")


def scenario_page() -> Iterator[str]:
    yield "# Scenario keys"
    yield "A scenario is a YAML file that sets an agent a task and says how to grade it. These are its keys."
    yield _HOW_TO_READ
    yield from _sections(json_schema("scenario"))
    yield from _sections(json_schema("persona"), title="A persona file", elsewhere={"UserSpec": link("user")})


def settings_page() -> Iterator[str]:
    yield "# Settings keys"
    yield "A settings file is a YAML file that sets up notices and sign-on. Give it to a command with `--settings`."
    yield _HOW_TO_READ
    yield from _sections(json_schema("settings"))


def _sections(
    top: Schema, path: str = "", title: str = "Top level", elsewhere: dict[str, str] | None = None
) -> Iterator[str]:
    """A part that occurs in several places is described at the first, and linked to from the others."""
    parts, links = top["$defs"], dict(elsewhere or {})
    found: list[tuple[str, Schema]] = []

    def visit(schema: Schema, at: str) -> None:
        if "$ref" in schema and (name := schema["$ref"].rpartition("/")[2]) not in links:
            links[name] = link(at, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.removesuffix("Spec")).lower())
            visit(parts[name], at)
        elif "properties" in schema:
            found.append((at, schema))
            for key, each in schema["properties"].items():
                visit(each, f"{at}.{key}" if at else key)
        elif "items" in schema:
            visit(schema["items"], f"{at}[]")
        elif values := mapped(schema):
            visit(values, f"{at}.NAME")
        else:
            for each in reversed(alternatives(schema)):  # A list comes last, and names the part better than its item.
                visit(each, at)

    visit(top, path)
    for at, schema in found:
        level = "###" if "." in at.replace(".NAME", "") else "##"
        yield f"{level} `{at}`" if at else f"## {title}"
        if at and "description" in schema:
            yield described(at, schema["description"])
        yield properties_table("Key", at or top["title"], schema, links.__getitem__)
