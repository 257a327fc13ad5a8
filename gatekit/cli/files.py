"""Commands about workflow and scenario files."""

from __future__ import annotations

import dataclasses
import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gatekit.cli.output import AsJson, complain, print_file, print_json
from gatekit.model.problems import LoadError, counted, listed

app = typer.Typer()


class Format(StrEnum):
    mermaid = "mermaid"
    dot = "dot"
    svg = "svg"


class Schema(StrEnum):
    workflow = "workflow"
    scenario = "scenario"
    trace = "trace"
    settings = "settings"
    persona = "persona"


@app.command()
def validate(
    paths: Annotated[list[Path], typer.Argument(help="Files, or folders to search for YAML.", readable=False)],
    as_json: AsJson = False,
) -> None:
    """Check workflows and scenarios, listing every error at once. Warn of a tool that can never succeed.

    The warnings are only those that are certain, and do not change the exit status. With --json it prints {valid,
    problems, warnings}, and each problem or warning is {file, line, cause, suggestion}.

    Example: gatekit validate workflows scenarios
    """
    from gatekit.audit.routes.impossible import impossible_tools
    from gatekit.harness.loading import load
    from gatekit.synthesis.samples import impossible_relations

    try:
        loaded = load(paths)
        if not (loaded.workflows or loaded.scenarios or loaded.settings or loaded.personas):
            advice = "Each is a .yaml file that starts with 'gatekit: 1'."
            raise LoadError.of(", ".join(map(str, paths)), "no workflow or scenario found", advice)
    except LoadError as error:
        if as_json:
            print_json({"valid": False, "problems": list(map(dataclasses.asdict, error.problems)), "warnings": []})
        raise
    workflows = loaded.every_workflow
    warnings = [problem for workflow in workflows for problem in impossible_tools(workflow, loaded.scenarios)]
    warnings += [problem for workflow in workflows for problem in impossible_relations(workflow)]
    if as_json:
        print_json({"valid": True, "problems": [], "warnings": list(map(dataclasses.asdict, warnings))})
        return
    for problem in warnings:
        complain(dataclasses.replace(problem, cause=f"warning: {problem.cause}"))
    kinds = [counted(len(loaded.workflows), "workflow"), counted(len(loaded.scenarios), "scenario")]
    kinds += [counted(len(loaded.personas), "persona")] * bool(loaded.personas)
    files = listed(kinds + [counted(len(loaded.settings), "settings file")] * bool(loaded.settings))
    print(f"Valid: {files}, with {counted(len(warnings), 'warning')}." if warnings else f"Valid: {files}.")


@app.command()
def schema(of: Annotated[Schema, typer.Argument(help="Which format.")]) -> None:
    """Print a format's JSON Schema, for editors and other tools.

    Example: gatekit schema workflow > workflow.schema.json
    """
    from gatekit.report.exports.json_schemas import json_schema

    print(json.dumps(json_schema(of), indent=2))


@app.command()
def graph(
    path: Annotated[Path, typer.Argument(help="A workflow, a scenario, or a folder of them.", readable=False)],
    format: Annotated[Format, typer.Option("--format", help="What to write.")] = Format.mermaid,
    lifecycles: Annotated[bool, typer.Option("--lifecycles", help="Draw the three state machines.")] = False,
) -> None:
    """Draw what each action waits for, with ungated routes in red.

    Example: gatekit graph workflows/new-connection.yaml --format svg > graph.svg
    """
    from gatekit.audit.routes.audit import routes_of
    from gatekit.harness.loading import load
    from gatekit.report.diagrams import markup, model, svg
    from gatekit.report.terminal.routes import draw_routes

    loaded = load([path])
    workflows = loaded.every_workflow
    if not workflows:
        raise LoadError.of(path, "no workflow found", "Give a workflow's file.")
    if lifecycles:
        diagrams = [model.lifecycle_diagram(w, lifecycle) for w in workflows for lifecycle in w.lifecycles.values()]
    else:
        diagrams = list(map(model.dependency_diagram, workflows))
        for workflow, diagram in zip(workflows, diagrams, strict=True):
            scenarios = [scenario for scenario in loaded.scenarios if scenario.workflow.spec is workflow.spec]
            draw_routes(diagram, [*routes_of(workflow), *(route for each in scenarios for route in routes_of(each))])
    print_file({"mermaid": markup.mermaid, "dot": markup.dot, "svg": svg.svg}[format](diagrams))
