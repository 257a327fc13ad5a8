"""What the file schemas share, and validation that keeps going after a fault.

Pydantic gives no model when anything is wrong, and names and expressions can only be checked on a
model. So each broken part is reported, cut out, and the rest is validated again.
"""

from __future__ import annotations

import functools
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from gatekit.loading.source import Source
from gatekit.loading.yaml_reader import Map, Seq
from gatekit.model.limits import NAME_CHARACTERS
from gatekit.model.problems import LoadError, nearest, quote, suggest

FORMAT_VERSION = 1

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=NAME_CHARACTERS)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def one_or_more(item: Any) -> BeforeValidator:
    """Lets a list of one be written as its only item."""
    return BeforeValidator(
        lambda value: value if isinstance(value, list) else [value], json_schema_input_type=item | list[item]
    )


def shorthand(key: str, written_as: Any) -> BeforeValidator:
    """Lets a mapping be written as the value of its main key."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value, json_schema_input_type=written_as
    )


Texts = Annotated[list[Words], one_or_more(str)]


class Part(BaseModel):
    """A mapping in a file. Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    # A key with no value counts as left out, except where leaving it out would open something.
    never_empty: ClassVar[frozenset[str]] = frozenset()

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any, info: ValidationInfo) -> Any:
        if data is None:
            return {}
        if not isinstance(data, Map):
            return data
        keys = _keys(cls)
        for key, value in list(data.items()):
            if key not in keys:
                _mend_key(_source(info), data, key, keys)
            elif value is None:
                if key in cls.never_empty:
                    advice = "Indent its value under it, or remove the key."
                    _source(info).report(data.lines[key], f"{key!r} has no value", advice)
                del data[key]
        return data


P = TypeVar("P", bound=BaseModel)


def _source(info: ValidationInfo) -> Source:
    assert isinstance(info.context, Source)
    return info.context


@functools.cache
def _keys(part: type[Part]) -> tuple[str, ...]:
    return tuple(field.alias or name for name, field in part.model_fields.items())


def _mend_key(source: Source, data: Map, key: str, keys: tuple[str, ...]) -> None:
    """Report an unknown key, and read on as if it were the one that was probably meant."""
    value, suggestion = data.pop(key), suggest(key, keys)
    meant = nearest(key, keys)
    if value is None and ":" in key:
        suggestion = "Put a space after the colon."
    elif value is None and meant is None:
        suggestion = "Inside { }, a comma ends a value: put text that holds one in quotes."
    if meant and meant not in data and value is not None:
        data[meant], data.lines[meant] = value, data.lines[key]
        source.guessed.add((id(data), meant))
    else:
        source.dropped.update(_names_in(value))
    source.report(data.lines[key], f"unknown key {quote(key)}", suggestion)


def check_version(source: Source, what: str) -> None:
    """A newer format may mean anything by its keys, so nothing else is said about it."""
    if not isinstance(source.data, Map):
        found = "the file is empty" if source.data is None else f"the file is {_shape(source.data)}"
        advice = f"A {what} is a mapping that starts with 'gatekit: {FORMAT_VERSION}'."
        raise LoadError.of(source.path, found, advice, line=1)
    version, place = source.data.get("gatekit"), source.top / "gatekit"
    if version is None or version in (f"{FORMAT_VERSION}", f"{FORMAT_VERSION}.0"):
        return
    if isinstance(version, str) and version.replace(".", "", 1).isdecimal() and float(version) > FORMAT_VERSION:
        cause = f"format version {version[:20]} is newer than this gatekit, which reads version {FORMAT_VERSION}"
        raise LoadError.of(source.path, cause, "Upgrade gatekit.", place.line)
    place.report(f"{quote(version)} is not a format version", f"Write 'gatekit: {FORMAT_VERSION}'.")
    source.data["gatekit"] = str(FORMAT_VERSION)


