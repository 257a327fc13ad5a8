"""A log in an Excel workbook."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from gatekit.audit.logs.readers.headings import has_all, likeliest, likeness
from gatekit.audit.logs.readers.rows import Row
from gatekit.audit.logs.readers.tables import check_title, read_headings, rows_under
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.workbook import Sheet
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.problems import Fault, listed, quote


def choose_sheet(tops: dict[str, list[list[str]]], named: ColumnsSpec) -> str:
    headings = {title: top[likeliest(top, named)] for title, top in tops.items()}
    if len(logs := [title for title in tops if has_all(headings[title], named)]) > 1:
        raise Fault(f"the sheets {listed(map(quote, logs))} each hold a log", "Choose one with --sheet, or join them.")
    return max(tops, key=lambda title: likeness(headings[title], named))


def read_xlsx(sheet: Sheet, named: ColumnsSpec, remarks: Remarks) -> Iterator[Row]:
    above = likeliest(sheet.top, named)
    layout = read_headings(above + 1, sheet.top[above], named, remarks)
    check_title(enumerate(sheet.top[:above], 1), layout, remarks)
    return rows_under(layout, islice(sheet.rows, above + 1, None), remarks)
