"""The rows under some headings, from CSV, TSV or XLSX, one at a time."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from gatekit.loading.sheets.delimited import UNCLOSED, cells_in, read_top
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.stream import Progress, Unpacked, opening_text, reported, text_of
from gatekit.model.problems import Fault, listed, quote

Numbered = Iterator[tuple[int, list[str]]]
"""Rows, each with its first line in the file, or its number in the sheet."""


class Table(NamedTuple):
    above: list[list[str]]
    headings: list[str]
    rows: Numbered
    separator: str | None
    """None in a workbook."""


@dataclass(frozen=True)
class TableFile:
    path: Path
    likeness: Callable[[Sequence[str]], int]
    """How much a row looks like the headings, or 0 if it cannot be them."""
    sheet: str | None = None
    encoding: str | None = None

    @contextmanager
    def open(self, remarks: Remarks, progress: Progress | None = None) -> Iterator[Table]:
        with reported(remarks):
            if (opening := opening_text(self.path, self.encoding, self.sheet, remarks.file)) is None:
                from gatekit.loading.sheets.workbook import open_sheet

                with open_sheet(self.path, self.sheet, self._choose, remarks, progress, keep_errors=True) as sheet:
                    above = self._likeliest(sheet.top)
                    yield Table(sheet.top[:above], sheet.top[above], islice(sheet.rows, above + 1, None), None)
                return
            with text_of(Unpacked(self.path, progress, b"\n\r"), opening[1]) as text:
                top, above, separator = read_top(text, self._likeliest)
                rows = _records(chain(top[above:], text), separator, above + 1, remarks)
                yield Table([cells_in(line, separator) for line in top[:above]], next(rows)[1], rows, separator)

    def _likeliest(self, rows: Iterable[Sequence[str]]) -> int:
        scores = [(likeness := self.likeness(cells), 0 if likeness else sum(map(bool, cells))) for cells in rows]
        return scores.index(max(scores))

    def _choose(self, tops: dict[str, list[list[str]]]) -> str:
        scores = {title: max(map(self.likeness, top)) for title, top in tops.items()}
        least = max(1, min(2, max(scores.values())))  # One heading alone may be chance, as on a sheet of notes.
        if len(found := [title for title in tops if scores[title] >= least]) > 1:
            cause = f"the sheets {listed(map(quote, found))} each have the headings"
            raise Fault(cause, "Choose one with --sheet, or join them.")
        return max(tops, key=scores.__getitem__)


def _records(lines: Iterable[str], separator: str, first: int, remarks: Remarks) -> Numbered:
    # Strictly, since a stray quotation mark would otherwise make one cell of all the rows below it.
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), first
    while True:
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if number == first:
                raise remarks.fatal(f"the headings cannot be read ({error})", UNCLOSED, number) from None
            remarks.fault(number, f"the row cannot be read ({error})", UNCLOSED)
        number = first + reader.line_num
