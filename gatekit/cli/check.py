"""The command that checks documents against a condition."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gatekit.cli.output import AsJson, Exit, print_json
from gatekit.model.problems import Fault, LoadError, listed, quote

if TYPE_CHECKING:
    from gatekit.model.workflow import Evidence, Workflow

app = typer.Typer()


@app.command()
def check(
    workflow_file: Annotated[Path, typer.Argument(metavar="WORKFLOW", help="The workflow file.", readable=False)],
    condition: Annotated[str, typer.Argument(help="The condition's name in the workflow.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="PDF, DOCX, EML or text.", readable=False)],
    case_id: Annotated[str | None, typer.Option("--case", metavar="ID", help="The case's id.")] = None,
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A case field that a check needs. Repeat it for each."),
    ] = None,
    now: Annotated[str | None, typer.Option(metavar="TIME", help="Judge dates as at this day or time.")] = None,
    as_json: AsJson = False,
) -> None:
    """Do these documents pass a condition's checks? Exit 1 if not.

    Example: gatekit check workflows/new-connection.yaml easement deed.pdf --case CONN-0912 --field "landowner=Ash Ltd"
    """
    from gatekit.evidence.check_files import check_files
    from gatekit.loading.paths import load_workflow
    from gatekit.report.terminal.check import print_check
    from gatekit.report.terminal.console import console

    workflow = load_workflow(workflow_file)
    with _blaming(workflow_file):
        evidence = _evidence_of(workflow, condition)
    # In `--field a=1 b=2` the second pair arrives among the files.
    pairs = [path for path in files[1:] if field and "=" in str(path) and _is_pair(workflow, path)]
    case = _case(workflow, evidence, case_id, [*(field or ()), *map(str, pairs)])
    with _blaming("--now"):
        instant = datetime.now(UTC) if now is None else workflow.calendar.read_instant(now)
    checked = check_files(workflow, evidence, [path for path in files if path not in pairs], case, instant)
    if as_json:
        print_json(checked.as_json())
    else:
        print_check(console(), checked, condition)
    if checked.reasons:
        raise typer.Exit(Exit.NO)


@contextlib.contextmanager
def _blaming(source: object) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise LoadError.of(source, fault.cause, fault.suggestion) from None


def _is_pair(workflow: Workflow, path: Path) -> bool:
    return str(path).partition("=")[0] in workflow.case.fields and not os.path.exists(path)


def _evidence_of(workflow: Workflow, condition: str) -> Evidence:
    if condition not in workflow.conditions:
        raise Fault.unknown("condition", condition, workflow.conditions)
    evidence = workflow.conditions[condition].evidence
    if evidence is None:
        raise Fault(
            f"the condition {condition!r} has no 'evidence'", "A person decides it, so there is nothing to check."
        )
    if tables := sorted({name for each in evidence.expressions for name, _ in each.reads} - {"case", "doc"}):
        cause = f"the checks of {condition!r} read {listed(tables)}, which only a live case has"
        raise Fault(cause, "File the documents, and use: gatekit call WORKFLOW review_evidence.")
    return evidence


def _case(workflow: Workflow, evidence: Evidence, case_id: str | None, pairs: list[str]) -> dict[str, Any]:
    """As much of an approved case as was given, which must be all that the checks read."""
    from gatekit.model.lifecycles import APPROVED
    from gatekit.model.values import Type

    with _blaming("--field"):
        case = {"status": APPROVED, **_fields(workflow, pairs)}
    if case_id is not None:
        with _blaming("--case"):
            case["id"] = Type("case").read(case_id)
    if lacking := sorted({name for each in evidence.expressions for name in each.fields_of("case")} - set(case)):
        flags = " ".join("--case ID" if name == "id" else f"--field {name}=VALUE" for name in lacking)
        raise LoadError.of("gatekit check", f"the checks need the case's {listed(lacking)}", f"Add: {flags}")
    return {"id": "", **case}


def _fields(workflow: Workflow, pairs: list[str]) -> dict[str, Any]:
    from gatekit.model.values import read_fields

    given: dict[str, str | None] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise Fault(f"{quote(pair)} has no value", "Write NAME=VALUE.")
        if name in given:
            raise Fault(f"{quote(name)} is given twice", "Remove one.")
        given[name] = value or None
    return read_fields(workflow.case.fields, given, "case field", whole=False)
