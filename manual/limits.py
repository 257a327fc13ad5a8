"""The limits. A limit is a constant whose docstring reads "Limit on WHAT. What happens past it."

Every constant in a `limits.py` must be one.
"""

import ast
import importlib
import re
from collections.abc import Iterator

import typer

from gatekit.cli.main import app
from manual.commands import leaves
from manual.markdown import Undescribed, described, table
from manual.schema_words import bounds
from manual.source import ROOT, assignments, parse

_MARK = "Limit on "
# A limit goes in the first section that lists a package or module that holds it.
_SECTIONS = {
    "Workflows, scenarios and calls": ("model", "core"),
    "Documents": ("evidence",),
    "Notices": ("live.notices",),
    "Live cases": ("live",),
    "The server": ("serve", "cli.serve"),
    "Agents and runs": ("harness", "report"),
    "The route audit": ("audit.routes",),
    "The log audit and imports": ("audit.logs", "loading.sheets"),
}


def page() -> Iterator[str]:
    yield "# Limits"
    yield (
        "This page lists the limits on size, depth, time and rate. When input is *refused*, the message names the "
        "limit and nothing is changed: a command exits 2, and Python raises `LoadError`. An `invalid_call` is the "
        "ordinary refusal of one call, and is recorded in the journal like any other."
    )
    yield (
        "Nothing limits the number of cases, rows, documents or events in a database, the size of an uncompressed "
        "log, or the time that an agent written as a Python function takes. A table in the terminal stops after "
        "some rows and says so, but `--json` has them all."
    )
    rows: dict[str, list[tuple[str, str, str]]] = {title: [] for title in _SECTIONS}
    for module in _modules():
        rows[_section(module)] += _limits(module)
    for title, limits in rows.items():
        yield f"## {title}"
        yield table(("What is limited", "Limit", "Past the limit"), limits)
    yield "## Flags"
    yield "A value outside its range is refused."
    flags = (
        (f"`gatekit {name} {param.opts[0]}`", bounds(param.min, param.max))
        for name, command in leaves(typer.main.get_command(app))
        for param in command.params
        if param.max is not None and param.param_type_name == "option"
    )
    yield table(("Flag", "Range"), flags)


def _modules() -> list[str]:
    paths = [
        path
        for path in ROOT.glob("gatekit/**/*.py")
        if path.stem == "limits" or f'"""{_MARK}'.encode() in path.read_bytes()
    ]
    names = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths]
    return sorted(names, key=lambda name: (not name.endswith(".limits"), name))


def _section(module: str) -> str:
    for title, homes in _SECTIONS.items():
        if any(f"{module}.".startswith(f"gatekit.{home}.") for home in homes):
            return title
    raise LookupError(f"{module} has a limit, but no section in manual/limits.py")


def _limits(module: str) -> Iterator[tuple[str, str, str]]:
    for name, statement, text in assignments(parse(module).body):
        if module.endswith(".limits") or (text or "").startswith(_MARK):
            if not (parts := re.fullmatch(rf"{_MARK}(.+?)\. (.+)", described(f"{module}.{name}", text), re.DOTALL)):
                raise Undescribed(f"What happens past {module}.{name}")
            # Importing is the last resort, since some of these modules load large packages.
            given = statement.value
            value = given.value if isinstance(given, ast.Constant) else getattr(importlib.import_module(module), name)
            shown = f"{value[0]} to {value[-1]}" if isinstance(value, range) else format(value, ",")
            yield parts[1][0].upper() + parts[1][1:], shown, parts[2]
