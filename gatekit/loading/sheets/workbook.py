"""Excel workbooks, read a row at a time. It needs the xlsx extra."""

from __future__ import annotations

import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import openpyxl
from defusedxml import DefusedXmlException  # type: ignore[import-untyped]
from openpyxl.styles.numbers import is_datetime

from gatekit.loading.sheets import limits
from gatekit.loading.sheets.cells import ErrorValue, Formatted
from gatekit.loading.sheets.merges import with_merges
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.stream import Progress, Unpacked, check_unpacked
from gatekit.model.problems import Fault, LoadError, quote
from gatekit.model.text import text_key

_ZERO_PADDED = re.compile("0+")
# How XLSX holds a control character, and an underscore that would otherwise look like one.
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")
_OTHER_SPREADSHEETS = {
    "content.xml": "an OpenDocument file",
    "Index/Document.iwa": "an Apple Numbers file",
    "Index.zip": "an Apple Numbers file",
    "xl/workbook.bin": "a binary XLSB workbook",
}
"""By a member of their archives."""

Tops = dict[str, list[list[str]]]
"""The first rows of each sheet, by its title."""


class Sheet(NamedTuple):
    top: list[list[str]]
    rows: Iterator[tuple[int, list[str]]]
    """From the first, each with its number."""


@contextmanager
def open_sheet(
    path: Path,
    wanted: str | None,
    choose: Callable[[Tops], str],
    remarks: Remarks,
    progress: Progress | None,
    *,
    keep_errors: bool = False,
) -> Iterator[Sheet]:
    """The sheet that is `wanted`, or else the one that `choose` names. An error such as #N/A is blank unless kept."""
    with ExitStack() as stack:
        file = stack.enter_context(_unzipped(path))
        with _explained():
            _check_archive(file)
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            stack.enter_context(closing(book))
            lengths = {sheet.title: sheet.max_row or limits.ROWS_IN_A_SHEET for sheet in book.worksheets}
            tops = {
                title: [*islice(_rows(book[title], keep_errors), limits.LINES_ABOVE_HEADINGS + 1)] or [[]]
                for title in lengths
            }
            title = choose(tops) if wanted is None else _titled(wanted, tops)
        if len(tops) > 1:
            remarks.note(f"Read the sheet {quote(title)}.")
        if not any(map(any, tops[title])):
            raise Fault(f"the sheet {quote(title)} is empty")

        def numbered() -> Iterator[tuple[int, list[str]]]:
            for number, cells in enumerate(_merged_rows(book[title], keep_errors, max(map(len, tops[title]))), 1):
                if progress and number % 1000 == 0:
                    progress(min(1, number / lengths[title]))
                yield number, cells

        yield Sheet(tops[title], numbered())


@contextmanager
def _unzipped(path: Path) -> Iterator[IO[bytes]]:
    """A workbook that was gzipped is unpacked first, as it is not read from start to end."""
    with Unpacked(path) as content, tempfile.TemporaryFile() if content.gzipped else path.open("rb") as file:
        if content.gzipped:
            shutil.copyfileobj(content, file)
        yield file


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
        for member, kind in _OTHER_SPREADSHEETS.items():
            if any(name == member or name.endswith(f".numbers/{member}") for name in archive.namelist()):
                raise Fault(f"this is {kind}, not an XLSX workbook", "Save it as XLSX or CSV.")
        if "[Content_Types].xml" not in archive.namelist():
            raise Fault("this is a ZIP archive, not an XLSX workbook", "Unpack it, and give the file that is inside.")
        unpacked = sum(member.file_size for member in archive.infolist())
    check_unpacked(file.seek(0, 2), unpacked, limits.UNPACKED_XLSX_BYTES, "If you trust it, save it as CSV.")


def _titled(wanted: str, tops: Tops) -> str:
    if title := next((title for title in tops if text_key(title) == text_key(wanted)), None):
        return title
    raise Fault.unknown("sheet", wanted, tops)


def _merged_rows(sheet: Any, keep_errors: bool, width: int) -> Iterator[list[str]]:
    # A sheet that is read a row at a time has no public way to its merges.
    with _explained(), sheet._get_source() as source:
        yield from with_merges(_rows(sheet, keep_errors), source, width)


def _rows(sheet: Any, keep_errors: bool) -> Iterator[list[str]]:
    with _explained():
        # Some exporters state too small a size, and openpyxl would stop there.
        sheet.reset_dimensions()
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > limits.ROWS_IN_A_SHEET:
                cause = f"the sheet has more than the {limits.ROWS_IN_A_SHEET:,} rows that XLSX allows"
                raise Fault(cause, "Export it as CSV.")
            yield [_cell(cell) if keep_errors or cell.data_type != "e" else "" for cell in cells]


def _cell(cell: Any) -> str:
    text = _text(cell)
    if cell.data_type == "e":
        return ErrorValue(text)
    if text and cell.data_type in ("n", "s") and cell.number_format not in ("General", "@"):
        return Formatted.of(text, text if cell.data_type == "s" else cell.value, cell.number_format)
    return text


def _text(cell: Any) -> str:
    """The cell as it would be typed."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value) if "_x" in value else value
    if isinstance(value, datetime) and value.time() == time() and is_datetime(cell.number_format.lower()) == "date":
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if type(value) in (int, float) and value % 1 == 0:
        return str(int(value)).zfill(len(cell.number_format) if _ZERO_PADDED.fullmatch(cell.number_format) else 0)
    return str(value)
