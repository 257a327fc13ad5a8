"""A workbook's visible cells, with the units and symbols that their formats show.

This reads a workbook that is a document, whole and with its layout. `loading.sheets` streams one that holds rows.
"""

from __future__ import annotations

import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from gatekit.evidence.pages import BLANK, STRUCK, Content
from gatekit.evidence.readers import PastLimit, parsing
from gatekit.evidence.readers.flow import Block, Line, Run, Table, TableCell, lines_of, set_out
from gatekit.evidence.readers.office import Package
from gatekit.evidence.readers.symbols import note_mark, raised, typed_in
from gatekit.evidence.readers.workbook_controls import Control, controls_of, part_of
from gatekit.loading.sheets.merges import MERGE
from gatekit.loading.sheets.number_formats import formatted

SHEETS = 200
"""Limit on the sheets in a workbook. The document is refused."""
CELLS = 100_000
"""Limit on the cells in a workbook. The document is refused."""

_CELL = re.compile(rb"<(?:\w+:)?c[\s>][^<]*?(?<!/)>|<(?:\w+:)?c>")


def read_workbook(package: Package, name: str) -> Content:
    with parsing("workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About what openpyxl would lose in saving it.
        book = openpyxl.load_workbook(_cells_only(package), data_only=True, rich_text=True, keep_links=False)
        if len(book.worksheets) > SHEETS:
            raise PastLimit(f"the workbook has more than the limit of {SHEETS} sheets", "Split it.")
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        numbers = itertools.count(1)
        return set_out(
            _blocks(sheet, controls_of(package, name, sheet), _notes(package, name, sheet), numbers) for sheet in sheets
        )


def _notes(package: Package, workbook: str, sheet: Any) -> dict[str, str]:
    """By cell. A threaded comment is also kept as a note."""
    held = package.xml(package.related(part_of(package, workbook, sheet)).get("comments"))
    return {
        note.get("ref"): " ".join(unescape("".join(each.text or "" for each in note.iter("{*}t"))).split())
        for note in (() if held is None else held.iter("{*}comment"))
    }


def _cells_only(package: Package) -> io.BytesIO:
    """A copy without the sheets' links to other parts. Cells are counted first, since each one takes memory."""
    cells = 0
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name, part in package.parts.items():
            cells += len(_CELL.findall(part)) if b"sheetData" in part else 0
            for merged in MERGE.findall(part):
                left, top, right, bottom = (each or 0 for each in range_boundaries(merged.decode()))
                cells += abs((right - left + 1) * (bottom - top + 1))
            if cells > CELLS:
                raise PastLimit(f"the workbook has more than the limit of {CELLS:,} cells", "Split it.")
            if "worksheets/_rels/" not in name:
                archive.writestr(
                    name,
                    re.sub(rb"(?s)<(hyperlinks|tableParts)\b[^>]*(?<!/)>.*?</\1>|<legacyDrawing [^>]*>", b"", part),
                )
    return copy


def _blocks(sheet: Any, controls: list[Control], notes: dict[str, str], numbers: Iterator[int]) -> list[Block]:
    """Its cells, and under them their notes, as footnotes."""
    footnotes: list[Block] = []
    merges = {(each.min_row, each.min_col): each for each in sheet.merged_cells.ranges}
    hidden_columns = [
        (each.min, each.max) for each in sheet.column_dimensions.values() if each.hidden or not each.width
    ]
    hidden_rows = {number for number, each in sheet.row_dimensions.items() if each.hidden or each.height == 0}
    over: dict[tuple[int, int], list[Control]] = {}
    for control in controls:
        cell = sheet.cell(control.row, control.column)
        merge = next((each for each in merges.values() if cell.coordinate in each), None)
        if merge:
            control = control._replace(across=(control.column - merge.min_col + control.across) / merge.size["columns"])
        over.setdefault((merge.min_row, merge.min_col) if merge else control[:2], []).append(control)
    rows: dict[int, list[TableCell]] = {}
    # Any public way to walk a sheet makes a cell for every place up to the last.
    for (row, column), cell in sorted(sheet._cells.items()):
        merge = merges.get((row, column))
        columns, down = (merge.size["columns"], merge.size["rows"]) if merge else (1, 1)
        shown = [each for each in range(row, row + down) if each not in hidden_rows]
        if not shown or all(any(a <= each <= b for a, b in hidden_columns) for each in range(column, column + columns)):
            continue
        runs = _with_controls(cell, over[row, column]) if (row, column) in over else _runs(cell)
        if (written := "".join(run.text for run in runs)).strip() and (note := notes.get(cell.coordinate)):
            footnotes.append(Line(f"{raised(str(number := next(numbers)))} {note}"))
            runs = _marked(runs, written, number)
        is_boxed = cell.border.bottom is not None and cell.border.bottom.style and type(cell).__name__ != "MergedCell"
        if merge or is_boxed or any(run.text.strip() for run in runs):
            name = f"{sheet.title}!{cell.coordinate}"
            rows.setdefault(shown[0], []).append(
                TableCell(list(lines_of(runs)), column, columns, len(shown), _is_shaded(cell), name)
            )
    # An empty row separates what is above from what is below, so one is kept for each gap.
    kept = {*rows, *(row + 1 for row in rows)} | {
        each for m in merges.values() for each in range(m.min_row, m.max_row + 1)
    }
    table = Table([sorted(rows.get(row, []), key=lambda each: each.column) for row in sorted(kept - hidden_rows)])
    return [table, *footnotes]


def _marked(runs: list[Run], written: str, number: int) -> list[Run]:
    """A mark after a label's colon would look like its value, and one after a tick like its caption."""
    if (words := written.rstrip()).endswith(":") or not any(map(str.isalnum, words)) or words in ("X", "x"):
        return runs
    return [Run(words + note_mark(number, words), runs[0].bold)]


def _is_shaded(cell: Any) -> bool:
    if not getattr(cell.fill, "fill_type", None):
        return False
    return not (hasattr(cell.fill, "fgColor") and _is_white(cell.fill.fgColor))


def _is_white(colour: Any) -> bool:
    if colour is None or colour.tint:
        return False
    return colour.value in {"rgb": ("FFFFFFFF", "00FFFFFF"), "theme": (0,), "indexed": (1, 9)}.get(colour.type, ())


def _with_controls(cell: Any, controls: list[Control]) -> list[Run]:
    """A control may lie over the cell in which it keeps its state, as a truth value or the number of a choice."""
    own = _runs(cell) if cell.data_type == "s" else []
    is_label = "".join(run.text for run in own).rstrip().endswith((":", "?"))
    before = [each for each in controls if each.across < 0.5 and not is_label and each.text != BLANK]
    after = [each for each in controls if each not in before]
    return [*(Run(f"{each.text}  ") for each in before), *own, *(Run(f"  {each.text}") for each in after)]


def _runs(cell: Any) -> list[Run]:
    if cell.value is None or not (whole := formatted(cell.value, cell.number_format)):
        return []
    if cell.data_type == "e":
        return [Run(BLANK)]
    runs, cell_font = [], cell.font
    for piece in cell.value if isinstance(cell.value, CellRichText) else [whole]:
        font = getattr(piece, "font", cell_font)
        # Spaces line words up inside a cell, but do not part them.
        text = re.sub(r"(?<=\w\.) {2,}", " ", unescape(str(piece)).replace("\r", ""))
        text = typed_in(text, (font.name if font is cell_font else font.rFont) or "")
        if font.strike:
            text = STRUCK
        elif _is_white(font.color) and not _is_shaded(cell):
            text = ""
        runs.append(Run(raised(text) if font.vertAlign == "superscript" else text, bool(font.b)))
    return runs
