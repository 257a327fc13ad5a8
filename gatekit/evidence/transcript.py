"""A printed page as text that keeps its columns, cells and paragraphs, for those who are shown only the text."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from gatekit.evidence.pages import CELL_BREAK, Box, Cell, Phrase

_LETTER = 6
# Past so many characters, columns are set as close as they can be, lest spaces take a long PDF past the limit of text.
_ROOMY_PAGE = 4_000
_MOST_LINES_IN_A_CELL = 8
_MOST_CELLS = 2_000

_Lines = list[list[Phrase]]


class _Line(NamedTuple):
    top: float
    bottom: float
    text: str
    phrases: list[Phrase]
    is_row: bool = False


def transcribe(lines: _Lines, cells: list[Cell], written: list[str]) -> list[Phrase]:
    """Adds a page's lines to the document's text, and gives their phrases, each with its line in that."""
    rows = [*_ruled_rows(lines, cells)]
    in_rows = {id(each) for row in rows for each in row.phrases}
    loose = [kept for line in lines if (kept := [each for each in line if id(each) not in in_rows])]
    numbers: dict[int, int] = {}
    spaced = [*_in_columns(loose, _LETTER)]
    if sum(len(each.text) for each in spaced) > _ROOMY_PAGE:
        spaced = [*_in_columns(loose, math.inf)]
    ordered = [*heapq.merge(spaced, rows, key=lambda each: each.top)]
    gaps = [0, *itertools.starmap(_gap, itertools.pairwise(ordered))]
    # A page with even spacing has no paragraphs, however wide that is.
    paragraph = max(0.55, min(gaps[1:], default=0) + 0.3)
    for line, gap in zip(ordered, gaps, strict=False):
        written += [""] * ((gap > paragraph) + (gap > paragraph + 3))
        written.append(line.text)
        numbers |= dict.fromkeys(map(id, line.phrases), len(written))
    return [each._replace(line=numbers[id(each)]) for line in lines for each in line]


def _gap(last: _Line, line: _Line) -> float:
    """In the height of a line."""
    height = 5 if line.is_row or last.is_row else min(each.bottom - each.top for each in (last, line))
    return (line.top - last.bottom) / max(height, 1)


def _in_columns(lines: _Lines, letter: float) -> Iterator[_Line]:
    """What starts level starts in one column, and what is clear to the right of a phrase stays so."""
    phrases = sorted((each for line in lines for each in line if each.shown), key=lambda each: each.box.left)
    columns: dict[int, int] = {}
    ends: list[tuple[float, int]] = []
    edge, column = phrases[0].box.left if phrases else 0, 0
    margin = edge
    for phrase in phrases:
        if phrase.box.left > edge + 2:
            edge = phrase.box.left
            column = max(column, min(round((edge - margin) / letter), 200))
            while ends and ends[0][0] <= edge:
                column = max(column, heapq.heappop(ends)[1] + 2)
        columns[id(phrase)] = column
        heapq.heappush(ends, (phrase.box.right, column + len(phrase.shown)))
    for line in lines:
        text, seen = "", [each for each in line if id(each) in columns]
        for phrase in seen:
            text = (text and f"{text}  ").ljust(columns[id(phrase)]) + phrase.shown
        boxes = [each.box for each in seen or line]
        yield _Line(min(each.top for each in boxes), max(each.bottom for each in boxes), text, line)


def _ruled_rows(lines: _Lines, cells: list[Cell]) -> Iterator[_Line]:
    """Each with bars between its cells. A frame, a panel or a row with words outside it is left to keep its columns."""
    held: dict[int | None, _Lines] = {}
    for line in lines:
        for number, inside in itertools.groupby(line, lambda each: each.cell):
            held.setdefault(number, []).append([*inside])
    ordered = sorted(range(len(cells)), key=lambda n: cells[n].box.top) if len(cells) <= _MOST_CELLS else []
    level: list[int] = []
    for top, group in itertools.groupby(ordered, lambda n: round(cells[n].box.top)):
        own = [*group]
        # A cell that began in an earlier row keeps its column.
        above = [n for n in level if cells[n].box.bottom > top + 3 and not cells[n].box.holds(cells[own[0]].box)]
        level = sorted([*above, *own], key=lambda n: cells[n].box.left)
        room = Box(float("-inf"), top, float("inf"), min(cells[n].box.bottom for n in own))
        phrases = [each for n in own for line in held.get(n, ()) for each in line]
        is_plain = len(level) > 1 and all(len(held.get(n, ())) <= _MOST_LINES_IN_A_CELL for n in own)
        if phrases and is_plain and not any(room.holds(line[0].box) for line in held.get(None, ())):
            texts = (_in_a_cell(held.get(n, [])) if n in own else "" for n in level)
            yield _Line(top, room.bottom, f"| {' | '.join(texts)} |", phrases, is_row=True)


def _in_a_cell(lines: _Lines) -> str:
    return CELL_BREAK.join(filter(None, ("  ".join(each.shown for each in line if each.shown) for line in lines)))
