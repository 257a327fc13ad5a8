"""`gatekit audit log`."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from gatekit.cli.output import AsJson, Exit, complain, print_json


class Ties(StrEnum):
    uncertain = "uncertain"
    file_order = "file-order"


class Dates(StrEnum):
    day_first = "day-first"
    month_first = "month-first"


DateOrder = Annotated[
    Dates | None, typer.Option("--dates", help="How to read 03/04/2026, in place of the workflow's 'dates'.")
]
SheetName = Annotated[
    str | None,
    typer.Option("--sheet", metavar="NAME", help="The sheet to read, if several in a workbook could be meant."),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The text encoding, such as cp1250, if it is neither Unicode nor Windows-1252.",
    ),
]


def log(
    workflow: Annotated[
        Path, typer.Argument(help="A workflow whose 'log' section says what each activity means.", readable=False)
    ],
    log: Annotated[
        Path, typer.Argument(help="The event log: CSV, TSV, XLSX, JSON Lines or XES, gzipped or not.", readable=False)
    ],
    ties: Annotated[
        Ties,
        typer.Option(
            "--ties",
            help="What to do when the times do not show which event came first. 'uncertain' considers every order. "
            "'file-order' trusts the times as written and then the order of rows, so every finding is definite.",
        ),
    ] = Ties.uncertain,
    csv: Annotated[
        Path | None,
        typer.Option(
            "--csv", metavar="FILE", help="Write every finding to this file, for a spreadsheet.", readable=False
        ),
    ] = None,
    dates: DateOrder = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Find work that started under a closed gate in a real system's event log. Exit 1 on any finding.

    With --json, the keys are cases, events, starts, unmapped, findings, warnings and notes. A workflow with clocks adds
    overdue, whose items have case, clock, subject, state, started, due, stopped and certainty.

    Example: gatekit audit log examples/connection-log.yaml examples/connection-log.csv
    """
    from gatekit.audit.logs.audit import audit_log
    from gatekit.loading.paths import load_workflow
    from gatekit.report.exports.log_csv import check_destination, write_findings
    from gatekit.report.terminal.log_progress import showing_progress

    loaded = load_workflow(workflow)
    if csv:
        check_destination(csv, inputs=(workflow, log))
    with showing_progress() as progress, _without_numpy():
        audit = audit_log(
            loaded,
            log,
            file_order=ties is Ties.file_order,
            dates=dates and dates.value,
            sheet=sheet,
            encoding=encoding,
            progress=progress,
        )
    if csv:
        write_findings(csv, audit.findings, with_units=bool(loaded.per))
    if as_json:
        print_json(audit.as_json())
    else:
        from gatekit.report.terminal.console import console
        from gatekit.report.terminal.log import print_log_audit

        print_log_audit(console(), audit, exported_to=csv)
    for warning in audit.warnings:
        complain(f"Warning: {warning}")
    if audit.findings:
        raise typer.Exit(Exit.NO)


@contextlib.contextmanager
def _without_numpy() -> Iterator[None]:
    """pyarrow and openpyxl import numpy if it is installed. That is slow, and an audit has no use for it."""
    modules: dict[str, Any] = sys.modules
    is_hidden = modules.setdefault("numpy", None) is None
    try:
        yield
    finally:
        if is_hidden:
            del modules["numpy"]
