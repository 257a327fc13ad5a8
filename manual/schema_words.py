"""What a JSON Schema allows, in words."""

from collections.abc import Callable
from typing import Any

from gatekit.model.problems import listed
from manual.markdown import described, literal, table

Schema = dict[str, Any]

_TYPES = {"string": "text", "integer": "whole number", "number": "number", "boolean": "true or false"}
_FORMATS = {"date": "date", "date-time": "date and time", "binary": "file"}


def type_words(schema: Schema, part: Callable[[str], str] = str) -> str:
    """`part` is given the name that a `$ref` ends in, and says what to call it."""
    if "$ref" in schema:
        return part(schema["$ref"].rpartition("/")[2])
    if "const" in schema:
        return literal(schema["const"])
    if schema.get("enum"):
        return listed((literal(each) for each in schema["enum"] if each is not None), "or")
    if choices := alternatives(schema):
        if any("$ref" in each for each in choices):  # A shorthand's choices are listed with the part's own key.
            choices = [{key: value for key, value in each.items() if key != "enum"} for each in choices]
        *single, last = words = [*dict.fromkeys(type_words(each, part) for each in choices)]
        if single and last.startswith("list of ") and last.removeprefix("list of ") == " or ".join(single):
            return f"{' or '.join(single)}, or a list"
        return " or ".join(words)
    match schema.get("type"):
        case "array" if "prefixItems" in schema:
            return f"\\[{', '.join(type_words(each, part) for each in schema['prefixItems'])}\\]"
        case "array":
            return f"list of {type_words(schema.get('items', {}), part)}"
        case "object":
            if not (values := mapped(schema)):
                return "mapping"
            keys = schema.get("propertyNames", {})
            return f"mapping of {type_words(keys) if 'enum' in keys else 'name'} to {type_words(values, part)}"
        case str(name):
            kind = _FORMATS.get(schema.get("format", ""), _TYPES[name])
            return ", ".join(filter(None, [kind, bounds(schema.get("minimum"), schema.get("maximum"))]))
    return "any value"


def alternatives(schema: Schema) -> list[Schema]:
    """Null is left out, since it is the same as giving nothing."""
    kinds = schema.get("type")
    choices = [schema | {"type": kind} for kind in kinds] if isinstance(kinds, list) else schema.get("anyOf", [])
    flat = [inner for each in choices for inner in alternatives(each) or [each]]
    return [each for each in flat if each.get("type") != "null"]


def mapped(schema: Schema) -> Schema:
    """The schema of a mapping's values, if its keys are the author's own."""
    values = next(iter(schema.get("patternProperties", {}).values()), schema.get("additionalProperties"))
    return values if isinstance(values, dict) else {}


def bounds(least: float | None, most: float | None) -> str:
    low, high = (None if each is None else f"{each:,f}".rstrip("0").rstrip(".") for each in (least, most))
    if low and high:
        return f"{low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else ""


def default_words(default: object, *, required: bool) -> str:
    if required:
        return "required"
    return "" if default in (None, "", [], {}) else literal(default)


def properties_table(heading: str, owner: str, schema: Schema, part: Callable[[str], str] = str) -> str:
    rows = (
        (
            f"`{name}`",
            type_words(each, part),
            default_words(each.get("default"), required=name in schema.get("required", ())),
            described(f"The {heading.lower()} {name} of {owner}", each.get("description")),
        )
        for name, each in schema.get("properties", {}).items()
    )
    return table((heading, "Type", "Default", "Meaning"), rows)
