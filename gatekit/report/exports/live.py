"""Writes live cases, their conditions or their events to a file. All is read through a `Reader`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import IO

from gatekit.live.reader import Reader
from gatekit.model.problems import Fault
from gatekit.report.exports.cases import Cases, Conditions
from gatekit.report.exports.events import Events
from gatekit.report.exports.sheets import Value, write_csv, write_xlsx
from gatekit.report.exports.xes import write_xes

_TABLES: dict[str, Callable[[Reader], Cases | Conditions | Events]]
_TABLES = {"cases": Cases, "conditions": Conditions, "events": Events}


def export(reader: Reader, what: str, form: str, file: IO[bytes]) -> tuple[int, list[str]]:
    """How many rows were written, and notes on what they leave out. Raises `Fault` if the format cannot hold them."""
    if form == "xes" and what != "events":
        raise Fault(f"XES is a format for events, not for {what}", "Use csv or xlsx.")
    table, written = _TABLES[what](reader), 0

    def rows() -> Iterator[list[Value]]:
        nonlocal written
        for row in table:
            written += 1
            yield row

    if form == "xes":
        write_xes(file, reader.workflow.title, table.headings, rows())
    elif form == "xlsx":
        write_xlsx(file, what, table.headings, rows())
    else:
        write_csv(file, table.headings, rows())
    return written, [*table.notes()]
