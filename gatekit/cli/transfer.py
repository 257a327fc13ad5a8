"""Commands that bring a caseload in, and write cases and events out."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gatekit.cli.audit_log import DateOrder, Encoding, SheetName
from gatekit.cli.options import DEFAULT_DB, ActorName, Db, Role, WorkflowFile, check_role, named_actor
from gatekit.cli.output import AsJson, Exit, complain, print_json
from gatekit.model.problems import LoadError, blaming, counted

app = typer.Typer()


class Exported(StrEnum):
    cases = "cases"
    conditions = "conditions"
    events = "events"


class Format(StrEnum):
    csv = "csv"
    xlsx = "xlsx"
    xes = "xes"


@app.command("import")
def import_(
    workflow_file: WorkflowFile,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV or XLSX, a case on each row.", readable=False)],
    actor: ActorName,
    role: Role,
    db: Db = DEFAULT_DB,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check the file, without holding up calls.")] = False,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="HEADING", help="A column to skip. Repeat it for more.")
    ] = None,
    dates: DateOrder = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Bring cases in from a spreadsheet, with their statuses and dates. If any row is bad, none is imported.

    A heading may be in any letter case, and a condition's or action's title also serves. If two things share a name,
    add a prefix, as in conditions.status or case.owner. An unknown heading is an error unless --ignore names it.

    A number may have a decimal point or a decimal comma. One such as 1,200 is read as the file's other numbers are. A
    row whose case was already imported with the same values is skipped.

    With --json it prints {imported, unchanged, halted, applied, notes, problems}.

    Example: gatekit import workflow.yaml caseload.xlsx --actor dana --role planning_officer --dry-run
    """
    from gatekit.live.transfer.importing import import_cases
    from gatekit.loading.paths import load_workflow
    from gatekit.report.terminal.log_progress import showing_progress

    try:
        who = named_actor(actor, role)
        with showing_progress() as progress:
            result = import_cases(
                db,
                load_workflow(workflow_file),
                file,
                who,
                dry_run=dry_run,
                dates=dates and dates.value,
                sheet=sheet,
                encoding=encoding,
                ignore=ignore or (),
                progress=functools.partial(progress, "Checking" if dry_run else "Importing"),
            )
    except LoadError as error:
        if as_json:
            nothing = {"imported": 0, "unchanged": 0, "halted": 0, "applied": False, "notes": []}
            print_json(nothing | {"problems": list(map(dataclasses.asdict, error.problems))})
        complain(f"{error}\nNothing was imported.")
        raise typer.Exit(Exit.BAD_INPUT) from None
    if as_json:
        print_json(result | {"problems": []})
        return
    print(f"{'Would import' if dry_run else 'Imported'} {counted(result['imported'], 'case')}.")
    if result["unchanged"]:
        print(f"Passed over {counted(result['unchanged'], 'row')} that the database already has.")
    if result["halted"]:
        print(f"Halted under a shut gate: {counted(result['halted'], 'action')}, which `cases --at-risk` lists.")
    for note in result["notes"]:
        complain(note)
    if dry_run:
        print("Nothing was changed. To import, run this without --dry-run.")


@app.command()
def export(
    what: Annotated[Exported, typer.Argument(help="What each row is.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.", readable=False)],
    format: Annotated[Format | None, typer.Option("--format", help="By default, as --out ends, or else csv.")] = None,
    db: Db = DEFAULT_DB,
    actor: Annotated[str | None, typer.Option(metavar="NAME", help="With --role, write only what they see.")] = None,
    role: Annotated[str | None, typer.Option("--role", metavar="ROLE", help="One of the workflow's roles.")] = None,
) -> None:
    """Write the cases, their conditions or their events as CSV, XLSX or XES.

    XES is for events only. CSV is UTF-8 with a byte order mark. An existing file is replaced whole or not at all.

    Example: gatekit export events --format xes --out events.xes
    """
    from gatekit.core.arguments import as_name
    from gatekit.live.reader import Reader
    from gatekit.loading.files import replacing
    from gatekit.model.expressions import Actor
    from gatekit.report.exports import live

    form = format or Format.__members__.get(out.suffix.lower()[1:], Format.csv)
    if (actor is None) != (role is None):
        raise LoadError.of("gatekit export", "--actor and --role go together", "Give both, or neither to write all.")
    viewer = Actor(as_name(actor), role) if role is not None else None
    with contextlib.closing(Reader(db, viewer=lambda: viewer)) as reader:
        _check_destination(out, db)
        if role is not None:
            check_role(role, reader.workflow)
        try:
            with blaming(out), replacing(out) as file:
                rows, notes = live.export(reader, what.value, form.value, file)
        except PermissionError as error:
            raise LoadError.of(out, f"cannot be written: {error.strerror}", "Give another name.") from None
    for line in (f"Wrote {counted(rows, 'row')} to {out}.", *notes):
        complain(line)


def _check_destination(out: Path, db: str) -> None:
    if os.path.isdir(out) or not os.path.isdir(out.parent):
        raise LoadError.of(out, "cannot be written", "Give --out a file in a folder that exists.")
    if os.path.realpath(out) in (os.path.realpath(db) + ending for ending in ("", "-wal", "-shm")):
        raise LoadError.of(out, "--out would overwrite the database", "Give it another name.")
