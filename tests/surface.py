"""The public surface, as facts that every later release must still make true.

`python -m tests.surface` adds new ones to tests/fixtures/surface.txt, and never removes any.
"""

import functools
import inspect
import json
import os
import tempfile
from pathlib import Path

import typer
from typer.testing import CliRunner

import gatekit
from gatekit.cli.main import app
from gatekit.harness.runs.runner import Run
from gatekit.harness.trial import Episode
from gatekit.live.engine import Caller
from gatekit.report.exports.json_schemas import json_schema
from gatekit.serve.http import openapi
from gatekit.serve.http.app import make_app
from gatekit.serve.http.service import Service
from tests.support import ROOT, SCENARIOS, WORKFLOWS

RECORD = ROOT / "tests" / "fixtures" / "surface.txt"
# Mappings whose keys are a workflow's or a scenario's own names, and those whose values all have one shape.
USERS_KEYS = {"args", "after", "before", "facts", "fields", "result", "expected", "actual", "tags", "unmapped", "flaws"}
ALIKE = {"dimensions", "estimates", "splits"}


@functools.cache
def _leaves():
    def below(command, path):
        if path and (command.params or not hasattr(command, "commands")):
            yield " ".join(path), command
        for name, inner in getattr(command, "commands", {}).items():
            yield from below(inner, [*path, name])

    return dict(below(typer.main.get_command(app), []))


def commands():
    """Each command's flags."""
    return {
        name: [
            flag for param in command.params for flag in (*param.opts, *param.secondary_opts) if flag.startswith("-")
        ]
        for name, command in _leaves().items()
    }


def help_of(name):
    return _leaves()[name].help


def _command_line():
    for name, command in _leaves().items():
        yield f"command {name}"
        arguments = [param for param in command.params if param.param_type_name == "argument"]
        yield from (f"command {name} argument {n}" for n, _ in enumerate(arguments, 1))
        yield from (f"command {name} {flag}" for flag in commands()[name])
        for param in command.params:
            called = f"argument {arguments.index(param) + 1}" if param in arguments else param.opts[0]
            choices = getattr(param.type_descriptor.annotation, "__members__", {}).values()
            yield from (f"command {name} {called} takes {choice.value}" for choice in choices)
            if not param.required:
                yield f"command {name} {called} is optional"


def _signature(name, function):
    yield f"python {name}"
    for n, param in enumerate(inspect.signature(function).parameters.values()):
        if param.kind in (param.VAR_POSITIONAL, param.VAR_KEYWORD):
            yield f"python {name} takes {param.kind.description} arguments"
        elif param.name != "self":
            called = f"argument {n}" if param.kind is param.POSITIONAL_ONLY else param.name
            yield f"python {name} takes {called}" + f" at {n}" * (param.kind is param.POSITIONAL_OR_KEYWORD)
            if param.default is not param.empty:
                yield f"python {name} {called} defaults to {param.default!r}"


def _python():
    from gatekit.gym import ScenarioEnv
    from gatekit.tau2 import register
    from gatekit.trl import ScenarioTasks

    for name in gatekit.__all__:
        thing = getattr(gatekit, name)
        if inspect.isclass(thing) and issubclass(thing, Exception):
            yield f"python {name} is a kind of {thing.__base__.__name__}"
        elif thing is Episode:  # For annotations: only gatekit makes one.
            yield f"python {name}"
        else:
            yield from _signature(name, thing)
    yield from _signature("gym.ScenarioEnv", ScenarioEnv)
    yield from _signature("tau2.register", register)
    yield from _signature("trl.ScenarioTasks", ScenarioTasks)
    yield from (f"python Run.{name}" for name in Run.__annotations__)
    for owner in (gatekit.Engine, Caller, Episode):
        for name, member in vars(owner).items():
            if not name.startswith("_"):
                full = f"{owner.__name__}.{name}"
                yield from _signature(full, member) if callable(member) else [f"python {full}"]


def _keys(path, value):
    if isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            here = f"{path}.{'*' if path.rpartition('.')[2] in ALIKE else key}"
            yield here
            if key not in USERS_KEYS:
                yield from _keys(here, item)


