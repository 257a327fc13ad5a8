"""CSV and TSV, with any usual separator and anything above the headings."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TextIO

from gatekit.audit.logs.readers.headings import Layout, likeliest
from gatekit.audit.logs.readers.rows import Batch, batched, lifecycle_of
from gatekit.audit.logs.readers.tables import check_title, looks_like_event, read_headings, rows_under
from gatekit.loading.sheets.delimited import UNCLOSED, cells_in, read_top
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.problems import Fault

_BLOCK_CHARACTERS = 1 << 15
_CHARACTERS_OFFERED = 1 << 21

Shortcut = Callable[[str, int, str, Layout], int]
"""Is offered whole lines with nothing quoted, the number of the first, the separator and the layout.

It takes all or none of them, and says how many.
"""


def read_delimited(text: TextIO, named: ColumnsSpec, remarks: Remarks, shortcut: Shortcut | None) -> Iterator[Batch]:
    top, above, separator = read_top(text, partial(likeliest, named=named))
    reader = csv.reader(top[above:], delimiter=separator, skipinitialspace=True)
    try:
        layout = read_headings(above + 1, next(reader), named, remarks)
    except csv.Error as error:
        raise remarks.fatal(f"the headings cannot be read ({error})", UNCLOSED, above + 1) from None
    check_title(enumerate((cells_in(line, separator) for line in top[:above]), 1), layout, remarks)
    body = _Body(text, separator, layout, remarks, above + reader.line_num + 1)
    block = "".join(top[above + reader.line_num :]) or text.readline()
    held: list[str] = []
    while block:
        if can_hold := shortcut and '"' not in block and block.endswith("\n"):
            held.append(block)
        if not can_hold or sum(map(len, held)) >= _CHARACTERS_OFFERED:
            yield from body.offered(held, shortcut)
        if not can_hold:
            yield from body.batches(block)
        try:
            block = text.read(_BLOCK_CHARACTERS) + text.readline()
        except (UnicodeError, Fault):
            yield from body.offered(held, shortcut)  # Their faults come first.
            raise
    yield from body.offered(held, shortcut)


class _Body:
    """The rows under the headings, in blocks of whole lines. A tidy block is read all at once."""

    def __init__(self, text: TextIO, separator: str, layout: Layout, remarks: Remarks, line: int) -> None:
        self._text, self._separator, self._layout, self._remarks = text, separator, layout, remarks
        self._width = len(layout.headings)
        self._line = line

    def offered(self, blocks: list[str], shortcut: Shortcut | None) -> Iterator[Batch]:
        """Empties `blocks`, and gives their batches unless the shortcut takes them."""
        if blocks and shortcut and (taken := shortcut("".join(blocks), self._line, self._separator, self._layout)):
            self._line += taken
        else:
            yield from chain.from_iterable(map(self.batches, blocks))
        blocks.clear()

    def batches(self, block: str) -> Iterator[Batch]:
        if '"' not in block and (batch := self._split(block)):
            self._line += len(batch.numbers)
            yield batch
            return
        numbers, records = self._parse(block, block.count("\n") + (not block.endswith("\n")))
        is_even = set(map(len, records)) == {self._width}
        if is_even and (batch := self._whole(numbers, list(chain.from_iterable(records)), self._width)):
            yield batch
        else:
            yield from batched(rows_under(self._layout, self._aligned(numbers, records), self._remarks))

    def _split(self, block: str) -> Batch | None:
        """Splits a block into cells. With nothing quoted, one `split` does what `csv` would, in a third of the time."""
        mark, stride = self._separator, self._width + 1
        marked = block.replace("\n", f"{mark}\n{mark}")
        cells, lines = marked.split(mark), (len(marked) - len(block)) // 2
        if cells.pop() or len(cells) != lines * stride or cells[self._width :: stride].count("\n") != lines:
            return None
        return self._whole(range(self._line, self._line + lines), cells, stride)

    def _parse(self, block: str, lines: int) -> tuple[list[int], list[list[str]]]:
        """Parses a block as CSV. Reads on past the block if it ends inside a quoted cell."""
        reader = csv.reader(chain(io.StringIO(block), self._text), delimiter=self._separator, skipinitialspace=True)
        first, numbers, records = self._line, [], []
        try:
            for cells in reader:
                number, self._line = self._line, first + reader.line_num
                if cells:
                    numbers.append(number)
                    records.append(cells)
                if self._line > number + 1:
                    self._check_quotes(number, cells)
                if reader.line_num >= lines:
                    break
        except csv.Error as error:
            raise self._remarks.fatal(f"the row cannot be read ({error})", UNCLOSED, self._line) from None
        return numbers, records

    def _check_quotes(self, number: int, cells: list[str]) -> None:
        """Reports a cell that has swallowed rows.

        A stray quotation mark makes one cell of the rows below it, and they would be lost.
        """
        inside = (line for cell in cells for line in cell.split("\n")[1:])
        row = self._layout.row(number, cells)
        merged = any("\n" in cell and self._separator in cell for cell in (row.case, row.activity))
        if merged or any(looks_like_event(cells_in(line, self._separator), self._layout) for line in inside):
            self._remarks.fault(number, "a quoted cell runs on into the rows below", UNCLOSED)

    def _whole(self, numbers: Sequence[int], cells: list[str], stride: int) -> Batch | None:
        """A block's rows as one batch, or None if any row may be blank, or may repeat the headings."""
        cases, activities, times, transitions, began, instances, clocks, states = (
            [] if place is None else list(map(str.strip, cells[place::stride])) for place in self._layout.places
        )
        if not all(times) or not max(times)[0].isdigit():
            return None
        if clocks:
            times = [f"{day} {clock}".rstrip() for day, clock in zip(times, clocks, strict=True)]
        if states:
            transitions = [*map(lifecycle_of, transitions or [""] * len(states), states)]
        columns = (map(str.strip, cells[place::stride]) for place in self._layout.further)
        return Batch(numbers, cases, activities, times, transitions, began, instances, [*zip(*columns, strict=True)])

    def _aligned(self, numbers: list[int], records: list[list[str]]) -> Iterator[tuple[int, list[str]]]:
        for number, cells in zip(numbers, records, strict=True):
            if "".join(cells[self._width :]).strip():
                cause = f"the row has {len(cells)} cells, and there are {self._width} headings"
                self._remarks.fault(number, cause, "Put quotation marks round a cell that holds the separator.")
            else:
                yield number, cells
