"""Sets lines and tables out as a page, for the formats that have no positions of their own."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gatekit.evidence.pages import CELL_BREAK, Box, Cell, Content, Page, Phrase, shown
from gatekit.evidence.readers.symbols import with_marks

_LETTER, _HEIGHT, _PITCH = 5, 10, 12
_TAB, _WIDTH = 5_000, 1e9
# Far enough that nothing above it is taken to head what is below.
_APART = 4 * _PITCH
_MOST_SKIPPED = 20
_PHRASE = re.compile(r"\S+(?:[^\S\t]\S+)*")
_GAP_IN_A_BOX = re.compile(r"(?<=[\[(]) {2,3}(?=[\])])")
_TABLE_RULE = re.compile(r"[\s|:+]*[-=]{3}[-=\s|:+]*")


class Run(NamedTuple):
    text: str
    bold: bool = False


class Line(NamedTuple):
    text: str
    bold: Sequence[bool] = ()
    """For each character, if any is."""
    number: int = 0
    """In a text file. Other formats' lines are numbered as they are written out."""
    after_break: bool = False
    """It is in the same paragraph as the line before, and is set closer to it."""


class TableCell(NamedTuple):
    blocks: Sequence[Block]
    column: int
    columns: int = 1
    rows: int = 1
    shaded: bool = False
    name: str = ""


class Table(NamedTuple):
    rows: Sequence[Sequence[TableCell]]


Block = Line | Table


def lines_of(runs: Iterable[Run]) -> Iterator[Line]:
    """A paragraph's lines."""
    joined = [("".join(run.text for run in same), bold) for bold, same in itertools.groupby(runs, lambda run: run.bold)]
    text, start = "".join(text for text, _ in joined), 0
    bold = [each for piece, each in joined for _ in piece] if any(each for _, each in joined) else []
    for line in text.split("\n"):
        yield Line(line, bold[start : start + len(line)], after_break=start > 0)
        start += len(line) + 1


def from_text(text: str) -> Content:
    lines = [Line(line, (), number) for number, line in enumerate(text.splitlines(), 1)]
    return Content(text, set_out([lines]).pages)


def set_out(pages: Iterable[Sequence[Block]]) -> Content:
    written: list[str] = []
    made = [_Setter(written).page(blocks) for blocks in pages]
    return Content("\n".join(written).rstrip(), made)


class _Setter:
    def __init__(self, written: list[str]) -> None:
        self._written = written
        self._phrases: list[Phrase] = []
        self._cells: list[Cell] = []
        self._joint: str | None = None
        """Inside a row that is written as one line, what the next line of text follows."""

    def page(self, blocks: Sequence[Block]) -> Page:
        self._blocks(blocks, Box(0, 0, _WIDTH, 0), None, "")
        return Page(self._phrases, self._cells)

    def _blocks(self, blocks: Sequence[Block], room: Box, cell: int | None, style: str) -> float:
        y = room.top
        for form, run in itertools.groupby(blocks, _form):
            same = list(run)
            lines = [each for each in same if isinstance(each, Line)]
            if form in ("table", "bars"):
                for table in _barred_tables(lines) if lines else (each for each in same if isinstance(each, Table)):
                    y = self._table(table, room._replace(top=y + _APART)) + _APART
            else:
                y = self._lines(lines, room._replace(top=y), cell, style, tabbed=form == "tabs")
        return y

    def _lines(self, lines: list[Line], room: Box, cell: int | None, style: str, *, tabbed: bool) -> float:
        y, by_order, lined_up = room.top, False, True
        if tabbed:
            # How many tabs reach a column depends on the font. Only their number and order can be trusted.
            columns = [[bool(each.strip()) for each in line.text.split("\t")] for line in lines]
            by_order = len(set(map(sum, columns))) == 1
            lined_up = by_order or len(set(map(len, columns))) == 1 or all(map(all, columns))
        for line in lines:
            if cell is not None and not line.text.strip():
                continue
            number = line.number or self._write(line.text.strip() if cell is not None else line.text)
            if not line.text.strip("-=+ ") and len(line.text.strip()) > 2:
                continue  # It underlines the headings above it.
            start = column = 0
            y -= (_PITCH - _HEIGHT) * (line.after_break and y > room.top)
            for piece in line.text.split("\t") if line.text else ():
                for offset, text, bold in _phrases(piece, line.bold[start : start + len(piece)]):
                    left = room.left + column * _TAB + offset * _LETTER
                    box = Box(left, y, left + len(text) * _LETTER, y + _HEIGHT)
                    self._phrases.append(Phrase(text, box, number, cell, bold, style + "b" * bold))
                start += len(piece) + 1
                column += bool(piece.strip()) or not by_order
            y += _PITCH if lined_up else _APART
        return y

    def _write(self, text: str) -> int:
        if self._joint is None:
            self._written.append(shown(text))
        else:
            self._written[-1] += self._joint + shown(text)
            self._joint = CELL_BREAK
        return len(self._written)

    def _table(self, table: Table, room: Box) -> float:
        count = max((each.column + each.columns for row in table.rows for each in row), default=1)
        width, y = (room.right - room.left) / count, room.top
        ending: dict[int, list[int]] = {}
        starts = sorted({each.column for row in table.rows for each in row})
        if self._written and "|" in self._written[-1] and self._joint is None:
            self._write("")
        for number, row in enumerate(table.rows):
            bottom, bars = y + _PITCH, _bars(row, starts)
            self._written += [""] * bool(bars)
            for position, each in enumerate(row):
                if bars:
                    self._written[-1], self._joint = self._written[-1] + bars[position], ""
                left = room.left + each.column * width
                box = Box(left, y, left + each.columns * width, y)
                ending.setdefault(min(number + each.rows, len(table.rows)) - 1, []).append(index := len(self._cells))
                self._cells.append(Cell(box, each.name))
                bottom = max(bottom, self._blocks(each.blocks, box, index, "s" * each.shaded))
            if bars:
                self._written[-1] += bars[-1]
            self._joint, y = None if bars else self._joint, bottom
            for index in ending.pop(number, ()):
                self._cells[index] = Cell(self._cells[index].box._replace(bottom=y), self._cells[index].name)
        return y


