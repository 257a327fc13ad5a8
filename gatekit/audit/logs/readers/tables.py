"""Rows of cells under headings, from a text file or a sheet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from gatekit.audit.logs.readers.headings import Layout, layout_of
from gatekit.audit.logs.readers.rows import Row
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.problems import Fault


def read_headings(number: int, cells: Sequence[str], named: ColumnsSpec, remarks: Remarks) -> Layout:
    try:
        layout = layout_of(cells, named)
    except Fault as fault:
        raise remarks.fatal(fault.cause, fault.suggestion, number) from None
    remarks.note(str(layout))
    return layout


def check_title(above: Iterable[tuple[int, Sequence[str]]], layout: Layout, remarks: Remarks) -> None:
    """Reports an event above the headings.

    Rows above the headings are passed over, so none may be an event, as after sorting the headings too.
    """
    for number, cells in above:
        if looks_like_event(cells, layout):
            remarks.fault(number, "this looks like an event, but it is above the headings", "Move it, or remove it.")


def looks_like_event(cells: Sequence[str], layout: Layout) -> bool:
    row = layout.row(0, cells)
    digits = sum(map(str.isdigit, row.time))
    return bool(row.case and row.activity) and digits >= 5 and digits * 2 > len(row.time)


def rows_under(layout: Layout, numbered: Iterable[tuple[int, Sequence[str]]], remarks: Remarks) -> Iterator[Row]:
    for number, cells in numbered:
        if not "".join(cells).strip():
            continue
        row = layout.row(number, cells)
        if not row.time[:1].isdigit() and layout.is_repeated_in(cells):
            remarks.note("Passed over rows that repeat the headings.")
        else:
            yield row
