"""What is written under a heading."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from gatekit.evidence.finder.found import tells_of_failure
from gatekit.evidence.finder.layout import Item, Layout, overlap

MOST_ROWS = 5_000
"""Limit on the rows in one field's column in a document. The fact counts as missing."""


class Entry(NamedTuple):
    """One row's lines in the column, which are none if it is blank there, and the whole of that row."""

    lines: list[Item]
    row: list[Item]


class Column:
    def __init__(self, layout: Layout, heading: Item, *, has_sections: bool) -> None:
        self._heading, self._has_sections = heading, has_sections
        self.headings = [each for each in layout.row(heading) if each.text]
        self.entries: list[Entry] = []
        self.is_cut = False
        """More rows follow that could not be placed, so it is not known to be whole."""
        self._ended = False
        self._take(layout, heading.box.bottom)

    def go_on(self, layout: Layout) -> bool:
        """Takes the rows at the top of the next page, where a table goes on without its headings."""
        if self._ended or len(self.headings) < 2:
            return False
        for row in _first(_rows_from(layout, 0), 5):
            if any(each.label for each in row):
                return False
            if len(row) > 1 and self._placed(row) and not any(each.is_label for each in row):
                self._take(layout, row[0].box.top - 1)
                return True
        return False

    def _take(self, layout: Layout, top: float) -> None:
        rows, foot, pitch = _rows_from(layout, top), top, 0.0
        for row in rows:
            gap, height = min(each.box.top for each in row) - foot, max(row[0].height, self._heading.height)
            reach = 3 if self._heading.whole else max((2.4 if len(self.headings) > 1 else 1.6) * height, 1.5 * pitch)
            if len(self.entries) >= MOST_ROWS:
                self.is_cut = self._ended = True
                return
            if gap > reach or not self._add(row, gap):
                # What is left may be the page's footer, or more of the table after a break.
                rest = [row, *_first(rows, 3)]
                self._ended = len(rest) > 3 or any(each.label for line in rest for each in line)
                self.is_cut |= any(self._is_like_a_row(line) for line in rest)
                return
            foot, pitch = min(each.box.bottom for each in row), max(pitch, gap)

    def _is_like_a_row(self, row: list[Item]) -> bool:
        is_full = len(row) == len(self.headings) > 1 and not any(each.is_label for each in row)
        return is_full and self._placed(row) is not None and bool(self.entries)

    def _add(self, row: list[Item], gap: float) -> bool:
        heading, last = self._heading, self.entries[-1] if self.entries else None
        if heading.whole:
            mine = [each for each in row if overlap(each.box, heading.box) > 1]
        elif heading.cell is not None and all(each.cell != heading.cell for each in row):
            return False
        else:
            row = [each for each in row if each.cell == heading.cell or (heading.cell is None and each.whole)]
            if (placed := self._placed(row)) is None:
                return False
            mine = [each for each, above in zip(row, placed, strict=True) if above is heading]
        is_across = bool(mine) and mine[0].whole and len(row) == 1 < len(self.headings)
        is_across = is_across and overlap(mine[0].box, heading.box) < mine[0].box.right - mine[0].box.left - 3
        if is_across and self._has_sections and not mine[0].is_label and not tells_of_failure(mine[0].text):
            return True
        if not row or self._is_headings(row, mine):
            return False
        if not any(each.text for each in row):
            return True
        if last and gap < -1 and not heading.whole and not any(each.whole for each in row):
            # Values of different heights stand about the middle of one row.
            last.lines.extend(mine)
            last.row.extend(row)
            return True
        if last and mine and not mine[0].whole and (mine[0].cell == last.row[0].cell or not heading.whole):
            is_alone = len(row) == 1 and len(last.row) > 1
            if last.lines and gap < 0.7 * mine[0].height and (is_alone or mine[0].text[:1].islower()):
                last.lines.extend(mine)
                return True
            if is_alone:
                return False
        if last and not mine and not heading.whole and len(row) < len(last.row) and gap < 0.7 * row[0].height:
            return True  # Another column goes on to a second line.
        if is_across:
            self.is_cut |= tells_of_failure(mine[0].text)
            return bool(last)  # A note across the table.
        if last and not mine and len(row) == 1:
            return False
        self.entries.append(Entry([each for each in mine if each.text], row))
        return True

    def _is_headings(self, row: list[Item], mine: list[Item]) -> bool:
        if any(each.is_label for each in mine) or (not mine and any(each.is_label for each in row)):
            return True
        if self.entries and (first := self.entries[0].row[0]).style != self._heading.style:
            alike = all(each.style == self._heading.style and not each.is_value for each in row if each.text)
            return alike and bool(first.text) and any(each.text for each in row)
        return False

    def _placed(self, row: list[Item]) -> list[Item | None] | None:
        """The heading over each item, or None if the row does not keep to the columns."""
        headings = self.headings
        if len(row) == len(headings) > 1:
            edges = [float("-inf"), *(each.ink.left for each in headings), float("inf"), float("inf")]
            is_spaced = row[0].line and all(each.style in ("", "b") for each in row)
            if is_spaced or all(edges[n] < each.ink.left < edges[n + 2] for n, each in enumerate(row)):
                return [*headings]
        placed: list[Item | None] = []
        for item in row:
            over = [each for each in headings if overlap(each.box, item.box) > 1]
            if len(over) > 1 and self._heading in over:
                return None
            placed.append(over[0] if over else None)
        strays = [each for each, over in zip(row, placed, strict=True) if over is None]
        if len(headings) > 1 and any(headings[0].box.left < each.box.left < headings[-1].box.right for each in strays):
            return None
        return placed if any(placed) else None


def _rows_from(layout: Layout, top: float) -> Iterator[list[Item]]:
    """Each row of items that start below `top`."""
    row: list[Item] = []
    for item in layout.downwards(top - 2):
        if row and item.box.top > row[0].box.top + row[0].height / 2 and not _shares_a_row(row[0], item):
            yield sorted(row, key=lambda each: each.box.left)
            row = []
        row.append(item)
    if row:
        yield sorted(row, key=lambda each: each.box.left)


def _shares_a_row(first: Item, item: Item) -> bool:
    return first.whole and not item.whole and item.cell is not None and item.box.top < first.box.bottom - 1


def _first(rows: Iterator[list[Item]], count: int) -> list[list[Item]]:
    return [row for _, row in zip(range(count), rows, strict=False)]
