"""Tick boxes that are small pictures, told from their pixels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gatekit.evidence.pages import TICKED, UNTICKED, Box

_SCALE = 3
_MOST_PIXELS = 3_000
_DARK = 170


def pictured_boxes(page: Any, pictures: list[Box], as_shown: Callable[[Box], Box]) -> dict[Box, str]:
    """The mark for each picture that is a square outline, with or without something in it."""
    small = [
        each
        for each in pictures
        if 6 < each[2] - each[0] < 26 and 0.7 < (each[3] - each[1]) / (each[2] - each[0]) < 1.4
    ]
    if not small or max(page.get_size()) * _SCALE > 2 * _MOST_PIXELS:
        return {}
    bitmap = page.render(scale=_SCALE, grayscale=True)
    pixels, marks = bytes(bitmap.buffer), {}
    for picture in small[:500]:
        left, top, right, bottom = (round(each * _SCALE) for each in as_shown(picture))
        if left >= 0 and top >= 0 and right <= bitmap.width and bottom <= bitmap.height:
            starts = (y * bitmap.stride for y in range(top, bottom))
            if mark := _mark([[each < _DARK for each in pixels[at + left : at + right]] for at in starts]):
                marks[picture] = mark
    return marks


def _mark(rows: list[list[bool]]) -> str | None:
    level = [n for n, row in enumerate(rows) if sum(row) > 0.55 * len(row)]
    upright = [n for n, column in enumerate(zip(*rows, strict=True)) if sum(column) > 0.55 * len(column)]
    if not level or not upright:
        return None
    height, width = level[-1] - level[0], upright[-1] - upright[0]
    if min(height / len(rows), width / len(rows[0])) < 0.5 or max(len(level) / height, len(upright) / width) > 0.4:
        return None
    inside = [
        row[upright[0] + width // 4 : upright[-1] - width // 4]
        for row in rows[level[0] + height // 4 : level[-1] - height // 4]
    ]
    ink = sum(map(sum, inside)) / sum(map(len, inside))
    return TICKED if ink > 0.1 else UNTICKED if ink < 0.02 else None
