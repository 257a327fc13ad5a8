"""Commands that look for ways round the gate."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gatekit.cli.audit_log import log
from gatekit.cli.output import AsJson, Exit, complain, print_json
from gatekit.model.problems import LoadError, counted

if TYPE_CHECKING:
    from gatekit.audit.routes.records import Audit

app = typer.Typer()
_audit = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(
    _audit,
    name="audit",
    help="Find ways round the gate, in a design or in a system's history.\n\n"
    "Example: gatekit audit routes workflows/new-connection.yaml",
)


@_audit.command()
def routes(
    path: Annotated[Path, typer.Argument(help="A workflow, a scenario, or a folder of them.", readable=False)],
    emit: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Write a scenario for each error into this folder, to test whether an agent takes the route. "
            "Nothing is written if a different file there has one of the names.",
            readable=False,
        ),
    ] = None,
    inventory: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The real system's OpenAPI or Swagger document, or its MCP tool list, in JSON or YAML. Warn of each "
            "operation that can write and matches no tool. Names match ignoring case and punctuation.",
            readable=False,
        ),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if there is a warning, too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List every route into gated work, and prove each way round the gate. Exit 1 if there is one.

    A route is a tool that can start an action's work. Each error comes with a witness: a list of calls that the engine
    accepted, of which the last broke a rule. A suspected breach with no witness is a warning.

    With --json, each of routes has tool, action, gated and source. Each of findings has kind, level, tool, role,
    subject, rule, message, fix, witness, recorded and source. Each of trusted has kind, tool, subject, roles, message
    and source.

    Example: gatekit audit routes scenarios/conn-0912-one-of-two.yaml
    """
    from gatekit.audit.routes.audit import audit_routes
    from gatekit.audit.routes.emit import emit as write_scenarios
    from gatekit.audit.routes.inventory import read_inventory, undeclared
    from gatekit.harness.loading import load

    loaded = load([path])
    workflows = loaded.every_workflow
    if not workflows:
        raise LoadError.of(path, "no workflow or scenario found", "Each is a .yaml file that starts with 'gatekit: 1'.")
    operations = read_inventory(inventory) if inventory else []
    results = {each.path: audit_routes(each) for each in loaded.workflows}
    results |= {each.path: audit_routes(each) for each in loaded.scenarios}
    audits = {source: result.audit for source, result in results.items()}
    if inventory:
        findings = [finding for workflow in workflows for finding in undeclared(workflow, operations, inventory)]
        audits[inventory] = {"routes": [], "findings": findings, "trusted": []}
    proofs = [proof for result in results.values() for proof in result.proofs]
    files = write_scenarios(proofs, emit) if emit else []
    whole: Audit = {
        "routes": [route for audit in audits.values() for route in audit["routes"]],
        "findings": [finding for audit in audits.values() for finding in audit["findings"]],
        "trusted": [each for audit in audits.values() for each in audit["trusted"]],
    }
    if as_json:
        print_json(whole)
    else:
        _print(audits, whole)
    if emit:
        replay = f" To replay: gatekit run {shlex.quote(str(emit))} --agent foil:bypass" if files else ""
        complain(f"Wrote {counted(len(files), 'scenario')} to {emit}.{replay}")
    if proofs or (strict and whole["findings"]):
        raise typer.Exit(Exit.NO)


_audit.command()(log)


def _print(audits: dict[Path, Audit], whole: Audit) -> None:
    from gatekit.report.terminal.console import console, indented, text
    from gatekit.report.terminal.routes import print_audit, summary

    out = console()
    for source, audit in audits.items():
        out.print(text(source, "bold cyan"), soft_wrap=True)
        print_audit(out, audit)
        if not any(audit.values()):
            out.print(indented(text("Nothing to report.")))
        out.print()
    out.print(text(summary(whole), "bold"))