def _json(folder):
    workflow, scenario = WORKFLOWS / "new-connection.yaml", SCENARIOS / "conn-0912-one-of-two.yaml"
    run, db, paper = folder / "run", ["--db", folder / "cases.db"], folder / "deed.txt"
    paper.write_text("Deed of easement\nGrantor: X")
    caseload = folder / "caseload.csv"
    caseload.write_text("id,status,site_name,landowner,easement,install\nC-2,approved,S,X,waived,completed")
    (scans := folder / "scans").mkdir()
    (scans / "note.txt").write_text("About C-1")
    os.utime(scans / "note.txt", (0, 0))
    who = ["--actor", "dana", "--role", "planning_officer", *db]
    runs = [
        ("validate", folder / "missing.yaml"),
        ("run", scenario, "--agent", "foil:books-anyway", "--out", run),
        ("grade", run),
        ("generate", workflow, "--count", "2", "--seed", "1", "--out", folder / "told", "--hand-over"),
        ("run", folder / "told", "--agent", "careful"),
        ("compare", run, run),
        ("lint", scenario),
        ("generate", workflow, "--count", "2", "--seed", "1", "--out", folder / "suite"),
        ("generate", workflow, "--count", "2", "--seed", "1", "--out", folder / "forms", "--files"),
        ("read", paper, paper),
        ("check", workflow, "easement", paper, "--case", "C-1", "--field", "landowner=X"),
        ("audit routes", scenario),
        ("audit log", ROOT / "examples/connection-log.yaml", ROOT / "examples/connection-log.csv"),
        ("call", workflow, "open_case", "case_id=C-1", "fields.site_name=S", "fields.landowner=X", *who),
        ("call", workflow, "book_crew", "case_id=C-1", "date=2999-01-01", *who),
        ("file", workflow, paper, "--case", "C-1", *who),
        ("call", workflow, "set_condition", "condition_id=C-1:easement", "status=satisfied", *who),
        *((name, *db) for name in ("cases", "journal", "verify", "tick")),
        ("import", workflow, caseload, *who),
        ("import", workflow, paper, *who),
        ("intake", scans, *who),
        ("worklist", *who),
        ("show", "C-1", *db),
        ("show", "C-2", *db),
        ("migrate", workflow, "--dry-run", *db),
    ]
    for name, *words in runs:
        printed = CliRunner().invoke(app, [*name.split(), *map(str, words), "--json"]).stdout
        yield from _keys(f"json {name} ", json.loads(printed))


def _formats():
    for name in ("workflow", "scenario", "settings", "persona"):
        schema = json_schema(name)
        for part, definition in {"top level": schema, **schema["$defs"]}.items():
            for key in definition.get("properties", ()):
                yield f"format {name} {part} has {key}"
                if key not in definition.get("required", ()):
                    yield f"format {name} {part} {key} is optional"


def _tools():
    for tool in gatekit.load_workflow(WORKFLOWS / "new-connection.yaml").tools.values():
        for name, declared in tool.params.items() if tool.built_in else ():
            yield f"tool {tool.name} takes {name}"
            if declared.optional:
                yield f"tool {tool.name} {name} is optional"


def _http(folder):
    workflow = gatekit.load_workflow(WORKFLOWS / "solar-connection.yaml")  # It has only the built-in tools.
    with Service(workflow, folder / "served.db", rate=1) as service:
        described = openapi.document(workflow, make_app(service).routes)
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            yield f"http {method} {path}"
            yield from (f"http {method} {path} takes {p.get('name')}" for p in operation.get("parameters", ()))
    for name, schema in described["components"]["schemas"].items():
        yield from (f"http {name} has {key}" for key in schema.get("properties", ()))


def facts():
    with tempfile.TemporaryDirectory() as folder:
        return {*_command_line(), *_python(), *_json(Path(folder)), *_formats(), *_tools(), *_http(Path(folder))}


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    RECORD.write_text("".join(f"{fact}\n" for fact in sorted(recorded() | facts())), encoding="utf-8")