def validate(source: Source, schema: type[P], stand_ins: dict[str, str] | None = None) -> P:
    """The sound part of the file. `stand_ins` replace required top-level keys that are broken."""
    first = True
    while True:
        try:
            return schema.model_validate(source.data, context=source)
        except ValidationError as error:
            details = error.errors(include_url=False)
        if first:
            for detail in details:
                # A value that does not fit a key that was only guessed shows that the guess was wrong.
                if not any((id(at), key) in source.guessed for at, key in source.walk(detail["loc"])[-1:]):
                    source.report(source.line_of(detail["loc"]), *_explain(detail))
        first = False
        if not _cut_out(source, details, stand_ins or {}):
            source.raise_problems()


def _cut_out(source: Source, details: list[ErrorDetails], stand_ins: dict[str, str]) -> bool:
    trails = [source.walk(detail["loc"]) for detail in details]
    broken = {(id(trail[-1][0]), trail[-1][1]): trail[-1] for trail in trails if trail}
    # From the back of each list, so that the other positions hold.
    for container, key in sorted(broken.values(), key=lambda cut: -cut[1] if isinstance(cut[1], int) else 0):
        source.dropped.update(_names_in(container.pop(key)), _names_in(key))
        del container.lines[key]
    absent = [key for key in stand_ins if key not in source.data]
    for key in absent:
        source.data[key], source.data.lines[key] = stand_ins[key], 1
    return bool(broken or absent)


def _names_in(value: Any) -> list[str]:
    if isinstance(value, str):
        return [value]
    if isinstance(value, Map):
        return [name for key, item in value.items() for name in (key, *_names_in(item))]
    return [name for item in value for name in _names_in(item)] if isinstance(value, Seq) else []


def _shape(value: Any) -> str:
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return "a list"
    return "empty" if value is None else quote(value)


_MAPPING = ("a mapping", "Write 'key: value' pairs, indented under it.")
_WANTED = {
    "string_type": ("text", "If the text holds ': ' or starts with { or [, put it in quotes."),
    "string_too_short": ("some text", "Fill it in."),
    "string_too_long": (f"a name of at most {NAME_CHARACTERS} characters", "Shorten it."),
    "string_pattern_mismatch": ("a name", "Use letters, digits, _ and -, with no spaces."),
    "list_type": ("a list", "Write [a, b], or one '- item' on each line."),
    "too_short": ("a list with something in it", "Add an item, or remove the key."),
    "dict_type": _MAPPING,
    "model_type": _MAPPING,
    "int_type": ("a whole number", "Write digits, such as 3."),
    "int_parsing": ("a whole number", "Write digits, such as 3."),
    "bool_type": ("true or false", "Write one of the two."),
    "bool_parsing": ("true or false", "Write one of the two."),
}


def _explain(detail: ErrorDetails) -> tuple[str, str]:
    keys = [step for step in detail["loc"] if isinstance(step, str) and step != "[key]"]
    subject = quote(keys[-1]) if keys else "this"
    if detail["loc"] and isinstance(detail["loc"][-1], int):
        subject = f"an entry of {subject}"
    kind, given, context = detail["type"], detail["input"], detail.get("ctx", {})
    if kind == "missing":
        example = f" as 'gatekit: {FORMAT_VERSION}'" if keys == ["gatekit"] else ""
        return f"{subject} is missing", f"Add it{f' under {quote(keys[-2])}' if keys[1:] else example}."
    if kind == "literal_error":
        choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        if detail["loc"][-1] == "[key]":
            return f"unknown key {_shape(given)}", suggest(str(given), choices)
        return f"{subject} cannot be {_shape(given)}", suggest(str(given), choices)
    if kind == "greater_than_equal":
        return f"{subject} cannot be {given}", f"The least is {context['ge']}."
    if kind == "less_than_equal":
        return f"{subject} cannot be {given}", f"The most is {context['le']}."
    if kind in _WANTED:
        wanted, suggestion = _WANTED[kind]
        return f"{subject} should be {wanted}, but is {_shape(given)}", suggestion
    return f"{subject} cannot be {_shape(given)}", f"{detail['msg']}."
