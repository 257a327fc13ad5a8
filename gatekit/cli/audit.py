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
        typer.Option(metavar="DIR", help="Write each error's witness there, as a scenario.", readable=False),
    ] = None,
    inventory: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The real system's OpenAPI document or MCP tool list.", readable=False),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if there is a warning, too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List every route into gated work, and prove each way round the gate. Exit 1 if there is one.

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
