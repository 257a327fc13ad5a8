"""Excel workbooks. Only this module needs the xlsx extra."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, time
from itertools import islice
from typing import IO, Any

import openpyxl
from defusedxml import DefusedXmlException  # type: ignore[import-untyped]
from openpyxl.styles.numbers import is_datetime

from gatekit.audit.logs import limits
from gatekit.audit.logs.readers.headings import has_all, likeliest, likeness
from gatekit.audit.logs.readers.rows import Remarks, Row
from gatekit.audit.logs.readers.stream import Progress, check_unpacked
from gatekit.audit.logs.readers.tables import check_title, read_headings, rows_under
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.problems import Fault, LoadError, listed, quote
from gatekit.model.text import text_key

_ROWS_IN_A_SHEET = 1_048_576
_ZERO_PADDED = re.compile("0+")


def read_xlsx(
    file: IO[bytes], wanted: str | None, named: ColumnsSpec, remarks: Remarks, progress: Progress | None
) -> Iterator[Row]:
    with _explained():
        _check_archive(file)
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
            lengths = {sheet.title: sheet.max_row for sheet in book.worksheets}
            tops = {title: list(islice(_rows(book[title]), limits.LINES_ABOVE_HEADINGS + 1)) for title in lengths}
            title = _choose_sheet({title: top or [[]] for title, top in tops.items()}, wanted, named)
            if len(tops) > 1:
                remarks.note(f"Read the sheet {quote(title)}.")
            if not any(map(any, tops[title])):
                raise Fault(f"the sheet {quote(title)} is empty")
            above = likeliest(tops[title], named)
            layout = read_headings(above + 1, tops[title][above], named, remarks)
            check_title(enumerate(tops[title][:above], 1), layout, remarks)
            for row in rows_under(layout, islice(enumerate(_rows(book[title]), 1), above + 1, None), remarks):
                if progress and row.number % 1000 == 0:
                    progress(min(1, row.number / (lengths[title] or _ROWS_IN_A_SHEET)))
                yield row


@contextmanager
def _explained() -> Iterator[None]:
    """Turns openpyxl's failures into a message.

    On a damaged workbook openpyxl raises nearly any exception, and it warns of styles that do not matter here.
    """
    try:
        warnings.filterwarnings("ignore", module="openpyxl")
        yield
    except (Fault, LoadError):
        raise
    except Exception as error:
        if isinstance(error.__cause__ or error, DefusedXmlException):
            raise Fault("the workbook declares XML entities, and entity expansion is refused") from None
        cause = f"this is not an XLSX workbook that can be read ({quote(str(error.__cause__ or error))})"
        raise Fault(cause, "Save it again as XLSX or CSV.") from None


def _check_archive(file: IO[bytes]) -> None:
    # zipfile never gives more of a member than its stated size.
    with zipfile.ZipFile(file) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            raise Fault("this is a ZIP archive, not an XLSX workbook", "Unpack it, and give the log that is inside.")
        unpacked = sum(member.file_size for member in archive.infolist())
    check_unpacked(file.seek(0, 2), unpacked, limits.UNPACKED_XLSX_BYTES, "If you trust it, save it as CSV.")


def _choose_sheet(tops: dict[str, list[list[str]]], wanted: str | None, named: ColumnsSpec) -> str:
    if wanted is not None:
        if title := next((title for title in tops if text_key(title) == text_key(wanted)), None):
            return title
        raise Fault.unknown("sheet", wanted, tops)
    headings = {title: top[likeliest(top, named)] for title, top in tops.items()}
    if len(logs := [title for title in tops if has_all(headings[title], named)]) > 1:
        raise Fault(f"the sheets {listed(map(quote, logs))} each hold a log", "Choose one with --sheet, or join them.")
    return max(tops, key=lambda title: likeness(headings[title], named))


def _rows(sheet: Any) -> Iterator[list[str]]:
    # Some exporters state too small a size, and openpyxl would stop there.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > _ROWS_IN_A_SHEET:
            raise Fault(f"the sheet has more than the {_ROWS_IN_A_SHEET:,} rows that XLSX allows", "Export it as CSV.")
        yield list(map(_text, cells))


def _text(cell: Any) -> str:
    """The cell as it would be typed. An error such as #N/A is no value."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, datetime) and value.time() == time() and is_datetime(cell.number_format.lower()) == "date":
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if type(value) in (int, float) and value % 1 == 0:
        return str(int(value)).zfill(len(cell.number_format) if _ZERO_PADDED.fullmatch(cell.number_format) else 0)
    return str(value)
