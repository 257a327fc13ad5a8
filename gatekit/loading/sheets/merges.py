"""Merged cells. A sheet lists them after its rows, so they are found first and wait in a temporary file."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import IO, NamedTuple

from openpyxl.utils import range_boundaries

from gatekit.loading.sheets.cells import MergedAcross
from gatekit.loading.sheets.stream import BLOCK_BYTES

MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)(?=["'])""")
_LONGEST_TAG = 200
_ACROSS = MergedAcross()


class _Merge(NamedTuple):
    right: int
    bottom: int
    value: str


def with_merges(rows: Iterable[list[str]], source: IO[bytes], width: int) -> Iterator[list[str]]:
    """A sheet's rows, from the first. A cell that is merged downwards gives its value to each row that has any other.

    `source` is the sheet's XML. Merges are followed no further right than `width`.
    """
    with closing(sqlite3.connect("")) as waiting:
        waiting.execute("CREATE TABLE merges (west, north, east, south)")
        waiting.executemany("INSERT INTO merges VALUES (?, ?, ?, ?)", _ranges_in(source))
        ranges = waiting.execute("SELECT * FROM merges WHERE west <= ? ORDER BY north", (width,))
        following, merges = next(ranges, None), dict[int, _Merge]()
        for number, cells in enumerate(rows, 1):
            starting = set()
            while following and following[1] <= number:
                left, _, right, bottom = following
                if left <= len(cells) and cells[left - 1].strip():
                    merges[left] = _Merge(min(right, width), bottom, cells[left - 1])
                    starting.add(left)
                following = next(ranges, None)
            merges = {left: each for left, each in merges.items() if each.bottom >= number}
            yield _filled(cells, merges, is_first=bool(starting)) if merges else cells


def _filled(cells: list[str], merges: dict[int, _Merge], *, is_first: bool) -> list[str]:
    cells = cells + [""] * (max(each.right for each in merges.values()) - len(cells))
    for left, merge in merges.items():  # A covered cell may still hold an old value, which nobody sees.
        cells[left - 1 : merge.right] = [""] * (merge.right - left + 1)
    if is_first or any(map(str.strip, cells)):
        for left, merge in merges.items():
            cells[left - 1 : merge.right] = [merge.value, *[_ACROSS] * (merge.right - left)]
    return cells


def _ranges_in(source: IO[bytes]) -> Iterator[tuple[int | None, ...]]:
    rest = b""
    while block := source.read(BLOCK_BYTES):
        text, end = rest + block, 0
        for found in MERGE.finditer(text) if b"mergeCell" in text else ():
            end = found.end()
            yield range_boundaries(found[1].decode())
        rest = text[max(end, len(text) - _LONGEST_TAG) :]
