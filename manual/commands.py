"""The commands, from the same declarations as `--help`."""

import inspect
from collections.abc import Iterator
from enum import Enum
from typing import Any

import typer

from gatekit.cli.main import app
from gatekit.cli.output import Exit
from gatekit.model.problems import listed
from manual.markdown import described, fenced, link, literal, table
from manual.schema_words import bounds, default_words
from manual.source import assignments, definition

_EXAMPLE = "Example: "
_VALUES = {int: "N", float: "NUMBER"}


def page() -> Iterator[str]:
    top = typer.main.get_command(app)
    commands = dict(leaves(top))
    yield "# Commands"
    yield "Run each command as `gatekit COMMAND`. Add `--help` to see its part of this page in the terminal."
    yield table(
        ("Command", "What it does"), ((link(f"`{name}`"), _summary(name, each)) for name, each in commands.items())
    )
    yield "These flags go straight after `gatekit`, with no command."
    yield _parameters("gatekit", top.params)
    yield "## Exit statuses"
    meanings = assignments(definition(Exit.__module__, Exit.__name__).body)
    statuses = [(str(Exit[name].value), described(f"The exit status {name}", text)) for name, _, text in meanings]
    yield table(("Status", "Meaning"), statuses)
    for name, command in commands.items():
        paragraphs = inspect.cleandoc(command.help).split("\n\n")
        examples = [each.removeprefix(_EXAMPLE) for each in paragraphs if each.startswith(_EXAMPLE)]
        yield f"## `{name}`"
        yield fenced(" ".join(["gatekit", name, *_usage(command.params)]))
        yield from (described(name, each) for each in paragraphs if not each.startswith(_EXAMPLE))
        yield _parameters(name, command.params)
        yield from ("For example:", fenced("\n".join(examples))) if examples else ()


def leaves(command: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each command that can be run, with its words."""
    if not hasattr(command, "commands"):
        yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from leaves(inner, f"{path} {name}".strip())


def _summary(name: str, command: Any) -> str:
    return described(f"The command {name}", command.help).partition("\n")[0].partition(" Exit ")[0]


def _usage(params: list[Any]) -> Iterator[str]:
    for param in _in_order(params):
        if param.required or _is_argument(param):
            yield _written(param) if param.required else f"[{_written(param)}]"
    if any(not (param.required or _is_argument(param)) for param in params):
        yield "[FLAGS]"


def _in_order(params: list[Any]) -> list[Any]:
    return sorted(params, key=lambda param: not _is_argument(param))


def _is_argument(param: Any) -> bool:
    return bool(param.param_type_name == "argument")


def _written(param: Any) -> str:
    value: str = param.metavar or param.name.strip("_").upper()
    if _is_argument(param):
        return value.strip("[].") + ("..." if param.nargs == -1 else "")
    flags: str = ", ".join([*param.opts, *param.secondary_opts])
    value = param.metavar or _VALUES.get(param.type_descriptor.annotation, value)
    return flags if param.is_flag else f"{flags} {value}"


def _parameters(command: str, params: list[Any]) -> str:
    return table(("Argument or flag", "Default", "Meaning"), (_row(command, param) for param in _in_order(params)))


def _row(command: str, param: Any) -> tuple[str, str, str]:
    meaning = described(f"{param.opts[0]} of {command}", param.help)
    if choices := getattr(param.type_descriptor.annotation, "__members__", {}).values():
        meaning += f" Give {listed((literal(each.value) for each in choices), 'or')}."
    if allowed := bounds(param.min, param.max):
        meaning += f" (Range: {allowed}.)"
    if param.envvar:
        meaning += f" The environment variable `{param.envvar}` also sets it."
    default = param.default.value if isinstance(param.default, Enum) else param.default
    default = default if default is None or isinstance(default, int | float) else str(default)
    return (
        f"`{_written(param)}`",
        default_words(None if default is False else default, required=param.required),
        meaning,
    )
