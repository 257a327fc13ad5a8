"""The commands that read documents, and check them against a condition."""

from __future__ import annotations

import ast
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gatekit.cli.output import AsJson, Exit, print_json
from gatekit.model.problems import Fault, LoadError, blaming, listed, quote

if TYPE_CHECKING:
    from gatekit.model.workflow import Evidence, Workflow

app = typer.Typer()


@app.command()
def check(
    workflow_file: Annotated[Path, typer.Argument(metavar="WORKFLOW", help="The workflow file.", readable=False)],
    condition: Annotated[str, typer.Argument(help="The condition's name in the workflow.")],
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="PDF, DOCX, XLSX, email, HTML or text.", readable=False)
    ],
    case_id: Annotated[str | None, typer.Option("--case", metavar="ID", help="The case's id.")] = None,
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A case field that a check needs. Repeat it for each."),
    ] = None,
    unit: Annotated[
        str | None, typer.Option(metavar="NAME", help="The unit, such as a plot, for a condition with 'per'.")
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
    with blaming(workflow_file):
        evidence = _evidence_of(workflow, condition)
    # In `--field a=1 b=2` the second pair arrives among the files.
    pairs = [path for path in files[1:] if field and "=" in str(path) and _is_pair(workflow, path)]
    case = _case(workflow, evidence, case_id, [*(field or ()), *map(str, pairs)])
    with blaming("--now"):
        instant = datetime.now(UTC) if now is None else workflow.calendar.read_instant(now)
    with blaming("--unit"):
        unit = _unit(workflow, condition, case, unit)
    checked = check_files(workflow, evidence, [path for path in files if path not in pairs], case, instant, unit)
    if as_json:
        print_json(checked.as_json())
    else:
        print_check(console(), checked, condition)
    if checked.reasons:
        raise typer.Exit(Exit.NO)


@app.command()
def read(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Samples of the documents.", readable=False)],
    as_json: AsJson = False,
) -> None:
    """List every label and value in some files, to copy into a workflow. Exit 1 if nothing can be read.

    With no workflow to say which words are labels, some pairs are guesses. With --json it prints {documents}. Each has
    file, unread, headings and pairs, and each pair is {label, value, missing, place}.

    Example: gatekit read certificate.pdf
    """
    from gatekit.evidence.listing import list_files
    from gatekit.report.terminal.check import print_listing
    from gatekit.report.terminal.console import console

    documents = list_files(files)
    if as_json:
        print_json({"documents": documents})
    else:
        print_listing(console(), documents)
    if all(each["unread"] and not each["pairs"] for each in documents):
        raise typer.Exit(Exit.NO)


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
    expressions = evidence.expressions
    unknown = [
        *sorted({name for each in expressions for name, _ in each.reads if name in workflow.tables}),
        *(f"evidence.{kind}" for kind in sorted(evidence.relies_on)),
        *(f"the clock {name}" for name in sorted({name for each in expressions for name in each.clocks})),
    ]
    if unknown:
        cause = f"the checks of {condition!r} read {listed(unknown)}, which only a live case has"
        raise Fault(cause, "File the documents, and use: gatekit call WORKFLOW review_evidence.")
    return evidence


def _unit(workflow: Workflow, condition: str, case: dict[str, Any], given: str | None) -> str | None:
    from gatekit.model.units import item_type, need_unit

    field, evidence = workflow.per.get(condition), workflow.conditions[condition].evidence
    if given is None:
        names = (each for that in (evidence.expressions if evidence else ()) for each in ast.walk(that.tree))
        if field and any(isinstance(each, ast.Name) and each.id == "unit" for each in names):
            raise Fault(f"the checks need to know which of the {field} this is for", "Add: --unit NAME")
        return None
    if field is None:
        raise Fault(f"the condition {condition!r} has no 'per', so it has no units", "Leave out --unit.")
    return need_unit(workflow, case, field, given) if case.get(field) else str(item_type(workflow, field).read(given))


def _case(workflow: Workflow, evidence: Evidence, case_id: str | None, pairs: list[str]) -> dict[str, Any]:
    """As much of an approved case as was given, which must be all that the checks read."""
    from gatekit.model.lifecycles import APPROVED
    from gatekit.model.values import Type

    with blaming("--field"):
        case = {"status": APPROVED, **_fields(workflow, pairs)}
    if case_id is not None:
        with blaming("--case"):
            case["id"] = Type("case").read(case_id)
    if lacking := sorted({name for each in evidence.expressions for name in each.fields_of("case")} - set(case)):
        flags = " ".join("--case ID" if name == "id" else f"--field {name}=VALUE" for name in lacking)
        raise LoadError.of("gatekit check", f"the checks need the case's {listed(lacking)}", f"Add: {flags}")
    return {"id": "", **case}


def _fields(workflow: Workflow, pairs: list[str]) -> dict[str, Any]:
    from gatekit.model.values import read_fields

    given: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise Fault(f"{quote(pair)} has no value", "Write NAME=VALUE.")
        if name in given:
            raise Fault(f"{quote(name)} is given twice", "Remove one.")
        is_list = name in workflow.case.fields and workflow.case.fields[name].of is not None
        given[name] = [each.strip() for each in value.split(",")] if value and is_list else value or None
    return read_fields(workflow.case.fields, given, "case field", whole=False)