def _bars(row: Sequence[TableCell], starts: list[int]) -> list[str]:
    """What is written before each cell and after the last. Nothing if the row only arranges a page, or is text."""
    blocks = [block for each in row for block in each.blocks]
    if not row or any(isinstance(block, Table) or block.number or "|" in block.text for block in blocks):
        return []
    if sum(bool(each.blocks) for each in row) == 1 and len(blocks) > 2:
        return []
    # A column in which the row has no cell keeps its bar.
    ends = [0, *(bisect.bisect_left(starts, each.column + each.columns) for each in row)]
    begins = [*(bisect.bisect_left(starts, each.column) for each in row), len(starts)]
    skipped = [min(begin - end, _MOST_SKIPPED) for begin, end in zip(begins, ends, strict=True)]
    return [" | " * (count + (0 < n < len(row))) for n, count in enumerate(skipped)]


def _form(block: Block) -> str:
    if isinstance(block, Table):
        return "table"
    if "|" in block.text or (block.text.startswith("+-") and _TABLE_RULE.fullmatch(block.text)):
        return "bars"
    return "tabs" if "\t" in block.text else "plain"


def _barred_tables(lines: list[Line]) -> Iterator[Table]:
    """Lines with `|` between their cells. Only lines with as many cells are rows of one table."""
    rows = [line for line in lines if not _TABLE_RULE.fullmatch(line.text)]
    for _, same in itertools.groupby(rows, lambda line: line.text.count("|")):
        alike = list(same)
        edges = [all(line.text.strip()[at] == "|" for line in alike) for at in (0, -1)]
        yield Table([_barred_cells(line)[edges[0] : -1 if edges[1] else None] for line in alike])


def _barred_cells(line: Line) -> list[TableCell]:
    cells, start = [], 0
    for column, text in enumerate(line.text.split("|")):
        lines = [Line(each.strip(), (), line.number) for each in text.split(CELL_BREAK)]
        whole = Line(text, line.bold[start : start + len(text)], line.number)
        cells.append(TableCell(lines if len(lines) > 1 else [whole], column))
        start += len(text) + 1
    return cells


def _phrases(text: str, bold: Sequence[bool]) -> Iterator[tuple[int, str, bool]]:
    """Each with its offset. Two spaces end a phrase, and a bold label starts one."""
    filled = _GAP_IN_A_BOX.sub(lambda gap: "_" * len(gap[0]), text) if "  " in text else text
    for found in _PHRASE.finditer(filled):
        start, end = found.span()
        if bold:
            for at in range(start + 1, end):
                if bold[at] and not bold[at - 1] and ":" in text[start:at] and text[at - 1 : at + 1].count(" "):
                    yield start, with_marks(text[start:at].strip()), bold[start]
                    start = at + (text[at] == " ")
        yield start, with_marks(text[start:end]), bool(bold) and bold[min(start, end - 1)]
