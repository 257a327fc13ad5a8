"""A worklist in the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from rich.console import Console

from gatekit.live.caseload.work import Item, Kind
from gatekit.model.dates import read_stamp
from gatekit.model.problems import counted
from gatekit.model.workflow import Workflow
from gatekit.report.terminal.console import print_line, table, text


def print_worklist(
    out: Console, workflow: Workflow, items: Sequence[Item], today: date, total: int, onward: str | None
) -> None:
    columns = table("To do", "Case", "Subject", "Days", "Due", "Owner")
    for item in items:
        age = max(0, (today - workflow.calendar.day_of(read_stamp(item.since))).days)
        is_late = item.kind is Kind.AT_RISK or (item.due is not None and item.due < today.isoformat())
        subject = item.subject.removeprefix(f"{item.case_id}:") if item.subject != item.case_id else ""
        if item.kind in (Kind.READ, Kind.INBOX, Kind.ANSWER, Kind.OVERDUE):
            subject = ": ".join(filter(None, (subject, " ".join(item.title.split())[:60])))
        if item.urgent_document:
            is_late, subject = True, f"{subject}: work has stopped for {item.urgent_document}"
        cells = (item.case_id, subject, age, item.due, item.owner)
        columns.add_row(text(item.kind.value, "red" * is_late), *(text("" if each is None else each) for each in cells))
    if items:
        out.print(columns)
    print_line(out, f"{counted(total, 'item')}." + (f" For the next page, add: --after {onward}" if onward else ""))
